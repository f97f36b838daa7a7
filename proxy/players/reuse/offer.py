"""A bot that speaks the protocol, where its offer of reuse would be taken up."""

from collections.abc import Callable
from functools import partial

from referee.proxy.players.channel import Channel
from referee.proxy.players.player import Player, ProxyPlayer
from referee.proxy.players.reuse.loan import Loan
from referee.proxy.protocol.exchange import COMMON_GRAMMAR, Registering, offers_reuse
from referee.proxy.protocol.message import Message
from referee.proxy.protocol.outbound import Again, Goodbye


def launch_reusable(loan: Loan, seed: int, launch: Callable[[], Channel]) -> Player:
    return loan.take_over(partial(_register_again, loan, seed)) or _ReusablePlayer(loan, launch())


def _register_again(loan: Loan, seed: int, channel: Channel, late: bytes) -> Player | None:
    if late.strip():
        return None
    player = _ReusablePlayer(loan, channel)
    player.register_again(seed)
    return player


class _ReusablePlayer(ProxyPlayer):
    def __init__(self, loan: Loan, channel: Channel) -> None:
        super().__init__(loan.name, channel)
        self._loan = loan
        self._registration: Message | None = None  # Of a kept process, for the match to hear.
        self._has_spoken = self._offers = False

    def register_again(self, seed: int) -> None:
        self.send(Again(seed))
        self._registration = super().receive()
        Registering(0, COMMON_GRAMMAR).receive(self._registration)

    def receive(self) -> Message:
        if self._has_spoken:
            return super().receive()
        self._has_spoken = True
        message = self._registration or super().receive()
        if offers_reuse(message.node) and self._loan.is_worth_keeping():
            self._offers = bool(self._registration) or self._channel.prepare_to_keep()
        return message

    def dismiss(self, goodbye: Goodbye, has_fouled: bool) -> None:
        if self._offers and not has_fouled and not self._framer.unfinished().strip():
            last_message = f"{goodbye._replace(reuse=True).xml()}\n".encode()
            self._channel = self._loan.hand_back(self._channel, last_message)
            return
        self.send(goodbye)
        if has_fouled:
            self._channel = self._loan.end_after_foul(self._channel)
