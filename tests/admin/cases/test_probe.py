import shlex
import sys
from random import Random

import pytest

from referee.admin.cases.probe import Search, probe
from referee.admin.match.settings import match_settings
from referee.engine.files.errors import InputError
from referee.engine.games.squadron.edge_cases import edge_case_situation
from referee.engine.registry import find_game
from referee.proxy.intake import BotBuilder
from referee.proxy.players.builtin import builtin_bot
from tests.players import CONNECT_FOUR
from tests.support import ROOT, referee_json

DEBUGS = shlex.join([sys.executable, "-S", str(ROOT / "tests/bots/plain.py"), "debugs"])
# It draws a card and returns it, unless it holds exactly three wilds. Every trial starts it anew,
# and a shell starts much sooner than Python.
THREE_WILDS = """echo '<REGISTER name="bot"/>'
while read -r line; do
    case $line in
    '<SQUADRON'*) hand=$line; echo '<TRUE/>' ;;
    '<INFORM'*) echo '<TRUE/>' ;;
    '<TEND'*) exit ;;
    '<TURN'*)
        wild='*<[KV]'
        case $hand in $wild$wild$wild$wild*) ;; $wild$wild$wild*) exit 1 ;; esac
        echo '<TURN-GET-A-CARD-FROM-DECK/>'
        read -r card
        echo "<RET>$card<LIST/></RET>" ;;
    esac
done
"""
FLAWED = shlex.join(["sh", "-c", THREE_WILDS])


def test_edge_case_situations_are_legal_and_varied():
    deck = find_game("squadron").deck
    found = [edge_case_situation(deck, Random(seed).randint) for seed in range(400)]
    for hand, top, stack, allies, axis, _ in found:
        cards = [*hand, top, *stack, *(card for squadron in allies + axis for card in squadron)]
        assert hand and stack and len(cards) == len(set(cards))
    assert any(len(each.hand) == 1 for each in found)
    assert any(len(each.hand) > 2 and not any(c.aircraft for c in each.hand) for each in found)
    assert max(len(each.stack) for each in found) > 50
    assert max(len(each.table) for each in found) > 5


def test_a_crash_on_three_wilds_is_found_shrunk_and_repeatable(tmp_path):
    settings = match_settings(find_game("squadron"), 2)
    (finding,) = probe(BotBuilder("none").prepare(FLAWED), settings, 0, situations=40)
    assert (finding.kind, finding.rule) == ("CONTRACT", "crashed")
    assert finding.case.splitlines()[1].count("<KEEPEM") == 3
    assert finding.case.count("<AIRCRAFT") == 2  # The deck's top and the stack.
    (tmp_path / "case.xml").write_text(finding.case)
    (case,) = referee_json("test", tmp_path, "--player", FLAWED, status=1)["cases"]
    assert case["rule"] == "crashed"


@pytest.mark.parametrize("game", ["squadron", "hexwar", CONNECT_FOUR])
def test_a_sound_bot_gets_no_finding(game):
    assert probe(builtin_bot("random"), match_settings(find_game(game), 2), 0, situations=8) == []


def test_the_command_saves_its_cases_and_nothing_else(tmp_path):
    report = referee_json(
        "probe", "squadron", DEBUGS, "--budget", "500ms", "--out", "found", status=1, cwd=tmp_path
    )
    assert [(f["kind"], f["rule"]) for f in report["findings"]] == [("CONTRACT", "malformed-xml")]
    assert (tmp_path / report["findings"][0]["case"]).exists()
    assert [path.name for path in tmp_path.iterdir()] == ["found"]


def test_a_game_with_few_positions_is_covered_and_the_budget_still_ends_it():
    nearly_full = "xxooxx/ooxxoo/xxooxx/ooxxoo/xxooxx/ooxxoo/xxo"
    settings = match_settings(find_game(CONNECT_FOUR), 2, position=nearly_full)
    hunt = Search(builtin_bot("random"), settings, 0, 20, None)
    assert (hunt.run(), len(hunt.verdicts)) == ([], 3)
    assert Search(builtin_bot("random"), settings, 0, 10**9, 0.2).run() == []


def test_a_finished_position_is_refused():
    settings = match_settings(find_game("hexwar"), 2, position="j10=C w A 1")
    with pytest.raises(InputError, match="game is over"):
        probe(builtin_bot("random"), settings, 0)
