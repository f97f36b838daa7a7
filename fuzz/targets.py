"""One function for each parser. It may refuse its input, but must raise nothing else."""

import io
import json
import tarfile
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from referee.admin.cases.judging import judge_script
from referee.admin.cases.reading import read_case
from referee.engine.board import BoardState
from referee.engine.files.errors import InputError, RefereeError
from referee.engine.files.text import Source, decode_source
from referee.engine.foul import Foul
from referee.engine.game import Game, GameSpec
from referee.engine.games.chess.variant_file import NotationError
from referee.engine.games.chess.variant_file.betza import read_betza
from referee.engine.games.chess.variant_file.parlett import read_parlett
from referee.engine.registry import find_game, list_games, make_game
from referee.engine.triggers import read_scenario
from referee.proxy.intake.errors import Refusal
from referee.proxy.intake.unpacking.archives import read_archive
from referee.proxy.intake.unpacking.files import MAX_BYTES
from referee.proxy.intake.unpacking.tidy import tidy
from referee.proxy.protocol.framing import Framer

ROOT = Path(__file__).resolve().parent.parent
CHESS_GAMES = [name for name in list_games() if name.startswith("chess")]
HEXWAR_RULES = """Directions: {FF: '-1,-1', FR: '0,-1', BB: '1,1', A: [FF, FR, BB], DF: [FR]}
Symbols:
  Piece: {'0': Empty, C: Castle, T: Tower, F: Foot, N: '[F]', '*': '[0FCT]'}
Pieces:
  Foot:
    A:
      - v: %s
"""


class Target(NamedTuple):
    run: Callable[[bytes], None]
    seeds: Callable[[], Iterable[bytes]]


def _text(data: bytes) -> str:
    return data.decode(errors="replace")


def _files(pattern: str) -> list[bytes]:
    return [path.read_bytes() for path in sorted(ROOT.glob(pattern))]


def _exercise(game: Game, position: str | None = None) -> None:
    """Whatever loads must also play, and its positions must read back."""
    seats = game.seats[0]
    state = game.start(seats, 0, position)
    assert isinstance(state, BoardState)
    for _ in range(2):
        text = state.position()
        state.picture()
        if state.outcome() or not (moves := state.moves()):
            return
        try:
            assert game.start(seats, 0, text).position() == text
        except InputError as error:
            raise AssertionError(text) from error
        move = moves[len(text) % len(moves)]
        state.explain(move)
        state.play(move)


def _framed(pieces: Iterable[bytes]) -> list[object]:
    framer = Framer()
    found: list[object] = []
    try:
        for piece in pieces:
            framer.feed(piece)
            while message := framer.next():
                found.append(message.raw)
        if foul := framer.stray_text():
            raise foul
    except Foul as foul:
        found.append(foul.args)
    return found


def framing(data: bytes) -> None:
    step = len(data) % 5 + 1
    assert _framed([data]) == _framed(data[at : at + step] for at in range(0, len(data), step))


def cases(data: bytes) -> None:
    with suppress(InputError):
        judge_script(read_case(decode_source("case", data)))


def vectors(data: bytes) -> None:
    rules = Source("rules", HEXWAR_RULES % json.dumps(_text(data)))
    options = (("setup", "b2=c,e5=f,f6=F,f5=T,g7=F,j10=C"),)
    with suppress(InputError):
        _exercise(make_game(GameSpec("hexwar", options, rules)))


def _notation(key: str, read: Callable[[str], object]) -> Callable[[bytes], None]:
    def run(data: bytes) -> None:
        text = f"extends: gardner\npieces: {{N: {{{key}: {json.dumps(_text(data))}}}}}"
        with suppress(InputError, NotationError):
            read(_text(data))  # Most inputs end here, long before a variant would be loaded.
            _exercise(make_game(GameSpec("chess", (), Source("variant", text))))

    return run


def fen(data: bytes) -> None:
    with suppress(InputError):
        _exercise(find_game(CHESS_GAMES[sum(data[:1]) % len(CHESS_GAMES)]), _text(data[1:]))


def triggers(data: bytes) -> None:
    game = find_game("chess")
    with suppress(InputError, RefereeError):  # The second is a limit or a mistake met in play.
        scenario = read_scenario(decode_source("triggers", data), game, 2)
        run = scenario.start(game.start(2, 0).census(), game.vocabulary(), (0, 1))
        for cycle in range(3):
            run.check(cycle, (0, 1))


def archives(data: bytes) -> None:
    with suppress(Refusal):
        for name in tidy(read_archive("bot.zip", data, []), [".py"], MAX_BYTES, []).files:
            path = PurePosixPath(name)
            assert path.parts and not path.is_absolute() and ".." not in path.parts, name


def _archive_seeds() -> Iterable[bytes]:
    names = ("top/bot.py", "top/lib/a.txt", "__MACOSX/._a")
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, "print(1)\r\n")
    yield zipped.getvalue()
    with tarfile.open(fileobj=(tarred := io.BytesIO()), mode="w:gz") as tar:
        for name in names:
            tar.addfile(tarfile.TarInfo(name), io.BytesIO())
    yield tarred.getvalue()


def _fen_seeds() -> Iterable[bytes]:
    for index, game in enumerate(map(find_game, CHESS_GAMES)):
        yield bytes([index]) + game.start(game.seats[0], 0).position().encode()
    yield b"\0r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 9"


TARGETS = {
    "framing": Target(
        framing,
        lambda: [b"<?xml version='1.0'?><!-- c --><A b='1'><![CDATA[x]]><B/></A>\r\n<C/>\n"],
    ),
    "cases": Target(cases, lambda: _files("test-cases/**/*.xml")),
    "vectors": Target(
        vectors, lambda: [b"A(0)*(%N-)(0.)", b"O(.)>A($*)>DF(!Tx)", b'"a&no-b,c":FF[x=-1]([FC].F)']
    ),
    "betza": Target(
        _notation("betza", read_betza), lambda: [b"fmWfceFifmnD", b"gQpR4NN", b"frNvhCR2"]
    ),
    "parlett": Target(
        _notation("parlett", read_parlett), lambda: [b"o1>, c1X>, oi2>", b"n(~1/2),1+.1-4X,^2*"]
    ),
    "fen": Target(fen, _fen_seeds),
    "triggers": Target(triggers, lambda: _files("examples/scenarios/*.scm")),
    "archives": Target(archives, _archive_seeds),
}
