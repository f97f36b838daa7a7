import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from referee.admin.match.log_xml import read_log, write_log
from referee.admin.match.replay import verify_log
from referee.engine.files.errors import InputError
from referee.engine.foul import Foul, Kind
from referee.engine.registry import find_game
from tests.players import CONNECT_FOUR, local_log
from tests.support import ROOT, referee, referee_json

SHORT = {"battles": 1, "battle-turns": 20}


def problem(data):
    return verify_log(read_log(data, "log"))


@pytest.fixture(scope="module")
def data():
    return write_log(local_log("squadron", [{"greedy": True}, {}], 5, SHORT))


def test_one_seed_gives_one_log_timings_aside(tmp_path):
    def log(seed, process=False):
        bots = ("builtin:greedy", "builtin:random")
        flags = "-o", "battles=1", "--seed", seed, "--log", tmp_path / "m"
        referee("play", "squadron", *bots, *flags, process=process)
        return re.sub(r' (wall|charged)="[^"]*"', "", (tmp_path / "m").read_text())

    assert log(3) == log(3, process=True) != log(4)


@pytest.mark.parametrize(
    ("pattern", "replacement", "says"),
    [
        (rb'outcome="defeat"', b'outcome="victory"', "result: the log says victory"),
        (rb'score="-?\d+"', b'score="999"', "score 999"),
        (rb'turns="\d+" reason', b'turns="1" reason', "turns: the log says 1"),
        (rb'seed="5"', b'seed="6"', ""),
        (rb"<RET><AIRCRAFT [^>]*>", b'<RET><KEEPEM TAG="9"/>', "unknown-card"),
        (rb"<ANSWER[^\n]*\n<RESULT", b"<RESULT", "no more answers"),
        (rb"(<ANSWER[^\n]*\n)<RESULT", rb"\1\1<RESULT", "did not ask for"),
        (rb'name="p0"', b'name="me"', "digest"),
        (rb"<REGISTER name=", b"<REGISTER  name=", "digest"),
        (rb"<!\[CDATA\[<TRUE/>", b"<![CDATA[<TRUE", "incomplete"),
        (rb'name="battles"', b'name="deck"', "cannot name a file"),
    ],
)
def test_an_edit_is_detected(data, pattern, replacement, says):
    edited = re.sub(pattern, replacement, data, count=1)
    assert edited != data
    assert says in problem(edited)


AWKWARD = [b"<", b">", b"&", b'"', b"]]>", b"]]", b" ", b"\n", b"\r", b"\t", b"\xff", b"a" * 99]
SAID = st.lists(st.sampled_from([*AWKWARD, b"<ANSWERS></ANSWERS>\n"]), max_size=4).map(b"".join)


@given(st.lists(SAID, max_size=3), st.none() | SAID, st.integers(0, 2))
def test_the_digest_of_any_answers_is_the_one_that_a_reader_works_out(data, said, rubbish, count):
    log, text = read_log(data, "log"), (rubbish or b"").decode("latin-1")
    cut_off = None if rubbish is None else Foul(Kind.CONTRACT, "malformed-xml", text, rubbish)
    answers = [log.answers[0]._replace(said=said, cut_off=cut_off)] * count
    again = read_log(write_log(log._replace(answers=answers, cases={0: text})), "log")
    assert again.intact
    assert [answer.said for answer in again.answers] == [said] * count


def test_a_log_saved_again_still_verifies(data):
    assert problem(data.decode().replace("\n", "\r\n").encode("utf-16")) is None
    tree = etree.fromstring(data)
    etree.indent(tree)
    assert problem(etree.tostring(tree)) is None


@pytest.mark.parametrize(
    "padded",
    [
        '<TURN-GET-CARDS-FROM-STACK no="1" note="{x}"/>',
        '<TURN-GET-CARDS-FROM-STACK no="1" name="{x}" text="{x}"/>',
        '<TURN-GET-CARDS-FROM-STACK no=" +{zeros}1{blanks}"/>',
        '<turn-get-cards-from-stack NO="1">{blanks}<!--{x}--></turn-get-cards-from-stack>',
    ],
)
def test_a_bot_cannot_swell_its_log(padded):
    draw = padded.format(x="x" * 20_000, zeros="0" * 20_000, blanks=" " * 20_000).encode()
    plain = local_log("squadron", seed=1, options={"battles": 1, "battle-turns": 1})
    seat, said = plain.answers[-1].seat, plain.answers[-1].said
    assert said[0] == b'<TURN-GET-CARDS-FROM-STACK no="1"/>'
    bots = [{"lapses": {2: draw}} if each == seat else {} for each in range(2)]
    log = local_log("squadron", bots, 1, {"battles": 1, "battle-turns": 1})
    assert write_log(log) == write_log(plain)


def test_long_honest_messages_are_stored_so_that_they_replay():
    hand = list(map(repr, find_game("squadron").deck.cards[:18]))
    position = json.dumps({"hands": [hand, ["VICTORY"]], "stack": ["KEEPEM #1"]})
    log = local_log("squadron", options=SHORT, position=position)
    assert any(len(said) > 512 for entry in log.answers for said in entry.said)
    assert problem(write_log(log)) is None


def test_a_newer_log_is_refused(data):
    with pytest.raises(InputError, match="needs a newer referee"):
        problem(data.replace(b'MATCH version="1"', b'MATCH version="2"'))


def test_a_log_cannot_load_python(tmp_path):
    marker = tmp_path / "ran"
    (tmp_path / "evil.py").write_text(f"open({str(marker)!r}, 'w')")
    data = write_log(local_log(CONNECT_FOUR)).replace(b'"connect-four"', b'"evil.py"')
    (tmp_path / "m.xml").write_bytes(data)
    assert "unknown game" in referee("verify", "m.xml", status=2, cwd=tmp_path).stderr
    assert not marker.exists()


def test_verify_counts_the_logs_in_a_folder(tmp_path, data):
    (tmp_path / "good.xml").write_bytes(data)
    (tmp_path / "edited.xml").write_bytes(data.replace(b'rank="2"', b'rank="1"'))
    (tmp_path / "cut.xml").write_bytes(data[:900])
    (tmp_path / "case.xml").write_text("<ESAC/>")
    report = referee_json("verify", tmp_path, status=1)
    assert (report["verified"], report["failed"]) == (1, 2)
    report = referee_json("verify", "cut.xml", "good.xml", status=1, cwd=tmp_path)
    assert (report["verified"], report["failed"]) == (1, 1)


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        (b'rank="1"', b'rank="top"', "damaged: not a number: 'top'"),
        (b'MATCH version="1"', b"MATCH", "it is damaged"),
        (b'game="squadron"', b'game="four"', "--game FILE.py"),
    ],
)
def test_an_unusable_log_says_why(data, old, new, says):
    with pytest.raises(InputError, match=says):
        problem(data.replace(old, new))


def test_a_transcript_shows_both_sides(tmp_path, data):
    (tmp_path / "m.xml").write_bytes(data)
    lines = referee("transcript", tmp_path / "m.xml").stdout.splitlines()
    assert lines[:2] == ['0> <REGISTER name="bot" events="false"/>', "0< <TRUE/>"]


@pytest.mark.parametrize("name", ["squadron", "hexwar", "chess"])
def test_logs_of_version_1_open_and_verify(name):
    log = read_log((ROOT / "tests/fixtures/logs-v1" / f"{name}.xml").read_bytes(), name)
    assert verify_log(log) is None
    assert log.result.players[1].foul.kind == "CHEATING"
    assert log.cases[1].startswith("<CHEATING")


def test_a_log_replays_under_the_rules_of_its_revision():
    log = read_log((ROOT / "tests/fixtures/logs-v1/hopper.xml").read_bytes(), "hopper")
    assert log.revision == 1 and verify_log(log) is None
    assert verify_log(log._replace(revision=2)) is not None
