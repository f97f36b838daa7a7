from pathlib import Path
from typing import Annotated

from typer import Option

from referee import flags
from referee.commands import run

PANEL = "Contests"


def command(
    out: Annotated[Path, Option("--out", help="The folder for the results.")] = Path(
        "referee-demo"
    ),
    as_json: flags.Json = False,
) -> None:
    """Run a small real tournament, cheaters included."""
    from admin.demo import CONTEST

    run.command(CONTEST, out, as_json=as_json)
