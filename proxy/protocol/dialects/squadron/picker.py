"""A person's turn of Squadron Scramble. Each choice is tried on the engine before it is offered."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from referee.engine.files.xml_file import Node
from referee.engine.foul import Foul
from referee.engine.games.squadron.cards import SQUADRON_SIZE, Card, Squadron, without
from referee.engine.games.squadron.picture import draw_battle, faces
from referee.engine.games.squadron.plays import Attack, Draw, Finish, Played, Swap
from referee.engine.games.squadron.turn import Turn
from referee.engine.games.squadron.war import War
from referee.engine.picture import Picture
from referee.proxy.protocol.dialects.squadron.codec import FROM_DECK, FROM_STACK, codec_for
from referee.proxy.protocol.message import RESIGNATION, Message, make_message
from referee.proxy.protocol.picker import MenuItem, Picker, Section

_NOTHING = Finish(False, None)


class SquadronPicker(Picker):
    def __init__(self, war: War) -> None:
        self._war = war
        self._situation, self._codec = war.battle.situation(), codec_for(war.deck)
        self._exchanging = war.settings["exchange"]
        self._hand = list(self._situation.hand or ())
        self._draw: Draw | None = None
        self._drawn: Sequence[Card] = ()
        self._swaps: list[Swap] = []
        self._plan = _NOTHING  # Not sent until the turn ends, so it can be taken back.

    def ask(self) -> Sequence[Section]:
        if self._draw is None:
            return self._draws()
        left = sorted(without(self._hand, self._plan.cards()), key=repr)
        squadrons = list(_squadrons(left))
        return (
            Section("Until your turn ends, you can still", list(self._planned())),
            Section("Exchange for a wild (this cannot be undone)", list(self._exchanges(left))),
            Section("Lay down a squadron", list(self._lays(squadrons))),
            Section("Attack", list(self._attacks(squadrons))),
            self._ending(left),
        )

    def resignation(self) -> Message:
        self.finished = True
        return make_message("RESIGN")._replace(content=RESIGNATION)

    def picture(self) -> Picture | None:
        if self._draw is None:
            return None
        war, now = self._war, self._war.battle
        battle = replace(
            now,
            hands=list(map(list, now.hands)),
            deck=list(now.deck),
            stack=list(now.stack),
            table=[replace(placed) for placed in now.table],
        )
        played = self._played(self._plan)
        battle.apply(played._replace(finish=played.finish._replace(returned=None)))
        return draw_battle(battle, war.number, war.playing, now.to_move)

    def _draws(self) -> Sequence[Section]:
        stack = self._situation.stack
        from_deck = MenuItem("Draw from the deck", partial(self._take, None))
        from_stack = [
            MenuItem(f"Take {count}", partial(self._take, count), on_card=repr(card))
            for count, card in enumerate(stack, 1)
        ]
        return (
            Section("Draw one card unseen", [from_deck] if self._situation.deck_top else []),
            Section("Or pick a card of the stack, to take it and all above it", from_stack),
        )

    def _take(self, count: int | None) -> Message:
        self._draw = Draw(str(count) if count else None)
        top = Turn(self._situation).draw(self._draw)
        self._drawn = [top] if top else self._situation.stack[:count]
        self._hand += self._drawn
        return make_message(FROM_STACK, no=str(count)) if count else make_message(FROM_DECK)

    def _planned(self) -> Iterator[MenuItem]:
        squadrons, attacks = self._plan.squadrons, self._plan.attacks
        for squadron in squadrons:
            rest = self._plan._replace(squadrons=tuple(s for s in squadrons if s != squadron))
            yield self._step("Take back", rest, squadron)
        for attack in attacks:
            rest = self._plan._replace(attacks=tuple(a for a in attacks if a != attack))
            yield self._step("Call off the attack", rest, *attack)

    def _exchanges(self, left: Sequence[Card]) -> Iterator[MenuItem]:
        table = self._situation.table if self._exchanging else ()
        wilds = [card for squadron in table for card in squadron if not card.aircraft]
        for swap in (Swap(card, wild) for card in left if card.aircraft for wild in wilds):
            try:
                self._turn().swap(swap)
            except Foul:
                continue
            cards = [faces([card]) for card in swap]
            yield MenuItem("Exchange", partial(self._exchange, swap), cards)

    def _exchange(self, swap: Swap) -> Message:
        self._swaps.append(swap)
        self._hand = [*without(self._hand, [swap.aircraft]), swap.wild]
        return Message(Node("EXCHANGE"), self._codec.cards("EXCHANGE", swap).encode(), swap)

    def _lays(self, squadrons: Sequence[Squadron]) -> Iterator[MenuItem]:
        for squadron in squadrons:
            plan = self._plan._replace(squadrons=(*self._plan.squadrons, squadron))
            if self._can_finish(plan):
                yield self._step("Lay down", plan, squadron)

    def _attacks(self, squadrons: Sequence[Squadron]) -> Iterator[MenuItem]:
        targets = (*self._situation.allies_bombers, *self._situation.axis_bombers)
        for attack in (Attack(squadron, target) for squadron in squadrons for target in targets):
            plan = self._plan._replace(attacks=(*self._plan.attacks, attack))
            if self._can_finish(plan):
                yield self._step("Shoot down", plan, *attack)

    def _step(self, label: str, plan: Finish, *groups: Squadron) -> MenuItem:
        return MenuItem(label, partial(self._adopt, plan), [faces(group) for group in groups])

    def _adopt(self, plan: Finish) -> None:
        self._plan = plan

    def _ending(self, left: Sequence[Card]) -> Section:
        if not left:
            go_out = MenuItem("Go out", partial(self._end, self._finished(self._plan, None)))
            return Section("Your hand is empty, which ends the battle", [go_out])
        choices = [
            MenuItem(
                "Return", partial(self._end, self._finished(self._plan, card)), on_card=repr(card)
            )
            for card in left
        ]
        drawn = self._drawn[0] if len(self._drawn) == 1 else f"{len(self._drawn)} cards"
        ending = "To end your turn, pick the card of your hand that you return to the stack"
        if len(left) == 1:
            ending = "Pick your last card to return it and go out, which ends the battle"
        return Section(f"You drew {drawn}. {ending}", choices)

    def _end(self, finish: Finish) -> Message:
        self._turn().finish(finish)
        self.finished = True
        node = Node("END" if finish.ends_battle else "RET")
        return Message(node, self._codec.finish(finish).encode(), finish)

    def _finished(self, plan: Finish, returned: Card | None) -> Finish:
        finish = plan._replace(returned=returned)
        return finish._replace(ends_battle=not without(self._hand, finish.cards()))

    def _can_finish(self, plan: Finish) -> bool:
        try:
            self._played(plan)
        except Foul:
            return False
        return True

    def _played(self, plan: Finish) -> Played:
        """The turn if it ended with this plan, and any card were returned."""
        left = without(self._hand, plan.cards())
        return self._turn().finish(self._finished(plan, left[0] if left else None))

    def _turn(self) -> Turn:
        """The engine's turn, as far as it has been played."""
        assert self._draw
        turn = Turn(self._situation)
        turn.draw(self._draw)
        for swap in self._swaps:
            turn.swap(swap)
        return turn


def _squadrons(cards: Sequence[Card]) -> Iterator[Squadron]:
    """One for each aircraft and number of wilds, as cards of one kind are worth the same."""
    wilds = [card for card in cards if not card.aircraft]
    for aircraft in dict.fromkeys(card.aircraft for card in cards if card.aircraft):
        own = [card for card in cards if card.aircraft == aircraft]
        for count in range(len(own), 0, -1):
            if len(squadron := (*own[:count], *wilds[: SQUADRON_SIZE - count])) == SQUADRON_SIZE:
                yield squadron
