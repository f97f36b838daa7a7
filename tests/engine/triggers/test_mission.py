import pytest

from referee.engine.files.text import Source
from referee.engine.triggers import Mission, mission_of


@pytest.mark.parametrize(
    ("text", "title", "description"),
    [
        (";; Title: Ambush\n;; Description: Hold on.\n(action-draw)", "Ambush", "Hold on."),
        ("; a note\n\n  ;;;TITLE :  Two   words \n;; another note\n", "Two words", ""),
        (";; Description: One\n;;   more.\n;; Description: Two.\n;; not", "", "One more.\nTwo."),
        (";;\xa0Title:\xa0Zoe\u0308\n;;\xa0\xa0wins", "Zoë wins", ""),
        (";; Title: First\n;; Title: Second\n", "First", ""),
        (";; Title: A\n\n;;   not part of it\n", "A", ""),
        ("(action-draw)\n;; Title: Too late\n", "", ""),
        (";; For chess: the third check wins.\n", "", ""),
        (";; Title: \x1b[2J<b>\n(((", "\\x1b[2J<b>", ""),
        (f";; Title: {'t' * 200}\n;; Description: {'d' * 3000}", "t" * 120 + "…", "d" * 2000 + "…"),
    ],
    ids=range(10),
)
def test_the_comments_at_the_top_name_the_mission(text, title, description):
    assert mission_of(Source("m.scm", text)) == (title, description)


def test_a_match_without_triggers_has_no_mission():
    assert mission_of(None) == Mission("", "")
