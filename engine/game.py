"""What every game provides. Board games build on this in `engine.board`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from referee.engine.census import Census, Vocabulary
from referee.engine.files.errors import InputError
from referee.engine.files.text import Source
from referee.engine.foul import Mutant, Rule
from referee.engine.options import Option, read_options
from referee.engine.picture import Picture

BUILT_IN = "builtin:"  # Tells our game from an operator's of the same name: see `engine.registry`.


class GameSpec(NamedTuple):
    """All that is needed to make the same game again, in another process or from a log."""

    name: str  # `squadron`, `chess/duck`, `builtin:othello`, …
    options: tuple[tuple[str, str], ...] = ()  # As typed, without the one that named a file.
    rules: Source | None = None  # A deck, rule or variant file of the user's.
    plugin: str | None = None  # The path of a game in Python. Never read from a log or a case.


class Outcome(NamedTuple):
    """`places` holds groups of equal sides, best first. Sides left out share the last place."""

    reason: str
    places: Sequence[Sequence[int]] = ()

    @classmethod
    def won_by(cls, side: int, reason: str) -> "Outcome":
        return cls(reason, ((side,),))

    @classmethod
    def drawn(cls, reason: str) -> "Outcome":
        return cls(reason)

    @classmethod
    def by_score(cls, reason: str, scores: Sequence[float]) -> "Outcome":
        """Ranks the sides by their `scores`, highest first. If all are equal, it is a draw."""
        levels = sorted(set(scores), reverse=True)
        places = [[side for side, own in enumerate(scores) if own == level] for level in levels]
        return cls(reason, places if len(places) > 1 else ())

    @classmethod
    def lost(cls, reason: str) -> "Outcome":
        """The one seat of a solo game has lost: first place is empty."""
        return cls(reason, ((), (0,)))


class State(ABC):
    """One match in progress. It changes in place, and a foul leaves it as it was."""

    @abstractmethod
    def to_move(self) -> int:
        """The seat whose turn it is, counted from 0."""

    @abstractmethod
    def position(self) -> str:
        """The whole state on one line, which `Game.start` reads back."""

    @abstractmethod
    def outcome(self) -> Outcome | None:
        """How the game ended by its own rules, or None while it goes on."""

    def remove(self, seat: int) -> None:
        """Plays on without this seat. Called only while two other sides remain."""
        raise NotImplementedError("a game for more than two sides must define remove()")

    def is_out(self, seat: int) -> bool:
        """Whether the game's own rules have put this seat out while others play on."""
        return False

    def score(self, seat: int) -> float | None:
        """Points, in a game that has them. Otherwise a win is 1 and a draw one half."""
        return None

    def picture(self, seat: int | None = None) -> Picture | None:
        """The position as `seat` may see it, or with nothing hidden."""
        return None

    def census(self) -> Census:
        """Called once, before the first move and only under triggers: tallies start here."""
        return Census()


class Game(ABC):
    """A game with its options and rule file settled. One instance serves many matches."""

    name: str = ""
    summary: str = ""
    dialect: ClassVar[str]
    seats: Sequence[int] = (2,)  # The numbers of players that it allows.
    hidden: bool = False  # Whether a seat's view leaves something out.
    max_turns: int = 100_000  # A match that gets this far is drawn, so that every match ends.
    options: Sequence[Option] = ()
    rules: Sequence[Rule] = ()
    file_option: ClassVar[str | None] = None  # The option that names a rule file.
    has_variants: ClassVar[bool] = False  # Whether it answers to `NAME/VARIANT`.
    default_time: str | None = None  # Such as "120s+0s". `--time` overrides it.
    warnings: Sequence[str] = ()  # Whole lines about the rule file, for stderr.

    def __init__(self, spec: GameSpec | None = None) -> None:
        self.spec = spec or GameSpec(self.name)
        self.name = self.spec.name.removeprefix(BUILT_IN)
        self.settings: Mapping[str, Any] = read_options(self.options, dict(self.spec.options))

    @classmethod
    def variants(cls) -> Mapping[str, str]:
        """A summary of each `NAME/VARIANT`, by the variant's name."""
        return {}

    @classmethod
    def inline_files(cls, rules: Source) -> Source:
        """The operator's rule file made whole: the one chance to read the files that it names."""
        return rules

    @abstractmethod
    def start(self, seats: int, seed: int, position: str | None = None) -> State:
        """A new match. A bad `position` raises `InputError`."""

    def for_deal(self, seed: int) -> "Game":
        """The game to play on this deal, where the rules themselves are drawn by chance."""
        return self

    def sides(self, seats: int) -> Sequence[int]:
        """Each seat's side. Partners share a side, a result and a game clock."""
        return range(seats)

    def rule_text(self) -> str | None:
        """The rule file that `referee rules` prints, in a game that has one."""
        return self.spec.rules.text if self.spec.rules else None

    def vocabulary(self) -> Vocabulary:
        return Vocabulary()

    def faults(self) -> Sequence[Mutant]:
        """The mistakes that an admin for this game could make, which test cases should expose."""
        return [Mutant.overlooking(rule) for rule in self.rules]

    def check_seats(self, seats: int) -> None:
        if seats not in self.seats:
            *most, last = map(str, self.seats)
            allowed = f"{', '.join(most)} or {last}" if most else last
            raise InputError(f"{self.name} is for {allowed} players, not {seats}")
