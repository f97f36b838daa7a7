"""What a dialect gives to a match, and to a test case."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Protocol

from referee.engine.files.units import TimeControl
from referee.engine.files.xml_file import Node
from referee.engine.foul import Rule
from referee.engine.game import Game, GameSpec, State
from referee.engine.picture import MoveNote, Picture
from referee.engine.seeds import Choose
from referee.proxy.protocol.exchange import Exchange, Grammar, Registration
from referee.proxy.protocol.framing import parse_message
from referee.proxy.protocol.message import element, escape
from referee.proxy.protocol.outbound import Goodbye, Outbound
from referee.proxy.protocol.picker import Picker
from referee.proxy.protocol.rules import PROTOCOL_RULES

_LEFT_AS_SENT = 512


class Ply(Protocol):
    """A turn that was played."""

    @property
    def seat(self) -> int: ...

    def words(self) -> str:
        """A move's text, or a sentence."""

    def words_for(self, seat: int) -> str | None:
        """What this seat is told of it, if anything."""

    def news(self, seat: int) -> Sequence[Outbound]:
        """What this seat is sent, if it registered for events."""


class Session(ABC):
    """One match's state, as messages."""

    state: State
    secret_moves = False  # Whether a seat may be told less than all of another's turn.
    _due: Sequence[Exchange] = ()

    def notices(self) -> Sequence[Exchange]:
        """Exchanges that are due before the next turn. Each is handed out once."""
        due, self._due = self._due, ()
        return due

    def to_move(self) -> Sequence[int]:
        """The seats that the next turn asks. All answer before any answer is committed."""
        return (self.state.to_move(),)

    @abstractmethod
    def turn(self, seat: int, time: TimeControl, registration: Registration) -> Exchange: ...

    @abstractmethod
    def commit(self, turns: Sequence[Exchange]) -> Sequence[Ply]:
        """Takes in the turns of one step that ended in a move. Those who left are out by now."""

    def remove(self, seat: int) -> None:
        self.state.remove(seat)

    def goodbye(self, seat: int, reason: str) -> Goodbye:
        return Goodbye(reason)

    @abstractmethod
    def picker(self, seat: int) -> Picker:
        """Guides a person through the coming turn."""

    def view(self, seat: int) -> str:
        """The position in text as this seat may see it, for a game without a picture."""
        return ""

    def scored_picture(self, viewer: int | None) -> Picture | None:
        """If the latest step ended a part of the game, the table as it was scored."""
        return None

    def explainer(self) -> Callable[[int, str], MoveNote] | None:
        """Explains a seat's coming turn from its words, even once it has been played."""
        return None


class ResultField(NamedTuple):
    """One part of a turn's result, written so that equal results have equal text."""

    label: str
    text: str


class Setup(ABC):
    """A test case's set-up, read and checked. Each call to `exchanges` starts it afresh."""

    label: str = ""
    warnings: Sequence[tuple[int | None, str]] = ()  # Lines and messages.

    @abstractmethod
    def exchanges(self, seconds: float, mutant: str | None = None) -> Iterator[Exchange]:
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
    def results(self, turn: Exchange) -> Sequence[ResultField]:
        """What an ESAC expects, after the last turn."""

    @abstractmethod
    def read_results(self, nodes: Sequence[Node]) -> Sequence[ResultField]:
        """Reads `Dialect.result_count` elements, of an ESAC or from a tester. Raises `Misfit`."""

    @abstractmethod
    def answer(self, turn: Exchange) -> Sequence[ResultField]:
        """What a CASE expects of a player."""

    @abstractmethod
    def for_tester(self) -> Sequence[str]:
        """The set-up, as lines for someone else's admin."""


class CaseBody(NamedTuple):
    setup: Setup
    script: Sequence[Node]
    expected: Sequence[ResultField] = ()  # Empty in a foul case, and for <LEGAL/>.


class Dialect(ABC):
    grammar: Grammar
    rules: Sequence[Rule]  # Beyond those of the protocol and of the game.
    moments: Sequence[str]  # The exchanges outside a turn, registration aside.
    result_tags: Sequence[str]  # How a tester's results begin.
    result_count: int
    setup_tags: Sequence[str] = ()  # The parts of a case's set-up that no bot's words are in.
    move_tag: str | None = None  # The message of which a case may hold one for each of many turns.
    kit_function: str  # The one that a student edits in the starter kits.
    # By tag, the attributes that count, each with the function that takes its padding off.
    meaningful: ClassVar[Mapping[str, Mapping[str, Callable[[str], str]]]] = {
        "REGISTER": {"events": str.strip, "legal": str.strip}
    }

    def __init__(self, game: Game) -> None:
        self.game = game

    @abstractmethod
    def session(self, seats: int, seed: int, position: str | None) -> Session: ...

    @abstractmethod
    def briefing(self) -> Any:
        """All that `make_bot` needs to know of the game, as JSON."""

    @abstractmethod
    def phrases(self, sent: Outbound) -> Iterable[str]:
        """The game's own words that a bot may have from this message, such as names of cards."""

    @abstractmethod
    def edge_case_setup(self, choose: Choose, position: str | None) -> Sequence[str]:
        """The set-up of a CASE that is legal but may be unusual, for `probe`."""

    @abstractmethod
    def read_case(self, root: Node, body: Sequence[Node], moment: str) -> CaseBody:
        """Reads what a case holds beside its settings. Raises `Misfit`."""

    def all_rules(self) -> list[Rule]:
        return [*PROTOCOL_RULES, *self.rules, *self.game.rules]

    def unpadded(self, said: Sequence[bytes]) -> list[bytes]:
        """Accepted messages stripped to what they mean, so that a bot cannot swell a log."""
        kept = []
        for raw in said:
            is_long = len(raw) > _LEFT_AS_SENT
            kept.append(self.stripped(parse_message(raw).node).encode() if is_long else raw)
        return kept

    def stripped(self, node: Node) -> str:
        """A message with only what counts in it, written in one way."""
        given, wanted = node.attributes, self.meaningful.get(node.tag, {})
        kept = {key: strip(given[key]) for key, strip in wanted.items() if key in given}
        return element(node.tag, "".join(map(self.stripped, node.children)), **kept)


def settings_xml(spec: GameSpec) -> list[str]:
    """The OPTION and RULES elements from which a game can be made again."""
    lines = [element("OPTION", name=name, value=value) for name, value in spec.options]
    return [*lines, element("RULES", escape(spec.rules.text))] if spec.rules else lines
