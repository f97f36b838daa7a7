"""Rules as a careless admin might write them. Grading measures a test suite against these."""

from collections.abc import Callable
from functools import partial
from typing import Any

from referee.engine.foul import Mutant, Rule
from referee.engine.games.squadron.cards import SQUADRON_SIZE, aircraft_of
from referee.engine.games.squadron.checks import FINISH_CHECKS, STACK_RANGE, Check, Claim

REFUSES_WHOLE_STACK = Mutant(
    "refuses-whole-stack", STACK_RANGE.name, "refuses a draw of the whole stack"
)
ALLOWS_NO_CARDS = Mutant("allows-zero-cards", STACK_RANGE.name, "allows a draw of no cards")

Alteration = Callable[[Check, Claim], str | None]


def _also_refuses(test: Callable[[Claim], object]) -> Alteration:
    return lambda check, claim: "refused" if test(claim) else check(claim)


def _sees(**changes: Any) -> Alteration:
    """Checks the final message as if it had these fields."""
    return lambda check, claim: check(
        Claim(claim.finish._replace(**changes), claim.hand, claim.targets)
    )


def _wilds(claim: Claim) -> int:
    return max((sum(not card.aircraft for card in each) for each in claim.formations), default=0)


def _sees_three_cards(check: Check, claim: Claim) -> str | None:
    short = [squadron[:SQUADRON_SIZE] for squadron in claim.finish.squadrons]
    return _sees(squadrons=short)(check, claim)


def _lays_fighters(claim: Claim) -> bool:
    kinds = map(aircraft_of, claim.finish.squadrons)
    return any(kind and not kind.is_bomber for kind in kinds)


_ALTERATIONS: dict[Mutant, Alteration] = {
    Mutant("trusts-returned-card", "card-not-held", "never checks the returned card"): _sees(
        returned=None
    ),
    Mutant("trusts-attackers", "card-not-held", "never checks that attackers are held"): _sees(
        attacks=()
    ),
    Mutant("allows-four-cards", "squadron-size", "allows more than three cards"): _sees_three_cards,
    Mutant("refuses-wilds", "squadron-mixed", "takes a wild for another type"): _also_refuses(
        _wilds
    ),
    Mutant("refuses-two-wilds", "squadron-all-wild", "allows only one wild"): _also_refuses(
        lambda claim: _wilds(claim) > 1
    ),
    Mutant(
        "refuses-idle-fighters", "attacker-not-fighter", "refuses fighters that are only laid down"
    ): _also_refuses(_lays_fighters),
    Mutant("refuses-two-attacks", "target-twice", "allows only one attack a turn"): _also_refuses(
        lambda claim: len(claim.finish.attacks) > 1
    ),
    Mutant("refuses-end-false", "false-end", "demands a last card with END"): _also_refuses(
        lambda claim: claim.finish.returned is None
    ),
}

MUTANTS = (REFUSES_WHOLE_STACK, ALLOWS_NO_CARDS, *_ALTERATIONS)


def checks_with(name: str) -> dict[Rule, Check]:
    """The checks on a final message, with one left out or altered."""
    checks = {rule: check for rule, check in FINISH_CHECKS.items() if rule.name != name}
    for mutant, alter in _ALTERATIONS.items():
        if mutant.name == name:
            rule = next(rule for rule in checks if rule.name == mutant.rule)
            checks[rule] = partial(alter, checks[rule])
    return checks
