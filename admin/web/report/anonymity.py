"""Under pseudonyms, the order of bots and matches comes from the results, never from the names.

A reader has the class list and knows their own pseudonym, so any trace of the alphabet would do.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from referee.admin.contest.store.records import Standing, StoredMatch
from referee.admin.contest.store.results import Results
from referee.admin.match.result import PlayerResult, Result
from referee.admin.series.fixtures import is_guessable
from referee.admin.series.seating import lineups
from referee.admin.series.store.database import Database

_SCHEDULED = ("round-robin", "gauntlet")  # The other formats have always drawn lots.
_REFINEMENTS = 3
_ADVICE = "A new contest without a 'seed' draws lots instead."


class Withheld(NamedTuple):
    """What a schedule in the order of the names would give that order away by."""

    replays: bool = False
    pairings: bool = False  # Who has met whom.
    why: str = ""


def withheld(database: Database, matches: Sequence[StoredMatch]) -> Withheld:
    results = Results(database)
    settings, seats = results.settings(), results.settings().get("seats", 1)
    is_sample = settings.get("note") and not database.fact("late")  # Which is drawn by lot.
    if database.fact("by_lot") or settings.get("format") not in _SCHEDULED or is_sample:
        return Withheld()
    if seats == 1 or not matches:
        return Withheld()
    is_whole = database.fact("finished") and not settings["budget"]
    names = {entrant.name for entrant in results.entrants()}
    if not is_whole and not _all_have_met(matches, names, settings):
        why = "Who met whom is left out until a round is whole, as it follows the real names."
        return Withheld(True, True, why)
    if seats > 2:
        return Withheld(True, why="Replays are left out, as the seating follows the real names.")
    if settings.get("openings") not in (None, "random"):
        return Withheld(True, why="Replays are left out, as the openings follow the real names.")
    return Withheld()


def warnings(database: Database, left_out: Withheld) -> list[str]:
    """For the organiser, who is about to publish."""
    found = [f"{left_out.why} {_ADVICE}"] if left_out.why else []
    if database.fact("seed_given") and is_guessable(database.fact("seed")):
        found.append("warning: whoever guesses this contest's short seed can undo the pseudonyms")
    return found


def _all_have_met(
    matches: Sequence[StoredMatch], names: set[str], settings: Mapping[str, Any]
) -> bool:
    """Whether every table has played, and equally often."""
    hosts, seats = names.intersection(settings["challengers"]), settings["seats"]
    if settings["format"] == "gauntlet":
        tables = len(hosts) * math.comb(len(names - hosts), seats - 1)
    else:
        tables = math.comb(len(names), seats)
    deals = {match.deal: frozenset(player.name for player in _players(match)) for match in matches}
    met = Counter(deals.values())
    return len(met) >= tables and len(set(met.values())) == 1


def order_of_bots(
    standings: Sequence[Standing], matches: Sequence[StoredMatch], pseudonyms: Mapping[str, str]
) -> list[str]:
    """Best first. Equals go by how their matches went, and only exact twins by pseudonym."""
    place = _places({s.name: (s.rank, -s.rating, s.fouls, bool(s.forfeit)) for s in standings})
    for round_ in range(2 * _REFINEMENTS):
        if len(set(place.values())) == len(place):
            break
        timed = round_ >= _REFINEMENTS  # Times differ from run to run, so they count last.
        records = defaultdict(list)
        for match in matches:
            whole = _how_it_went(match, place, timed)
            for seat, player in enumerate(_players(match)):
                records[player.name].append((whole, _part(match, seat, place, timed)))
        place = _places({name: (at, sorted(records[name])) for name, at in place.items()})
    return sorted(place, key=lambda name: (place[name], pseudonyms[name]))


def order_of_matches(
    matches: Sequence[StoredMatch], bots: Sequence[str], settings: Mapping[str, Any], seated: bool
) -> list[StoredMatch]:
    """By round, and then by table. `seated` is whether the pages may show who sat where."""
    place = {name: at for at, name in enumerate(bots)}
    in_batches = settings.get("format") not in _SCHEDULED

    def key(match: StoredMatch) -> tuple[Any, ...]:
        seats = [place[player.name] for player in _players(match)]
        sides = tuple(player.side for player in _players(match))
        # The deals of a round differ in their choice of partners, which is in the names' order.
        round_ = match.batch if in_batches else (match.number - 1) // len(lineups(sides, sides))
        how = _how_it_went(match, place, False), _how_it_went(match, place, True)
        return round_, sorted(seats), (match.number, seats) if seated else (), how

    return sorted(matches, key=key)


def _places(merits: Mapping[str, Any]) -> dict[str, int]:
    ordered, places = sorted(merits, key=merits.__getitem__), dict[str, int]()
    for at, name in enumerate(ordered):
        is_equal = at and merits[name] == merits[ordered[at - 1]]
        places[name] = places[ordered[at - 1]] if is_equal else at
    return places


def _players(match: StoredMatch) -> Sequence[PlayerResult]:
    assert isinstance(match.result, Result)
    return match.result.players


def _how_it_went(match: StoredMatch, place: Mapping[str, int], timed: bool) -> tuple[Any, ...]:
    assert isinstance(match.result, Result)
    parts = sorted(_part(match, seat, place, timed) for seat in range(len(match.times)))
    return parts, match.result.turns


def _part(
    match: StoredMatch, seat: int, place: Mapping[str, int], timed: bool
) -> tuple[Hashable, ...]:
    player, players = _players(match)[seat], _players(match)
    side = tuple(sorted(place[other.name] for other in players if other.side == player.side))
    foul = player.foul[:3] if player.foul else ()
    times = match.times[seat] if timed else ()
    return place[player.name], side, player.rank, player.score, foul, player.resigned, times
