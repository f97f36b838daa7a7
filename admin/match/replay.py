"""Replays a log's inputs through the code of a live match, and compares the outcome."""

from collections import deque
from collections.abc import Iterable, Iterator

from referee.admin.match.events import Exchanged
from referee.admin.match.log import Answer, Log
from referee.admin.match.match import Match
from referee.admin.match.result import VICTORY, Result
from referee.engine.files.errors import InputError, excerpt, printable
from referee.engine.registry import UnknownGame, make_game
from referee.engine.revisions import as_in_revision
from referee.proxy.clock.fair import Timing
from referee.proxy.players.player import Player
from referee.proxy.protocol.exchange import TURN
from referee.proxy.protocol.framing import Framer
from referee.proxy.protocol.message import RESIGNATION, Message
from referee.proxy.protocol.rules import PROTOCOL_RULES


class Diverged(Exception):
    """The replay asked for something other than what the log holds."""


class RecordedPlayer(Player):
    def __init__(self, name: str, answers: Iterable[Answer], resigned: bool) -> None:
        self.name, self._resigned = name, resigned
        self._answers = deque(answers)
        self._heard = 0

    def receive(self) -> Message:
        if not self._answers:
            raise Diverged(f"the log has no more answers from {self.name}, but the game goes on")
        answer = self._answers[0]
        if self._heard < len(answer.said):
            framer = Framer()
            framer.feed(answer.said[self._heard] + b"\n")
            self._heard += 1
            if message := framer.next():
                resigns = self._resigned and message.node.tag == "RESIGN"
                return message._replace(content=RESIGNATION) if resigns else message
        elif answer.cut_off and any(
            rule[:2] == (answer.cut_off.rule, answer.cut_off.kind) for rule in PROTOCOL_RULES
        ):
            raise answer.cut_off
        raise Diverged(f"{self.name}'s answer in turn {answer.turn} is incomplete")

    def stop_clock(self) -> Timing:
        self._heard = 0
        return self._answers.popleft().timing


def replay(log: Log) -> Match:
    """A match whose `events` are the log's."""
    game = as_in_revision(make_game(log.settings.game), log.revision)
    game.check_seats(len(log.result.players))
    answers = log.answers
    if log.revision < 2:
        answers = [a if a.moment == TURN else a._replace(timing=Timing()) for a in answers]
    players = [
        RecordedPlayer(
            player.name, (each for each in answers if each.seat == seat), player.resigned
        )
        for seat, player in enumerate(log.result.players)
    ]
    return Match(log.settings, players, log.result.seed, game.for_deal(log.result.seed))


def verify_log(log: Log) -> str | None:
    """What is wrong with the log, or None."""
    try:
        match = replay(log)
        for _ in match.events():
            pass
    except Diverged as error:
        return str(error)
    except UnknownGame as error:  # That is no sign of an edit.
        raise InputError(error.in_a_file()) from None
    except InputError as error:
        return f"its settings do not load: {error}"
    again = match.log()
    won = all(player.outcome == VICTORY for player in log.result.players)
    if log.revision < 2 and won and len(set(match.sides)) == 1:
        again = again._replace(result=_as_victory(again.result, match))
    pairs = zip(_facts(log.result), _facts(again.result), strict=False)
    for (label, logged), (_, replayed) in pairs:
        if logged != replayed:
            return f"{label}: the log says {excerpt(str(logged))}, the replay gives {replayed}"
    if _exchanges(log) != _exchanges(again):
        return "the log holds answers that the match did not ask for"
    return None if log.intact else "the log was edited: it does not match its digest"


def _as_victory(result: Result, match: Match) -> Result:
    """A match of one side as revision 1 judged it."""
    if any(player.foul or player.resigned for player in result.players):
        return result
    players = [
        player._replace(outcome=VICTORY, score=1 if match.state.score(at) is None else player.score)
        for at, player in enumerate(result.players)
    ]
    return result._replace(players=players)


def _exchanges(log: Log) -> list[tuple[int, str, int, int]]:
    return [(answer.seat, answer.moment, answer.turn, len(answer.said)) for answer in log.answers]


def _facts(result: Result) -> list[tuple[str, object]]:
    """All but the wording of messages, which a later release may improve."""
    facts: list[tuple[str, object]] = []
    for name, foul in ((player.name, player.foul) for player in result.players):
        called = f"{foul.kind} {foul.rule} in turn {foul.turn}" if foul else "none"
        facts.append((f"{name}'s foul", called))
    facts.append(("turns", result.turns))
    for name, rank, score, outcome, *_ in result.players:
        facts.append((f"{name}'s result", f"{outcome}, rank {rank}, score {score:g}"))
    return [*facts, ("scenario events", [event[:3] for event in result.events])]


def check_replays(log: Log, name: str | None = None) -> None:
    if problem := verify_log(log):
        raise InputError(f"this log does not replay: {problem}", name)


def transcript(log: Log, name: str) -> Iterator[str]:
    check_replays(log, name)
    for event in replay(log).events():
        if not isinstance(event, Exchanged):
            continue
        for line in event.conversation.lines:
            if isinstance(line, bytes):
                yield f"{event.seat}> {printable(line.decode(errors='replace'))}"
            else:
                yield f"{event.seat}< {line.xml()}"
        if foul := event.conversation.foul:
            yield f"{event.seat}! {foul}"
