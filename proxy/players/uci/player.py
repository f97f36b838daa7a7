"""A player that hears the board dialect and has a UCI engine answer it.

Its answers are the messages that any bot would have sent, so the admin, the log and a foul's test
case know nothing of UCI.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache, partial

from referee.engine.files.errors import InputError
from referee.engine.files.units import TimeControl
from referee.engine.game import Game
from referee.engine.games.chess.game import STANDARD, USUAL_START, Chess, is_two_sided_chess
from referee.proxy.bot import Bot
from referee.proxy.players.channel import Channel
from referee.proxy.players.player import ChannelPlayer, GameNotOffered, Player, UnfitPlayer
from referee.proxy.players.reuse.loan import Loan
from referee.proxy.players.uci.command import EngineCommand, read_command
from referee.proxy.players.uci.lines import EngineOutput
from referee.proxy.players.uci.options import Offer, chosen_variant
from referee.proxy.protocol.dialects.board.turn import MoveRequest, Start
from referee.proxy.protocol.exchange import Registration
from referee.proxy.protocol.message import Message, make_message
from referee.proxy.protocol.outbound import Goodbye, Outbound

_LEAST_MARGIN, _MOST_MARGIN = 0.03, 0.25


def launch_engine(
    bot: Bot,
    game: Game,
    time: TimeControl,
    launch: Callable[[Bot], Channel],
    loan: Loan | None = None,
) -> Player:
    """This, or the player's first answer, raises `UnfitPlayer` for a wrong option or game."""
    with _naming(bot.name, game):
        command = read_command(bot.command.argv)
        if not is_two_sided_chess(game):
            raise GameNotOffered("UCI is for chess and its variants with two sides")
        if not (variant := chosen_variant(command.options) or game.uci_variant):
            raise GameNotOffered(
                "engines have no name for this variant; if yours has, add UCI_Variant=NAME"
            )
    kept = loan.take_over(partial(_begin_new_game, loan)) if loan else None
    channel = kept or launch(bot._replace(command=bot.command._replace(argv=command.argv)))
    return UciPlayer(bot.name, channel, game, variant, command, time, loan, is_ready=bool(kept))


def _begin_new_game(loan: Loan, channel: Channel, late: bytes) -> Channel | None:
    """None for an engine that is not done with its last game."""
    if late and not EngineOutput(channel, late).is_at_rest():
        return None
    channel.send(b"ucinewgame\nisready\n" if loan.earlier_matches else b"isready\n")
    output = EngineOutput(channel)
    if any(line.startswith("bestmove") for line in output.lines_until("readyok")):
        return None
    return channel if output.is_at_rest() else None


class UciPlayer(ChannelPlayer):
    def __init__(
        self,
        name: str,
        channel: Channel,
        game: Chess,
        variant: str,
        command: EngineCommand,
        time: TimeControl,
        loan: Loan | None = None,
        is_ready: bool = False,
    ) -> None:
        """`is_ready` is for a kept engine, which has its options already."""
        super().__init__(name, channel)
        self._game, self._variant, self._command = game, variant, command
        self._output = EngineOutput(channel)
        self._increment = time.increment
        self._time_left: Mapping[int, float] = dict.fromkeys((0, 1), time.seconds)
        self._go_for_turn = go_for_turn(time.seconds, command.limits)
        self._go_tail = go_tail(time.increment or 0.0, command.limits)
        self._start = self._moves = ""
        self._loan = loan if loan and loan.is_worth_keeping() else None
        self._answer: Callable[[], Message] | None  # None when a move is due.
        self._answer = self._registration if is_ready else self._register
        if not is_ready:
            self._tell("uci")

    def watch_clocks(self, time_left: Mapping[int, float]) -> None:
        self._time_left = time_left

    def ask(self, prompt: Outbound, seconds: float) -> None:
        if not isinstance(prompt, MoveRequest):
            super().ask(prompt, seconds)
            return
        data = self._request(prompt)  # Our work, so not on the engine's clock.
        self._channel.start_clock(seconds)
        self._channel.send(data)

    def send(self, message: Outbound) -> None:
        if isinstance(message, MoveRequest):
            self._channel.send(self._request(message))
        elif isinstance(message, Start):
            fen = message.position
            usual = fen == USUAL_START and self._variant == STANDARD and not self._game.chess960
            self._start, self._moves = "startpos" if usual else f"fen {fen}", ""
            self._answer = lambda: make_message("TRUE")
        elif isinstance(message, Goodbye):
            self._tell("quit")

    def dismiss(self, goodbye: Goodbye, has_fouled: bool) -> None:
        if self._loan and not has_fouled and self._output.is_at_rest():
            self._channel = self._loan.hand_back(self._channel, b"", b"quit\n", bool(self._start))
        self.send(goodbye)
        if self._loan and has_fouled:
            self._channel = self._loan.end_after_foul(self._channel)

    def receive(self) -> Message:
        if self._answer:
            return self._answer()
        return _move_message(self._output.best_move()[:200])

    def _register(self) -> Message:
        """All that may be slow, such as making a hash table, is done on the start-up allowance."""
        with _naming(self.name, self._game):
            offer = Offer(self._output.lines_until("uciok"))
            commands = offer.set_options(self._command.options)
            if commands and not offer.has_variant(self._variant):  # An option may load variants.
                self._tell("\n".join([*commands, "uci"]))
                offer, commands = Offer(self._output.lines_until("uciok")), []
            commands += offer.set_game(self._variant, self._game.chess960)
        self._tell("\n".join([*commands, "ucinewgame", "isready"]))
        for _ in self._output.lines_until("readyok"):
            pass
        if self._loan and not self._channel.prepare_to_keep():
            self._loan = None
        return self._registration()

    def _registration(self) -> Message:
        message = make_message("REGISTER", name=self.name, legal="false")
        return message._replace(content=Registration(self.name, legal=False, position=False))

    def _request(self, turn: MoveRequest) -> bytes:
        if turn.last:
            self._moves = f"{self._moves or ' moves'} {' '.join(turn.last)}"
        go, left, self._answer = self._go_for_turn, self._time_left, None
        if self._increment is not None:
            go = go_on_clock(left[0], left[1], self._go_tail)
        return f"position {self._start}{self._moves}\n{go}\n".encode()

    def _tell(self, commands: str) -> None:
        self._channel.send(f"{commands}\n".encode("utf-8", "surrogateescape"))


def go_for_turn(seconds: float, limits: Mapping[str, int]) -> str:
    """An engine stops only once its `movetime` has passed, so that must be under the limit."""
    margin = min(max(seconds / 10, _LEAST_MARGIN), _MOST_MARGIN, seconds / 2)
    safe = _milliseconds(seconds - margin)
    return "go" + _words({**limits, "movetime": min(safe, limits.get("movetime", safe))})


def go_on_clock(white: float, black: float, tail: str) -> str:
    return f"go wtime {_milliseconds(white)} btime {_milliseconds(black)}{tail}"


def go_tail(increment: float, limits: Mapping[str, int]) -> str:
    """What follows the clocks, which is the same in every turn."""
    gain = round(increment * 1000)
    return _words({"winc": gain, "binc": gain, **limits})


def _milliseconds(seconds: float) -> int:
    return int(seconds * 1000 + 1e-6) or 1  # Many engines take 0 for no limit.


def _words(limits: Mapping[str, int]) -> str:
    return "".join(f" {name} {number}" for name, number in limits.items())


@lru_cache(maxsize=4096)
def _move_message(text: str) -> Message:
    return make_message("MOVE", text=text)._replace(content=text.strip())


@contextmanager
def _naming(engine: str, game: Game) -> Iterator[None]:
    try:
        yield
    except GameNotOffered as error:
        message = f"the engine {engine} cannot play {game.name}: {error.message}"
        raise GameNotOffered(message) from None
    except InputError as error:
        raise UnfitPlayer(f"the engine {engine}: {error.message}") from None
