"""The commands, with real bots, on each kind of game."""

import json
from pathlib import Path

import pytest

from referee.admin.cases.probe import probe
from referee.cli.match_flags import MatchFlags
from referee.engine.registry import find_game
from tests.admin.match.test_kinds import AUCTION, CLIMB, edited
from tests.players import CONNECT_FOUR
from tests.release.support import serving
from tests.support import referee, referee_json

QUICK = "--sandbox", "none"
BOT = """
import sys, time
import xml.etree.ElementTree as xml
{before}
print("<REGISTER name='a'/>", flush=True)
for line in sys.stdin:
    message = xml.fromstring(line)
    if message.tag == "START":
        start = message.attrib
        print("<TRUE/>", flush=True)
    elif message.tag == "TURN":
        turn = message.attrib
        print({answer}, flush=True)
"""
FIRST_MOVE = """f'<MOVE text="{turn["moves"].split()[0]}"/>'"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def bot(answer, before=""):
    Path("bot.py").write_text(BOT.format(answer=answer, before=before))
    return "bot.py"


def rules(result):
    return [player["foul"] and player["foul"]["rule"] for player in result["players"]]


def test_the_built_in_bots_play_a_game_of_every_kind_at_once():
    bots = "builtin:random", "builtin:greedy", "builtin:cheater"
    result = referee_json("play", AUCTION, *bots, "--seed", 1, "--log", "log.xml", *QUICK)
    assert rules(result) == [None, None, "illegal-move"] and result["turns"] == 6
    named = "--game", AUCTION
    assert referee_json("verify", "log.xml", *named)["verified"] == 1
    assert "2! CHEATING" in referee("transcript", "log.xml", *named).stdout
    referee("test", "referee-fouls", *named)
    referee("test", "referee-fouls", *named, "--player", "builtin:random", *QUICK)
    referee("test", "referee-fouls", *named, "--player", "builtin:cheater", *QUICK, status=1)


def test_greedy_follows_a_game_without_a_position_and_plays_for_its_score():
    result = referee_json("play", CLIMB, "builtin:greedy", *QUICK)
    assert (result["turns"], result["players"][0]["score"]) == (4, 12)


def test_the_cheater_offends_even_where_every_move_is_legal():
    result = referee_json("play", "dilemma", "builtin:cheater", "builtin:greedy", *QUICK)
    assert rules(result) == ["bad-move-text", None]


def test_greedy_and_the_cheater_play_where_a_view_is_no_position(tmp_path):
    view = "    def view(self, seat): return '{}'\n    def outcome"
    game = edited(tmp_path, CONNECT_FOUR, "    def outcome", view)
    with open(game, "a") as file:
        file.write("\nstart = ConnectFour.start\nConnectFour.hidden = True\n")
        file.write("ConnectFour.start = lambda g, n, s, p=None: start(g, n, s, p and {}[p])\n")
    result = referee_json("play", game, "builtin:greedy", "builtin:cheater", *QUICK)
    assert rules(result)[0] is None and rules(result)[1] is not None


def test_a_states_own_after_perft_and_greedy_move_are_left_to_it(tmp_path):
    own = "".join(f"    def {name}(self): 1 / 0\n" for name in ("after", "perft", "greedy_move"))
    game = edited(tmp_path, CONNECT_FOUR, "    def outcome", f"{own}    def outcome")
    arguments = "builtin:greedy", "builtin:random", "--seed", 1, *QUICK
    assert referee_json("play", game, *arguments) == referee_json("play", CONNECT_FOUR, *arguments)
    assert referee_json("perft", game, "--depth", 2, "--divide")["nodes"] == 49


def test_probe_finds_a_history_and_tells_the_bot_its_moves():
    height = "sum(map(int, turn['last'].split()))"
    slips = bot(f"""'<MOVE text="%d"/>' % (4 if {height} > 1 else 1)""")
    given = MatchFlags(sandbox="none")
    (finding,) = probe(*given.bots([slips]), given.settings(find_game(CLIMB), 1), 0, situations=12)
    assert finding.rule == "illegal-move" and "<PLAYED" in finding.case
    Path("case.xml").write_text(finding.case)
    referee("test", "case.xml", "--game", CLIMB, "--player", slips, *QUICK, status=1)


def test_a_case_puts_the_bot_in_its_own_seat_of_a_step():
    Path("case.xml").write_text(
        '<CASE game="builtin:dilemma"><HISTORY seed="0" seat="1"><PLAYED seat="0" text="defect"/>'
        '<PLAYED seat="1" text="cooperate"/></HISTORY><MOVE text="defect"/></CASE>'
    )
    echo = bot("""'<MOVE text="%s"/>' % turn['last'].split()[int(start['seat'])]""")
    referee("test", "case.xml", "--player", echo, *QUICK)


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ('<MOVE text="defect"/><MOVE text="cooperate"/>', "pass", ""),
        (
            '<MOVE text="cooperate"/><MOVE text="defect"/>',
            "fail",
            "expected 1 5 0 dc, not 1 0 5 cd",
        ),
        ('<POSITION text="{}" seat="1"/><MOVE text="cooperate"/><MOVE text="defect"/>', "pass", ""),
        ('<HISTORY seed="x"/><RESIGN/>', "invalid", "seed must be a whole number"),
        ('<HISTORY seed="1" seat="2"/><RESIGN/>', "invalid", "no seat 2"),
        ('<HISTORY seed="1"><REMOVED seat="0"/></HISTORY><RESIGN/>', "invalid", "be removed"),
        ('<HISTORY seed="1">{}</HISTORY><RESIGN/>', "invalid", "middle of a step"),
        ('<HISTORY seed="1">{0}{0}</HISTORY><RESIGN/>', "invalid", "seat 0 is not to move"),
        ('<HISTORY seed="1">{}<PLAYED seat="1" text="?"/></HISTORY><RESIGN/>', "invalid", "a foul"),
    ],
)
def test_a_scripted_step(body, status, words):
    start = referee_json("moves", "dilemma")["position"]
    filled = body.format(start if "POSITION" in body else '<PLAYED seat="0" text="defect"/>')
    text = f'<ESAC game="builtin:dilemma">{filled}<POSITION text="1 5 0 dc"/></ESAC>'
    Path("case.xml").write_text(text)
    (verdict,) = referee_json("test", "case.xml", status=int(status != "pass"))["cases"]
    assert verdict["status"] == status and words in verdict["message"]


def test_resigning_passes_no_case_and_no_probe():
    quitter = bot("'<RESIGN/>'")
    found = referee_json("probe", CONNECT_FOUR, quitter, "--budget", "200ms", *QUICK, status=1)
    (finding,) = found["findings"]
    assert (finding["kind"], finding["rule"]) == ("RESIGN", "resigned")
    again = "test", finding["case"], "--game", CONNECT_FOUR, "--player", quitter, *QUICK
    assert "The bot resigned" in referee(*again, status=1).stdout


@pytest.mark.parametrize(
    ("flag", "limit", "slow"),
    [
        ("--time", "100ms", {"answer": f"time.sleep(0.6) or {FIRST_MOVE}"}),
        ("--time", "100ms+0s", {"answer": f"time.sleep(0.6) or {FIRST_MOVE}"}),
        ("--startup", "100ms", {"answer": FIRST_MOVE, "before": "time.sleep(0.6)"}),
    ],
)
def test_a_timeouts_case_keeps_its_limit_unless_another_is_given(flag, limit, slow):
    result = referee_json("play", CLIMB, bot(**slow), flag, limit, *QUICK)
    again = "test", result["players"][0]["foul"]["case"], "--game", CLIMB, "--player", "bot.py"
    assert "timeout" in referee(*again, *QUICK, status=1).stdout
    referee(*again, flag, "9s", *QUICK)


def test_serve_waits_for_one_bot_in_a_solo_game(tmp_path):
    with serving(CLIMB, cwd=tmp_path) as server, server.connect() as wire:
        wire.write(b"<REGISTER name='a'/><TRUE/>" + b"<MOVE text='3'/>" * 4)
        assert wire.read().endswith(b' position="height 12" scores="12"/>\n')
        assert server.result()["players"][0]["outcome"] == "draw"


def test_moves_and_perft_go_by_steps():
    listed = referee_json("moves", "dilemma")
    assert listed["seats"] == [0, 1] and [move["seat"] for move in listed["moves"]] == [0, 0, 1, 1]
    assert "Seat 1:\ncooperate" in referee("moves", "dilemma").stdout
    counted = referee_json("perft", "dilemma", "--depth", 3, "--divide")
    assert counted["nodes"] == 64 and counted["moves"]["defect cooperate"] == 16
    assert referee_json("perft", "dilemma", "-o", "rounds=2", "--depth", 3)["nodes"] == 0


def test_moves_reaches_a_situation_that_has_no_position():
    bids = [word for bid in (0, 1) for word in ("--after", json.dumps({"bid": bid}))]
    assert referee("moves", AUCTION, "--seed", 1, *bids).stdout.split() == ["keep", "return"]
    for arguments, words in [
        ((AUCTION,), "does not list its moves"),
        ((AUCTION, *bids[:2]), "in which 2 seats move"),
        ((CLIMB, "--after", "7"), "no step is that long"),
        ((CLIMB, "--position", "height 3"), "no position that reads back"),
    ]:
        assert words in referee("moves", *arguments, status=2).stderr
