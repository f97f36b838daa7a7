import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from referee.cli import flags
from referee.cli.output import print_json, say
from referee.engine.files.errors import InputError

PANEL = "Contests"


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="The contest's --out folder.")],
    numbers: Annotated[
        list[int] | None, Argument(metavar="[MATCH]...", help="Match numbers. Default: all.")
    ] = None,
    out: Annotated[
        Path | None, Option("--out", help="Write the logs and matches.csv into this folder.")
    ] = None,
    player: Annotated[str | None, Option("--player", help="Only this player's matches.")] = None,
    fouls: Annotated[bool, Option("--fouls", help="Only matches with a foul.")] = False,
    superseded: Annotated[
        bool, Option("--superseded", help="Also the matches of bots that were resubmitted since.")
    ] = False,
    as_json: flags.Json = False,
) -> None:
    """Print one match's log or a CSV of matches, or write their logs to a folder."""
    from referee.admin.contest.export import match_json, matches_csv, select, write_logs
    from referee.admin.contest.store.results import Results

    with Results(folder) as results:
        matches = select(results, numbers or (), player, fouls, superseded)
        if out:
            matches = list(matches)
            written = write_logs(results, matches, out)
        if as_json:
            print_json({"matches": [match_json(match) for match in matches]})
        elif out:
            say(f"Wrote {written:,} log{'s' * (written != 1)} and matches.csv to {out}")
        elif not numbers:
            sys.stdout.buffer.write(matches_csv(matches).encode())
        elif len(numbers) == 1:
            sys.stdout.buffer.write(results.log(numbers[0]))
        else:
            raise InputError("several logs need a folder; add --out FOLDER")
