"""Checks that logs replay, and that a contest's standings were computed from them."""

from collections.abc import Iterator
from pathlib import Path

from referee.admin.contest.logs import FoundLog, check_game_is_named, find_logs
from referee.admin.contest.store.results import Results
from referee.admin.match.replay import verify_log
from referee.admin.match.result import Result
from referee.admin.series.store.database import has_store
from referee.engine.files.errors import InputError
from referee.proxy.protocol.message import escape


def verify_logs(
    path: Path, plugin: str | None = None, dropped: list[str] | None = None
) -> Iterator[tuple[str, str | None]]:
    """Each log's name, and what is wrong with it or None.

    A log that a ladder has dropped is only added to `dropped`.
    """
    if has_store(path):
        with Results(path) as results:
            check_game_is_named(results, plugin)
    for found in find_logs(path, plugin, superseded=True):
        try:
            yield found.name, _problem(found)
        except InputError as error:
            if not path.is_dir():
                raise
            if not found.is_dropped():
                yield found.name, error.message if found.stored else str(error)
            elif dropped is not None:
                dropped.append(found.name)


def _problem(found: FoundLog) -> str | None:
    log = found.read()
    if (problem := verify_log(log)) or not found.stored:
        return problem
    results, match = found.stored
    counted = [(escape(name), *rest) for name, *rest in results.seats(match.id)]
    assert isinstance(match.result, Result)
    if counted != _seats(log.result) or _verdict(log.result) != _verdict(match.result):
        return "the stored result is not the one in its log"
    return None


def _seats(result: Result) -> list[tuple[object, ...]]:
    """A log cannot hold every character, so names are compared as XML, and free text not at all."""
    return [
        (
            escape(p.name),
            p.side,
            p.rank,
            p.score,
            p.outcome,
            *(p.foul or (None, None))[:2],
            p.resigned,
        )
        for p in result.players
    ]


def _verdict(result: Result) -> object:
    return result.game, result.seed, result.turns, _seats(result)
