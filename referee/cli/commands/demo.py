from pathlib import Path
from typing import Annotated

from typer import Option

from referee.cli import flags
from referee.cli.commands import run

PANEL = "Contests"


def command(
    out: Annotated[Path, Option("--out", help="The folder for the results.")] = Path(
        "referee-demo"
    ),
    as_json: flags.Json = False,
) -> None:
    """Run a small real tournament, cheaters included."""
    run.command(Path(__file__).with_suffix(".yml"), out, as_json=as_json)
