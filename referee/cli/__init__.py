"""The `referee` command: finds the subcommands, and turns failures into exit statuses."""

import atexit
import gc
import importlib
import io
import os
import sys
from types import ModuleType

import typer

from referee.cli.commands import COMMANDS
from referee.engine.files.errors import InputError, RefereeError, place_in_plugin, printable

_OUR_FAILURE = "referee failure (no bot's fault)"
_OBJECTS_BETWEEN_COLLECTIONS = 20_000  # Python's 700 has it search each import's objects often.


def main() -> None:
    atexit.register(gc.freeze)  # Collecting garbage at exit would be a sixth of a short command.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    _import_on_first_use("soupsieve")  # Most of bs4's import, and decoding text does not use it.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # It would search each package.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if "--json" in sys.argv:
        sys.stdout = sys.stderr  # Whatever a game prints stays out of the document.
    try:
        _application(sys.argv[1:2])(prog_name="referee")
    except InputError as error:
        _fail(str(error), 2)
    except SystemExit as error:
        if place := place_in_plugin(error):
            _fail(f"{_OUR_FAILURE}: the game called exit(), at {place}", 3)
        raise
    except Exception as error:
        if os.environ.get("REFEREE_DEBUG"):
            raise
        _fail(f"{_OUR_FAILURE}: {_explained(error)}", 3)


def _import_on_first_use(name: str) -> None:
    """`importlib.util.LazyLoader` will not do: a later `import` statement counts as a use."""

    class Deferred(ModuleType):
        def __getattr__(self, attribute: str) -> object:
            if sys.modules.get(name) is self:
                del sys.modules[name]
            return getattr(importlib.import_module(name), attribute)

    sys.modules.setdefault(name, Deferred(name))


def _explained(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "the referee ran out of memory"
    expected = isinstance(error, RefereeError)
    text = str(error) if expected else f"{type(error).__name__}: {error}"
    if place := place_in_plugin(error):
        return f"{text}, at {place}"
    return text if expected else f"{text}. Set REFEREE_DEBUG=1 to see where."


def _application(wanted: list[str]) -> typer.Typer:
    """Loads only the wanted command when there is one, to start quickly."""
    application = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    application.callback()(_root)
    for name in [name for name in wanted if name in COMMANDS] or COMMANDS:
        panel, module = COMMANDS[name]
        commands = importlib.import_module(f"{__name__}.commands.{module}")
        function = getattr(commands, name.replace("-", "_"))
        application.command(name, rich_help_panel=panel)(function)
    return application


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("referee", version("referee"))
        raise typer.Exit


def _root(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, is_eager=True, help="Show the version."
    ),
) -> None:
    """Runs contests between programs, calls every foul, and grades the result."""


def _fail(message: str, status: int) -> None:
    print(printable(message, keep="\n\t"), file=sys.stderr)
    sys.exit(status)
