"""One question to one seat and its answers: a state machine without I/O.

A live match, a test case, a replayed log and a grading check all judge through these.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from operator import call
from typing import Any, NamedTuple

from referee.engine.files.errors import suggest
from referee.engine.files.xml_file import Node
from referee.engine.foul import Foul, Rule
from referee.proxy.protocol.framing import SHORT
from referee.proxy.protocol.message import Message, Misfit, leaf, name_of, read_bool
from referee.proxy.protocol.outbound import Assent, Outbound
from referee.proxy.protocol.rules import OUT_OF_ORDER, UNKNOWN_MESSAGE

REGISTER, TURN = "register", "turn"

# The messages that a bot may ever send, each with the function that reads it.
Grammar = Mapping[str, Callable[[Node], Any]]


class Registration(NamedTuple):
    name: str = ""
    events: bool = False
    legal: bool = True
    position: bool = True  # Only a player of ours can do without it, and a bot cannot say so.


def read_registration(node: Node) -> Registration:
    given = leaf(node).attributes
    events, legal = (given.get(key, "").strip().lower() for key in ("events", "legal"))
    return Registration(given.get("name", ""), events == "true", legal != "false")


def offers_reuse(node: Node) -> bool:
    return node.tag == "REGISTER" and node.attributes.get("reuse", "").strip().lower() == "true"


COMMON_GRAMMAR: Grammar = {"REGISTER": read_registration, "TRUE": read_bool, "FALSE": read_bool}

# The framer gives the same node for a short message that recurs, so it is read only once.
_read_short = lru_cache(maxsize=1024)(call)


class Exchange(ABC):
    moment: str
    prompt: Outbound | None = None
    done = resigned = False

    def __init__(self, seat: int, grammar: Grammar) -> None:
        self.seat, self.grammar = seat, grammar

    def receive(self, message: Message) -> Outbound | None:
        """Judges one message, and returns the admin's reply if there is one."""
        node, raw, content = message
        try:
            if (read := self.grammar.get(node.tag)) is None:
                hint = suggest(node.tag, self.grammar)
                raise UNKNOWN_MESSAGE.broken(f"{name_of(node)} is not a message; {hint}")
            if content is None:
                content = _read_short(read, node) if len(raw) <= SHORT else read(node)
            return self.accept(node, content)
        except Misfit as misfit:
            problem = f"In {name_of(node)}: {misfit.problem}."
            raise misfit.rule.broken(problem, raw) from None
        except Foul as foul:
            raise Foul(foul.kind, foul.rule, foul.message, raw, foul.reason) from None

    @abstractmethod
    def accept(self, node: Node, content: Any) -> Outbound | None:
        """Judges a message that fits the grammar. `content` is what its reader made of it."""

    def setup(self) -> Sequence[str]:
        """The elements with which a test case sets up this very exchange."""
        return ()


def out_of_order(node: Node, wanted: str) -> Foul:
    return OUT_OF_ORDER.broken(f"{name_of(node)} came when {wanted} was due.")


class Registering(Exchange):
    moment = REGISTER
    registration = Registration()

    def accept(self, node: Node, content: Any) -> Outbound:
        if not isinstance(content, Registration):
            raise out_of_order(node, '<REGISTER name="…"/>')
        self.registration, self.done = content, True
        return Assent("TRUE")


class Notice(Exchange):
    """A message that is answered with a boolean. With `refusal`, only TRUE will do."""

    def __init__(
        self,
        seat: int,
        grammar: Grammar,
        moment: str,
        prompt: Outbound,
        setup: Sequence[str],
        refusal: Rule | None = None,
    ) -> None:
        super().__init__(seat, grammar)
        self.moment, self.prompt, self._setup, self._refusal = moment, prompt, setup, refusal

    def accept(self, node: Node, content: Any) -> None:
        if not isinstance(content, bool):
            raise out_of_order(node, f"<TRUE/>, in answer to the {self.moment} message,")
        if self._refusal and not content:
            raise self._refusal.broken(f"The answer to the {self.moment} message must be <TRUE/>.")
        self.done = True

    def setup(self) -> Sequence[str]:
        return self._setup
