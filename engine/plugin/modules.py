"""Finds and imports the modules in a game's folder."""

import ast
import itertools
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from importlib.machinery import (
    EXTENSION_SUFFIXES,
    ExtensionFileLoader,
    FileFinder,
    ModuleSpec,
    SourceFileLoader,
)
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from referee.engine.files.errors import PLUGIN_MODULE, InputError
from referee.engine.files.text import read_source
from referee.engine.plugin.imports import (
    LOCAL_NAME,
    imported_names,
    is_importable,
    is_library,
    redirect_imports,
)

MAX_MODULE_BYTES = 4 * 1024 * 1024

_numbers = itertools.count(1)


class BadSyntax(InputError):
    pass


class LocalModules:
    """Makes the folder of `main` a package with a name of its own, and is that package's finder."""

    def __init__(self, main: Path) -> None:
        self.main, self.package = main, f"{PLUGIN_MODULE}{next(_numbers)}"
        self.main_name = f"{self.package}.{main.stem.replace('.', '_')}"
        self.libraries: set[str] = set()  # The other top-level names that `reachable` has met.
        self._is_local = cache(self._look_for)

    def import_main(self) -> ModuleType:
        top = ModuleSpec(self.package, None, is_package=True)
        top.submodule_search_locations = [str(self.main.parent)]
        sys.modules[self.package] = module_from_spec(top)
        sys.meta_path.insert(0, self)
        loader = _Loader(self, self.main_name, str(self.main))
        spec = spec_from_file_location(self.main_name, self.main, loader=loader)
        assert spec
        module = sys.modules[self.main_name] = module_from_spec(spec)
        loader.exec_module(module)
        return module

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not path or not name.startswith(f"{self.package}."):
            return None
        loaders = (ExtensionFileLoader, EXTENSION_SUFFIXES), (partial(_Loader, self), [".py"])
        return FileFinder(next(iter(path)), *loaders).find_spec(name)  # type: ignore[arg-type]

    def local_name(self, importer: str, name: str) -> str:
        """What `import name` means in the module `importer`."""
        top = name.partition(".")[0] if isinstance(name, str) else ""
        # A game called `go.py` that imports `go` means a library.
        if not top or f"{self.package}.{top}" == importer == self.main_name:
            return name
        return f"{self.package}.{name}" if self._is_local(top) else name

    def _look_for(self, top: str) -> bool:
        found = self.find_spec(f"{self.package}.{top}", [str(self.main.parent)])
        if found is None or is_library(top):
            return False
        return bool(found.origin) or not is_importable(top)

    def imported(self) -> dict[str, Path]:
        """The modules that have been imported so far, by name."""
        names = [name for name in list(sys.modules) if name.startswith(f"{self.package}.")]
        files = {name: getattr(sys.modules[name], "__file__", None) for name in names}
        return {name: Path(file) for name, file in files.items() if file}

    def reachable(self) -> list[Path]:
        """The files of the modules that are imported, and of all that those may yet import."""
        found = self.imported()
        waiting = list(found)
        while waiting:
            for name in self._imports_of(importer := waiting.pop(), found[importer]):
                new = {
                    key: path for key, path in self._on_the_way(name).items() if key not in found
                }
                found |= new
                waiting += new
        return sorted(set(found.values()))

    def _imports_of(self, importer: str, path: Path) -> set[str]:
        within = importer if path.stem == "__init__" else importer.rpartition(".")[0]
        names: set[str] = set()
        # Importing it will say what is wrong with it.
        with suppress(InputError, SyntaxError), warnings.catch_warnings(action="ignore"):
            tree = ast.parse(read_source(path, MAX_MODULE_BYTES).text)
            names = {self.local_name(importer, name) for name in imported_names(tree, within)}
        local = {name for name in names if name.startswith(f"{self.package}.")}
        self.libraries |= {name.partition(".")[0] for name in names - local} - {"", self.package}
        return local

    def _on_the_way(self, name: str) -> dict[str, Path]:
        """The files that importing `a.b` runs: those of `a` and of `a.b`."""
        files, folders, parts = {}, [str(self.main.parent)], name.split(".")
        for count in range(2, len(parts) + 1):
            if not (found := self.find_spec(".".join(parts[:count]), folders)):
                break
            if found.origin:
                files[found.name] = Path(found.origin)
            folders = found.submodule_search_locations or []
        return files


class _Loader(SourceFileLoader):
    """Reads a module however it was saved, and leaves no `__pycache__`."""

    def __init__(self, modules: LocalModules, name: str, path: str) -> None:
        super().__init__(name, path)
        self._local_name = partial(modules.local_name, name)

    def exec_module(self, module: ModuleType) -> None:
        source = read_source(Path(self.path), MAX_MODULE_BYTES)
        try:
            tree = ast.parse(source.text, self.path)
            redirect_imports(tree, self._local_name)
            code = compile(tree, self.path, "exec")
        except SyntaxError as error:
            raise BadSyntax(error.msg, self.path, error.lineno) from None
        vars(module)[LOCAL_NAME] = self._local_name
        exec(code, vars(module))
