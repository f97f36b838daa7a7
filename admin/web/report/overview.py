"""A contest at one moment, as its pages show it: every name and text here is fit to publish."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, count, permutations
from pathlib import Path
from zlib import crc32

from referee.admin.contest.logs import log_is_dropped
from referee.admin.contest.store.records import Entrant, Standing, StoredMatch
from referee.admin.contest.store.results import Results, opened
from referee.admin.match.result import CalledFoul, Result
from referee.admin.series.store.database import Database
from referee.admin.web.replay.privacy import Censor, Privacy, make_pseudonyms
from referee.admin.web.report import anonymity, bracket
from referee.admin.web.report.rows import BotRecord, MatchRow, Offence, SeatRow
from referee.engine.files.errors import printable
from referee.engine.files.writing import file_stem
from referee.engine.foul import Kind

_LATEST = 8


class Overview:
    """`numbers` has those that matches were given in earlier pages of a contest that is watched."""

    def __init__(
        self,
        contest: Path | Results,
        *,
        pseudonyms: bool,
        stderr: bool,
        numbers: Mapping[int, int] | None = None,
    ) -> None:
        with opened(contest) as results, results.database.transaction():
            database, self.folder = results.database, results.database.folder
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
                _authors(database) if pseudonyms and stderr else {},
            )
            self.named = not privacy.pseudonyms
            self.left_out = sorted(map(self._shown, left_out))
            matches = [match for match in results.matches() if not match.error]
            standings, self.numbers = results.standings(), dict(numbers or {})
            self.is_ladder = results.is_ladder()
            if self.is_ladder:
                standings = [row for row in standings if row.name in entrants]
                matches = _of_versions(results, matches, [entrants[s.name] for s in standings])
            self.dropped = {match.id for match in matches if log_is_dropped(results, match.id)}
            self.withheld, self.warnings = anonymity.Withheld(), list[str]()
            if not self.named:
                standings, matches = self._reorder(database, standings, matches)
            self._by_name: dict[str, BotRecord] = {}
            for standing in standings:
                entrant = entrants[standing.name]
                self._enter(standing, entrant.notes, entrant.build_output)
            self.bots = list(self._by_name.values())
            self._offences: dict[tuple[str, str, str], Offence] = {}
            self.rows = {row.id: row for row in map(self._row, matches)}
            self.fouls = self.status.fouls
            if self.is_ladder:  # Its status counts those of all versions.
                self.fouls = sum(len(offence.matches) for offence in self._offences.values())
            if self.named and not self.is_ladder:
                self.latest = [self.rows[m.id] for m in results.latest(_LATEST) if not m.error]
            else:  # When a match ended tells where it was in the schedule.
                self.latest = [*self.rows.values()][: -_LATEST - 1 : -1]
            ties = results.bracket()
        self.stages = bracket.lay_out(ties, self._by_name, self.rows.values(), self.named)
        self.champion = bracket.champion(self.stages)
        place = {record: at for at, record in enumerate(self.bots)}
        self.offences = sorted(
            self._offences.values(), key=lambda o: (-len(o.matches), place[o.bot])
        )
        for offence in self.offences:
            offence.bot.offences.append(offence)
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

    @property
    def state(self) -> str:
        """A knockout that its budget ended has no champion, so it is not finished."""
        if self.status.finished and (self.champion or not self.stages):
            return "finished"
        return "running" if self.status.running and not self.status.finished else "stopped"

    def _reorder(
        self, database: Database, standings: Sequence[Standing], matches: Sequence[StoredMatch]
    ) -> tuple[list[Standing], list[StoredMatch]]:
        """Takes out all that follows from the real names, and numbers the matches afresh."""
        self.withheld = anonymity.withheld(database, matches)
        self.warnings = anonymity.warnings(database, self.withheld)
        order = anonymity.order_of_bots(standings, matches, self.privacy.pseudonyms)
        seated = not self.withheld.replays
        ordered = anonymity.order_of_matches(matches, order, self.settings, seated)
        new = [match.id for match in ordered if match.id not in self.numbers]
        self.numbers.update(zip(new, count(len(self.numbers) + 1)))
        ordered.sort(key=lambda match: self.numbers[match.id])
        self._place = {name: at for at, name in enumerate(order)}
        if self.is_ladder:  # Its table is stored.
            return sorted(standings, key=lambda row: self._place[row.name]), ordered
        return Results(database).standings(order), ordered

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
        number = self.numbers.get(match.id, match.id)
        reason = result.reason if self.named else ""  # It names seats, and may quote a move.
        players = result.players
        scores = self._rule.counted(players) if self._rule else [p.score for p in players]
        parts = list(zip(players, match.times, scores, strict=True))
        if self.withheld.replays:  # And with them the seating.
            parts.sort(key=lambda part: self._place[part[0].name])
        sides = list(dict.fromkeys(player.side for player, _, _ in parts))
        row = MatchRow(number, match.id, match.number, result.turns, reason, seats, len(sides))
        for player, times, score in parts:
            name, foul = player.name, player.foul
            kind, rule = foul[:2] if foul else ("", "")
            placed = sides.index(player.side), player.rank, player.score, player.outcome
            seat = SeatRow(self._by_name[name], *placed, kind, rule, times, score, player.resigned)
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


def _of_versions(
    results: Results, matches: Sequence[StoredMatch], entrants: Sequence[Entrant]
) -> list[StoredMatch]:
    """A ladder's matches in which only these versions played."""
    wanted = {(entrant.name, entrant.edition) for entrant in entrants}

    def is_theirs(match: StoredMatch) -> bool:
        assert isinstance(match.result, Result)
        numbers, players = results.versions(match.id), enumerate(match.result.players)
        return all((player.name, numbers.get(seat)) in wanted for seat, player in players)

    return list(filter(is_theirs, matches))


def _authors(database: Database) -> dict[str, list[str]]:
    """Each entrant's people, by their ids and by each part of their names."""
    return {
        name: [*chain.from_iterable([*each.values(), *each["name"].split()] for each in people)]
        for name, people in database.fact("members", {}).items()
    }
