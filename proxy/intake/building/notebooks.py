"""Reads a Jupyter notebook as its code cells, less the magics."""

import ast
import json
import posixpath
import re
import warnings

from referee.engine.files.errors import excerpt
from referee.engine.files.text import decode, plain_lines
from referee.proxy.intake.errors import Refusal
from referee.proxy.intake.names import suffix_of
from referee.proxy.intake.unpacking.files import Files, folders_of
from referee.proxy.players.function.terms import CELL

_CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)")
_AROUND_PYTHON = ("time", "capture", "prun", "writefile", "file")
_MAGIC = re.compile(
    r"([ \t]*)(?:(?:[\w, ]+= *)?(?:%[A-Za-z]|![^=]).*|\?.*|[\w.]+\?\??\s*|(?:pip3?|conda) +\w.*)"
)
_WRITTEN = re.compile(r"\w+\.py")
_LONGEST_CHECKED = 100_000


def notebooks_as_modules(files: Files) -> Files:
    """A module for each notebook, and for each of its `%%writefile` cells, where none is there.

    A damaged notebook is refused only if there is no other Python.
    """
    modules: Files = {}
    notebooks = [path for path in sorted(files) if suffix_of(path) == ".ipynb"]
    for path in notebooks:
        try:
            modules |= _modules(path, _cells(files[path]))
        except (ValueError, KeyError, TypeError, RecursionError):
            if len(files) == 1:
                problem = f"{excerpt(path)} is not a notebook that can be read"
                raise Refusal(f"{problem}; open it, save it again, and hand that in") from None
    taken = folders_of(files) | files.keys() if modules else set()
    return {path: text for path, text in modules.items() if path not in taken and text}


def _cells(data: bytes) -> list[str]:
    cells = json.loads(decode(data).unicode_markup or "")["cells"]
    return [plain_lines("".join(c["source"])) if c["cell_type"] == "code" else "" for c in cells]


def _modules(path: str, cells: list[str]) -> Files:
    folder, name = posixpath.split(path)
    own = f"{posixpath.splitext(path)[0]}.py"
    texts = {own: ""}
    for number, cell in enumerate(cells, 1):
        module = own
        if magic := _CELL_MAGIC.match(cell):
            written = magic[2].split()[-1:] if magic[1] in ("writefile", "file") else None
            if magic[1] not in _AROUND_PYTHON or (written and not _WRITTEN.fullmatch(written[0])):
                continue
            module = posixpath.join(folder, written[0]) if written else own
            cell = "\n" * magic[0].count("\n") + cell[magic.end() :]
        if cell.strip():
            mark = CELL.format(name=excerpt(name, 240), number=number)
            texts[module] = f"{texts.get(module, '')}{mark}\n{_without_magics(cell)}\n"
    return {module: text.encode(errors="replace") for module, text in texts.items()}


def _without_magics(cell: str) -> str:
    """Each keeps its line. A cell that is plain Python is left alone: `% x` may go on a sum."""
    lines = cell.split("\n")
    if not any(map(_MAGIC.fullmatch, lines)) or _is_python(cell):
        return cell
    return "\n".join(f"{m[1]}pass" if (m := _MAGIC.fullmatch(line)) else line for line in lines)


def _is_python(cell: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            return len(cell) <= _LONGEST_CHECKED and bool(ast.parse(cell))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
