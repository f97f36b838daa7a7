"""One match of a check: playing it, and what is stored of it."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple, Self

from referee.admin.grading.scheduler import Product
from referee.admin.match.log import Log
from referee.admin.match.log_xml import read_log, write_log
from referee.admin.match.result import CalledFoul, as_json
from referee.admin.match.settings import digest
from referee.admin.series.fixtures import Fixture, play_fixture
from referee.engine.files.errors import InputError, RefereeError
from referee.engine.registry import make_game
from referee.proxy.bot import Bot
from referee.proxy.players.builtin import SOUND_SPECS
from referee.proxy.protocol.dialects import dialect_for
from referee.proxy.protocol.exchange import TURN
from referee.proxy.protocol.framing import parse_message
from referee.proxy.protocol.rules import DID_NOT_START, STARTUP_TIMEOUT

LOG = "log"
RESIGNED = "resigned"


class Setup(NamedTuple):
    number: int  # From 0.
    seats: tuple[int, ...]  # The student's: one, or a whole side of partners.
    opponent: Bot | None  # None in a solo game.
    fixture: Fixture


class Trial(NamedTuple):
    """What is stored of a match, from the student's side. A new field needs a default."""

    seat: int
    outcome: str
    scores: Sequence[float]
    turns: int
    reason: str
    foul: CalledFoul | None
    case: str | None
    opponent_foul: str | None  # The rule.
    resigned: bool = False
    opponent_resigned: bool = False
    moves: str | None = None  # A digest. None if the student left before making one.
    starved: bool = False

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        fields = {name: stored[name] for name in cls._fields if name in stored}
        return cls(**fields)._replace(foul=stored["foul"] and CalledFoul(**stored["foul"]))

    @property
    def ending(self) -> str:
        """How the student left the match early, if it did."""
        if self.foul:
            return f"{self.foul.kind} ({self.foul.rule})"
        return RESIGNED if self.resigned else ""


def play(setup: Setup) -> Product:
    return play_fixture(setup.fixture, partial(_students_part, setup)).kept


def upgraded(setup: Setup, old: Product) -> dict[str, Any] | None:
    """Its log has all that version 1.0 did not store. That version let any solo game be won."""
    if not setup.opponent:
        return None
    try:
        log = read_log(old.files[LOG], LOG, setup.fixture.settings.game.plugin)
    except InputError:
        return None
    return old.result | _read_from_moves(setup, log)


def _students_part(setup: Setup, log: Log) -> Product:
    _, seats, opponent, _ = setup
    result, players = log.result, log.result.players
    seat = next((seat for seat in seats if players[seat].foul), seats[0])
    theirs = [p.foul.rule for other, p in enumerate(players) if p.foul and other not in seats]
    if opponent and theirs:
        if DID_NOT_START.name in theirs or STARTUP_TIMEOUT.name in theirs:
            raise RefereeError(f"the opponent {opponent.name} did not start")
        if opponent.trusted and opponent.spec in SOUND_SPECS:  # Luck would set the mark.
            limit = f"'time: {log.settings.time}'"
            raise RefereeError(f"{opponent.spec} could not keep to {limit}; allow more")
    own, scores = players[seat], [player.score for player in players]
    fouls = own.foul, log.cases.get(seat), next(iter(theirs), None)
    trial = Trial(seat, own.outcome, scores, result.turns, result.reason, *fouls)
    trial = trial._replace(starved=result.starved, **_read_from_moves(setup, log))
    own_stderr = {seat: text for seat, text in log.stderr.items() if seat in seats}
    return Product(as_json(trial), {LOG: write_log(log._replace(stderr=own_stderr))})


def _read_from_moves(setup: Setup, log: Log) -> dict[str, Any]:
    dialect = dialect_for(make_game(log.settings.game).for_deal(log.result.seed))
    players, seats = log.result.players, setup.seats
    turns = [answer for answer in log.answers if answer.moment == TURN]
    said = [(turn.seat, parse_message(data).node) for turn in turns for data in turn.said]
    resigners = {seat for seat, node in said if node.tag == "RESIGN" and not players[seat].foul}
    resigned = not resigners.isdisjoint(seats)
    left = resigned or any(players[seat].foul for seat in seats)
    moves = [(seat, dialect.stripped(node)) for seat, node in said]
    played = sum(turn.seat in seats for turn in turns) > left
    return {
        "resigned": resigned,
        "opponent_resigned": bool(resigners.difference(seats)),
        "moves": digest(moves, [player.score for player in players]) if played else None,
    }
