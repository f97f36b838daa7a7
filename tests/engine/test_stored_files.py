"""Rule files as the first release reads them. Chess variants and configs are tested with theirs."""

from referee.engine.files.text import read_source
from referee.engine.registry import find_game
from tests.players import local_log
from tests.support import ROOT

FIXTURES = ROOT / "tests" / "fixtures"


def test_a_deck_of_version_1():
    deck = find_game("squadron", {"deck": FIXTURES / "deck-v1.yml"}).deck
    assert [(each.name, each.category, each.axis) for each in deck.aircraft] == [
        ("Saucer", "bomber", True),
        ("Tripod", "fighter", True),
        ("Zeppelin", "bomber", False),
    ]


def test_hexwar_rules_of_version_1():
    game = find_game(str(FIXTURES / "hexwar-rules-v1.yml"), {"setup": "j10=C,f7=R"})
    assert "f7:f6=R,f7=0" in game.start(2, 0).moves()
    assert not game.warnings


def test_a_trigger_file():
    result = local_log("chess", triggers=read_source(FIXTURES / "triggers-v1.scm")).result
    assert [player.outcome for player in result.players] == ["victory", "defeat"]
    assert list(result.events) == [(2, 1, "message", "Too slow")]
