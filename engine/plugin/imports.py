"""Points a game's imports of its own modules at a package that is that game's alone.

The game's folder is never put on `sys.path`. So a bot's `random.py` that lies there cannot stand
in for Python's, and two games may each have a `rules.py`.
"""

import ast
import importlib.util
import sys
from collections.abc import Callable, Iterator
from importlib.machinery import PathFinder
from pathlib import PurePath
from typing import TypeGuard

LOCAL_NAME = "__referee_local_name__"  # The global through which `import_module` gets its argument.


def is_library_path(path: str | PurePath) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(PurePath(path).parts)


def is_always_there(name: str) -> bool:
    return name in sys.stdlib_module_names or name in ("referee", "__main__")


def is_library(name: str) -> bool:
    """Whether this top-level name is Python's, ours or an installed library's."""
    if is_always_there(name):
        return True
    found = PathFinder.find_spec(name, [path for path in sys.path if is_library_path(path)])
    return bool(found and found.origin)


def is_importable(name: str) -> bool:
    """Whether a module has this name. Any module comes before a folder without `__init__.py`."""
    found = getattr(sys.modules.get(name), "__spec__", None) or importlib.util.find_spec(name)
    return bool(found and found.origin)


def imported_names(tree: ast.AST, within: str) -> Iterator[str]:
    """All that a module in the package `within` may import, also from inside its functions.

    A relative import is made absolute. `from a import b` gives `a` and `a.b`.
    """
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.If) and _never_runs(node.test):
            waiting += node.orelse
            continue
        waiting += ast.iter_child_nodes(node)
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = _absolute("." * node.level + (node.module or ""), within)
            yield from (module, *(f"{module}.{alias.name}" for alias in node.names))
        elif _imports_by_name(node) and isinstance(name := node.args[0], ast.Constant):
            yield _absolute(str(name.value), within)


def _absolute(name: str, within: str) -> str:
    try:
        return importlib.util.resolve_name(name, within)
    except ImportError:  # It goes above the top, and will fail by itself if it is run.
        return ""


def _never_runs(test: ast.expr) -> bool:
    """What a game imports only when it is run as a script may well be the staff's solution."""
    match test:
        case ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]):
            return True
        case ast.Name("TYPE_CHECKING") | ast.Attribute(attr="TYPE_CHECKING"):
            return True
    return False


def _imports_by_name(node: ast.AST) -> TypeGuard[ast.Call]:
    match node:
        case ast.Call(ast.Name("import_module") | ast.Attribute(attr="import_module"), [first, *_]):
            return not isinstance(first, ast.Starred)
    return False


def redirect_imports(tree: ast.AST, local_name: Callable[[str], str]) -> None:
    """Makes each import ask for `local_name(NAME)`."""
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.ImportFrom) and node.module and not node.level:
            node.module = local_name(node.module)
        elif isinstance(node, ast.Import):
            node.names = [new for alias in node.names for new in _redirected(alias, local_name)]
        elif _imports_by_name(node):
            function = ast.copy_location(ast.Name(LOCAL_NAME, ast.Load()), node)
            node.args[0] = ast.copy_location(ast.Call(function, node.args[:1], []), node)


def _redirected(alias: ast.alias, local_name: Callable[[str], str]) -> list[ast.alias]:
    """`import a.b` becomes `import GAME.a.b as a, GAME.a as a`."""
    if local_name(alias.name) == alias.name:
        return [alias]
    top = alias.name.partition(".")[0]
    names = dict.fromkeys([alias.name] if alias.asname else [alias.name, top])
    return [ast.copy_location(ast.alias(local_name(n), alias.asname or top), alias) for n in names]
