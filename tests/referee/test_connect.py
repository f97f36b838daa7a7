"""`connect`, against a real `serve`."""

import csv
import json
import re
import socket
import subprocess
import sys
import threading
from contextlib import closing, contextmanager

import pytest

from referee.admin.match.connect.server import Address, Server
from referee.engine.files.text import Source
from referee.engine.files.units import TimeControl
from referee.engine.game import GameSpec
from referee.proxy.players.lobby import Lobby
from referee.proxy.protocol.description import Description
from tests.players import CONNECT_FOUR
from tests.support import REFEREE, ROOT, referee, referee_json

LOOKS_AHEAD = (
    "def choose_move(state):\n    return max(state.moves(), key=lambda m: str(state.after(m)))\n"
)
FIRST_MOVE = "def choose_move(state, turn):\n    return turn.moves[0]\n"


@contextmanager
def started(folder, *words):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([REFEREE, *map(str, words), "--json"], cwd=folder, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def serving(folder, *words):
    with started(folder, "serve", *words, "--port", 0, "--seed", 1) as server:
        lines = (re.search(r"127\.0\.0\.1:(\d+)", line) for line in server.stderr)
        yield server, next(filter(None, lines))[1]


def one_match(folder, serve, connect):
    with serving(folder, *serve) as (server, port):
        done = referee("connect", *connect, "--port", port, "--json", cwd=folder)
        result = json.load(server.stdout)
    (match,) = json.loads(done.stdout)["matches"]
    assert match["scores"] == [player["score"] for player in result["players"]]
    return result, match, done.stderr


def names_and_fouls(result):
    return [(each["name"], each["foul"] and each["foul"]["rule"]) for each in result["players"]]


def test_a_program_on_stdio_plays_a_built_in_bot(tmp_path):
    bot = f"ada={sys.executable} {ROOT / 'tests/bots/plain.py'}"
    result, _, _ = one_match(tmp_path, ["squadron", "builtin:greedy", "-o", "battles=1"], [bot])
    assert names_and_fouls(result) == [("ada", None), ("greedy", None)] and result["turns"] > 2


def test_a_function_looks_ahead_in_the_game_that_its_user_names(tmp_path):
    (tmp_path / "ada.py").write_text(LOOKS_AHEAD)
    serve = [CONNECT_FOUR, "builtin:random", "remote"]
    result, match, _ = one_match(tmp_path, serve, ["ada.py", "--game", CONNECT_FOUR])
    assert names_and_fouls(result) == [("random", None), ("ada", None)] and match["seat"] == 1


def test_without_the_games_python_a_function_still_has_its_moves(tmp_path):
    (tmp_path / "ada.py").write_text(FIRST_MOVE)
    with serving(tmp_path, CONNECT_FOUR, "builtin:random") as (server, port):
        assert "--game" in referee("connect", "builtin:greedy", "--port", port, status=2).stderr
        other = "--game", ROOT / "tests/games/climb.py"
        done = referee("connect", "ada.py", *other, "--port", port, cwd=tmp_path, status=2)
        assert "not the game in --game" in done.stderr
        done = referee("connect", "ada.py", "--port", port, cwd=tmp_path)
        assert names_and_fouls(json.load(server.stdout)) == [("ada", None), ("random", None)]
    assert "cannot look ahead" in done.stderr and "Match 1, in seat 0." in done.stdout


def test_an_engine_plays_on_a_game_clock(tmp_path):
    engine = f"fish=uci:{sys.executable} {ROOT / 'tests/bots/uci_engine.py'} e2e4"
    serve = ["chess", "builtin:random", "-o", "max-plies=2", "--time", "60s+1s"]
    result, _, _ = one_match(tmp_path, serve, [engine])
    assert names_and_fouls(result) == [("fish", None), ("random", None)] and result["turns"] == 2


@pytest.mark.parametrize(
    ("kind", "rule"),
    [("crasher", "disconnected"), ("garbler", "malformed-xml"), ("sleeper", "timeout")],
)
def test_the_server_calls_the_foul_and_never_sees_stderr(tmp_path, kind, rule):
    serve = ["othello", "builtin:random", "--time", "0.1s" if kind == "sleeper" else "60s"]
    result, match, told = one_match(tmp_path, serve, [f"builtin:{kind}"])
    assert match["foul"]["rule"] == result["players"][0]["foul"]["rule"] == rule
    assert "on purpose" not in str(result) and ("on purpose" in told) == (kind == "crasher")


def test_a_whole_contest_with_tokens(tmp_path):
    (tmp_path / "contest.yml").write_text("game: othello\nplayers: [ada, bob]\nrounds: 2\n")
    (tmp_path / "bot.py").write_text(FIRST_MOVE)
    (tmp_path / "broken.py").write_text("print('hello')")
    with serving(tmp_path, "contest.yml", "--out", "out", "--tokens", "t.csv") as (server, port):
        tokens = dict(csv.reader((tmp_path / "t.csv").read_text().splitlines()))
        connect = "connect", "--port", port, "--token"
        assert "--token" in referee(*connect, "wrong", "builtin:random", status=2).stderr
        broken = referee_json(*connect, tokens["ada"], "broken.py", cwd=tmp_path, status=1)
        assert broken == {"matches": []}
        with started(tmp_path, *connect, tokens["bob"], "builtin:greedy") as bob:
            done = referee(*connect, tokens["ada"], "bot.py", "--json", cwd=tmp_path)
            assert len(json.load(bob.stdout)["matches"]) == 4 and bob.wait() == 0
        assert server.wait() == 0
    matches = json.loads(done.stdout)["matches"]
    assert sorted(match["seat"] for match in matches) == [0, 0, 1, 1]
    assert not any(match["foul"] for match in matches) and "The server has gone." in done.stderr


def test_a_server_that_is_not_there_or_is_something_else():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        words = "connect", "builtin:random", "--port", bound.getsockname()[1]
        assert "cannot reach" in referee(*words, "--wait", "0.3s", status=2).stderr
        bound.listen()

        def answer():
            with bound.accept()[0] as caller:
                caller.recv(1000)
                caller.sendall(b"HTTP/1.0 400 \x1b[2J\r\n")

        threading.Thread(target=answer, daemon=True).start()
        assert r"said 'HTTP/1.0 400 \x1b[2J'" in referee(*words, status=2).stderr


def test_a_long_rule_file_is_described_whole_and_no_path_is():
    text, time = "# <é>\n" * 400_000, TimeControl.parse("5s+1s")
    spec = GameSpec("hexwar", (("a", "1"),), Source("/home/x/r.yml", text), "/home/x/game.py")
    with closing(
        Lobby("127.0.0.1", 0, 60, lambda _: None, None, Description(spec, time, True))
    ) as lobby:
        heard = []

        def ask():
            with closing(Server(Address("127.0.0.1", lobby.port))) as server:
                heard.append(server.describe())

        (caller := threading.Thread(target=ask, daemon=True)).start()
        while caller.is_alive():
            lobby.poll(0.01)
    rules = Source("the server's rules", text)
    assert heard == [Description(spec._replace(rules=rules, plugin=None), time, True)]


def test_serve_needs_a_seat_for_a_caller():
    words = "serve", "othello", "builtin:random", "builtin:greedy", "--port", 0
    assert "need 3 seats" in referee(*words, "--players", 2, status=2).stderr
    assert "3" in referee(*words, status=2).stderr
