import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from engine.errors import InputError
from referee import flags

PANEL = "Contests"


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="The contest's --out folder.")],
    as_csv: Annotated[bool, Option("--csv", help="Print the table as CSV.")] = False,
    as_json: flags.Json = False,
) -> None:
    """Show a contest's table so far, also while it runs."""
    from admin.contest.export import standings_csv
    from admin.store.results import Results
    from referee.contest_output import show_results

    if as_csv and as_json:
        raise InputError("give either --csv or --json")
    with Results(folder) as results:
        if as_csv:
            sys.stdout.buffer.write(standings_csv(results.standings()).encode())
        else:
            show_results(results, folder, as_json)
