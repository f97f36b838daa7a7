"""Commands that read match logs."""

import sys
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from referee.cli import flags
from referee.cli.output import print_json, say, warn
from referee.engine.files.errors import InputError
from referee.engine.files.units import counted
from referee.engine.files.writing import check_writable, write_file

Logs = Annotated[
    list[Path], Argument(metavar="LOG|DIR", help="Logs, folders of logs, or a contest's folder.")
]


def verify(paths: Logs, game: flags.GameFile = None, as_json: flags.Json = False) -> None:
    """Replay match logs, and confirm each outcome."""
    from referee.admin.contest.verify import verify_logs

    plugin = flags.plugin_path(game)
    findings: list[tuple[str, str | None]] = []
    dropped: list[str] = []
    for path in paths:
        try:
            findings += verify_logs(path, plugin, dropped)
        except InputError as error:
            if len(paths) == 1 or not path.is_file():
                raise
            findings.append((str(path), str(error)))  # As in a folder, the others still count.
    problems = [{"log": log, "problem": problem} for log, problem in findings if problem]
    verified = len(findings) - len(problems)
    if as_json:
        counts = {"verified": verified, "failed": len(problems), "dropped": len(dropped)}
        print_json(counts | {"problems": problems})
    else:
        for each in problems:
            say(f"FAIL  {each['log']}: {each['problem']}")
        gone = f", {len(dropped)} dropped to keep within 'keep-logs'" if dropped else ""
        say(f"{verified} verified, {len(problems)} failed{gone}")
    raise Exit(bool(problems))


def transcript(
    log: Annotated[Path, Argument(metavar="LOG", help="A match log.")],
    game: flags.GameFile = None,
) -> None:
    """Print a match's questions and answers: N< went to seat N, and N> came from it."""
    from referee.admin.match.log_xml import load_log
    from referee.admin.match.replay import transcript
    from referee.cli.matches import debug_note

    match = load_log(log, flags.plugin_path(game))
    if match.debugged:
        warn(debug_note(match))
    for line in transcript(match, str(log)):
        say(line)


def pgn(
    paths: Logs,
    out: Annotated[
        Path | None, Option("--out", metavar="FILE", help="Write here, not to stdout.")
    ] = None,
) -> None:
    """Write matches of chess or a variant as PGN."""
    if out:
        check_writable(out)
        if out.exists() and out.suffix.lower() in (".xml", ".db"):
            raise InputError("--out would replace this file; name a .pgn file", str(out))
    games = [game for path in paths for game in _games_in(path)]
    if not games:
        raise InputError("there is no game of chess here", str(paths[0]))
    if out:
        write_file(out, "".join(games))
        warn(f"Wrote {counted(len(games), 'game')} to {out}")
    else:
        sys.stdout.buffer.write("".join(games).encode())


def _games_in(path: Path) -> Iterator[str]:
    """In a folder of logs, those of other games are passed over."""
    from referee.admin.contest.logs import find_logs
    from referee.admin.match.pgn import NotChess, Occasion, game_text

    for found in find_logs(path):
        if found.is_dropped():
            continue
        name, read, stored = found
        log, occasion = read(), Occasion()
        if stored:
            name, match = f"{path}, {name}", stored[1]
            day = date.fromtimestamp(match.finished)
            occasion = Occasion(path.resolve().name, str(match.id), day)
        try:
            yield game_text(log, occasion)
        except InputError as error:
            if stored or not (path.is_dir() and isinstance(error, NotChess)):
                raise InputError(error.message, name) from None
            warn(f"{name}: warning: left out: {error.message}")
