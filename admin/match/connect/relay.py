"""Carries one match between a server and a bot that runs here. Only the server judges."""

from contextlib import suppress
from typing import NamedTuple

from referee.admin.match.connect.server import Server, ServerGone
from referee.admin.progress import Notify
from referee.engine.files.errors import InputError
from referee.engine.files.units import TimeControl
from referee.engine.foul import Foul, Kind
from referee.proxy.players.lobby import CLOSING, REPLACED
from referee.proxy.players.player import Player, ProxyPlayer
from referee.proxy.protocol.description import read_settings
from referee.proxy.protocol.dialects.board.turn import MoveRequest, Start
from referee.proxy.protocol.message import Message
from referee.proxy.protocol.outbound import Goodbye, Outbound
from referee.proxy.protocol.rules import TIMEOUT

_SPARE_SECONDS = 1.0  # So that the server's clock always runs out before ours.


class ServerFoul(NamedTuple):
    kind: str
    rule: str
    message: str


class Ending(NamedTuple):
    """What the server told the bot of its match."""

    seat: int | None
    reason: str
    scores: list[float] | None
    foul: ServerFoul | None


class _Verbatim(NamedTuple):
    line: str

    def xml(self) -> str:
        return self.line


class Relay:
    """For a bot that has registered. `tell` is given what goes wrong with it on this machine."""

    def __init__(self, server: Server, player: Player, time: TimeControl, tell: Notify) -> None:
        self._server, self._player, self._time, self._tell = server, player, time, tell
        self._left = time.seconds  # Reckoned here, since a Squadron TURN does not say.
        self._seat: int | None = None
        self._has_failed = False
        player.judged_elsewhere = True

    def play(self) -> Ending:
        foul = None
        while (message := self._server.hear()).node.tag != "TEND":
            tag, given = message.node.tag, message.node.attributes
            try:
                if "seats" in given:  # START, or the event that tells a seat.
                    self._seat = int(given["seat"])
                if tag in tuple(Kind):
                    foul = ServerFoul(tag, given["rule"], given["msg"])
                outbound, seconds = self._as_outbound(message), self._seconds(message)
            except (KeyError, ValueError):
                raise self._server.not_a_referee(message.raw) from None
            if foul or tag == "EVENT":
                self._player.send(outbound)
            elif not self._has_failed:  # Every other message takes one answer.
                self._ask(tag, outbound, seconds)
        self._player.send(self._as_outbound(message))
        return self._ending(message, foul)

    def _ask(self, tag: str, question: Outbound, seconds: float) -> None:
        player = self._player
        player.ask(question, seconds)
        player.start_clock(seconds + _SPARE_SECONDS)
        try:
            self._server.say(player.receive().raw)
        except Foul as foul:
            self._has_failed = True
            self._tell(f"{player.name}: {foul.message}")
            if foul.rule != TIMEOUT.name:
                self._server.say(foul.evidence)  # The bot's bytes, and never its stderr.
                self._server.say_no_more()
        wall = player.stop_clock().wall
        if self._time.increment is not None:
            self._left = max(0.0, self._left - wall) + self._time.increment * (tag == "TURN")

    def _seconds(self, message: Message) -> float:
        return float(message.node.attributes.get("time", self._left))

    def _as_outbound(self, message: Message) -> Outbound:
        """An engine's adapter reads values, where any other bot takes the line as it came."""
        node, given = message.node, message.node.attributes
        if not isinstance(self._player, ProxyPlayer):
            if node.tag == "START":
                seat, seats = int(given["seat"]), int(given["seats"])
                return Start(read_settings(given["game"], node), seat, seats, given["position"])
            if node.tag == "TURN":
                time = self._time._replace(seconds=float(given["time"]))
                self._player.watch_clocks(dict.fromkeys((0, 1), time.seconds))
                return MoveRequest(given["position"], given["last"].split(), time, None)
            if node.tag == "TEND":
                return Goodbye(given.get("msg", ""))
        return _Verbatim(message.raw.decode(errors="replace"))

    def _ending(self, goodbye: Message, foul: ServerFoul | None) -> Ending:
        given = goodbye.node.attributes
        reason, scores = given.get("msg", ""), None
        if reason == CLOSING:
            raise ServerGone(reason)
        if reason == REPLACED:  # Or the two would take each other's place for good.
            raise InputError("another bot has connected with the same token, so this one stops")
        with suppress(KeyError, ValueError):
            scores = [float(score) for score in given["scores"].split()]
        return Ending(self._seat, reason, scores, foul)
