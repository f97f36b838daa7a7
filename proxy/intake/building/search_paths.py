"""Where a program expects to find its modules, resources and data, as its own code shows."""

import os
import posixpath
import re
import sys
from pathlib import Path

from referee.proxy.intake.building.entry_point import Sources, read_java
from referee.proxy.intake.building.projects import texts_named
from referee.proxy.intake.names import HEADER_SUFFIXES, folders_above, suffix_of
from referee.proxy.intake.toolchains.languages import Language
from referee.proxy.intake.unpacking.files import Files

_IMPORTED = re.compile(r"^[ \t]*(?:from|import) +(\w+)", re.MULTILINE)
_PYTHON_PROJECTS = ("pyproject.toml", "setup.py", "setup.cfg")
_PATH_IN_QUOTES = re.compile(r"""["']((?:\.{1,2}/)*\w[\w .-]{0,100}(?:/[^"'\n]{0,200})?)["']""")


def folder_of_product(sources: Sources, built: Path, program: str) -> str:
    """The program's own folder, such as `build`, if its data files are found only from there."""
    own = posixpath.dirname(program)
    named = [path for path in _named_paths(sources, None) if suffix_of(path)] if own else []
    data = [
        path for path in named if not (sources.language(path) or suffix_of(path) in HEADER_SUFFIXES)
    ]

    def finds_data(folder: str) -> bool:
        paths = (posixpath.normpath(posixpath.join(folder, path)) for path in data)
        return any(not path.startswith("../") and os.path.isfile(built / path) for path in paths)

    return own if finds_data(own) and not finds_data("") else ""


def _named_paths(sources: Sources, language: Language | None) -> set[str]:
    texts = map(sources.text, sources.code(language))
    return {path for text in texts for path in _PATH_IN_QUOTES.findall(text)}


def working_folder(sources: Sources, language: Language, main: str) -> str:
    """The top folder, unless the data files that the code names are found only from below."""
    if "/" not in main:
        return ""
    named = _named_paths(sources, language)

    def leads_to_data(folder: str, path: str) -> bool:
        found = posixpath.normpath(posixpath.join(folder, path))
        return found in sources.files and not sources.language(found) and "." in found

    tops = {path.partition("/")[0] for path in sources.files if not sources.language(path)}
    if any(posixpath.normpath(path).partition("/")[0] in tops for path in named):
        return ""
    below = folders_above(main)[1:]
    return next((each for each in below if any(leads_to_data(each, path) for path in named)), "")


def python_start(sources: Sources, main: str) -> tuple[str | None, tuple[str, ...]]:
    """The module to run, if `main` imports from its own package, and folders for PYTHONPATH."""
    *above, own = folders_above(main)
    for folder in folders_above(main):  # Installing the project would make these importable.
        if any(posixpath.join(folder, name) in sources.files for name in _PYTHON_PROJECTS):
            above.append(posixpath.join(folder, "src"))
    if not above:
        return None, ()
    beside = (p for p in sources.code() if own in folders_above(p) and suffix_of(p) == ".py")
    names = {name for path in beside for name in _IMPORTED.findall(sources.text(path))}
    names -= sys.stdlib_module_names

    def provided_by(folder: str) -> set[str]:
        paths = {name: posixpath.join(folder, name) for name in names}
        return {n for n, p in paths.items() if f"{p}.py" in sources.files or p in sources.folders}

    top, siblings = main.partition("/")[0], provided_by(own)
    roots = [folder for folder in dict.fromkeys(above) if provided_by(folder) - siblings]
    inside = rf"^ *(from +\.|(from|import) +{re.escape(top)}\b)"
    if own and re.search(inside, sources.text(main), re.MULTILINE):
        return sources.module(main), (*filter(None, roots), *([own] if siblings else []))
    return None, tuple(roots)


def java_resource_folders(sources: Sources) -> tuple[str, ...]:
    """Maven and Gradle put `resources` on the class path, and Eclipse its source folders."""
    roots = {root for path in _java(sources) if (root := _source_root(sources, path)) is not None}
    beside = {posixpath.join(posixpath.dirname(root), "resources") for root in roots}
    listed = {
        posixpath.normpath(path)
        for text in texts_named(sources.files, "pom.xml", ".classpath")
        for path in re.findall(r'(?:<directory>(?:\$\{[\w.]+\}/)?|kind="src" path=")([^<"]+)', text)
    }
    folders = (*sorted(beside), *sorted(roots), *sorted(listed))
    return tuple(folder for folder in dict.fromkeys(folders) if folder in sources.folders)


def java_resources_in_packages(sources: Sources) -> Files:
    """Copies of what lies beside a class that is not in its package's folder, for that folder."""
    copies = {}
    for path in _java(sources):
        if "getResource" in sources.text(path) and _source_root(sources, path) is None:
            package = read_java(sources.text(path)).package.replace(".", "/")
            folder = path.removesuffix(posixpath.basename(path))
            for other, data in sources.files.items():
                if other.startswith(folder) and suffix_of(other) not in (".java", ".class", ".jar"):
                    copies[package + other.removeprefix(folder)] = data
    taken = sources.files.keys()
    return {
        path: data
        for path, data in copies.items()
        if path not in sources.folders and taken.isdisjoint([path, *folders_above(path)])
    }


def java_source_roots(sources: Sources, main: str) -> list[str]:
    """That of `main` first."""
    roots = (_source_root(sources, path) for path in (main, *_java(sources)))
    return [root or "." for root in dict.fromkeys(roots) if root is not None]


def _java(sources: Sources) -> list[str]:
    return [path for path in sources.code() if suffix_of(path) == ".java"]


def _source_root(sources: Sources, path: str) -> str | None:
    """None if the file is not in the folder that its package names."""
    package = "/" + read_java(sources.text(path)).package.replace(".", "/")
    folder = "/" + path.removesuffix(posixpath.basename(path))
    return folder.removesuffix(package).strip("/") if folder.endswith(package) else None
