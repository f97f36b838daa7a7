"""Imports the student's code, so that their files and our modules never stand in for each other.

Their folders come last on the path, where no library looks. A file of theirs that has a library's
name, such as `random.py`, is given to their own files only, from a package of another name.
"""

import builtins
import importlib.util
import os
import sys
from collections.abc import Mapping, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from referee.proxy.players.function.terms import Entry

OWN_PACKAGE = "submission_"


def import_entry(entry: Entry, top: str) -> ModuleType:
    file = os.path.normpath(os.path.join(top, entry.file))
    near = [] if entry.module else [os.path.dirname(file)]
    far = (os.path.normpath(os.path.join(top, folder)) for folder in (*entry.search, ""))
    folders = list(dict.fromkeys((*near, *far)))
    clashes = set(filter(_is_taken, _modules_in(folders)))
    sys.path += folders
    sys.argv[:] = [entry.file]
    os.chdir(os.path.join(top, entry.working_folder))
    if clashes:
        _redirect(clashes, folders, top)
    name = entry.module or os.path.splitext(os.path.basename(file))[0].replace(".", "_")
    if name.partition(".")[0] in clashes:
        name = f"{OWN_PACKAGE}.{name}"
    # A model that was pickled by the script, or in a notebook, has its classes in `__main__`.
    vars(sys.modules["__main__"])["__getattr__"] = lambda each: getattr(sys.modules.get(name), each)
    if entry.module:
        return import_module(name)
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _modules_in(folders: Sequence[str]) -> set[str]:
    return {
        name.removesuffix(".py")
        for folder in filter(os.path.isdir, folders)
        for name in os.listdir(folder)
        if name.endswith(".py") or os.path.isfile(os.path.join(folder, name, "__init__.py"))
    }


def _is_taken(name: str) -> bool:
    return name in sys.modules or (name.isidentifier() and bool(importlib.util.find_spec(name)))


def _redirect(clashes: set[str], folders: list[str], top: str) -> None:
    spec = ModuleSpec(OWN_PACKAGE, None, is_package=True)
    spec.submodule_search_locations = folders
    sys.modules[OWN_PACKAGE] = importlib.util.module_from_spec(spec)
    usual = builtins.__import__

    def own_first(
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        head, importer = name.partition(".")[0], globals or {}
        if level or head not in clashes or not _means_own(importer, head, top):
            return usual(name, globals, locals, fromlist or (), level)
        module = usual(f"{OWN_PACKAGE}.{name}", globals, locals, fromlist or (), 0)
        return module if fromlist else sys.modules[f"{OWN_PACKAGE}.{head}"]

    builtins.__import__ = own_first


def _means_own(importer: Mapping[str, Any], name: str, top: str) -> bool:
    """A bot called random.py that says `import random` wants the library, and not itself."""
    file = str(importer.get("__file__"))
    return file.startswith(top + os.sep) and os.path.basename(file) != f"{name}.py"
