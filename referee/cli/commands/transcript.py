from pathlib import Path
from typing import Annotated

from typer import Argument

from referee.cli import flags
from referee.cli.output import say

PANEL = "Test"


def command(
    log: Annotated[Path, Argument(metavar="LOG", help="A match log.")],
    game: flags.GameFile = None,
) -> None:
    """Print a match's questions and answers: N< went to seat N, and N> came from it."""
    from referee.admin.match.replay import load_log, transcript

    for line in transcript(load_log(log, flags.plugin_path(game)), str(log)):
        say(line)
