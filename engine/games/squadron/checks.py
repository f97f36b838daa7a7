"""The rules of a turn. A check returns what was wrong, or None."""

from collections import Counter
from collections.abc import Callable, Sequence

from referee.engine.foul import Kind, Rule
from referee.engine.games.squadron.cards import (
    SQUADRON_SIZE,
    Card,
    Squadron,
    aircraft_of,
    same_cards,
    without,
)
from referee.engine.games.squadron.plays import Finish

SECOND_DRAW = Rule("second-draw", Kind.TIMING, "draws twice in one turn")
DONE_BEFORE_DRAW = Rule("done-before-draw", Kind.TIMING, "finishes a turn without drawing")
STACK_RANGE = Rule("stack-range", Kind.CONTRACT, "asks for a number of cards that the stack lacks")
DECK_EMPTY = Rule("deck-empty", Kind.CONTRACT, "draws from an empty deck")
DRAW_RULES = (SECOND_DRAW, DONE_BEFORE_DRAW, STACK_RANGE, DECK_EMPTY)

SWAP_NOT_HELD = Rule("exchange-not-held", Kind.CHEATING, "offers an aircraft that it does not hold")
SWAP_NO_WILD = Rule("exchange-no-wild", Kind.CHEATING, "asks for other than a wild on the table")
SWAP_WRONG_TYPE = Rule(
    "exchange-wrong-type", Kind.CHEATING, "offers other than the type that the wild stands in for"
)
SWAP_RULES = (SWAP_NOT_HELD, SWAP_NO_WILD, SWAP_WRONG_TYPE)


def listed(cards: Sequence[Card]) -> str:
    shown = ", ".join(map(repr, cards[:20])) + (", …" if len(cards) > 20 else "")
    return f"[{shown}]"


class Claim:
    """A final message beside the facts. `hand` is as it stands after the draw, if known."""

    def __init__(
        self, finish: Finish, hand: Sequence[Card] | None, targets: Sequence[Squadron]
    ) -> None:
        self.finish, self.hand, self.targets = finish, hand, targets
        self.formations, self.cards = finish.formations(), finish.cards()


Check = Callable[[Claim], str | None]

FINISH_CHECKS: dict[Rule, Check] = {}


def _cheating(name: str, summary: str) -> Callable[[Check], Check]:
    def register(check: Check) -> Check:
        FINISH_CHECKS[Rule(name, Kind.CHEATING, summary)] = check
        return check

    return register


@_cheating("card-not-held", "uses a card that is not in its hand after the draw")
def _card_not_held(claim: Claim) -> str | None:
    for card in claim.cards:
        if claim.hand is not None and card not in claim.hand:
            return f"{card} is not in your hand. You may use only {listed(claim.hand)}."
    return None


@_cheating("card-used-twice", "uses a card more often than it holds it")
def _card_used_twice(claim: Claim) -> str | None:
    if claim.hand is not None and len(claim.cards) > 1:
        for card, times in Counter(claim.cards).items():
            if 0 < claim.hand.count(card) < times:
                return f"{card} is used {times} times. Each card in the hand goes to one place."
    return None


@_cheating("squadron-size", "lays down or attacks with other than three cards")
def _squadron_size(claim: Claim) -> str | None:
    for squadron in claim.formations:
        if len(squadron) != SQUADRON_SIZE:
            return f"{listed(squadron)} has {len(squadron)} cards. A squadron has exactly 3."
    return None


@_cheating("squadron-mixed", "mixes aircraft types in a squadron")
def _squadron_mixed(claim: Claim) -> str | None:
    for squadron in claim.formations:
        if len({card.aircraft for card in squadron if card.aircraft}) > 1:
            return f"{listed(squadron)} mixes types. A squadron is one type, with or without wilds."
    return None


@_cheating("squadron-all-wild", "has no aircraft in a squadron")
def _squadron_all_wild(claim: Claim) -> str | None:
    for squadron in claim.formations:
        if squadron and not aircraft_of(squadron):
            return f"{listed(squadron)} is all wild. At least one card must be an aircraft."
    return None


@_cheating("attacker-not-fighter", "attacks with bombers")
def _attacker_not_fighter(claim: Claim) -> str | None:
    for fighters, _ in claim.finish.attacks:
        if (aircraft := aircraft_of(fighters)) and aircraft.is_bomber:
            return f"{aircraft.name} is a bomber. Only fighters attack; lay bombers down instead."
    return None


@_cheating("target-not-attackable", "attacks a squadron that was not offered this turn")
def _target_not_attackable(claim: Claim) -> str | None:
    for _, bombers in claim.finish.attacks:
        if not any(same_cards(bombers, target) for target in claim.targets):
            offered = ", ".join(map(listed, claim.targets)) or "none"
            return f"{listed(bombers)} is not a target. The targets this turn: {offered}."
    return None


@_cheating("target-same-alliance", "attacks its own alliance")
def _target_same_alliance(claim: Claim) -> str | None:
    for fighters, bombers in claim.finish.attacks:
        attacker, target = aircraft_of(fighters), aircraft_of(bombers)
        if attacker and target and attacker.axis == target.axis:
            return (
                f"{attacker.name} and {target.name} both fly for the {target.alliance}. "
                "Fighters attack the other alliance's bombers."
            )
    return None


@_cheating("target-twice", "attacks one squadron twice")
def _target_twice(claim: Claim) -> str | None:
    for _, bombers in claim.finish.attacks:
        offered = sum(same_cards(bombers, target) for target in claim.targets)
        if sum(same_cards(bombers, other) for _, other in claim.finish.attacks) > max(offered, 1):
            return f"{listed(bombers)} is attacked twice. A squadron is shot down once."
    return None


@_cheating("false-end", "sends END with cards left")
def _false_end(claim: Claim) -> str | None:
    if claim.finish.ends_battle and (left := without(claim.hand or (), claim.cards)):
        return f"END leaves {listed(left)} in your hand. With cards left, send RET."
    return None


@_cheating("missed-end", "sends RET with no card left")
def _missed_end(claim: Claim) -> str | None:
    if claim.finish.ends_battle or claim.hand is None:
        return None
    if not without(claim.hand, claim.cards):
        return "RET leaves your hand empty. A turn that empties the hand ends with END."
    return None
