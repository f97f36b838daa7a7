"""Arguments and flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from referee.admin.match.settings import Default
from referee.engine.files.errors import InputError, excerpt
from referee.engine.registry import load_plugin

GameName = Annotated[
    str, Argument(metavar="GAME", help="A name from `referee games`, or a .yml or .py file.")
]
GameOptions = Annotated[
    list[str] | None,
    Option("--option", "-o", metavar="KEY=VALUE", help="One of the game's own options."),
]
GameFile = Annotated[
    Path | None,
    Option("--game", metavar="FILE.py", help="A game in Python that the files refer to."),
]
ContestFolder = Annotated[
    Path, Argument(metavar="DIR", help="The --out folder of a contest or a ladder.")
]
ShowOutput = Annotated[
    bool, Option("--show-output", help="Print what the bots print, as they play.")
]
NoReport = Annotated[
    bool,
    Option("--no-report", help="Write no report at the end. `referee report` can, later."),
]
Json = Annotated[bool, Option("--json", help="Print one JSON document and nothing else.")]
Seed = Annotated[int | None, Option("--seed", help="Fixes the deal. Default: 128 random bits.")]
Time = Annotated[
    str | None,
    Option("--time", help=f"For each turn (default: {Default.time}), or a game clock (60s+1s)."),
]
Position = Annotated[str | None, Option("--position", help="Start from this position.")]
Triggers = Annotated[Path | None, Option("--triggers", help="A file of scenario triggers.")]
Environment = Annotated[
    Path | None,
    Option("--environment", metavar="FILE.yml", help="Libraries and languages for all bots."),
]
LogFile = Annotated[Path | None, Option("--log", metavar="FILE", help="Save the match's log here.")]
Reuse = Annotated[
    bool | None,
    Option(
        "--reuse/--no-reuse",
        help="Keep bots' processes between matches. Default: only installed engines'.",
        show_default=False,
    ),
]
Jobs = Annotated[
    int | None, Option("--jobs", "-j", min=1, help="Matches at a time. Default: one a core.")
]
Cluster = Annotated[
    str | None, Option("--cluster", metavar="ADDRESS", help="Play on this Dask scheduler.")
]


def parse_options(pairs: list[str] | None) -> dict[str, str]:
    options = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"-o takes KEY=VALUE, not '{excerpt(pair)}'")
        options[key] = value
    return options


def plugin_path(game_file: Path | None) -> str | None:
    return load_plugin(game_file) if game_file else None
