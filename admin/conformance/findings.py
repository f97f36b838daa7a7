"""The checks, and what they find."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from referee.engine.files.errors import excerpt
from referee.engine.files.units import counted
from referee.engine.steps import Step

CHECKS = {
    "loads": "The game loads and starts",
    "ends": "Play ends",
    "turns": "A seat that is in play has the turn, and a move to make",
    "listed-moves": "Listed moves are accepted",
    "junk-moves": "Junk moves are fouls, and not crashes",
    "refused-moves": "A refused move changes nothing",
    "repeats": "A seed repeats, also in another process",
    "copies": "Copies are exact and independent",
    "queries": "Looking at a state changes nothing",
    "positions": "Positions read back",
    "views": "Views are text, and leave out what is hidden",
    "pictures": "Pictures draw",
    "scores": "Scores are numbers",
    "outcomes": "Outcomes are well formed",
    "removal": "Play goes on without a seat that has fouled",
    "files": "It reads only the files that it declares",
}

_STEPS_SHOWN = 60


class Finding(NamedTuple):
    level: Literal["failure", "warning"]
    check: str
    message: str
    advice: str = ""
    place: str | None = None  # `FILE:LINE` in the game.
    seats: int | None = None
    seed: int | None = None  # The deal's, as `referee play --seed` takes it.
    moves: Sequence[Step] = ()  # Those that lead to it.

    def __str__(self) -> str:
        place = f"{self.place}: " if self.place else ""
        lines = [f"{place}{self.level} ({self.check}): {self.message}"]
        if self.seats and self.seed is not None:
            seats = counted(self.seats, "seat")
            lines.append(f"  With {seats} and seed {self.seed}, {self._moves_text()}")
        return "\n".join([*lines, f"  {self.advice}"] if self.advice else lines)

    def _moves_text(self) -> str:
        if not self.moves:
            return "before the first move."
        shown = ("+".join(map(excerpt, step.values())) for step in self.moves[:_STEPS_SHOWN])
        more = len(self.moves) - _STEPS_SHOWN
        return f"after: {' '.join(shown)}" + (f" … and {more} more (see --json)" * (more > 0))


class Failed(Exception):
    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = finding


class Began(NamedTuple):
    """A match, or the replay of one."""

    seats: int
    seed: int


class Played(NamedTuple):
    step: Step


class Calling(NamedTuple):
    """Comes before each call into the game, which may never return."""

    check: str
    call: str


class Checked(NamedTuple):
    check: str
    unless: str = ""  # Why it does not apply.


class Trace(NamedTuple):
    """A random match, with what could be seen before its first step and after each."""

    seats: int
    seed: int
    steps: Sequence[Step]
    seen: Sequence[dict[str, str]]


LOADING = Calling("loads", "loading the game")

Record = Finding | Began | Played | Calling | Checked | Trace
Tell = Callable[[Record], None]


class Report:
    """Adds up the records. Of each check it keeps the first failure, and each kind of warning."""

    def __init__(self, game: str) -> None:
        self.game = game
        self.findings: list[Finding] = []
        self.traces: list[Trace] = []
        self.calling = LOADING
        self._checked: dict[str, str] = {}
        self._match: Began | None = None
        self._steps: list[Step] = []

    def add(self, record: Record) -> None:
        match record:
            case Began():
                self._match, self._steps = record, []
            case Played(step):
                self._steps.append(step)
            case Calling():
                self.calling = record
            case Checked(check, unless):
                self._checked[check] = unless and self._checked.get(check, unless)
            case Trace():
                self.traces.append(record)
            case Finding() if _kind(record) not in map(_kind, self.findings):
                self.findings.append(record)

    def cut_short(self, what: str, advice: str, place: str | None) -> None:
        """The last call into the game never came back."""
        check, call = self.calling
        seats, seed = self._match or (None, None)
        self.add(
            Finding("failure", check, f"{call} {what}", advice, place, seats, seed, self._steps)
        )

    def failed(self) -> bool:
        return any(finding.level == "failure" for finding in self.findings)

    def status(self, check: str) -> tuple[str, str]:
        """`pass`, `warning`, `failure`, or `skipped` with the reason."""
        if levels := {finding.level for finding in self.findings if finding.check == check}:
            return min(levels), ""
        why = self._checked.get(check, "another check must pass first")
        return "skipped" if why else "pass", why


def _kind(finding: Finding) -> object:
    if finding.level == "failure":
        return finding.check
    return finding.check, finding.advice or finding.message
