"""Hunts for the smallest legal situation in which a bot fouls."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zlib import crc32

import hypothesis
from hypothesis import strategies
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import HypothesisException

from referee.admin.cases.judging import judge_player
from referee.admin.cases.reading import CASE, read_case
from referee.admin.cases.verdict import Verdict
from referee.admin.match.foul_case import case_xml, limit_broken
from referee.admin.match.play import registration_foul
from referee.admin.match.settings import MatchSettings
from referee.engine.files.text import Source
from referee.engine.registry import make_game, named_game
from referee.proxy.bot import Bot
from referee.proxy.protocol.dialects import dialect_for
from referee.proxy.protocol.rules import DID_NOT_START, STARTUP_TIMEOUT, TIMEOUT

DEFAULT_SITUATIONS = 120

# Hypothesis makes runs of near-twins, and a trial costs a process: try one situation in so many.
_THINNING = 5
_PERSISTENT = 10
_SHRINK_TRIALS = 120
_TIMEOUT_COST = 30  # A trial that runs out the clock counts as this many.
_HOPELESS = (DID_NOT_START.name, STARTUP_TIMEOUT.name)


class Finding(NamedTuple):
    kind: str
    rule: str
    message: str
    case: str  # XML, which `referee test --player` replays.


class _BudgetSpent(BaseException):
    """Not an `Exception`, which Hypothesis would take for a finding."""


def probe(
    bot: Bot,
    settings: MatchSettings,
    seed: int,
    situations: int = DEFAULT_SITUATIONS,
    seconds: float | None = None,
) -> list[Finding]:
    """One finding for each rule that the bot breaks. Without `seconds`, it is repeatable."""
    if bot.speaks == "uci":  # A wrong option is an error now, not a finding.
        registration_foul(bot, settings)
    return Search(bot, settings, seed, situations, seconds).run()


class Search:
    """Each trial starts the bot afresh, exactly as replaying its case will."""

    def __init__(
        self, bot: Bot, settings: MatchSettings, seed: int, situations: int, seconds: float | None
    ) -> None:
        self._bot, self._settings, self._seed = bot, settings, seed
        self._dialect = dialect_for(make_game(settings.game).for_deal(seed))
        self._situations, self._seconds = situations, seconds
        self._started = time.monotonic()
        self._searches_left, self._shrinks_left = situations, _SHRINK_TRIALS
        self._findings: dict[str, Finding] = {}
        self._shrinking: str | None = None
        self._drawn: Counter[int] = Counter()
        self.verdicts: dict[str, Verdict] = {}

    def run(self) -> list[Finding]:
        self._dialect.edge_case_setup(min, self._settings.position)  # It may refuse the position.
        setups = strategies.composite(self._draw_setup)()
        limits = hypothesis.settings(
            max_examples=2 * _THINNING * self._situations,
            database=None,
            deadline=None,
            derandomize=False,
            phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
            suppress_health_check=list(hypothesis.HealthCheck),
            verbosity=hypothesis.Verbosity.quiet,
        )
        with _no_files_left():
            while not any(rule in self._findings for rule in _HOPELESS):
                self._shrinking, self._shrinks_left = None, _SHRINK_TRIALS
                breaks = partial(self._breaks, set(self._findings))
                with suppress(_BudgetSpent, HypothesisException):
                    hypothesis.find(setups, breaks, settings=limits, random=Random(self._seed))
                if self._shrinking is None:
                    break
        return list(self._findings.values())

    def _draw_setup(self, draw: strategies.DrawFn) -> Sequence[str]:
        def choose(low: int, high: int) -> int:
            return draw(strategies.integers(low, high))

        return self._dialect.edge_case_setup(choose, self._settings.position)

    def _case(self, setup: Sequence[str], rule: str = "") -> str:
        limit = limit_broken(rule, self._settings.time.seconds) if rule == TIMEOUT.name else {}
        return case_xml(CASE, self._dialect.game, [*setup, "<LEGAL/>"], **limit)

    def _breaks(self, known: set[str], setup: Sequence[str]) -> bool:
        case = self._case(setup)
        if self.verdicts and self._out_of_time():
            raise _BudgetSpent
        if self.verdicts and not self._shrinking and self._thinned_out(case):
            return False
        verdict = self.verdicts.get(case) or self._trial(case)
        rule = verdict.rule
        if not rule or rule in known or self._shrinking not in (None, rule):
            return False
        self._shrinking, case = rule, self._case(setup, rule)
        if rule not in self._findings or len(case) < len(self._findings[rule].case):
            self._findings[rule] = Finding(str(verdict.actual), rule, verdict.message, case)
        return True

    def _out_of_time(self) -> bool:
        """Shrinking may overrun a little: a small case is worth more than a prompt one."""
        share = 1.5 if self._shrinking else 1.0
        return bool(self._seconds and time.monotonic() > self._started + self._seconds * share)

    def _thinned_out(self, case: str) -> bool:
        """A situation that keeps coming back is tried in the end, as a small game has few."""
        mark = crc32(case.encode())
        self._drawn[mark] += 1
        return bool(mark % _THINNING) and self._drawn[mark] < _PERSISTENT

    def _trial(self, text: str) -> Verdict:
        if (self._shrinks_left if self._shrinking else self._searches_left) <= 0:
            raise _BudgetSpent
        case = read_case(Source("probe", text), named_game(self._settings.game))
        verdict = self.verdicts[text] = judge_player(case, self._bot, self._settings)
        cost = _TIMEOUT_COST if verdict.rule == TIMEOUT.name else 1
        if self._shrinking:
            self._shrinks_left -= cost
        else:
            self._searches_left -= cost
        return verdict


@contextmanager
def _no_files_left() -> Iterator[None]:
    """Hypothesis would otherwise leave a folder of its own in the user's."""
    with TemporaryDirectory(prefix="referee-probe-") as folder:
        set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)
