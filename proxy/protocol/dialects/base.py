"""What a dialect gives to a match, and to a test case."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee.engine.files.units import TimeControl
from referee.engine.files.xml_file import Node
from referee.engine.foul import Rule
from referee.engine.game import Game, State
from referee.engine.options import option_text
from referee.engine.seeds import Choose
from referee.proxy.protocol.exchange import Exchange, Grammar, Registration
from referee.proxy.protocol.message import element, escape


class Table(ABC):
    """One match's state, as messages."""

    state: State

    @abstractmethod
    def notices(self) -> Sequence[Exchange]:
        """Exchanges that are due before the next turn. Each is handed out once."""

    @abstractmethod
    def turn(self, time: TimeControl, registration: Registration) -> Exchange:
        """The turn of the seat to move."""

    @abstractmethod
    def commit(self, turn: Exchange) -> bool:
        """Takes in a turn that was completed without a foul. False if the seat resigned."""

    @abstractmethod
    def last_turn(self) -> str:
        """The last turn in public words: a move's text, or a sentence."""

    @abstractmethod
    def events(self) -> Sequence[str]:
        """The last turn as EVENT messages."""


class Field(NamedTuple):
    """One part of a turn's result, written so that equal results have equal text."""

    label: str
    text: str


class Scene(ABC):
    """A test case's set-up, read and checked. Each call to `exchanges` starts it afresh."""

    label: str = ""
    warnings: Sequence[tuple[int | None, str]] = ()  # Lines and messages.

    @abstractmethod
    def exchanges(self, seconds: float, fault: str | None = None) -> Iterator[Exchange]:
        """The turn to judge and, in a game where play can go on from it, those that follow."""

    @abstractmethod
    def lead_in(self) -> Exchange:
        """What a bot must be told before the turn."""

    @abstractmethod
    def notice(self, moment: str) -> Exchange:
        """The exchange outside a turn that `at="…"` names."""

    @abstractmethod
    def unplayable(self) -> str | None:
        """Why no bot can be asked to play this turn, if so."""

    @abstractmethod
    def results(self, turn: Exchange) -> Sequence[Field]:
        """What an ESAC expects, after the last turn."""

    @abstractmethod
    def answer(self, turn: Exchange) -> Sequence[Field]:
        """What a CASE expects of a player."""

    @abstractmethod
    def for_tester(self) -> Sequence[str]:
        """The set-up, as lines for someone else's admin."""


class CaseBody(NamedTuple):
    scene: Scene
    script: Sequence[Node]
    expected: Sequence[Field] = ()  # Empty in a foul case, and for <LEGAL/>.


class Dialect(ABC):
    grammar: Grammar
    rules: Sequence[Rule]  # Beyond those of the protocol and of the game.
    moments: Sequence[str]  # The exchanges outside a turn, registration aside.
    result_tags: Sequence[str]  # How a tester's results begin.
    result_count: int

    def __init__(self, game: Game) -> None:
        self.game = game

    @abstractmethod
    def table(self, seats: int, seed: int, position: str | None) -> Table: ...

    @abstractmethod
    def edge_case_setup(self, choose: Choose, position: str | None) -> Sequence[str]:
        """The set-up of a CASE that is legal but may be unusual, for `probe`."""

    @abstractmethod
    def read_case(self, root: Node, body: Sequence[Node], moment: str) -> CaseBody:
        """Reads what a case holds beside its settings. Raises `Misfit`."""

    @abstractmethod
    def read_results(self, scene: Scene, nodes: Sequence[Node]) -> Sequence[Field]:
        """Reads `result_count` elements, of an ESAC or from a tester. Raises `Misfit`."""


def settings_xml(game: Game, every_option: bool = False) -> list[str]:
    """The OPTION and RULES elements from which `game` can be made again."""
    options = dict(game.spec.options)
    if every_option:
        defaults = {k: v for k, v in game.settings.items() if v not in (None, "")}
        options = {name: option_text(value) for name, value in defaults.items()}
        options.pop(game.file_option or "", None)
    lines = [element("OPTION", name=name, value=value) for name, value in options.items()]
    return [*lines, element("RULES", escape(game.spec.rules.text))] if game.spec.rules else lines
