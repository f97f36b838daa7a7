"""Whether the one folder that holds a submission is a wrapper, or is part of the project."""

import posixpath
import re
import sys
from collections.abc import Collection

from referee.proxy.intake.names import HEADER_SUFFIXES, stem_of, suffix_of
from referee.proxy.intake.unpacking.files import Files, folders_of

_MARKS_THE_TOP = re.compile(r"(?i)bot\.ya?ml(\.txt)?|(run|build)(\.sh|\.bash)?")
_LOADS_CODE = re.compile(r"\b(include|require|require_relative|load)\b")
_GOES_UP = re.compile(
    r"""["']\.\.["'/]|\.parent\.parent|\.parents\[|dirname\([\w.]*dirname|pardir"""
)
_RELATIVE_IMPORT = re.compile(r"^[ \t]*from +\.", re.MULTILINE)


def is_part_of_the_project(
    top: str, inner: Files, documents: Files, suffixes: Collection[str]
) -> bool:
    """`inner` are the files in the folder `top`, and `documents` lie beside it."""
    if any(map(_MARKS_THE_TOP.fullmatch, inner)):
        return False
    if any(name.lower() == "cmakelists.txt" for name in documents):
        return True
    code = {
        path: data[:1_000_000].decode(errors="replace")
        for path, data in inner.items()
        if suffix_of(path) in (*suffixes, *HEADER_SUFFIXES) and suffix_of(path) != ".jar"
        if "node_modules/" not in path
    }
    paths = {*inner, *folders_of(inner)}
    python = {
        path: text
        for path, text in code.items()
        if suffix_of(path) == ".py" and not re.search("ImportError|ModuleNotFoundError", text)
    }
    return (
        _imports_from_its_package(python)
        or _imports(top, "\n".join(python.values()), paths, code.get("__init__.py"))
        or (top not in paths and any(_names(top, text, paths, code) for text in code.values()))
        or any(_reaches_up(name, text) for name in documents for text in code.values())
    )


def _imports_from_its_package(python: dict[str, str]) -> bool:
    modules = (path for path in python if "/" not in path and path != "__init__.py")
    return any(_RELATIVE_IMPORT.search(python[path]) for path in modules)


def _imports(top: str, text: str, paths: set[str], init: str | None) -> bool:
    """Every import of `top` must fit, since a folder may be named like a library that it uses."""
    modules = {
        stem_of(path) for path in paths if "/" not in path and suffix_of(path) in ("", ".py")
    }
    if top in modules or top in sys.stdlib_module_names:
        return False
    start = r"""(?:^[ \t]*(?:from|import) +|import_module\(f?["'])"""
    parts = re.findall(rf"{start}{re.escape(top)}\b(?:\.| +import[ (]\s*)?(\w*)", text, re.M)
    return bool(parts) and all(
        part in modules or (init is not None and part in init) for part in parts
    )


def _names(top: str, text: str, paths: set[str], code: Collection[str]) -> bool:
    """Whether the text holds a path that begins with `top`, whole or in parts."""
    if top not in text:
        return False
    name = rf"""["'`](?:\./|/)?{re.escape(top)}"""
    for found in re.finditer(rf"""{name}[/\\]+([^"'`\n]{{0,200}})""", text):
        rest = posixpath.normpath(found[1].replace("\\", "/"))
        line = text[max(0, found.start() - 40) : found.start()].rpartition("\n")[2]
        fixed, *varying = re.split(r"[{%$*]", found[1])
        if _LOADS_CODE.search(line):
            if any(rest in (path, posixpath.splitext(path)[0]) for path in paths):
                return True
        elif varying or not fixed:
            if any(path.startswith(fixed) and path not in code for path in paths):
                return True
        elif rest in paths and rest not in code:
            return True
    joined = re.findall(rf"""{name}["']\s*\)?\s*[,/]\s*["']([^"'\n]{{1,200}})""", text)
    as_a_folder = (
        r"(?:\b(?:join|path|file|paths\.get|path\.of|chdir|listdir)\(|(?:dir|path|folder) *=)"
    )
    return any(rest in paths and rest not in code for rest in joined) or bool(
        re.search(rf"""(?i:{as_a_folder}) *{name}["']""", text)
    )


def _reaches_up(document: str, text: str) -> bool:
    return f"../{document}" in text or (
        (f'{document}"' in text or f"{document}'" in text) and bool(_GOES_UP.search(text))
    )
