import os

import pytest
from lxml import etree

from referee.admin.cases.judging import judge_script, run_case
from referee.admin.cases.reading import CASE, find_cases, load_case, read_case
from referee.engine.files.errors import InputError
from referee.engine.files.text import Source
from referee.engine.files.xml_file import load_xml
from referee.engine.games.squadron.cards import without
from referee.engine.registry import find_game
from referee.proxy.protocol.dialects import dialect_for
from referee.proxy.protocol.dialects.squadron.turn import SquadronTurn
from referee.proxy.protocol.exchange import Registering
from referee.proxy.protocol.framing import Framer
from tests.support import ROOT, referee, referee_json, reference

OURS = ROOT / "test-cases"
GAME = find_game("squadron", {"exchange": True})
SETUP = "<SQUADRON/>\n<TURN>\n<STACK/>\n<STACK><VICTORY/></STACK><LIST/><LIST/></TURN>\n"
DRAW = '<TURN-GET-CARDS-FROM-STACK no="1"/>\n'


@pytest.fixture(scope="module")
def squadron_cases():
    cases = map(load_case, find_cases([OURS / "squadron"]))
    return [case for case in cases if case.root != CASE]


def statuses(report):
    return [case["status"] for case in report["cases"]]


def test_all_our_cases_pass():
    report = referee_json("test", OURS)
    assert set(statuses(report)) == {"pass", "skip"}
    assert statuses(report).count("pass") >= 100


def test_every_rule_has_a_case(squadron_cases):
    assert {case.rule for case in squadron_cases} - {None} == {
        r.name for r in dialect_for(GAME).all_rules()
    }


@pytest.mark.parametrize("fault", [fault.name for fault in GAME.faults()])
def test_switching_off_or_bending_any_check_fails_some_case(squadron_cases, fault):
    by_kind_alone = [case._replace(rule=None) for case in squadron_cases]
    assert any(judge_script(case, fault).status == "fail" for case in by_kind_alone)


@pytest.mark.parametrize(
    ("text", "line", "says"),
    [
        ("<ESAC>\n<SQUADRON>\n</ESAC>", 3, "broken XML"),
        ("<TEST/>", 1, "expected <ESAC> or"),
        ("\n<!DOCTYPE a [<!ENTITY b 'c'>]><ESAC/>", 2, "DOCTYPE"),
        ("<CHEATING>\n<SQUADRON/>\n<RET/></CHEATING>", 3, "expected <TURN>, not <RET>"),
        (f"<CHEATING>{SETUP}</CHEATING>", 1, "no message"),
        (f"<CHEATING rule='false-ends'>{SETUP}{DRAW}</CHEATING>", 1, "did you mean 'false-end'"),
        (f"<ESAC>{SETUP}{DRAW}<RET/></ESAC>", 6, "expected the messages, then a boolean"),
        (f"<TIMING>{SETUP.replace('VICTORY', 'KEEPEM')}{DRAW}</TIMING>", 4, "attribute 'tag'"),
        (f"<TIMING>{SETUP}<RAW encoding='base64'>!</RAW></TIMING>", 5, "not base64"),
        ("<ESAC>\n<OPTION name='deck' value='deck.yml'/></ESAC>", 2, "cannot name a file"),
        ("<ESAC game='examples/connect_four.py'/>", 1, "with --game FILE.py"),
        ("<CHEATING\nmsg='a & b'/>", 2, "write & as &amp;"),
        ("<a>" * 300, 1, "nested too deep"),
        ("<ESAC game='chess'>\n<POSITION text='8/8'/><MOVE/><POSITION/></ESAC>", 2, ""),
    ],
)
def test_a_broken_case_names_its_line(text, line, says):
    with pytest.raises(InputError) as caught:
        read_case(Source("case.xml", text))
    assert str(caught.value).startswith(f"case.xml:{line}: error: ")
    assert says in str(caught.value)


def test_a_script_that_stops_short_is_invalid_and_not_a_timeout():
    case = read_case(Source("case.xml", f"<TIMING>{SETUP}{DRAW}</TIMING>"))
    assert judge_script(case).status == "invalid"


DONE = "<END><VICTORY/><LIST/></END>"
RESULTS = "<TRUE/><VICTORY/><LIST/><STACK NO='1'/><ATTACKS/>"
WINS = "<POSITION text='b2=c,d4=B,j10=C w A 1'/><MOVE text='d4:b2=0'/>"
WON = "<POSITION text='d4=B,j10=C b M 1'/>"
TWO_MOVES = "<RAW><![CDATA[<MOVE text='h8:h7=F,h8=0'/><MOVE text='pass'/>]]></RAW>"


@pytest.mark.parametrize(
    ("text", "status", "says"),
    [
        (f"<ESAC>{SETUP}{DRAW}{DONE}{RESULTS}</ESAC>", "pass", ""),
        (f"<ESAC>{SETUP}{DRAW}{DONE}<FOO/>{RESULTS}</ESAC>", "invalid", "never judged"),
        (f"<TIMING>{SETUP}{DRAW}{DONE}{DRAW}</TIMING>", "fail", "never judged"),
        (
            f"<ESAC game='HexWar'><OPTION name='Turn_Limit' value='9'/>{WINS}{WON}</ESAC>",
            "pass",
            "",
        ),
        (f"<ESAC game='hexwar'>{WINS}<MOVE text='x'/>{WON}</ESAC>", "invalid", "never judged"),
        (f"<CHEATING game='hexwar'>{TWO_MOVES}</CHEATING>", "pass", "'pass' is illegal"),
        (f"<CONTRACT>{SETUP}{'<RET>' * 200}{'</RET>' * 200}</CONTRACT>", "pass", "too-large"),
    ],
)
def test_every_message_of_a_script_is_judged_or_reported(text, status, says):
    verdict = judge_script(read_case(Source("case.xml", text)))
    assert (verdict.status, says in verdict.message) == (status, True), verdict


def test_a_repeated_card_gets_one_warning():
    setup = SETUP.replace("<VICTORY/>", "<VICTORY/>" * 9)
    case = read_case(Source("case.xml", f"<TIMING>{setup}{DRAW}</TIMING>"))
    assert case.setup.warnings == [(4, "VICTORY is in the set-up twice")]


def test_a_search_passes_over_pipes_and_dead_links(tmp_path):
    os.mkfifo(tmp_path / "pipe.xml")
    (tmp_path / "link.xml").symlink_to("gone")
    (tmp_path / "case.xml").touch()
    assert find_cases([tmp_path]) == [tmp_path / "case.xml"]


@pytest.mark.parametrize(
    ("flags", "says"),
    [(["--game", "gone.py"], "gone.py: error"), (["--tester", "builtin:random"], "use --player")],
)
def test_a_bad_flag_is_not_blamed_on_the_cases(flags, says):
    done = referee("test", OURS / "squadron/stack-range/zero.xml", *flags, status=2)
    assert says in done.stderr and not done.stdout


def test_a_built_in_offender_offends_in_a_case_too():
    case = OURS / "squadron/stack-range/legal-one-card.xml"
    (verdict,) = referee_json("test", case, "--player", "builtin:cheater", status=1)["cases"]
    assert verdict["rule"] == "card-not-held"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_case_reads_the_same_however_it_was_saved(tmp_path, encoding):
    text = (OURS / "squadron/target-twice/legal-two-attacks-two-targets.xml").read_text()
    text = text.replace("SQUADRON", "Squadron").replace("TAG=", "tag=")
    declared = f'\n<?xml version="1.0" encoding="{encoding}"?>\n{text}'
    (tmp_path / "CASE.XML").write_text(declared, encoding=encoding, newline="\r\n")
    assert [run_case(path).status for path in find_cases([tmp_path])] == ["pass"]


def test_failures_are_shown_side_by_side_and_the_rest_still_run(tmp_path):
    good = (OURS / "squadron/stack-range/legal-one-card.xml").read_text()
    (tmp_path / "a.xml").write_text("<ESAC>\n<")
    (tmp_path / "b.xml").write_text(good.replace('NO="1"', 'NO="2"'))
    (tmp_path / "c.xml").write_text(good)
    shown = referee("test", tmp_path, "--junit", tmp_path / "junit.xml", status=1).stdout
    assert "a.xml:2: error" in shown
    assert ["drew", "from", "the", "stack", "(2)", "the", "stack", "(1)", "differs"] in map(
        str.split, shown.splitlines()
    )
    suite = etree.parse(tmp_path / "junit.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]


def test_player_cases_judge_a_bot():
    folder = OURS / "squadron/player"
    assert set(statuses(referee_json("test", folder, "--player", "builtin:greedy"))) == {"pass"}
    report = referee_json(
        "test", folder / "shoots-and-goes-out.xml", "--player", "builtin:random", status=1
    )
    assert "attacks: expected" in report["cases"][0]["message"]


def test_a_tester_gets_the_turn_first_and_its_echoes_are_ignored(tmp_path):
    (tmp_path / "tester.py").write_text(
        "import sys\n"
        "turn, hand, draw, done = sys.stdin.read().splitlines()\n"
        "assert turn.startswith('<TURN name=') and hand.startswith('<SQUADRON>')\n"
        "print(hand, turn, '<OKAY/>')\n"
        "card = done[5:].partition('<LIST')[0]\n"
        "legal = f'<FALSE/>{card}<LIST/><STACK NO=\"1\"/><ATTACKS/>'\n"
        "print('<CONTRACT msg=\"none\"/>' if 'no=\"0\"' in draw else legal)\n"
    )
    names = ["stack-range/zero", "stack-range/legal-one-card", "stack-range/negative"]
    names += ["done-before-draw/ret-at-once", "timeout/never-draws"]
    files = [OURS / "squadron" / f"{name}.xml" for name in names]
    report = referee_json("test", *files, "--tester", tmp_path / "tester.py", status=1)
    assert statuses(report) == ["pass", "pass", "fail", "fail", "skip"]
    assert [case["actual"] for case in report["cases"]] == ["CONTRACT", "ESAC", "ESAC", None, None]


def test_a_tester_that_stops_short_is_shown_what_it_printed(tmp_path):
    (tmp_path / "tester.sh").write_text("echo '<OKAY/><FALSE/><VICTORY/>'")
    case = OURS / "squadron/stack-range/legal-one-card.xml"
    shown = referee("test", case, "--tester", tmp_path / "tester.sh", status=1).stdout
    assert "(a foul or 5 results): it printed <OKAY> <FALSE> <VICTORY>, then" in shown


def test_the_courses_cases():
    data = reference("squadron")
    assert set(statuses(referee_json("test", data / "fouls", data / "turns"))) == {"pass"}
    assert set(statuses(referee_json("test", data / "player"))) == {"skip"}
    judged = referee_json("test", data / "player", "--player", "builtin:greedy")
    assert set(statuses(judged)) == {"pass"}
    (malformed,) = referee_json("test", data / "malformed", status=1)["cases"]
    assert (malformed["status"], "case4.xml:14:" in malformed["message"]) == ("invalid", True)


def test_every_line_of_the_courses_bot_is_accepted():
    lines = reference("squadron/course-bot-transcript.txt").read_text().splitlines()
    wire, framer = dialect_for(find_game("squadron")).wire, Framer()
    hands, exchanges, turns = {}, {}, 0
    for index, line in enumerate(lines):
        seat = int(line[0])
        framer.feed(line[3:].encode() + b"\n")
        message = framer.next()
        node = message.node
        if node.tag == "REGISTER":
            exchanges[seat] = Registering(seat, wire.grammar)
        if line[1] == ">":
            exchanges[seat].receive(message)
            if node.tag in ("RET", "END"):
                hands[seat] = without(hands[seat], exchanges[seat].played.finish.cards())
                turns += 1
        elif node.tag == "SQUADRON":
            hands[seat] = list(wire.codec.read_cards(node))
            exchanges[seat] = wire.hand(seat, hands[seat])
        elif node.tag == "INFORM":
            exchanges[seat] = wire.inform(seat, wire.codec.read_cards(node.children[0]))
        elif node.tag == "TURN":
            draw, reply = (
                load_xml(Source("", later[3:])) for later in lines[index + 1 : index + 3]
            )
            top = None if reply.tag == "OKAY" else wire.codec.read_card(reply)
            situation = wire.codec.read_view(node.children[1:], tuple(hands[seat]), top)
            exchanges[seat] = SquadronTurn(wire, seat, situation, None)
            hands[seat] += [top] if top else situation.stack[: int(draw.attributes["no"])]
    assert turns == sum("<TURN>" in line for line in lines) > 20
