"""Matches and contests from Python. Results are the documents that `--json` prints."""

from collections.abc import Iterator, Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from referee.admin.match.settings import Default
from referee.engine.files.errors import InputError

_Path = str | PathLike[str]


def play_match(
    game: _Path,
    bots: Sequence[_Path],
    *,
    seed: int | None = None,
    options: Mapping[str, object] | None = None,
    time: str | None = None,
    startup: str = Default.startup,
    memory: str = Default.memory,
    position: str | None = None,
    triggers: _Path | None = None,
    sandbox: str = Default.sandbox,
    log: _Path | None = None,
    scratch: str = Default.scratch,
) -> dict[str, Any]:
    """Plays one match as `referee play` does, and returns its result."""
    from referee.admin.match import play
    from referee.admin.match.log_xml import write_log
    from referee.cli.match_flags import MatchFlags
    from referee.engine.files.writing import check_writable, write_file
    from referee.engine.registry import find_game
    from referee.engine.seeds import seed_or_fresh

    if isinstance(bots, str):
        raise InputError("bots must be a list, such as ['builtin:greedy', 'bots/ada']")
    limits = None if time is None else str(time), str(startup), str(memory)
    given = MatchFlags(*limits, position, Path(triggers) if triggers else None, sandbox)
    given = given._replace(scratch=str(scratch))
    settings = given.settings(find_game(fspath(game), options), len(bots))
    if log:
        check_writable(Path(log))
    players = given.bots([fspath(bot) for bot in bots])
    played = play.play_match(settings, players, seed_or_fresh(seed))
    if log:
        write_file(Path(log), write_log(played))
    return played.result.to_json() | {"sandbox": settings.sandbox}


def run_contest(
    file: _Path, out: _Path, *, jobs: int | None = None, cluster: str | None = None
) -> dict[str, Any]:
    """Runs or resumes a contest as `referee run` does, and returns its standings."""
    from referee.admin.contest import run
    from referee.admin.contest.setup import read_contest
    from referee.admin.series.workers import Workers
    from referee.cli.output.progress import terminal

    if jobs is not None and jobs < 1:
        raise InputError(f"jobs must be at least 1, not {jobs}")
    run.run_contest(read_contest(Path(file)), Path(out), Workers(jobs, cluster, terminal()))
    return read_standings(out)


def read_standings(folder: _Path) -> dict[str, Any]:
    """A contest's table so far."""
    from referee.admin.contest.store.results import Results

    with Results(folder) as results:
        return results.summary()


def read_matches(
    folder: _Path, *, player: str | None = None, logs: bool = False
) -> Iterator[dict[str, Any]]:
    """Each match's result, in the order paired. With `logs`, its XML too, as `log`."""
    from referee.admin.contest.export import match_json, select
    from referee.admin.contest.logs import log_is_dropped
    from referee.admin.contest.store.results import Results

    with Results(folder) as results:
        for match in select(results, (), player, fouls=False, superseded=False):
            lacks_log = match.error or log_is_dropped(results, match.id)
            log = {"log": None if lacks_log else results.log(match.id)} if logs else {}
            yield match_json(results, match) | log
