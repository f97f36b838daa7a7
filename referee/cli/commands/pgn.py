import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from referee.cli.output import warn
from referee.engine.files.errors import InputError

PANEL = "Contests"


def command(
    paths: Annotated[
        list[Path],
        Argument(metavar="LOG|DIR", help="Logs, folders of logs, or a contest's folder."),
    ],
    out: Annotated[
        Path | None, Option("--out", metavar="FILE", help="Write here, not to stdout.")
    ] = None,
) -> None:
    """Write matches of chess or a variant as PGN."""
    from referee.admin.contest.pgn_export import games_in
    from referee.engine.files.writing import check_writable, write_file

    if out:
        check_writable(out)
        if out.exists() and out.suffix.lower() in (".xml", ".db"):
            raise InputError("--out would replace this file; name a .pgn file", str(out))
    games = [game for path in paths for game in games_in(path, warn)]
    if not games:
        raise InputError("there is no game of chess here", str(paths[0]))
    if out:
        write_file(out, "".join(games))
        warn(f"Wrote {len(games):,} game{'s' * (len(games) != 1)} to {out}")
    else:
        sys.stdout.buffer.write("".join(games).encode())
