from referee.admin.web.replay.frames import Replay
from referee.engine.files.text import Source
from tests.players import local_match


def told(game, condition, seats):
    triggers = Source("m.scm", f"\n(add-trigger '({condition}) '((action-victory)))")
    match, _ = local_match(game, [{}] * seats, triggers=triggers)
    return Replay(match, 0).heading()["howToPlay"]


def test_a_mission_without_a_description_is_still_explained():
    assert told("chess", "(if-near 'this '>= 1 'unit-king '(3 3 4 4))", 2)[-2:] == [
        "The mission adds these rules, for every seat:",
        "Line 2. The first time that this seat has at least 1 king in the area from d4 to e5: "
        "this seat wins.",
    ]


def test_a_unit_named_by_a_number_stands_apart_from_its_count():
    assert 'has at least 2 units "64":' in told("2048", "(if-unit 'this '>= 2 'unit-64)", 1)[-1]
