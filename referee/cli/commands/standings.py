import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from referee.cli import flags
from referee.engine.files.errors import InputError

PANEL = "Contests"


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="The contest's --out folder.")],
    as_csv: Annotated[bool, Option("--csv", help="Print the table as CSV.")] = False,
    as_json: flags.Json = False,
) -> None:
    """Show a contest's table so far, also while it runs."""
    from referee.admin.contest.export import standings_csv
    from referee.admin.contest.store.results import Results
    from referee.cli.output.contest import show_results

    if as_csv and as_json:
        raise InputError("give either --csv or --json")
    with Results(folder) as results:
        if as_csv:
            sys.stdout.buffer.write(standings_csv(results.standings()).encode())
        else:
            show_results(results, folder, as_json)
