"""Checks that every stored log replays, and says what the standings were computed from."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from referee.admin.contest.store.records import StoredMatch
from referee.admin.contest.store.results import Results
from referee.admin.match.log import read_log
from referee.admin.match.replay import verify_log
from referee.engine.files.errors import InputError
from referee.proxy.protocol.message import escape


def verify_contest(folder: Path, plugin: str | None = None) -> Iterator[tuple[str, str | None]]:
    """Each log's name, and what is wrong with it or None."""
    with Results(folder) as results:
        if results.settings().get("code") and not plugin:
            raise InputError("this contest's game is a Python file; name it with --game FILE.py")
        for match in results.matches(superseded=True):
            if not match.error:
                name = f"match {match.id}"
                try:
                    yield name, _problem(results, match, name, plugin)
                except InputError as error:
                    yield name, error.message


def _problem(results: Results, match: StoredMatch, name: str, plugin: str | None) -> str | None:
    log = read_log(results.log(match.id), name, plugin)
    if problem := verify_log(log):
        return problem
    logged = [
        (escape(name), side, rank, score, outcome, *(foul[:2] if foul else (None, None)))
        for name, rank, score, outcome, foul, side in log.result.players
    ]
    counted = [(escape(name), *rest) for name, *rest in results.seats(match.id)]
    if logged != counted or _verdict(log.result.to_json()) != _verdict(match.result):
        return "the stored result is not the one in its log"
    return None


def _verdict(result: dict[str, Any]) -> object:
    """A log cannot hold every character, so names are compared as XML, and free text not at all."""
    players = [
        (escape(p["name"]), p["rank"], p["score"], p["outcome"], p["foul"] and p["foul"]["rule"])
        for p in result["players"]
    ]
    return result["game"], result["seed"], result["turns"], players
