"""The flags that `report` and `watch` share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from referee.cli.flags import plugin_path
from referee.engine.files.errors import InputError

if TYPE_CHECKING:
    from referee.admin.web.report.pages import Wishes

Pseudonyms = Annotated[bool, Option("--pseudonyms", help="Show made-up names, not the bots' own.")]
Stderr = Annotated[bool, Option("--stderr", help="Show what the bots wrote to stderr.")]
Triggers = Annotated[
    Path | None,
    Option("--triggers", metavar="FILE", help="The trigger file, beside which its sounds lie."),
]


def wishes(pseudonyms: bool, stderr: bool, game: Path | None, triggers: Path | None) -> "Wishes":
    from referee.admin.web.report.pages import Wishes

    for path in (game, triggers):
        if path and not path.is_file():
            raise InputError("there is no such file", str(path))
    return Wishes(pseudonyms, stderr, plugin_path(game), triggers)
