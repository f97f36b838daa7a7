"""The Squadron Scramble part of a test case: its set-up and what it expects."""

from collections.abc import Iterable, Iterator, Sequence

from referee.engine.files.xml_file import Node
from referee.engine.games.squadron.cards import Card, Squadron
from referee.engine.games.squadron.plays import Finish, Situation
from referee.proxy.protocol.dialects.base import CaseBody, ResultField, Setup
from referee.proxy.protocol.dialects.squadron.turn import HAND, SquadronTurn, Wire
from referee.proxy.protocol.exchange import TURN, Exchange
from referee.proxy.protocol.message import Misfit, attribute, children, leaf, name_of, read_bool

RESULT_COUNT = 5
_CARDS = ("AIRCRAFT", "KEEPEM", "VICTORY")


class SquadronSetup(Setup):
    def __init__(self, wire: Wire, situation: Situation, deck: Sequence[Card]) -> None:
        self._wire, self._situation, self._deck = wire, situation, deck

    def exchanges(self, seconds: float, mutant: str | None = None) -> Iterator[Exchange]:
        yield SquadronTurn(self._wire, 0, self._situation, mutant)

    def lead_in(self) -> Exchange:
        return self._wire.hand(0, self._situation.hand or ())

    def notice(self, moment: str) -> Exchange:
        cards = self._situation.hand or ()
        return self.lead_in() if moment == HAND else self._wire.inform(0, cards)

    def unplayable(self) -> str | None:
        if self._situation.hand is None:
            return "the case has no first hand to deal"
        return None if self._deck or self._situation.stack else "there is no card to draw"

    def results(self, turn: Exchange) -> Sequence[ResultField]:
        assert isinstance(turn, SquadronTurn)
        return _results(turn.played.finish, turn.played.from_stack)

    def read_results(self, nodes: Sequence[Node]) -> Sequence[ResultField]:
        ends, returned, squadrons, source, attacks = nodes
        codec = self._wire.codec
        finish = Finish(
            read_bool(ends),
            codec.read_card_or_false(returned),
            codec.read_squadrons(squadrons),
            tuple(map(codec.read_attack, children(attacks, "ATTACKS"))),
        )
        if leaf(source, "DECK", "STACK").tag == "DECK":
            return _results(finish, None)
        count = attribute(source, "no").strip()
        if not (count.isascii() and count.isdigit() and len(count) < 10):
            raise Misfit(source, "the 'NO' of <STACK> must be a whole number")
        return _results(finish, int(count))

    def answer(self, turn: Exchange) -> Sequence[ResultField]:
        assert isinstance(turn, SquadronTurn)
        return _answer(turn.played.finish)

    def for_tester(self) -> Sequence[str]:
        hand, wire = self._situation.hand, self._wire
        turn = wire.case_turn(self._situation, self._deck, self.label)
        return [turn] if hand is None else [turn, wire.codec.squadron(hand)]


def read_case(wire: Wire, root: Node, body: Sequence[Node], moment: str) -> CaseBody:
    if root.tag == "CASE":
        return _read_player_case(wire, root, body)
    nodes, rest = [], list(body)
    hand = None
    if rest and rest[0].tag == "SQUADRON":
        nodes.append(rest.pop(0))
        hand = wire.codec.read_cards(nodes[0])
    if rest and rest[0].tag == "TURN":
        nodes.append(rest.pop(0))
        setup = _read_turn(wire, nodes[-1], hand)
    elif moment != TURN:
        setup = SquadronSetup(wire, Situation(hand, None, ()), ())
    else:
        found = f", not {name_of(rest[0])}" if rest else ""
        wanted = "<TURN>" if nodes else "the first hand (<SQUADRON>) or <TURN>"
        raise Misfit(rest[0] if rest else root, f"expected {wanted}{found}")
    setup.warnings = _repeated_cards(wire, nodes)
    if root.tag != "ESAC":
        done_first = root.tag == "TIMING" and rest and rest[0].tag in ("RET", "END")
        return CaseBody(setup, [*rest[1:], rest[0]] if done_first else rest)
    if len(rest) <= RESULT_COUNT or rest[-1].tag != "ATTACKS":
        results = "a boolean, the returned card, <LIST>, <DECK/> or <STACK NO>, and <ATTACKS>"
        raise Misfit(rest[-1] if rest else root, f"expected the messages, then {results}")
    return CaseBody(setup, rest[:-RESULT_COUNT], setup.read_results(rest[-RESULT_COUNT:]))


def _read_turn(wire: Wire, turn: Node, hand: Squadron | None) -> SquadronSetup:
    parts = children(turn)
    wanted = ["STACK", "STACK", "LIST", "LIST", *(["TABLE"] if wire.exchanging else [])]
    shape = "a <TURN> holds the deck and the stack (two <STACK>), then two <LIST> of bombers"
    for index, part in enumerate(parts):
        if wanted[index : index + 1] != [part.tag]:
            expected = f"<{wanted[index]}>" if index < len(wanted) else "</TURN>"
            raise Misfit(part, f"expected {expected}, not {name_of(part)}: {shape}")
    if len(parts) < 4:
        raise Misfit(turn, shape)
    setup = _setup(wire, hand, wire.codec.read_cards(parts[0], "STACK"), parts[1:])
    setup.label = turn.attributes.get("name", "")
    return setup


def _read_player_case(wire: Wire, root: Node, body: Sequence[Node]) -> CaseBody:
    if len(body) != 6 + (wire.exchanging and any(node.tag == "TABLE" for node in body)):
        parts = (
            "a hand, the deck's top or <FALSE/>, <STACK>, two <LIST>, then <RET>, <END> or <LEGAL/>"
        )
        raise Misfit(root, f"a <CASE> holds {parts}")
    top = wire.codec.read_card_or_false(body[1])
    setup = _setup(wire, wire.codec.read_cards(body[0]), [top] if top else [], body[2:-1])
    setup.warnings = _repeated_cards(wire, body[:-1])
    if body[-1].tag == "LEGAL":
        return CaseBody(setup, ())
    return CaseBody(setup, (), _answer(wire.codec.read_finish(body[-1])))


def _setup(
    wire: Wire, hand: Squadron | None, deck: Sequence[Card], view: Sequence[Node]
) -> SquadronSetup:
    situation = wire.codec.read_view(view, hand, deck[0] if deck else None)
    return SquadronSetup(wire, situation, deck)


def _repeated_cards(wire: Wire, nodes: Iterable[Node]) -> list[tuple[int | None, str]]:
    seen: set[Card] = set()
    lines: dict[Card, int | None] = {}
    due = list(nodes)[::-1]
    while due:
        node = due.pop()
        if node.tag in _CARDS:
            if (card := wire.codec.read_card(node)) in seen:
                lines.setdefault(card, node.line)
            seen.add(card)
        elif node.tag != "TABLE":  # It shows the bombers again.
            due += node.children[::-1]
    return [(line, f"{card} is in the set-up twice") for card, line in lines.items()]


def _text(squadron: Squadron) -> str:
    return f"[{', '.join(sorted(map(repr, squadron)))}]"


def _answer(finish: Finish) -> list[ResultField]:
    attacks = (f"{_text(fighters)} → {_text(bombers)}" for fighters, bombers in finish.attacks)
    return [
        ResultField("ends the battle", "yes" if finish.ends_battle else "no"),
        ResultField("returned card", repr(finish.returned) if finish.returned else "none"),
        ResultField("squadrons", "\n".join(sorted(map(_text, finish.squadrons))) or "none"),
        ResultField("attacks", "\n".join(sorted(attacks)) or "none"),
    ]


def _results(finish: Finish, from_stack: int | None) -> list[ResultField]:
    source = "the deck" if from_stack is None else f"the stack ({from_stack})"
    return [*_answer(finish), ResultField("drew from", source)]
