import io
from collections import Counter

import chess.pgn
import pytest

from tests.engines import fouls, installed, play
from tests.support import ROOT, referee, referee_json

BOOK = ROOT / "examples" / "engines" / "openings.epd"
FAIRY = ("capablanca", "extinction", "gardner", "kinglet", "kingofthehill", "racingkings")


@installed("stockfish")
def test_stockfish_plays_twenty_games_and_python_chess_reads_them_all(tmp_path):
    out = tmp_path / "match"
    table = referee_json("run", BOOK.with_name("match.yml"), "--out", out, "-j", 1)
    assert table["matches"] == 20
    assert [row["fouls"] for row in table["standings"]] == [0, 0]
    assert referee_json("verify", out)["verified"] == 20
    text, starts, wins = io.StringIO(referee("pgn", out).stdout), Counter(), Counter()
    while game := chess.pgn.read_game(text):
        assert not game.errors
        tags, end = game.headers, game.end().board()
        assert end.result(claim_draw=True) == tags["Result"]
        assert (tags["Termination"], int(tags["PlyCount"])) == ("normal", len(end.move_stack))
        starts[tags["FEN"].rsplit(" ", 2)[0], tags["White"]] += 1
        wins[{"1-0": tags["White"], "0-1": tags["Black"]}.get(tags["Result"])] += 1
    book = [line.partition(" hmvc")[0] for line in BOOK.read_text().splitlines()]
    assert starts == Counter((start, name) for start in book for name in ("deep", "shallow"))
    assert all(wins[row["name"]] == row["wins"] for row in table["standings"])


@installed("stockfish")
@pytest.mark.parametrize("time", ["100ms", "1s+30ms"])
def test_stockfish_keeps_to_the_clock_by_itself(time):
    log = play("chess", "uci:stockfish", "builtin:random", options={"max-plies": 16}, time=time)
    assert fouls(log)[0] is None


@installed("stockfish")
def test_stockfish_castles_as_chess960_writes_it():
    position = "2rkr3/2p1p3/8/8/8/8/8/RK6 w A - 0 1"  # Castling mates.
    log = play("chess/chess960", "uci:stockfish depth=3", "builtin:random", position=position)
    assert (log.result.reason, log.answers[-1].said) == ("checkmate", [b'<MOVE text="b1a1"/>'])


@installed("fairy-stockfish")
@pytest.mark.parametrize("variant", [*FAIRY, "threekings", "chess960"])
def test_fairy_stockfish_plays_the_variants_that_it_knows(variant):
    engines = ("uci:fairy-stockfish depth=3 Hash=1", "uci:fairy-stockfish depth=1 Hash=1")
    log = play(f"chess/{variant}", *engines, options={"max-plies": 200})
    assert fouls(log) == [None, None]
    assert log.result.turns > 4
