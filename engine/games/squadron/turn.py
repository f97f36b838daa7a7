"""One player's turn, judged message by message. It changes nothing outside itself."""

from referee.engine.files.errors import excerpt
from referee.engine.foul import Rule
from referee.engine.games.squadron import checks, mutants
from referee.engine.games.squadron.cards import Card, Squadron, aircraft_of, same_cards, without
from referee.engine.games.squadron.plays import Attack, Draw, Finish, Played, Situation, Swap


class Turn:
    """A draw, any exchanges, then a final message. `mutant` names a way to get it wrong."""

    def __init__(self, situation: Situation, mutant: str | None = None) -> None:
        self._situation, self._mutant = situation, mutant
        self._checks = mutants.checks_with(mutant) if mutant else checks.FINISH_CHECKS
        self._hand = None if situation.hand is None else list(situation.hand)
        self._offered = situation.targets()
        self._from_stack: int | None = None
        self._swaps: list[Swap] = []
        self.has_drawn = False

    def draw(self, draw: Draw) -> Card | None:
        """Returns the deck's top card if that was asked for."""
        if self.has_drawn:
            self._call(checks.SECOND_DRAW, "You have already drawn. Finish with RET or END.")
            return None
        self.has_drawn = True
        if draw.number is not None:
            self._from_stack = self._stack_count(draw.number, draw.from_stack())
            self._take(*self._situation.stack[: self._from_stack])
            return None
        if top := self._situation.deck_top:
            self._take(top)
        else:
            self._call(checks.DECK_EMPTY, "The deck is empty, as TURN said. Draw from the stack.")
        return top

    def swap(self, swap: Swap) -> None:
        aircraft, wild = swap
        if self._hand is not None and aircraft not in self._hand:
            held = checks.listed(self._hand)
            self._call(checks.SWAP_NOT_HELD, f"{aircraft} is not in your hand, which is {held}.")
        table = map(self._after_swaps, [*self._situation.table, *self._offered])
        homes = [squadron for squadron in table if wild in squadron and not wild.aircraft]
        if not homes:
            self._call(checks.SWAP_NO_WILD, f"{wild} is not a wild in any squadron of TABLE.")
        elif all(aircraft_of(home) != aircraft.aircraft for home in homes):
            advice = f"Offer a card of that type, not {aircraft}."
            self._call(checks.SWAP_WRONG_TYPE, f"{wild} is in {checks.listed(homes[0])}. {advice}")
        if self._hand is not None:
            self._hand = [*without(self._hand, [aircraft]), wild]
        self._swaps.append(swap)

    def finish(self, finish: Finish) -> Played:
        if not self.has_drawn:
            self._call(checks.DONE_BEFORE_DRAW, "Draw from the deck or the stack first.")
        targets = self._offered
        if self._swaps:
            targets = [self._after_swaps(target) for target in targets]
            finish = finish._replace(attacks=[self._aimed(attack) for attack in finish.attacks])
        claim = checks.Claim(finish, self._hand, targets)
        for rule, check in self._checks.items():
            if problem := check(claim):
                raise rule.broken(problem)
        return Played(self._from_stack, self._swaps, finish)

    def _stack_count(self, text: str, asked: int | None) -> int:
        depth = len(self._situation.stack)
        count = -1 if asked is None else asked
        least = 0 if self._mutant == mutants.ALLOWS_NO_CARDS.name else 1
        most = depth - 1 if self._mutant == mutants.REFUSES_WHOLE_STACK.name else depth
        if not least <= count <= most:
            right = f"Ask for 1 to {depth}, its depth." if depth else "It is empty."
            self._call(checks.STACK_RANGE, f"The stack cannot give '{excerpt(text)}'. {right}")
        return max(0, min(count, depth))

    def _take(self, *cards: Card) -> None:
        if self._hand is not None:
            self._hand += cards

    def _after_swaps(self, squadron: Squadron) -> Squadron:
        for aircraft, wild in self._swaps:
            squadron = tuple(aircraft if card is wild else card for card in squadron)
        return squadron

    def _aimed(self, attack: Attack) -> Attack:
        """A target may be named as it was offered, or as this turn's exchanges left it."""
        if any(same_cards(attack.bombers, target) for target in self._offered):
            return Attack(attack.fighters, self._after_swaps(attack.bombers))
        return attack

    def _call(self, rule: Rule, message: str) -> None:
        if rule.name != self._mutant:
            raise rule.broken(message)
