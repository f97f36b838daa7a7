import pytest

from referee.engine.files.errors import InputError
from referee.engine.files.text import Source
from referee.engine.games.squadron.deck_file import read_deck
from referee.engine.registry import find_game
from tests.support import referee_json, reference

SMALL = "axis: [Mars]\naircraft:\n" + "".join(
    f"  - {{name: 'Zoë <{n}>', category: {('Fighter', 'bomber')[n % 2]}, nation: {nation}}}\n"
    for n, nation in enumerate(["Mars", "mars", "Earth", "Earth"])
)


def test_the_default_deck():
    deck = find_game("squadron").deck
    assert len(deck.cards) == 100
    assert [card.aircraft for card in deck.cards[-7:]] == [None] * 7
    assert sum(aircraft.axis for aircraft in deck.aircraft) == 12
    assert sum(aircraft.category == "bomber" for aircraft in deck.aircraft) == 15


def test_the_courses_deck_equals_the_default():
    course = find_game("squadron", {"deck": reference("squadron/deck.xml")})
    assert course.deck.aircraft == find_game("squadron").deck.aircraft


def test_a_deck_of_ones_own_is_played_and_travels_in_the_log(tmp_path):
    (tmp_path / "deck.yml").write_text(SMALL, encoding="utf-16", newline="\r\n")
    bots = ("builtin:greedy", "builtin:random")
    result = referee_json(
        "play",
        "squadron",
        *bots,
        "-o",
        "deck=deck.yml",
        "-o",
        "battles=2",
        "--log",
        "m.xml",
        cwd=tmp_path,
    )
    assert [player["foul"] for player in result["players"]] == [None, None]
    (tmp_path / "deck.yml").unlink()
    assert referee_json("verify", tmp_path / "m.xml")["verified"] == 1


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (
            SMALL.replace("bomber", "blimp"),
            ":4: error: aircraft: the category must be fighter or bomber",
        ),
        (
            SMALL.replace("<1>", "<0>"),
            ":4: error: aircraft: the aircraft 'Zoë <0>' is listed twice",
        ),
        (SMALL.replace("axis", "axes"), ":1: error: unknown key 'axes'; did you mean 'axis'"),
        (SMALL + "version: 2\n", ":7: error: version: this release reads decks of version 1"),
        ('<deck>\n<aircraft name="a"/></deck>', ":2: error: an aircraft needs a 'category'"),
        ("<deck>\n<aircraft>\n</deck>", ":3: error: broken XML"),
        (
            SMALL.replace("[Mars]", "[Marz]"),
            ":1: error: axis: no aircraft is from 'Marz'; did you mean",
        ),
        ("aircraft: []", "3 to 200 aircraft"),
    ],
)
def test_a_bad_deck_is_located(tmp_path, text, says):
    (tmp_path / "deck").write_text(text)
    with pytest.raises(InputError) as caught:
        find_game("squadron", {"deck": tmp_path / "deck"})
    assert says in str(caught.value)


def test_a_deck_too_small_for_the_table_is_refused(tmp_path):
    (tmp_path / "deck").write_text(SMALL)
    with pytest.raises(InputError, match="too small for 3 players"):
        find_game("squadron", {"deck": tmp_path / "deck"}).check_seats(3)


@pytest.mark.parametrize("nation", ["NO", "Yes", "[UK, US]"])
def test_a_nation_that_yaml_takes_for_something_else_is_not_misread(nation):
    text = f"aircraft:\n- {{name: a, category: bomber, nation: {nation}}}"
    with pytest.raises(InputError, match=r"d:2: error: aircraft.nation: expected text.*put quotes"):
        read_deck(Source("d", text))
