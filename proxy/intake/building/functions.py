"""Finds the Python function that a submission may be, by reading its files. It runs nothing."""

import posixpath
import re
import shlex
from collections.abc import Collection
from typing import NamedTuple

from referee.engine.files.errors import excerpt
from referee.proxy.bot import Command
from referee.proxy.intake.building.entry_point import Sources, has_usual_name, narrow
from referee.proxy.intake.building.starters import is_starter
from referee.proxy.intake.errors import Refusal, UnclearEntryPoint
from referee.proxy.intake.names import listing, stem_of, suffix_of
from referee.proxy.intake.toolchains.executables import is_python, program_name
from referee.proxy.intake.unpacking.files import find_path
from referee.proxy.players.function.terms import BOOT, FUNCTION, Entry

_SPEAKS = re.compile(rb"\bREGISTER\b|<(?i:register)\b")
_READS_MESSAGES = re.compile(r"\bstdin\b|\bsocket\b|REFEREE_PORT")
_A_FUNCTION = re.compile(r"^[ \t]*def +\w+ *\( *[^\s)]", re.MULTILINE)
_LIKE_IT = re.compile(r"\bdef +\w*(move|choose)", re.IGNORECASE)
_IMPORTS_US = re.compile(r"^(from|import) +referee\b", re.MULTILINE)
_IMPORT_ONLY = (
    "import runpy, sys, unittest.mock; sys.modules['referee'] = unittest.mock.MagicMock(); "
    "module, file, *folders = sys.argv[1:]; sys.path += folders; "
    "runpy.run_module(module) if module else runpy.run_path(file)"
)


class Call(NamedTuple):
    file: str
    name: str  # A function, a class or `Class.method`.
    is_meant: bool = True  # False if nothing in the file is even like it.

    def __str__(self) -> str:
        return f"{self.file}:{self.name}"


def named_call(sources: Sources, call: str) -> Call:
    """`call` is `MODULE:NAME` or `NAME`, and the submission must have it."""
    module, _, name = call.rpartition(":")
    files = _modules_called(sources, module) if module else _defining(sources, name)
    if not files:
        wanted = f"file {module.removesuffix('.py')}.py" if module else f"function {name}"
        raise Refusal(
            f"`call: {excerpt(call)}` needs a {excerpt(wanted)}, and there is none among "
            f"{listing(sources.files)}"
        )
    return Call(_likeliest(sources, files, ()), name)


def found_call(
    sources: Sources, course_call: str, run: str | None, provided: Collection[str]
) -> Call | None:
    """What is called if the submission is no program. `provided` are the instructor's files."""
    scope = _python(sources)
    if run:
        scope = [path for path in scope if path == _script_in(sources, run)]
    module, _, name = course_call.rpartition(":")
    if module and (files := [p for p in _modules_called(sources, module) if p in scope]):
        return Call(_likeliest(sources, files, ()), name)
    for wanted in filter(None, (name, FUNCTION)):
        if files := [path for path in _defining(sources, wanted) if path in scope]:
            return Call(_likeliest(sources, files, provided), wanted)
    own = [p for p in scope if p not in provided and _A_FUNCTION.search(sources.text(p))]
    reads = any(_READS_MESSAGES.search(sources.text(path)) for path in own)
    if not own or reads or speaks(sources) or len(sources.present()) > 1:
        return None
    alike = [path for path in own if _LIKE_IT.search(sources.text(path))]
    # The driver will say what is missing.
    return Call(narrow(alike or own, has_usual_name)[0], name or FUNCTION, bool(alike))


def speaks(sources: Sources) -> bool:
    """Whether some code has the protocol's first word in it."""
    return any(_SPEAKS.search(sources.files[path]) for path in sources.code())


def builds_on(sources: Sources, modules: Collection[str]) -> bool:
    """Whether other Python imports one of these."""
    others = [path for path in _python(sources) if path not in modules]
    return any(_is_imported(sources, module, others) for module in modules)


def needs_the_driver(sources: Sources, call: Call) -> bool:
    """It imports `referee`, which a program cannot."""
    is_own = any(stem_of(path) == "referee" for path in sources.files)
    return not is_own and bool(_IMPORTS_US.search(sources.text(call.file)))


def import_only(driver: Command) -> Command:
    """Runs the function's file without a game, to see whether it lacks a library."""
    python, entry = driver.argv[: driver.argv.index(BOOT)], Entry.read(driver.argv[-1])
    folders = (posixpath.dirname(entry.file), *entry.search)
    return driver._replace(
        argv=(*python, "-c", _IMPORT_ONLY, entry.module or "", entry.file, *folders)
    )


def _python(sources: Sources) -> list[str]:
    return [path for path in sources.code() if suffix_of(path) == ".py"]


def _script_in(sources: Sources, run: str) -> str | None:
    """The file of a command that is just `bot.py` or `python3 bot.py`."""
    try:
        *before, last = shlex.split(run.replace("\\", "/")) or [""]
    except ValueError:
        return None
    is_plain = all(word.startswith("-") or is_python(program_name(word)) for word in before)
    return find_path(sources.files, last) if is_plain else None


def _modules_called(sources: Sources, module: str) -> list[str]:
    """In any letter case, and in any folder if it is not at the top."""
    is_path = suffix_of(module) in (".py", ".ipynb")
    stem = posixpath.splitext(module)[0] if is_path else module.replace(".", "/")
    ends = (f"/{posixpath.normpath(stem)}.py".lower(), f"/{stem}/__init__.py".lower())
    found = [path for path in sorted(sources.files) if f"/{path}".lower().endswith(ends)]
    if exact := [path for path in found if path == f"{stem}.py"]:
        return exact
    if not found and "/" in stem:  # Tidying may have taken the package's folder off.
        return _modules_called(sources, f"{stem.partition('/')[2]}.py")
    return found


def _defining(sources: Sources, name: str) -> list[str]:
    word = re.escape(name.partition(".")[0])
    defines = re.compile(rf"^[ \t]*(?:(?:async +)?def|class) +{word}\b|^{word} *[=:]", re.M)
    imports = re.compile(rf"^from +\S+ +import\b.*\b{word}\b", re.M)
    return [
        path
        for path in _python(sources)
        if defines.search(sources.text(path))
        or (stem_of(path).lower() == "bot" and imports.search(sources.text(path)))
    ]


def _is_imported(sources: Sources, path: str, by: list[str]) -> bool:
    imports = re.compile(rf"^[ \t]*(from|import) .*\b{re.escape(stem_of(path))}\b", re.M)
    return any(imports.search(sources.text(other)) for other in by[:50] if other != path)


def _likeliest(sources: Sources, files: list[str], provided: Collection[str]) -> str:
    likely = narrow(
        files,
        lambda path: path not in provided,
        lambda path: not is_starter(sources.files[path]),
        lambda path: stem_of(path).lower() == "bot",
        lambda path: not _is_imported(sources, path, files),
        has_usual_name,
    )
    if len({sources.files[path] for path in likely}) > 1:
        raise UnclearEntryPoint.because(f"several files have the function: {listing(likely)}")
    return likely[0]
