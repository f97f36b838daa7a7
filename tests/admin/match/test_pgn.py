import io

import chess.pgn
import pytest

from referee.admin.match.log_xml import write_log
from referee.admin.match.pgn import Occasion, game_text
from referee.engine.files.errors import InputError
from referee.proxy.protocol.rules import CRASHED, TIMEOUT
from tests.players import local_log
from tests.support import referee

FIRST_MOVE = 2  # A bot's messages are REGISTER, TRUE, and then its moves.


def read(text):
    game = chess.pgn.read_game(io.StringIO(text))
    assert not game.errors
    return game


def export(log):
    return game_text(log, Occasion())


def saying(*moves):
    messages = (f'<MOVE text="{move}"/>'.encode() for move in moves)
    return {"lapses": dict(enumerate(messages, FIRST_MOVE))}


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("variant", ["chess", "chess960", "kingofthehill", "racingkings"])
def test_python_chess_reads_random_games_and_would_write_the_same_san(variant, seed):
    name = "chess" if variant == "chess" else f"chess/{variant}"
    log = local_log(name, ({"seed": seed}, {"seed": seed + 50}), seed, {"max-plies": 200})
    text = export(log)
    game = read(text)
    sent = [entry.said[0].decode().split('"')[1] for entry in log.answers if entry.moment == "turn"]
    end = game.end().board()
    assert [end.uci(move) for move in end.move_stack] == sent
    theirs = game.accept(chess.pgn.StringExporter(headers=False, comments=False))
    if "reached" in log.result.reason:  # It marks any win as a mate.
        theirs = theirs.replace("#", "")
    assert text.split("\n\n")[1].partition("{")[0].split() == theirs.split()[:-1]
    assert max(map(len, text.split("\n\n")[1].splitlines())) < 80
    ended = end.is_game_over(claim_draw=log.result.turns < 200)
    assert game.headers["Termination"] == ("normal" if ended else "adjudication")
    assert game.headers["Result"] == end.result().replace("*", "1/2-1/2")
    assert ("Variant" in game.headers) == ("FEN" in game.headers) == (variant != "chess")


def test_a_whole_game_with_black_to_move_and_a_clock():
    position = "rnbqkbnr/pppppppp/8/8/8/5P2/PPPPP1PP/RNBQKBNR b KQkq - 0 7"
    bots = (saying("g2g4") | {"seconds": 1.5}, saying("e7e5", "d8h4"))
    text = export(local_log("chess", bots, position=position, time="90s+500ms"))
    assert text == (
        '[Event "?"]\n[Site "?"]\n[Date "????.??.??"]\n[Round "?"]\n[White "p0"]\n[Black "p1"]\n'
        f'[Result "0-1"]\n[SetUp "1"]\n[FEN "{position}"]\n[PlyCount "3"]\n'
        '[Termination "normal"]\n[TimeControl "90+0.5"]\n\n'
        "7... e5 {[%clk 0:01:30.500]} 8. g4 {[%clk 0:01:27.500]} 8... Qh4#\n"
        "{[%clk 0:01:31.000]} {Checkmate} 0-1\n\n"
    )
    assert [node.clock() for node in read(text).mainline()] == [90.5, 87.5, 91]


@pytest.mark.parametrize(
    ("lapse", "termination"),
    [
        (b"<RESIGN/>", "normal"),
        (b'<MOVE text="e2e5"/>', "rules infraction"),
        (b"} 1. e4 { [%clk 9]\n", "rules infraction"),
        (TIMEOUT.broken("Late."), "time forfeit"),
        (CRASHED.broken("Gone.\nIts secret stderr"), "abandoned"),
    ],
)
def test_each_way_to_lose_has_its_termination(lapse, termination):
    text = export(local_log("chess", ({"lapses": {FIRST_MOVE + 1: lapse}}, {})))
    game = read(text)
    assert (game.headers["Result"], game.headers["Termination"]) == ("0-1", termination)
    assert game.end().ply() == 2
    assert "secret" not in text


def test_a_game_that_both_sides_lost_has_no_result():
    dead = {"lapses": {0: CRASHED.broken("Gone.")}}
    assert read(export(local_log("chess", (dead, dead)))).headers["Result"] == "*"


def test_names_stay_text():
    log = local_log("chess", ({"lapses": {FIRST_MOVE: b"oops\n"}}, {}))
    names = ['a"]\n[Result "1-0"] \\ } 1. e4', "Zoë"]
    players = [p._replace(name=name) for p, name in zip(log.result.players, names, strict=True)]
    text = export(log._replace(result=log.result._replace(players=players)))
    game = read(text)
    assert r'[White "a\"]\\n[Result \"1-0\"] \\ } 1. e4"]' in text
    assert (game.headers["Black"], game.headers["Result"], game.end().ply()) == ("Zoë", "0-1", 0)


def test_partners_are_named_together_and_other_variants_are_never_taken_for_chess():
    tags = read(export(local_log("chess/doubles", [{}] * 4, options={"max-plies": 9}))).headers
    assert (tags["White"], tags["Black"], tags["TimeControl"]) == ("p0:p2", "p1:p3", "120")
    text = export(local_log("chess/marseillais", (saying("e2e4"), saying("a7a6", "h7h6"))))
    assert '[Variant "marseillais"]' in text
    assert "\n1. e4 a6 h6 2. " in text


def test_an_edited_log_is_refused():
    log = local_log("chess", options={"max-plies": 4})
    with pytest.raises(InputError, match="does not replay"):
        export(log._replace(answers=log.answers[:-1]))


def test_the_command_takes_logs_and_folders_and_play_writes_the_same(tmp_path):
    bots = ("builtin:random", "builtin:random", "-o", "max-plies=9")
    referee("play", "chess", *bots, "--log", "a.xml", "--pgn", "a.pgn", cwd=tmp_path)
    (tmp_path / "b.xml").write_bytes(write_log(local_log("squadron", options={"battles": 1})))
    done = referee("pgn", "a.xml", ".", "--out", "all.pgn", cwd=tmp_path)
    assert "b.xml: warning: left out" in done.stderr
    moves = (tmp_path / "a.pgn").read_text().split("\n\n")[1]
    assert (tmp_path / "all.pgn").read_text().split("\n\n")[1::2] == [moves, moves]
    assert "b.xml: error: PGN is for chess" in referee("pgn", tmp_path / "b.xml", status=2).stderr
    assert "replace" in referee("pgn", ".", "--out", "a.xml", status=2, cwd=tmp_path).stderr
    refused = referee("play", "squadron", *bots[:2], "--pgn", tmp_path / "c.pgn", status=2)
    assert "PGN is for chess" in refused.stderr
