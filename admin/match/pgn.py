"""Matches of chess and its variants in Portable Game Notation."""

import textwrap
from collections.abc import Iterator
from datetime import date
from pathlib import Path, PurePath
from typing import NamedTuple

from referee.admin.match.events import Moved, Resigned
from referee.admin.match.log import Log
from referee.admin.match.replay import check_replays, replay
from referee.admin.match.result import DEFEAT, Result
from referee.admin.match.settings import MatchSettings
from referee.engine.files.errors import InputError, printable
from referee.engine.files.units import TimeControl
from referee.engine.files.writing import check_writable, write_file
from referee.engine.games.chess.game import STANDARD, USUAL_START, Chess, is_two_sided_chess
from referee.engine.games.chess.state import ChessState
from referee.engine.registry import make_game
from referee.proxy.protocol.rules import ENDINGS, STARTUP_TIMEOUT, TIMEOUT

_WIDTH = 79
_GLUE = "\0"  # A space at which no line may break.
_NOT_IN_COMMENTS = str.maketrans("{}[]%", "()()％")
_TERMINATIONS = {TIMEOUT.name: "time forfeit", STARTUP_TIMEOUT.name: "time forfeit"}
_TERMINATIONS |= {ending.name: "abandoned" for ending in ENDINGS}


class NotChess(InputError):
    pass


class Occasion(NamedTuple):
    """What a contest knows about a match, and its log does not."""

    event: str = "?"
    round: str = "?"
    day: date | None = None


def check_pgn_file(settings: MatchSettings, path: Path) -> None:
    """Fails before the match, rather than after it."""
    _chess(settings)
    check_writable(path)


def write_pgn_file(log: Log, path: Path) -> None:
    """For a match that has just been played."""
    write_file(path, game_text(log, Occasion(day=date.today())))


def _chess(settings: MatchSettings) -> Chess:
    game = make_game(settings.game)
    if not is_two_sided_chess(game):
        raise NotChess(f"PGN is for chess and its variants with two sides, not {game.name}")
    return game


def game_text(log: Log, occasion: Occasion) -> str:
    """One game, ending in a blank line so that games can be joined."""
    game = _chess(log.settings)
    check_replays(log)
    result, score = log.result, _score(log.result)
    start = game.start(len(result.players), result.seed, log.settings.position).position()
    words, ended_by_rules = _moves(log)
    tags = {
        "Event": occasion.event,
        "Site": "?",
        "Date": f"{occasion.day:%Y.%m.%d}" if occasion.day else "????.??.??",
        "Round": occasion.round,
        "White": _names(result, 0),
        "Black": _names(result, 1),
        "Result": score,
        **_setup(game, start),
        "PlyCount": str(result.turns),
        "Termination": _termination(result, ended_by_rules),
        "TimeControl": _time_control(log.settings.time),
    }
    moves = " ".join([*words, _comment(result), score])
    lines = textwrap.fill(moves, _WIDTH, break_long_words=False, break_on_hyphens=False)
    return "".join(map(_tag, tags.items())) + f"\n{lines.replace(_GLUE, ' ')}\n\n"


def _moves(log: Log) -> tuple[list[str], bool]:
    """The movetext's words, and whether it ends where a player over the board would stop."""
    match = replay(log)
    state = match.state
    assert isinstance(state, ChessState)
    words, before, last_mover = [], state.copy(), None
    for event in match.events():
        resigned = isinstance(event, Resigned)
        if not isinstance(event, Moved):
            continue
        side, number = match.sides[event.answer.seat], before.position().split()[5]
        label = f"{number}{'...' if side else '.'}{_GLUE}"
        follows_on = last_mover is not None and side >= last_mover
        words.append(("" if follows_on else label) + before.san(event.ply.words()))
        before, last_mover = state.copy(), side
        if log.settings.time.increment is not None:
            words.append(f"{{[%clk{_GLUE}{_clock(match.time_left[side])}]}}")
            last_mover = None
    outcome = state.outcome()
    cut_short = match.turns >= match.game.settings["max-plies"]
    return words, resigned or bool(outcome and (outcome.places or not cut_short))


def _setup(game: Chess, start: str) -> dict[str, str]:
    """A variant is always named, or a reader would take its moves for standard ones."""
    if game.pgn_variant or game.uci_variant != STANDARD:
        name = game.spec.rules.name if game.name == Chess.name and game.spec.rules else game.name
        variant = game.pgn_variant or PurePath(name).stem
        return {"Variant": variant, "SetUp": "1", "FEN": start}
    return {} if start == USUAL_START else {"SetUp": "1", "FEN": start}


def _names(result: Result, side: int) -> str:
    return ":".join(player.name for player in result.players if player.side == side)


def _score(result: Result) -> str:
    white, black = result.players[:2]
    if white.rank != black.rank:
        return "1-0" if white.rank < black.rank else "0-1"
    return "*" if white.outcome == DEFEAT else "1/2-1/2"  # PGN has no way to say that both lost.


def _termination(result: Result, ended_by_rules: bool) -> str:
    for player in result.players:
        if player.foul:
            return _TERMINATIONS.get(player.foul.rule, "rules infraction")
    return "normal" if ended_by_rules else "adjudication"


def _comment(result: Result) -> str:
    text = " ".join(_fouls(result)) or result.reason[:1].upper() + result.reason[1:]
    return "{" + printable(text).translate(_NOT_IN_COMMENTS) + "}"


def _fouls(result: Result) -> Iterator[str]:
    for player in result.players:
        if foul := player.foul:
            sentence = foul.message.partition("\n")[0]  # The rest is the bot's stderr.
            yield f"{player.name}: {foul.kind} ({foul.rule}): {sentence}"


def _time_control(time: TimeControl) -> str:
    seconds, increment = (f"{part or 0:.6f}".rstrip("0").rstrip(".") for part in time)
    if time.increment is None:
        return f"1/{seconds}"
    return f"{seconds}+{increment}" if time.increment else seconds


def _clock(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def _tag(pair: tuple[str, str]) -> str:
    value = printable(pair[1]).replace("\\", "\\\\").replace('"', '\\"')
    return f'[{pair[0]} "{value}"]\n'
