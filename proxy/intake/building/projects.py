"""What the manifests of other ecosystems say: pom.xml, package.json, Cargo.toml and the like.

One that cannot be read says nothing. Its own tool, if we run that, will say what is wrong.
"""

import json
import posixpath
import re
import shlex
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from referee.proxy.intake.building.entry_point import Sources, is_aside
from referee.proxy.intake.building.manifest import Manifest
from referee.proxy.intake.names import folders_above
from referee.proxy.intake.toolchains.languages import Language
from referee.proxy.intake.unpacking.files import Files, find_path

GRADLE = ("build.gradle", "build.gradle.kts")
# These mark a project's language and top folder, but their tools need the network.
_LAYOUTS = {"java": ("pom.xml", *GRADLE, ".classpath"), "go": ("go.mod",)}
_MAIN_CLASS = re.compile(r"""(?i)main[-.]?class(?:name|\.set)?["'\]>:=(\s]{1,40}([\w.$]{1,200})""")
_MAVEN_DEPENDENCY = re.compile(r"<dependency>((?:(?!</dependency>).){0,2000})", re.DOTALL)
_GRADLE_DEPENDENCY = re.compile(r"""\b(?:implementation|api|compile|compileOnly)[ (]+([^\n]+)""")
_NPM_RUN = re.compile(r"\bnpm run(?:-script)? +([\w:.-]+)(?: +--(?!\S))?")
# Each file lists libraries in the part that the first pattern finds, one to each of the second's.
_PYTHON_LISTS = {
    "setup.py": (r"install_requires *= *\[([^\]]*)", r"""["'](\w[^"']*)"""),
    "setup.cfg": (r"install_requires *=(.*(?:\n[ \t].*)*)", r".+"),
    "Pipfile": (r"\[packages\](.*(?:\n(?!\[).*)*)", r".+"),
    "environment.yml": (r"dependencies:(.*(?:\n[ -].*)*)", r"- +(?:[\w-]+::)?(.+)"),
}
_FUNCTION = re.compile(r"\s*([\w.]+)\s*:\s*([\w.]+)\s*(\[.*\])?")


class Project(NamedTuple):
    """A file of a language's `project` table, such as a Makefile."""

    path: str
    name: str
    command: str

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path)

    @property
    def is_the_only_way(self) -> bool:
        """Any other may be a leftover, or serve only the tests, so our own build is tried too."""
        return not self.folder and self.name != "CMakeLists.txt"


def projects_of(files: Files, language: Language, main: str) -> list[Project]:
    """Those of the highest folder above `main` that has any, or else the submission's only one."""
    for folder in folders_above(main):
        found = [
            Project(path, name, command)
            for name, command in language.project
            if (path := find_path(files, posixpath.join(folder, name)))
        ]
        if found:
            return found
    elsewhere = [
        Project(path, name, command)
        for name, command in language.project
        for path in files
        if posixpath.basename(path).lower() == name.lower() and b"../" in files[path]
        if not is_aside(path)
    ]
    return elsewhere if len(elsewhere) == 1 else []


def project_folder(files: Files, language: Language, main: str) -> str | None:
    """The folder of the manifest that `main` belongs to."""
    if projects := projects_of(files, language, main):
        return projects[0].folder
    for folder in reversed(folders_above(main)):
        if any(posixpath.join(folder, name) in files for name in _LAYOUTS.get(language.name, ())):
            return folder
    return None


def declared_classes(files: Files) -> set[str]:
    texts = texts_named(files, "pom.xml", *GRADLE, "MANIFEST.MF", "manifest.mf", "Manifest.txt")
    return {name for text in texts for name in _MAIN_CLASS.findall(text)}


def declared_commands(sources: Sources) -> Iterator[tuple[str, Manifest]]:
    """The programs that package.json and a Python project's files name, each with a label."""
    files = sources.files
    for folder in _folders_with(files, "package.json"):
        package = _json(files[posixpath.join(folder, "package.json")])
        scripts, inside = (
            _table(package, "scripts"),
            f"cd {shlex.quote(folder)} && " if folder else "",
        )
        if isinstance(start := scripts.get("start"), str) and start.strip():
            start = re.sub(r"^nodemon\b", "node", _without_npm(start.strip(), scripts))
            steps = (scripts.get(name) for name in ("build", "prestart"))
            named = re.findall(r"[\w./-]+\.[cm]?js\b", start)
            is_built = all(find_path(files, posixpath.join(folder, path)) for path in named)
            build = (
                ()
                if is_built
                else tuple(
                    inside + _without_npm(s, scripts) for s in steps if s and isinstance(s, str)
                )
            )
            yield "the start script", Manifest(build=build, run=inside + start)
        programs = package.get("bin")
        for path in programs.values() if isinstance(programs, dict) else [programs]:
            if not start and (main := find_path(files, posixpath.join(folder, str(path)))):
                yield main, Manifest(run=shlex.join(("node", main)))
    for folder, target in dict.fromkeys(_python_scripts(sources)):
        if (found := _FUNCTION.fullmatch(target)) and (
            line := _call(files, folder, found[1], found[2])
        ):
            yield f"{found[1]}:{found[2]}", Manifest(run=line)


def _without_npm(line: str, scripts: dict[str, Any]) -> str:
    """With the scripts that it calls written out, since npm prints a banner on stdout."""
    for _ in range(3):
        line = _NPM_RUN.sub(lambda call: str(scripts.get(call[1], call[0]))[:1000], line[:4000])
    return line


def _python_scripts(sources: Sources) -> Iterator[tuple[str, str]]:
    """Each `module:function` that installing it would make a command of, with its folder."""
    for folder in _folders_with(sources.files, "pyproject.toml"):
        project = read_toml(sources.files[posixpath.join(folder, "pyproject.toml")])
        for table in (("tool", "poetry", "scripts"), ("project", "scripts")):
            yield from ((folder, str(target)) for target in _table(project, *table).values())
    for name in ("setup.cfg", "setup.py"):
        if name in sources.files:
            listed = sources.text(name).partition("console_scripts")[2][:2000]
            yield from (("", target) for target in re.findall(r"= *([\w.]+ *: *[\w.]+)", listed))


def _call(files: Files, folder: str, module: str, function: str) -> str | None:
    """The command that does what an installed script would."""
    for root in (posixpath.join(folder, "src"), folder):
        stem = posixpath.join(root, *module.split("."))
        if f"{stem}.py" in files or f"{stem}/__init__.py" in files:
            code = f"import sys; sys.path.insert(0, {root or '.'!r}); import {module} as m"
            return shlex.join(("python3", "-c", f"{code}; sys.exit(m.{function}())"))
    return None


def declared_libraries(files: Files, language: str) -> list[str]:
    """Those that its manifests expect from the network. Those for tests do not count."""
    return sorted(set(_LIBRARIES[language](files))) if language in _LIBRARIES else []


def _python_libraries(files: Files) -> Iterator[str]:
    lines = [line for text in texts_named(files, "requirements.txt") for line in text.splitlines()]
    for text in texts_named(files, "pyproject.toml"):
        project = read_toml(text.encode())
        listed = _table(project, "project").get("dependencies")
        lines += map(str, listed if isinstance(listed, list) else ())
        lines += _table(project, "tool", "poetry", "dependencies").keys() - {"python"}
    for file, (part, entry) in _PYTHON_LISTS.items():
        parts = (found for text in texts_named(files, file) for found in re.findall(part, text))
        lines += [line for found in parts for line in re.findall(entry, found)]
    return (name[1] for line in lines if (name := re.match(r"\s*(\w[\w.-]*)", line)))


def _node_libraries(files: Files) -> Iterator[str]:
    for text in texts_named(files, "package.json"):
        yield from _table(_json(text.encode()), "dependencies")


def _java_libraries(files: Files) -> Iterator[str]:
    for text in texts_named(files, "pom.xml"):
        for entry in _MAVEN_DEPENDENCY.findall(text):
            if "<scope>test" not in entry:
                yield from re.findall(r"<artifactId>\s*([^<\s]+)", entry)[:1]
    for text in texts_named(files, *GRADLE):
        for entry in _GRADLE_DEPENDENCY.findall(text):
            if not entry.startswith(("project", "file")):
                yield entry.strip("\"'() {\r")
    for text in texts_named(files, ".classpath"):
        jars = map(posixpath.basename, re.findall(r'path="([^"]+\.jar)"', text))
        yield from set(jars) - set(map(posixpath.basename, files))


def _rust_libraries(files: Files) -> Iterator[str]:
    for text in texts_named(files, "Cargo.toml"):
        cargo = read_toml(text.encode())
        for part in (cargo, _table(cargo, "workspace"), *_table(cargo, "target").values()):
            crates = _table(part, "dependencies") | _table(part, "build-dependencies")
            yield from (n for n in crates if not _table(crates, n).keys() & {"path", "workspace"})


def _go_libraries(files: Files) -> Iterator[str]:
    for text in texts_named(files, "go.mod"):
        yield from re.findall(r"(?m)^(?:require)?[ \t]*(\S+\.\S+) +v\d", text)


_LIBRARIES: dict[str, Callable[[Files], Iterator[str]]] = {
    "python": _python_libraries,
    "javascript": _node_libraries,
    "java": _java_libraries,
    "rust": _rust_libraries,
    "go": _go_libraries,
}


def texts_named(files: Files, *names: str) -> list[str]:
    from referee.engine.files.text import decode

    named = (path for path in sorted(files) if posixpath.basename(path) in names)
    paths = (path for path in named if not is_aside(f"{posixpath.dirname(path)}/"))
    return [decode(files[path][:200_000]).unicode_markup or "" for path in paths]


def read_toml(data: bytes) -> dict[str, Any]:
    import tomllib

    return _parsed(tomllib.loads, data)


def _json(data: bytes) -> dict[str, Any]:
    return _parsed(json.loads, data)


def _parsed(parse: Callable[[str], object], data: bytes) -> dict[str, Any]:
    try:
        return _table(parse(data[:200_000].decode("utf-8-sig", "replace")))
    except (ValueError, RecursionError):
        return {}


def _table(value: object, *keys: str) -> dict[str, Any]:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _folders_with(files: Files, name: str) -> list[str]:
    """Only the highest: those below belong to its parts."""
    paths = [p for p in sorted(files) if posixpath.basename(p) == name and not is_aside(p)]
    depth = min((path.count("/") for path in paths), default=0)
    return [posixpath.dirname(path) for path in paths if path.count("/") == depth]
