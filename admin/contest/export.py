"""Results as files for other programs."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from referee.admin.contest.logs import log_is_dropped
from referee.admin.contest.store.records import Standing, StoredMatch
from referee.admin.contest.store.results import Results
from referee.engine.files.csv_file import csv_text, write_csv
from referee.engine.files.errors import InputError, excerpt, suggest
from referee.engine.files.writing import write_folder

_PLAYER_COLUMNS = ("name", "rank", "score", "outcome")
_FOUL_COLUMNS = ("kind", "rule", "turn", "message")
_LAST_COLUMNS = ("error", "superseded", "resigned", "starved")


def select(
    results: Results, numbers: Sequence[int], player: str | None, fouls: bool, superseded: bool
) -> Iterable[StoredMatch]:
    if numbers and (player is not None or fouls):
        raise InputError("give either match numbers, or --player and --fouls")
    names = [entrant.name for entrant in results.entrants(former=True)]
    if player is not None and player not in names:
        raise InputError(f"no player is called '{excerpt(player)}'; {suggest(player, names)}")
    chosen = [results.match(number) for number in numbers]
    return chosen or results.matches(player, fouls=fouls, superseded=superseded)


def match_json(results: Results, match: StoredMatch) -> dict[str, Any]:
    about = {"deal": match.deal, "sandbox": match.sandbox, "superseded": match.superseded}
    return {"match": match.id, **about, **_result_json(results, match)}


def _result_json(results: Results, match: StoredMatch) -> dict[str, Any]:
    """On a ladder, with what the match was for and which versions played it."""
    result = match.result.to_json()
    if results.is_ladder():
        result["purpose"], versions = results.purpose(match.id), results.versions(match.id)
        for seat, player in enumerate(result["players"]):
            player["version"] = versions.get(seat)
    return result


def standings_csv(standings: Iterable[Standing]) -> str:
    return csv_text([Standing._fields, *standings])


def matches_csv(results: Results, matches: Iterable[StoredMatch]) -> str:
    """One row for each seat of each match."""
    return csv_text(_match_rows(results, matches))


def _match_rows(results: Results, matches: Iterable[StoredMatch]) -> Iterator[Sequence[object]]:
    fouls = [f"foul_{column}" for column in _FOUL_COLUMNS]
    of_ladder = ("purpose", "version") if results.is_ladder() else ()
    yield "match", "deal", "turns", "seat", *_PLAYER_COLUMNS, *fouls, *_LAST_COLUMNS, *of_ladder
    for match in matches:
        result = _result_json(results, match)
        for seat, player in enumerate(result["players"]):
            yield (
                *(match.id, match.deal, result.get("turns"), seat),
                *(player.get(column) for column in _PLAYER_COLUMNS),
                *((player.get("foul") or {}).get(column) for column in _FOUL_COLUMNS),
                *(match.error, int(match.superseded)),
                *(int(player.get("resigned", False)), int(result.get("starved", False))),
                *((result["purpose"], player["version"]) if of_ladder else ()),
            )


def write_logs(results: Results, matches: Iterable[StoredMatch], folder: Path) -> int:
    """Files are named by number, never by player. `matches.csv` says which is which."""
    listed = list(matches)
    written = 0
    for number in (match.id for match in listed if not match.error):
        try:
            log = results.log(number)
        except InputError:
            if log_is_dropped(results, number):
                continue
            raise
        write_folder([(f"match-{number:06}.xml", log)], folder)
        written += 1
    write_csv(folder / "matches.csv", _match_rows(results, listed))
    return written
