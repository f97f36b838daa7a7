"""What games tell a newcomer: their rules, their moves and their scores, in words."""

import json
import re

import pytest

from referee.admin.match.events import Moved
from referee.engine.games.chess.game import Chess
from referee.engine.how_to_play import how_to_play, reason_in_words
from referee.engine.registry import find_game
from tests.players import local_match

OWN_GAME = """
import referee

class Mine(referee.BASE):
    name, summary, hidden = "mine", "Guess the word.", True
    options = (referee.Option("letters", 5, "The word's length."),)
    def start(self, seats, seed, position=None): ...
    MEMBER
"""


def explained(name, **options):
    game = find_game(name, options).for_deal(1)
    return "\n".join(how_to_play(game, game.seats[0]))


def note_on(name, position, move, **options):
    return find_game(name, options).start(2, 0, position).explain(move)


@pytest.mark.parametrize("variant", Chess.variants())
def test_every_variant_says_how_it_is_won(variant):
    lines = explained(f"chess/{variant}").splitlines()
    assert len(lines) == 5 and re.search("wins|loses", lines[2])


@pytest.mark.parametrize(
    ("name", "options", "said", "unsaid"),
    [
        ("chess", {"max-plies": 60}, "after 60 moves in all", "no check"),
        ("chess/duck", {}, "must also move the duck", "checkmate"),
        ("chess/checkers", {}, "A side that can capture must do so", "check,"),
        ("chess/marseillais", {}, "a turn is 2 moves. The very first turn has 1", "partners"),
        ("chess/extinction", {}, "no rook, no queen or no king left", "checkmate"),
        ("chess/racingkings", {}, "If Black arrives straight after White", "checkmate"),
        ("chess/fourplayer", {}, "A side is out when it has no king left", "loses"),
        ("chess/sternhalma", {"players": 3}, "Red, Green and Blue take turns", "capture"),
        ("hexwar", {"rules": "long"}, "two cells away", "next to it"),
        ("squadron", {"bomber-squadron": 7, "battles": 1}, "bombers 7", "take a wild"),
        ("squadron", {"exchange": True}, "take a wild", "a wild 0"),
        ("othello", {}, "the most discs win", "illegal"),
        ("tron", {}, "The last cycle riding wins", "illegal"),
        ("dilemma", {"rounds": 9}, "The last round is number 9", "illegal"),
        ("2048", {}, "merge into one", "illegal"),
    ],
)
def test_the_rules_in_force_are_told(name, options, said, unsaid):
    text = explained(name, **options)
    assert said in text and unsaid not in text


def test_openspiel_tells_what_it_knows():
    pytest.importorskip("pyspiel")
    text = explained("openspiel/kuhn_poker")
    assert "for 2 players who take turns" in text and "from -2 to 2" in text and "hidden" in text
    assert "at the same time" in explained("openspiel/matrix_rps")


def test_hexwar_uses_its_rule_files_names_and_names_the_sides(tmp_path):
    text = find_game("hexwar").rule_text().replace("Castle", "Hive").replace("H: 2", "H: 3")
    (tmp_path / "bees.yml").write_text(text)
    game = find_game("hexwar", {"file": str(tmp_path / "bees.yml")})
    assert "other side's Hive, which takes 3 hits" in how_to_play(game, 2)[0]
    assert reason_in_words(game, "b has no Hive") == "Black has no Hive"
    assert reason_in_words(game, "seat 0 resigned") == "seat 0 resigned"
    picture = game.start(2, 0).picture()
    assert picture.side_names == ("White", "Black")
    assert "an enemy Garrison or Hive" in picture.legend[0].moves


@pytest.mark.parametrize(
    ("base", "member", "first"),
    [
        ("BoardGame", "how_to_play = 'a released game may have this name'", "Guess the word."),
        ("BoardGame", "def how_to_play(self, seats): raise KeyError", "Guess the word."),
        ("ExplainedGame", "def how_to_play(self, seats): return []", "Guess the word."),
        ("ExplainedGame", "def how_to_play(self, seats): return f'\\n  For {seats}.\\n'", "For 2."),
    ],
)
def test_an_operators_game_explains_itself_only_if_it_asks_to(tmp_path, base, member, first):
    (tmp_path / "mine.py").write_text(OWN_GAME.replace("BASE", base).replace("MEMBER", member))
    text = explained(str(tmp_path / "mine.py"))
    assert text.splitlines()[0] == first
    assert ("letters = 5. The word's length." in text) == (first != "For 2.")


@pytest.mark.parametrize(
    ("name", "position", "move", "arrows"),
    [
        ("chess/duck", "k7/1p6/8/8/8/8/8/KQ6 w - - 0 1", "b1b7,b7h3", ["b1 b7"]),
        ("chess/duck", None, "e2e4,e4e2", ["e2 e4"]),
        ("chess/rifle", "7k/1p6/8/8/8/8/8/KQ6 w - - 0 1", "b1b7", ["b1 b7"]),
        ("chess", "k7/8/8/8/8/8/8/4K2R w K - 0 1", "e1g1", ["e1 g1", "h1 f1"]),
        ("chess/chess960", "k7/8/8/8/8/8/8/4K2R w H - 0 1", "e1h1", ["e1 g1", "h1 f1"]),
        ("chess/checkers", "8/8/8/8/3m4/8/1m6/M7 w - - 0 1", "a1c3,c3e5", ["a1 c3", "c3 e5"]),
        ("hexwar", None, "g10:f10=F,g10=0", ["g10 f10"]),
    ],
)
def test_arrows_and_marks_show_the_move_that_was_made(name, position, move, arrows):
    note = note_on(name, position, move)
    assert [" ".join(arrow) for arrow in note.to_json()["arrows"]] == arrows
    _, marks, clicks = note  # As released programs may.
    assert marks[clicks[0]] == "from" and len(note.prompts) == len(clicks)


def test_each_scored_table_explains_the_points_that_were_given():
    options = {"battles": 8, "target": 10**6, "wild-card": 3, "battle-turns": 20}
    match, _ = local_match("squadron", [{}, {"greedy": True}, {}], options=options)
    battles = 0
    for event in match.events():
        if not isinstance(event, Moved):
            continue
        whole, own = (match.session.scored_picture(viewer) for viewer in (None, 0))
        assert (whole is None) == (event.ply.points is None)
        if whole:
            battles += 1
            assert whole.caption.startswith(f"Battle {battles} is over")
            sums = [re.match(r"Scores (-?\d+)", row.label) for row in whole.cards]
            assert [int(found[1]) for found in sums if found] == list(event.ply.points)
            others = json.dumps([row.label.partition("less")[2] for row in own.cards[-2:]])
            assert not re.search("fighter|bomber|wild", others)
            hands = [row for row in own.cards if row.seat and row.label.startswith("Hand")]
            assert not any(face.title for row in hands for face in row.groups[0])
    assert battles == 8
