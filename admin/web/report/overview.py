"""A contest at one moment, as its pages show it: every name and text here is fit to publish."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise, permutations
from pathlib import Path
from statistics import fmean
from typing import NamedTuple
from zlib import crc32

from referee.admin.contest.formats import Tie
from referee.admin.contest.store.records import Standing, StoredMatch, TurnTimes
from referee.admin.contest.store.results import Results
from referee.admin.match.result import CalledFoul, Result
from referee.admin.series.store.database import Database
from referee.admin.web.replay.privacy import Censor, Privacy, make_pseudonyms
from referee.engine.files.errors import printable
from referee.engine.files.writing import file_stem
from referee.engine.foul import Kind

_LATEST = 8


class SeatRow(NamedTuple):
    bot: "BotRecord"
    side: int
    rank: int
    score: float
    outcome: str
    kind: str  # Of its foul, or empty.
    rule: str
    foul_turn: int
    times: TurnTimes
    counted: float  # What its score counts for.


class MatchRow(NamedTuple):
    """A match that was played to a result."""

    id: int
    deal: int  # Its number at its table.
    turns: int
    reason: str
    seats: Sequence[SeatRow]

    @property
    def has_foul(self) -> bool:
        return any(seat.kind for seat in self.seats)


@dataclass(eq=False)
class BotRecord:
    name: str
    page: str
    standing: Standing
    notes: Sequence[str]
    build_output: str
    matches: list[tuple[MatchRow, SeatRow]] = field(default_factory=list)
    # Against each opponent: the matches in which it finished above, level and below.
    records: dict["BotRecord", list[int]] = field(
        default_factory=lambda: defaultdict(lambda: [0] * 3)
    )
    # Its scores with each other bot at the table, or in a solo contest on each deal.
    scores: dict["BotRecord | int", list[float]] = field(default_factory=lambda: defaultdict(list))

    def mean_score(self, met: "BotRecord | int") -> float | None:
        return fmean(self.scores[met]) if met in self.scores else None


class Offence(NamedTuple):
    """All of one bot's fouls under one rule."""

    bot: BotRecord
    kind: str
    rule: str
    matches: list[MatchRow]
    message: str  # Of the first.


class Overview:
    def __init__(self, folder: Path, *, pseudonyms: bool, stderr: bool) -> None:
        with Database(folder, "contest") as database, database.transaction():
            results = Results(database)
            self.settings, self.status = results.settings(), results.status()
            self.rank_by, self._rule = results.rank_by(), results.foul_rule()
            self.by_score, self.solo = self.rank_by == "score", self.settings.get("seats") == 1
            entrants = {entrant.name: entrant for entrant in results.entrants()}
            left_out = self.settings.get("left-out", {})
            key = database.fact("seed", 0)
            self.privacy = privacy = Privacy(
                make_pseudonyms([*entrants, *left_out], key) if pseudonyms else {},
                stderr,
                bool(database.fact("remote")),
            )
            self.named = not privacy.pseudonyms
            self.left_out = sorted(map(self._shown, left_out))
            self._by_name: dict[str, BotRecord] = {}
            for standing in self._standings(results):
                entrant = entrants[standing.name]
                self._enter(standing, entrant.notes, entrant.build_output)
            self.bots = list(self._by_name.values())
            self._offences: dict[tuple[str, str, str], Offence] = {}
            self.rows = {m.id: self._row(m) for m in results.matches() if not m.error}
            self.latest = [self.rows[m.id] for m in results.latest(_LATEST) if not m.error]
            self.stages = [list(map(self._tie, ties)) for ties in _stages(results.bracket())]
        self.offences = sorted(self._offences.values(), key=lambda o: (-len(o.matches), o.bot.name))
        self._count_records()
        self.deals = sorted({row.deal for row in self.rows.values()})
        self.by_page = {record.page: record for record in self.bots}

    def fouls_by_kind(self) -> dict[str, Counter[str]]:
        """How often each rule of each kind was broken."""
        kinds: dict[str, Counter[str]] = {kind.value: Counter() for kind in Kind}
        for offence in self.offences:
            kinds[offence.kind][offence.rule] += len(offence.matches)
        return kinds

    def _shown(self, name: str) -> str:
        return printable(self.privacy.name(name))

    def _standings(self, results: Results) -> list[Standing]:
        standings = results.standings()
        if self.named:
            return standings
        # Equal bots come in the order of their names, which would hint at them.
        ordered = sorted(standings, key=lambda s: (s.rank, -s.rating, self._shown(s.name)))
        pairs = zip(ordered, standings, strict=True)
        return [standing._replace(above_next=at.above_next) for standing, at in pairs]

    def _enter(self, standing: Standing, notes: Sequence[str], build_output: str) -> None:
        name, privacy = self._shown(standing.name), self.privacy
        forfeit = standing.forfeit and privacy.failure(standing.forfeit)
        self._by_name[standing.name] = BotRecord(
            name,
            f"{file_stem(name.encode('ascii', 'ignore').decode())}-{crc32(name.encode()):08x}.html",
            standing._replace(name=name, forfeit=forfeit),
            [printable(note) for note in notes] if self.named else (),
            privacy.message(build_output) if self.named and privacy.stderr else "",
        )

    def _row(self, match: StoredMatch) -> MatchRow:
        result, seats = match.result, list[SeatRow]()
        assert isinstance(result, Result)
        row = MatchRow(match.id, match.number, result.turns, result.reason, seats)
        players = result.players
        scores = self._rule.counted(players) if self._rule else [p.score for p in players]
        for player, times, score in zip(players, match.times, scores, strict=True):
            name, foul = player.name, player.foul
            kind, rule, turn = foul[:3] if foul else ("", "", 0)
            placed = player.side, player.rank, player.score, player.outcome
            seat = SeatRow(self._by_name[name], *placed, kind, rule, turn, times, score)
            seats.append(seat)
            seat.bot.matches.append((row, seat))
            if foul:
                key = name, kind, rule
                if key not in self._offences:
                    sentence = self._sentence(name, foul)
                    self._offences[key] = Offence(seat.bot, kind, rule, [], sentence)
                self._offences[key].matches.append(row)
        return row

    def _sentence(self, name: str, foul: CalledFoul) -> str:
        """It may quote a name that the bot registered under, which only the log would tell."""
        if not self.named:
            return ""
        return Censor(self.privacy, name).message(foul.rule, foul.message.partition("\n")[0])

    def _tie(self, tie: Tie) -> tuple[list[tuple[BotRecord, float, bool]], str]:
        points = zip(tie.players, tie.points, strict=True)
        lines = [(self._by_name[name], won, name in tie.through) for name, won in points]
        return lines, tie.decided_by

    def _count_records(self) -> None:
        for row in self.rows.values():
            if self.solo:
                row.seats[0].bot.scores[row.deal].append(row.seats[0].counted)
            for one, other in permutations(row.seats, 2):
                if self.by_score:
                    one.bot.scores[other.bot].append(one.counted)
                if one.side != other.side:
                    column = (one.rank >= other.rank) + (one.rank > other.rank)
                    one.bot.records[other.bot][column] += 1


def _stages(bracket: Sequence[Tie]) -> list[list[Tie]]:
    """Each stage in the order of the next, so that a table lies beside the one that it feeds."""
    stages = [list(ties) for _, ties in groupby(bracket, key=lambda tie: tie.stage)]
    for later, earlier in pairwise(reversed(stages)):
        order = {name: at for at, name in enumerate(n for tie in later for n in tie.players)}
        earlier.sort(key=lambda tie: min(order.get(name, len(order)) for name in tie.players))
    return stages
