"""Tells a project that needs what this host lacks from one that is broken.

A message alone proves nothing, since a build can print anything. The submission's own files must
ask for the tool or the library too. Even then it earns no points: it waits for the instructor.
"""

import posixpath
import re
import shutil
import subprocess
from collections.abc import Iterator

from referee.engine.files.errors import excerpt
from referee.proxy.intake.building import projects
from referee.proxy.intake.building.entry_point import Sources
from referee.proxy.intake.building.recipe import Recipe
from referee.proxy.intake.errors import MissingLibrary, MissingToolchain
from referee.proxy.intake.names import HEADER_SUFFIXES, is_tool_name, listing, suffix_of
from referee.proxy.intake.toolchains.executables import SYSTEM_PATH, program_name
from referee.proxy.intake.toolchains.installed import Toolchains

_BUILD_FILE = re.compile(r"(?i)(^|/)((gnu)?makefile|cmakelists\.txt|[^/]*\.(mk|cmake))$")
_CALLED = re.compile(
    r"(?:^[ \t]*(?:(?:export +|override +)?\w{1,50} *[:?]?=|#!|[@+-]*)|[;&|(`]"
    r"|\b(?:exec|then|else|do|if|env|time|shell|COMMAND)\b)"
    r"""(?=[ \t"']{0,20}((?:/[\w.-]{1,50}){0,9}/?[A-Za-z][\w+.-]{0,50})(?![\w+./=(-]))""",
    re.MULTILINE,
)
_SHELL_WORDS = {
    *("if", "then", "else", "elif", "fi", "for", "while", "until", "do", "done", "case", "esac"),
    *("cd", "exec", "exit", "export", "set", "unset", "read", "source", "eval", "trap", "shift"),
    *("local", "return", "break", "continue", "command", "function", "wait", "ulimit", "time"),
}
_NOT_FOUND = r"(?m)(?<![\w+.-]){}['’]?: (?:(?:[Cc]ommand )?not found|No such file or directory)"
_ALWAYS_FETCH = {"mvn", "mvnw", "gradle", "gradlew", "sbt"}
_MAY_FETCH = {"npm", "npx", "yarn", "pip", "pip3", "uv", "poetry", "curl", "wget", "git", "gem"}
_NO_NETWORK = re.compile(
    r"(?i)EAI_AGAIN|ENOTFOUND|name resolution|(could not|unable to) resolve|network is unreachable"
)
_MODULES_OF = {
    "scikit-learn": "sklearn",
    "opencv-python": "cv2",
    "pyyaml": "yaml",
    "pillow": "pil",
    "pytorch": "torch",
    "beautifulsoup4": "bs4",
}
# What a tool prints when it is too old, where the first group must be in the submission's files.
_TOO_OLD = {
    "cmake": r"CMake (\d[\d.]+) or higher is required",
    "cargo": r"feature `edition(\d+)` is required",
    "rustc": r"requires rustc (\d[\d.]+)|`(#!\[feature)\]` may not be used on the stable",
    "the compiler": r"(?:unrecognized command.line option|invalid value '\S+' in) .(-std=[\w+]+)",
}
_JAVA_RELEASE = r"(?:release>|source>|java\.version>|JavaLanguageVersion\.of\(|VERSION_)(\d\d)\b"
_PYTHON_FILES = ("pyproject.toml", ".python-version")
_PYTHON_RELEASE = r"""(?m)^(?:(?:requires-)?python *= *["'][>=~^ ]*)?(3\.\d{1,3})\b"""
_FROM_JAVA_21 = (
    r"method ((?:get|add|remove)(?:First|Last)|reversed)\(.*\n.*location: .*List<"
    r"|patterns in (switch) statements are a preview feature"
)
_ABSENT_LIBRARY = (
    r"cannot find (-l[\w+.-]+)",
    r"Could NOT find (\w+)|configuration file provided by\s+\"(\w+)",
    r"Package '?([\w+.-]+)'?(?:,.{0,40})? (?:was )?not found",
    r"package (javafx)[\w.]* does not exist",
)
_ABSENT_HEADER = re.compile(
    r"fatal error: '?((?!sys/|bits/)\w[\w+-]*/[\w/.+-]+?)'?(?:: No| file not)"
)

Lack = MissingToolchain | MissingLibrary


def absent_tools(recipe: Recipe, toolchains: Toolchains) -> list[str]:
    """Words that stand where its scripts name a program, and that name none on this host."""
    return sorted(
        name
        for name in set(map(program_name, _called(recipe, toolchains))) - _SHELL_WORDS
        if not shutil.which(name, path=SYSTEM_PATH)
        if not ((tool := toolchains.tool_named(name)) and toolchains.find(tool))
    )


def may_lack_something(recipe: Recipe, toolchains: Toolchains) -> bool:
    """Whether it could need, as it starts, what this host does not have."""
    starting = recipe._replace(build=(), project="")
    manifests = projects.texts_named(recipe.files, *_PYTHON_FILES)
    return bool(
        any(_declared(recipe, name) for name in ("python", "javascript"))
        or any(re.search(_PYTHON_RELEASE, text) for text in manifests)
        or absent_tools(starting, toolchains)
        or set(map(program_name, _called(starting, toolchains))) & (_ALWAYS_FETCH | _MAY_FETCH)
        or any(language.name == "jar" for language in recipe.needs)
    )


def diagnose(recipe: Recipe, said: str, toolchains: Toolchains) -> Lack | None:
    """`said` is the output of a build, or of a start, that failed."""
    for name in absent_tools(recipe, toolchains):
        if re.search(_NOT_FOUND.format(re.escape(name)), said):
            return MissingToolchain.called(name)
    if problem := next(_too_old(recipe, said, toolchains), None):
        cure = "install a newer one, and give its place under `tools:` in the environment"
        return MissingToolchain(f"{problem}; {cure}")
    if libraries := list(_libraries(recipe, said, toolchains)):
        return MissingLibrary(
            f"it needs {listing(set(libraries))} from the network, which builds do not have; "
            "provide that to every bot in the environment, or have it handed in with the bot"
        )
    return None


def _called(recipe: Recipe, toolchains: Toolchains) -> set[str]:
    sources, texts = Sources(recipe.files, toolchains.languages), []
    for words in (*recipe.build, recipe.run or ()):
        is_a_line = words[:2] == ("sh", "-ec")
        texts += [*(words[2:3] if is_a_line else words[:1]), *sources.scripts_in(words)]
    if recipe.project or any(re.search(r"\bc?make\b", text) for text in texts):
        texts += [sources.text(path)[:65536] for path in recipe.files if _BUILD_FILE.search(path)]
    found = {word for text in texts for word in _CALLED.findall(text)}
    fetchers = {word for text in texts for word in re.findall(r"\b(?:gradlew|mvnw)\b", text)}
    return fetchers | {word for word in found if is_tool_name(word, recipe.files)}


def _too_old(recipe: Recipe, said: str, toolchains: Toolchains) -> Iterator[str]:
    for tool, pattern in _TOO_OLD.items():
        for asked in _confirmed(pattern, said, recipe):
            yield f"it asks for '{excerpt(asked)}', which this machine's {tool} is too old for"
    used = {language.name for language in recipe.uses}
    has_classes = any(suffix_of(path) in (".jar", ".class") for path in recipe.files)
    if has_classes and re.search("UnsupportedClassVersionError|has wrong version", said):
        yield "it holds classes for a newer Java than this machine's"
    for name in _confirmed(_FROM_JAVA_21, said, recipe):
        if (have := _version("javac", "-version", toolchains)) and _numbers(have) < [21]:
            yield f"it uses '{name}' as Java 21 does, and this machine has {have}"
    if not re.search(r"\b(SyntaxError|ImportError)\b", said):  # How an old Python fails.
        used.discard("python")
    for language, tool, flag, files, pattern in (
        ("python", "python3", "--version", _PYTHON_FILES, _PYTHON_RELEASE),
        ("go", "go", "version", ("go.mod",), r"(?m)^go +(\d{1,4}\.\d{1,4})"),
        ("java", "javac", "-version", ("pom.xml", *projects.GRADLE), _JAVA_RELEASE),
    ):
        texts = projects.texts_named(recipe.files, *files) if language in used else []
        for asked in {version for text in texts for version in re.findall(pattern, text)}:
            if (have := _version(tool, flag, toolchains)) and _numbers(asked) > _numbers(have):
                yield f"it asks for {tool} {asked}, and this machine has {have}"


def _version(tool: str, flag: str, toolchains: Toolchains) -> str | None:
    if not (found := toolchains.find(tool)):
        return None
    # From the root, so that no go.mod in the working folder has a say.
    done = subprocess.run(
        [found.path, flag], capture_output=True, cwd=found.path.anchor, check=False
    )
    version = re.search(rb"\d+(\.\d+)?", done.stdout + done.stderr)
    return version[0].decode() if version else None


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]


def _libraries(recipe: Recipe, said: str, toolchains: Toolchains) -> Iterator[str]:
    called = set(map(program_name, _called(recipe, toolchains)))
    fetchers = called & (_ALWAYS_FETCH | (_MAY_FETCH if _NO_NETWORK.search(said) else set()))
    yield from (f"what {name} fetches" for name in fetchers)
    if recipe.project == "CMakeLists.txt" and "CMake Error" in said:
        lists = "".join(projects.texts_named(recipe.files, "CMakeLists.txt"))
        yield from re.findall(r"(?i)FetchContent_Declare\s*\(\s*(\w+)", lists)
    for pattern in _ABSENT_LIBRARY:
        yield from _confirmed(pattern, said, recipe)
    own = {posixpath.basename(path) for path in recipe.files if suffix_of(path) in HEADER_SUFFIXES}
    for header in _ABSENT_HEADER.findall(said):
        if posixpath.basename(header) not in own and _mentions(recipe, f"<{header}>"):
            yield header
    modules = {name.lower() for name in re.findall(r"No module named '(\w+)'", said)}
    for name in _declared(recipe, "python"):
        spelt = name.lower().replace("_", "-")
        if modules & {spelt.replace("-", "_"), *spelt.split("-"), _MODULES_OF.get(spelt)}:
            yield name
    for name in _declared(recipe, "javascript"):
        if re.search(rf"Cannot find (module|package) '{re.escape(name)}['/]", said):
            yield name
    if re.search(r"no matching package|offline|failed to (get|load source)", said):
        yield from _declared(recipe, "rust")
    if re.search(r"missing go\.sum entry|GOPROXY=off", said):
        required = _declared(recipe, "go")
        yield from [name for name in required if name in said] or required
    packages = re.findall(r"package ((?!java\.)[\w.]+\.\w+|\w+) does not exist", said)
    if not all(_mentions(recipe, f"package {'.'.join(name.split('.')[:2])}") for name in packages):
        yield from _declared(recipe, "java")


def _declared(recipe: Recipe, language: str) -> list[str]:
    is_used = any(each.name == language for each in recipe.uses)
    return projects.declared_libraries(recipe.files, language) if is_used else []


def _confirmed(pattern: str, said: str, recipe: Recipe) -> Iterator[str]:
    names = {next(filter(None, found.groups())) for found in re.finditer(pattern, said)}
    return (name for name in sorted(names)[:8] if _mentions(recipe, name.removeprefix("-l")))


def _mentions(recipe: Recipe, text: str) -> bool:
    return any(text.encode() in data[:1_000_000] for data in recipe.files.values())
