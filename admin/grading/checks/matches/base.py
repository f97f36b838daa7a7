"""What the checks that play matches share: the deals, how many to play, and the evidence."""

import copy
import math
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple, Self, TypeVar

from referee.admin.grading.checks.base import Check, MissingOpponent, try_start
from referee.admin.grading.checks.matches import trial as trials
from referee.admin.grading.checks.matches.luck import (
    Measured,
    Sample,
    Scale,
    margin,
    matches_for_precision,
    measure,
)
from referee.admin.grading.checks.matches.openings import Openings
from referee.admin.grading.checks.matches.trial import Setup, Trial
from referee.admin.grading.marks import Exhibit, Mark, ReplayPage, StoredLog, points_text
from referee.admin.grading.rubric_file import MatchesOptions
from referee.admin.grading.scheduler import Job, Steps, make_job
from referee.admin.grading.work import Work
from referee.admin.match.play import bot_seed
from referee.admin.match.result import DRAW
from referee.admin.series.fixtures import make_fixture
from referee.admin.series.statistics import Z95, win_share
from referee.engine.files.errors import InputError
from referee.engine.files.units import counted
from referee.engine.seeds import derive
from referee.proxy.bot import Bot

Options = TypeVar("Options", bound=MatchesOptions)

LOGS_HANDED_OUT = 3  # For each loss of points. They are large; the store keeps them all.
MOST_FOR_PRECISION = 10_000
_MOST_EXHIBITS = 40
_BRIEFLY = 20


class Played(NamedTuple):
    setup: Setup
    key: str
    trial: Trial
    value: float


class Record:
    """One student's matches in one check. They may be thousands, so only the worst stay whole."""

    def __init__(self) -> None:
        self.samples: list[Sample] = []
        self.endings: list[str] = []  # As `Trial.ending` has them.
        self.cut_short: set[int] = set()  # The numbers of those that an opponent left.
        self.outcomes: Counter[str] = Counter()
        self.worst: dict[str, list[Played]] = {}  # By ending.

    def add(self, match: Played) -> None:
        (number, seats, opponent, fixture), _, trial, value = match
        table = opponent and opponent.digest, fixture.settings.position
        self.samples.append(Sample(value, fixture.seed, table, seats[0], trial.moves))
        self.endings.append(trial.ending)
        self.outcomes[trial.outcome] += 1
        if trial.opponent_foul or trial.opponent_resigned:
            self.cut_short.add(number)
        alike = [*self.worst.get(trial.ending, ()), match]
        self.worst[trial.ending] = sorted(alike, key=lambda each: each.value)[:_MOST_EXHIBITS]

    def below(self, value: float) -> list[Played]:
        """Fouls and resignations first, and then the others that were worth less than this."""
        early = [match for ending, some in self.worst.items() if ending for match in some]
        rest = [match for match in self.worst.get("", ()) if match.value < value]
        return sorted(early, key=lambda match: match.setup.number) + rest


class MatchCheck(Check[Options]):
    """Its mark is the mean of its matches' values, put on its scale."""

    fewest_deals = 0  # From which its interval can be trusted to stop on.

    def load(self) -> None:
        options, config = self.options, self.course.config
        self.opponents = list(self._opponents()) if self.is_opposed() else []
        with config.at(*self.at, "openings"):
            self.openings = Openings(config, options.openings, self.game, self.seats)

    def is_opposed(self) -> bool:
        """Not in a solo game, nor where all the seats are partners."""
        return len(set(self.game.sides(self.seats))) > 1

    def _opponents(self) -> Iterator[Bot]:
        for index, spec in enumerate(self.options.against):
            try:
                with self.course.config.at(*self.at, "against", index):
                    bot = self.course.builder.for_references().prepare(spec)
                    foul = None if bot.trusted else try_start(bot, self.settings, 0).result["foul"]
                    if foul:
                        raise InputError(f"the opponent {bot.name} cannot run: {foul}")
            except InputError as error:
                raise error if "builtin:" in spec else MissingOpponent(spec, error) from None
            yield bot

    @property
    @abstractmethod
    def scale(self) -> Scale: ...

    @abstractmethod
    def value(self, trial: Trial) -> float: ...

    @abstractmethod
    def explain(self, work: Work, record: Record, measured: Measured, score: float) -> Mark:
        """The mark, with its summary and its losses."""

    def measure(self, record: Record) -> Measured:
        measured = measure(record.samples, win_share)
        return measured._replace(mean=Scale(0, 1, 1).applied(measured.mean))

    def matches_wanted(self, measured: Measured) -> int:
        """In all, without `precision`."""
        return measured.matches

    def most_matches(self) -> int:
        if not self.options.precision:
            return self.options.matches
        return self.options.max_matches or max(self.options.matches, MOST_FOR_PRECISION)

    def luck_of_one_match(self, work: Work, seed: int) -> Steps[float]:
        """The margin in points where it is widest. It falls with the root of the matches."""
        yield ()
        share = min(max(0.5, self.scale.zero), self.scale.full)
        return Z95 * math.sqrt(share * (1 - share)) * self.scale.slope

    def briefly(self) -> Self:
        """The same check with few matches."""
        brief, few = copy.copy(self), min(self.options.matches, _BRIEFLY)
        keys = {"matches": few, "max_matches": few, "precision": None}
        brief.options, brief.warnings = self.options.model_copy(update=keys), []
        return brief

    def named_files(self) -> list[str]:
        return [*super().named_files(), *self.openings.named_files]

    def deal_and_seat(self, number: int) -> tuple[int, int]:
        """Each deal is played from every seat in turn."""
        return divmod(number, self.seats)

    def set_up(self, work: Work, seed: int, number: int) -> Setup:
        """Opponents change with the deal, and a book's opening once all of them have had it.

        The check's name does not count, so it may be changed.
        """
        options, sides = self.options, self.game.sides(self.seats)
        deal, seat = self.deal_and_seat(number)
        seats = tuple(each for each in range(self.seats) if sides[each] == sides[seat])
        lap, place = divmod(deal, len(self.opponents) or 1)
        opponent = self.opponents[place] if self.opponents else None
        own = work.program()
        bots = [opponent if opponent and each not in seats else own for each in range(self.seats)]
        labels = "deal", options.kind, str(options.hidden), *options.against
        seeds = derive(seed, *labels, "", deal), derive(seed, *labels, self.fingerprint, number)
        fixture = make_fixture(deal, seat, self.settings, bots, *seeds)
        if position := self.openings.position(fixture.seed, derive(seed, *labels, "book"), lap):
            fixture = fixture._replace(settings=self.settings._replace(position=position))
        return Setup(number, seats, opponent, fixture)

    def judge(self, work: Work, seed: int) -> Steps[Mark]:
        record, measured = yield from self.play(work, seed)
        score, low, high = figures = self.scale.applied(measured.mean)
        mark = self.explain(work, record, measured, score)
        summary = " ".join([mark.summary, *self._remarks(measured, margin(figures))])
        return mark._replace(summary=summary, interval=(round(low, 2), round(high, 2)))

    def play(self, work: Work, seed: int) -> Steps[tuple[Record, Measured]]:
        record, wanted = Record(), self.options.matches
        while True:
            setups = [self.set_up(work, seed, n) for n in range(len(record.samples), wanted)]
            jobs = [self._job(work, setup) for setup in setups]
            for setup, job, result in zip(setups, jobs, (yield jobs), strict=True):
                trial = Trial.from_json(result)
                record.add(Played(setup, job.key, trial, self.value(trial)))
                if (foul := trial.opponent_foul) and setup.opponent:
                    name = setup.opponent.name
                    self.warn(f"the opponent {name} fouled ({foul}) in '{self.name}', and so lost")
            measured = self.measure(record)
            if (wanted := min(self._wanted(measured), self.most_matches())) <= measured.matches:
                return record, measured

    def _wanted(self, measured: Measured) -> int:
        if not (precision := self.options.precision):
            return self.matches_wanted(measured)
        wanted = matches_for_precision(measured, self.scale, precision, self.fewest_deals)
        lap = self.seats * (len(self.opponents) or 1)  # So that no seat or opponent weighs more.
        return wanted + -wanted % lap if wanted > measured.matches else wanted

    def _remarks(self, measured: Measured, luck: float) -> Iterator[str]:
        if repeats := measured.repeats:
            self.warn(
                f"in '{self.name}', some bots play the same matches over and over, so their marks "
                f"rest on a few games; {self.openings.advice()}"
            )
            yield (
                f"{repeats:,} of the matches repeated another move for move: they count in the "
                "score, but do not narrow its interval."
            )
        if (precision := self.options.precision) and luck > precision and not measured.exhausted:
            most, within = counted(measured.matches, "match"), points_text(precision)
            self.warn(
                f"in '{self.name}', some marks are not within {within} points after {most}; "
                "raise 'max-matches'"
            )
            yield f"It stopped at the limit of {most}, before it was within {within} points."

    def opponents_text(self) -> str:
        names = ", ".join(dict.fromkeys(bot.name for bot in self.opponents))
        return f" against {names}" if names else ""

    def reason_text(self, trial: Trial) -> str:
        return trial.reason

    def exhibits(self, work: Work, matches: Sequence[Played]) -> list[Exhibit]:
        shown = enumerate(matches)
        return [self._exhibit(work, match, place < LOGS_HANDED_OUT) for place, match in shown]

    def _exhibit(self, work: Work, match: Played, with_log: bool) -> Exhibit:
        (number, seats, opponent, fixture), trial = match.setup, match.trial
        number, handout, commands = number + 1, self.handout, []
        title = f"Match {number}"
        title += f", in seat {seats[0]} against {opponent.name}: " if opponent else ": "
        private = opponent and not opponent.trusted  # The instructor's bots are not handed out.
        if not private:
            bots = [work.handle() if at in seats else b.spec for at, b in enumerate(fixture.bots)]
            commands.append(handout.play(bots, fixture.seed, fixture.settings.position))
        if foul := trial.foul:
            title += f"{trial.ending} {foul.when}"
            detail = foul.message + (f"\nSent: {foul.evidence}" if foul.evidence else "")
            name, seed = f"match-{number}-foul.xml", bot_seed(fixture.seed, trial.seat)
            commands.append(handout.test(name, trial.case or "", work.handle(), seed))
        else:
            title += trial.ending or self.outcome_text(trial)
            scores = ", ".join(f"{score:g}" for score in trial.scores)
            detail = f"It ended after {counted(trial.turns, 'turn')}: {self.reason_text(trial)}."
            detail += f" {'Scores by seat' if opponent else 'Score'}: {scores}."
        # An opponent's foul quotes its stderr and its stray output, which may be its source.
        if (commands and not with_log) or (trial.opponent_foul and private):
            return Exhibit(title, detail, commands)
        log = StoredLog(match.key)
        replay = None if handout.is_private else ReplayPage(f"{handout.folder}-{number}.html", log)
        commands.append(handout.report(f"match-{number}-log.xml", log))
        return Exhibit(title, detail, commands, replay)

    def outcome_text(self, trial: Trial) -> str:
        return trial.outcome if self.opponents or trial.outcome != DRAW else "no victory"

    def _job(self, work: Work, setup: Setup) -> Job:
        fixture = setup.fixture
        opening = [fixture.settings.position] if fixture.settings is not self.settings else []
        depends_on = self.fingerprint, (self.seats, setup.seats, fixture.seed, *opening)
        return make_job(
            "match",
            depends_on,
            trials.play,
            setup,
            bots=(work.program(), *filter(None, [setup.opponent])),
            game=self.game.spec,
            upgrade=partial(trials.upgraded, setup),
        )
