"""Works out which file of a submission is the program."""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from referee.proxy.intake.errors import Refusal
from referee.proxy.intake.names import listing, stem_of, suffix_of
from referee.proxy.intake.toolchains.languages import Language
from referee.proxy.intake.unpacking.files import Files, find_path

NATIVE_STARTS = (b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")

_PROGRAM_STARTS = (b"#!", *NATIVE_STARTS)
_USUAL_NAMES = ("bot", "mybot", "my_bot", "main", "__main__", "player", "run", "index")
_NOT_THE_BOT = re.compile(
    r"(^|/)((?i:tests?|node_modules)/|(?i:test[_-][^/]*|tests?\.\w+)$|(setup|conftest)\.py$)"
    r"|([_.-](?i:test|spec)|Tests?)\.\w+$"
)
_IMPORT = re.compile(r"\b(?:import|from|require|require_relative)\b([^\n#]{1,200})")
_PACKAGE_MAIN = re.compile(rb'"main"\s*:\s*"([^"]{1,700})"')
_MAIN_GUARD = re.compile(r"__name__ *==|require\.main|__FILE__ *==|== *__FILE__|module\+ main")
_COMMENT_OR_STRING = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.){0,2000}"|'(?:[^'\\\n]|\\.)'""", re.DOTALL
)
_JAVA_TOKEN = re.compile(
    r"[{}]|\bpublic\b|\bvoid\s+main\b|\bpackage\s+(?P<package>[\w.]{1,200})"
    r"|(?<![\w.])(?:class|record|enum|interface)\s+(?P<type>\w{1,60})"
)


class Sources:
    """A submission's files, seen through the table of languages."""

    def __init__(self, files: Files, languages: Mapping[str, Language]) -> None:
        self.files = files
        self._by_suffix = {s: each for each in [*languages.values()][::-1] for s in each.suffixes}

    def language(self, path: str) -> Language | None:
        return self._by_suffix.get(suffix_of(path))

    def text(self, path: str) -> str:
        return self.files[path][:1_000_000].decode(errors="replace")

    def code(self, language: Language | None = None) -> list[str]:
        """Source files, without tests and installed packages unless there is nothing else."""
        every = [path for path in sorted(self.files) if self.language(path)]
        own = [path for path in every if not _NOT_THE_BOT.search(path)]
        own = own or (every if len(self.files) == 1 else [])
        return [path for path in own if language in (None, self.language(path))]

    def present(self) -> list[Language]:
        return list(dict.fromkeys(filter(None, map(self.language, self.code()))))

    def can_start(self, path: str) -> bool:
        language = self.language(path)
        if suffix_of(path) == ".jar":
            return bool(self.module(path))
        if not (language and language.entry):
            return bool(self.files[path].strip())
        return bool(re.search(language.entry, _COMMENT_OR_STRING.sub(" ", self.text(path))))

    def module(self, path: str) -> str | None:
        """The name that the language knows the file by: for Java, its class."""
        if suffix_of(path) == ".jar":
            from referee.proxy.intake.unpacking.archives import main_class

            return main_class(self.files[path])
        if suffix_of(path) != ".java":
            return posixpath.splitext(path)[0].replace("/", ".")
        java = read_java(self.text(path))
        return java.package + (java.main_class or stem_of(path))

    def entry_point(self) -> str:
        """A source file, or else a script or a compiled program."""
        code = self.code()
        written = [path for path in code if suffix_of(path) != ".jar"]
        candidates = (
            list(filter(self.can_start, written))
            or list(filter(self.can_start, code))
            or written[: len(written) == 1]  # Let the compiler say what is wrong with it.
            or [path for path in sorted(self.files) if self._is_program(path)]
        )
        if not candidates or not self.files[candidates[0]].strip():
            raise Refusal(
                f"found no program to start among {listing(self.files)}; add a source file with "
                "a main function, a `run` script, or a bot.yml with a `run:` line"
            )
        imported, declared = self._imported(written), self._package_main()

        def guarded(path: str) -> bool:
            language = self.language(path)
            return bool((language and language.entry) or _MAIN_GUARD.search(self.text(path)))

        return choose(
            candidates,
            lambda path: path == declared,
            lambda path: guarded(path) or stem_of(path) not in imported,
            has_usual_name,
            lambda path: stem_of(path) not in imported,
            lambda path: "tester" not in stem_of(path).lower(),
            guarded,
        )

    def _package_main(self) -> str | None:
        """The file that a package.json names."""
        named = _PACKAGE_MAIN.search(self.files.get("package.json", b""))
        return find_path(self.files, named[1].decode(errors="replace")) if named else None

    def _is_program(self, path: str) -> bool:
        suffix, starts_like_one = suffix_of(path), self.files[path].startswith(_PROGRAM_STARTS)
        runs = suffix == ".sh" or (starts_like_one and suffix != ".class")
        return runs and not _NOT_THE_BOT.search(path)

    def _imported(self, paths: Iterable[str]) -> set[str]:
        return {
            word
            for path in paths
            for line in _IMPORT.findall(self.text(path))
            for word in re.findall(r"[\w-]+", line.partition(" import ")[0])
            if word != stem_of(path)
        }


def has_usual_name(path: str) -> bool:
    return stem_of(path).lower() in _USUAL_NAMES


def choose(candidates: list[str], *preferences: Callable[[str], bool]) -> str:
    """Narrows by each preference in turn, then to the top folder. It never guesses."""
    for preferred in preferences:
        candidates = list(filter(preferred, candidates)) or candidates
    depth = min(path.count("/") for path in candidates)
    candidates = [path for path in candidates if path.count("/") == depth]
    if len(candidates) > 1:
        raise Refusal(
            f"cannot tell which file starts the bot: {listing(candidates)}; "
            "add a bot.yml with a `run:` line that names one"
        )
    return candidates[0]


class JavaFile(NamedTuple):
    package: str  # With a final dot, or empty.
    public_class: str | None
    main_class: str | None


def read_java(text: str) -> JavaFile:
    """The little syntax that decides what a file must be called, and which class to run."""
    package, depth, is_public = "", 0, False
    current = public_class = main_class = None
    for token in _JAVA_TOKEN.finditer(_COMMENT_OR_STRING.sub(" ", text)):
        if token[0] in "{}":
            depth, is_public = depth + (1 if token[0] == "{" else -1), False
        elif token[0].startswith("void"):
            main_class = main_class or current
        elif depth > 0:
            continue
        elif token["package"]:
            package = f"{token['package']}."
        elif token["type"]:
            current = token["type"]
            public_class = current if is_public else public_class
        else:
            is_public = True
    return JavaFile(package, public_class, main_class)
