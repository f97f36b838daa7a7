"""What a build leaves behind: its programs, its links and its messages."""

import os
import re
import stat
from pathlib import Path

from referee.engine.files.errors import excerpt
from referee.proxy.intake.building.entry_point import NATIVE_STARTS, has_usual_name, narrow
from referee.proxy.intake.building.projects import read_toml
from referee.proxy.intake.building.recipe import Recipe
from referee.proxy.intake.errors import Refusal
from referee.proxy.intake.names import stem_of
from referee.proxy.intake.unpacking.files import WRITTEN_AT

_MAX_OUTPUT = 32 * 1024
_BY_PRODUCT = re.compile(
    r"(^|/)(CMakeFiles/|target/(.*/)?(deps|build)/)|\.(o|obj|dylib|dll|so(\.\d+)*)$"
)
# Of a build's lines, the first that fits the first pattern that any fits says the most.
_ERRORS = (
    re.compile(
        r"^(?!collect2|make\b|.*\bwarning\b)(.*\b(error( \w+)?(\[\w+\])?|\w+Error):"
        r"|.*(undefined reference|multiple definition|cannot find -l)|\S+\.go:\d+:|CMake Error)"
    ),
    re.compile(r"not found$|No such file or directory$"),
    re.compile(r"(?i)(?<![-=])error\b|undefined"),
)


def programs_made(recipe: Recipe, folder: Path) -> tuple[list[str], list[str]]:
    """Those that are likeliest to be the bot, and the others."""
    made = []
    for path in sorted(folder.rglob("*")):
        status, name = path.lstat(), path.relative_to(folder).as_posix()
        is_new = stat.S_ISREG(status.st_mode) and status.st_mtime != WRITTEN_AT
        if is_new and os.access(path, os.X_OK) and not _BY_PRODUCT.search(name):
            with path.open("rb") as file:
                is_native = file.read(4).startswith(NATIVE_STARTS) and path.suffix != ".class"
            if is_native or path.suffix in ("", ".out", ".exe"):
                made.append(name)
    if not made:
        raise Refusal("the build made no program; add a bot.yml with a `run:` line")
    wanted = stem_of(recipe.wanted[0]) if recipe.wanted else _default_run(recipe)
    if named := [path for path in made if stem_of(path) == wanted]:
        return narrow(named), []
    likely = narrow(made, has_usual_name, lambda path: "test" not in path.lower())
    return likely, [path for path in made if path not in likely]


def _default_run(recipe: Recipe) -> object:
    cargo = recipe.files.get(f"{recipe.build_in}/Cargo.toml".lstrip("/"))
    package = read_toml(cargo).get("package") if cargo else None
    return package.get("default-run") if isinstance(package, dict) else None


def stays_inside(path: Path, folder: Path) -> bool:
    return os.path.exists(path) and path.resolve().is_relative_to(folder)


def remove_ways_out(folder: Path) -> list[str]:
    """Leaves only folders, files that we can read, and links that stay inside."""
    removed, waiting = [], [folder]
    while waiting:
        parent = waiting.pop()
        if len(parent.parts) > len(folder.parts) + 60 or len(os.fsencode(parent)) > 3000:
            raise Refusal("the build made folders that are nested too deep")
        parent.chmod(0o755)
        for path in list(parent.iterdir()):
            mode = path.lstat().st_mode
            if stat.S_ISDIR(mode):
                waiting.append(path)
            elif stat.S_ISREG(mode):
                path.chmod(mode & 0o755 | 0o644)
            elif not (stat.S_ISLNK(mode) and stays_inside(path, folder)):
                path.unlink()
                removed.append(path.relative_to(folder).as_posix())
    return removed


def first_error(output: str, status: int | None) -> str:
    lines = [line.strip()[:400] for line in output.splitlines() if line.strip()]
    if not lines:
        return f"exit status {status}"
    found = (at for sign in _ERRORS for at, line in enumerate(lines) if sign.search(line))
    at = next(found, len(lines) - 1)
    return excerpt(" ".join(lines[at : at + 1 + lines[at].endswith(":")]), 200)


def capped(output: str) -> str:
    if len(output) <= _MAX_OUTPUT:
        return output
    return f"{output[: _MAX_OUTPUT // 2]}\n[… cut …]\n{output[-_MAX_OUTPUT // 2 :]}"
