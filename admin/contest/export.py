"""Results as files for other programs."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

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


def match_json(match: StoredMatch) -> dict[str, Any]:
    about = {"deal": match.deal, "sandbox": match.sandbox, "superseded": match.superseded}
    return {"match": match.id, **about, **match.result.to_json()}


def standings_csv(standings: Iterable[Standing]) -> str:
    return csv_text([Standing._fields, *standings])


def matches_csv(matches: Iterable[StoredMatch]) -> str:
    """One row for each seat of each match."""
    return csv_text(_match_rows(matches))


def _match_rows(matches: Iterable[StoredMatch]) -> Iterator[Sequence[object]]:
    fouls = [f"foul_{column}" for column in _FOUL_COLUMNS]
    yield "match", "deal", "turns", "seat", *_PLAYER_COLUMNS, *fouls, *_LAST_COLUMNS
    for match in matches:
        result = match.result.to_json()
        for seat, player in enumerate(result["players"]):
            yield (
                *(match.id, match.deal, result.get("turns"), seat),
                *(player.get(column) for column in _PLAYER_COLUMNS),
                *((player.get("foul") or {}).get(column) for column in _FOUL_COLUMNS),
                *(match.error, int(match.superseded)),
                *(int(player.get("resigned", False)), int(result.get("starved", False))),
            )


def write_logs(results: Results, matches: Iterable[StoredMatch], folder: Path) -> int:
    """Files are named by number, never by player. `matches.csv` says which is which."""
    listed = list(matches)
    logged = [match.id for match in listed if not match.error]
    write_folder(((f"match-{number:06}.xml", results.log(number)) for number in logged), folder)
    write_csv(folder / "matches.csv", _match_rows(listed))
    return len(logged)
