"""Works out which file of a submission is the program."""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from referee.engine.files.errors import excerpt
from referee.proxy.intake.errors import MissingToolchain, Refusal
from referee.proxy.intake.names import listing, stem_of, suffix_of, words_of
from referee.proxy.intake.toolchains.languages import Language
from referee.proxy.intake.unpacking.files import Files, find_path, folders_of

NATIVE_STARTS = (b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")

_PROGRAM_STARTS = (b"#!", *NATIVE_STARTS)
_USUAL_NAMES = ("bot", "mybot", "my_bot", "main", "__main__", "player", "run", "index")
_NOT_THE_BOT = re.compile(
    r"(^|/)((?i:tests?|node_modules)/|(?i:test[_-][^/]*|tests?\.\w+)$|(setup|conftest)\.py$)"
    r"|([_.-](?i:test|spec)|Tests?)\.\w+$"
)
_OTHER_LANGUAGES = {
    ".kt": "Kotlin",
    ".scala": "Scala",
    ".cs": "C#",
    ".fs": "F#",
    ".ts": "TypeScript",
    ".hs": "Haskell",
    ".ml": "OCaml",
    ".swift": "Swift",
    ".zig": "Zig",
    ".nim": "Nim",
    ".lua": "Lua",
    ".jl": "Julia",
    ".php": "PHP",
    ".dart": "Dart",
    ".clj": "Clojure",
    ".ex": "Elixir",
    ".erl": "Erlang",
    ".lisp": "Lisp",
    ".scm": "Scheme",
    ".pl": "Perl or Prolog",
}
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
        self.files, self.folders, self._languages = files, folders_of(files), languages
        self._can_start: dict[str, bool] = {}
        self._by_suffix = {s: each for each in [*languages.values()][::-1] for s in each.suffixes}

    def renamed(self, names: Mapping[str, str], notes: list[str]) -> "Sources":
        """With these new names, where they are free."""
        files = dict(self.files)
        for old, new in names.items():
            if new not in files and new not in self.folders:
                files[new] = files.pop(old)
                notes.append(f"renamed {excerpt(old)} to {excerpt(new)}")
        return self if files.keys() == self.files.keys() else Sources(files, self._languages)

    def language(self, path: str) -> Language | None:
        return self._by_suffix.get(suffix_of(path))

    def text(self, path: str) -> str:
        return self.files[path][:1_000_000].decode(errors="replace")

    def code(self, language: Language | None = None) -> list[str]:
        """Source files, without tests and installed packages unless there is nothing else."""
        every = [path for path in sorted(self.files) if self.language(path)]
        own = [path for path in every if not is_aside(path)]
        own = own or (every if len(self.files) == 1 else [])
        return [path for path in own if language in (None, self.language(path))]

    def foreign(self) -> list[str]:
        """Source files in languages that the table does not have."""
        paths = (path for path in sorted(self.files) if suffix_of(path) in _OTHER_LANGUAGES)
        return [path for path in paths if not (self.language(path) or is_aside(path))]

    def present(self) -> list[Language]:
        return list(dict.fromkeys(filter(None, map(self.language, self.code()))))

    def scripts_in(self, command: Iterable[str]) -> list[str]:
        """The `#!` line of each file that the command names, and the text of a shell script."""
        words, texts = words_of(" ".join(command)), []
        for path, data in self.files.items():
            if posixpath.basename(path) in words and not data.startswith(NATIVE_STARTS):
                text = self.text(path)[:65536]
                shebang = text.partition("\n")[0] if text.startswith("#!") else ""
                is_shell = not self.language(path) and re.search(r"^$|sh\b", shebang)
                texts.append(f"{shebang}\n{re.sub('#.*', '', text) if is_shell else ''}")
        return texts

    def can_start(self, path: str) -> bool:
        if path not in self._can_start:
            self._can_start[path] = self._has_entry(path)
        return self._can_start[path]

    def startable(self) -> list[str]:
        return list(filter(self.can_start, self.code()))

    def _has_entry(self, path: str) -> bool:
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

    def entry_points(self) -> list[str]:
        """Source files, or else scripts and compiled programs."""
        written = self._written()
        found = (
            list(filter(self.can_start, written))
            or self.startable()
            or written[: len(written) == 1]  # Let the compiler say what is wrong with it.
            or [path for path in sorted(self.files) if self._is_program(path)]
        )
        if found and self.files[found[0]].strip():
            return found
        if foreign := self.foreign():
            raise without_toolchain(foreign[0])
        raise Refusal(
            f"found no program to start among {listing(self.files)}; add a source file with "
            "a main function, a `run` script, or a bot.yml with a `run:` line"
        )

    def likeliest(self, entry_points: list[str]) -> list[str]:
        declared = self._package_main()
        return narrow(
            entry_points,
            lambda path: path == declared,
            self.may_be_a_program,
            has_usual_name,
            lambda path: stem_of(path) not in self._imported,
            lambda path: "tester" not in stem_of(path).lower(),
            self._is_guarded,
        )

    def may_be_a_program(self, path: str) -> bool:
        """False for a library: another file imports it, and it has no main part."""
        return self._is_guarded(path) or stem_of(path) not in self._imported

    def _is_guarded(self, path: str) -> bool:
        language = self.language(path)
        return bool((language and language.entry) or _MAIN_GUARD.search(self.text(path)))

    def _written(self) -> list[str]:
        return [path for path in self.code() if suffix_of(path) != ".jar"]

    def _package_main(self) -> str | None:
        """The file that a package.json names."""
        named = _PACKAGE_MAIN.search(self.files.get("package.json", b""))
        return find_path(self.files, named[1].decode(errors="replace")) if named else None

    def _is_program(self, path: str) -> bool:
        suffix, starts_like_one = suffix_of(path), self.files[path].startswith(_PROGRAM_STARTS)
        runs = suffix == ".sh" or (starts_like_one and suffix != ".class")
        return runs and not is_aside(path)

    @cached_property
    def _imported(self) -> set[str]:
        return {
            word
            for path in self._written()
            for line in _IMPORT.findall(self.text(path))
            for word in re.findall(r"[\w-]+", line.partition(" import ")[0])
            if word != stem_of(path)
        }


def has_usual_name(path: str) -> bool:
    return stem_of(path).lower() in _USUAL_NAMES


def without_toolchain(path: str) -> MissingToolchain:
    return MissingToolchain(
        f"{excerpt(path)} is in {_OTHER_LANGUAGES[suffix_of(path)]}, which has no toolchain here; "
        "install one, and describe it under `languages:` in the environment"
    )


def is_aside(path: str) -> bool:
    """Whether it belongs to the tests or to an installed package."""
    return bool(_NOT_THE_BOT.search(path))


def narrow(paths: list[str], *preferences: Callable[[str], bool]) -> list[str]:
    """By each preference in turn, then to the highest folder."""
    for preferred in preferences:
        paths = list(filter(preferred, paths)) or paths
    depth = min(path.count("/") for path in paths)
    return [path for path in paths if path.count("/") == depth]


class JavaFile(NamedTuple):
    package: str  # With a final dot, or empty.
    public_class: str | None
    main_class: str | None


@lru_cache(maxsize=256)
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
