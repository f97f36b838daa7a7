"""A title above the first key is named as the cause, in every kind of YAML file."""

import pytest

from referee.engine.files.errors import InputError
from referee.engine.files.text import Source
from referee.engine.files.yaml_file import load_yaml
from tests.support import ROOT, referee

FIXTURES = ROOT / "tests" / "fixtures"
TITLES = [
    "Spring contest\n",
    "These are Ada's rules, as of May.\n\n\n",
    "Spring contest\n==============\n\n",
    "Spring contest\n---\n",
    "Contest: spring\n---------------\n",
    "Spring contest\nby Ada\n# A comment.\n",
    "**Spring contest**\n",
    "[contest]\n",
    "CS 101: Project 2: chess\n",
]
# For each kind: a good file, and a command that reads it as `bot/bot.yml`.
FILE = "bot/bot.yml"
KINDS = {
    "contest": ("contest-v1.yml", ["run", FILE, "--dry-run"]),
    "rubric": ("grading/rubric.yml", ["check", FILE, "bot"]),
    "bot": ("bot-v1.yml", ["play", "squadron", "bot", "builtin:random"]),
    "environment": (
        "environment-v1.yml",
        ["play", "chess", "builtin:random", "builtin:random", "--environment", FILE],
    ),
    "deck": ("deck-v1.yml", ["rules", "squadron", "-o", f"deck={FILE}"]),
    "chess": ("chess-variant-v1.yml", ["moves", FILE]),
    "hexwar": ("hexwar-rules-v1.yml", ["moves", FILE]),
}


@pytest.mark.parametrize("title", [*TITLES[:3], "Homework 3: all the rules\n"])
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_file_names_its_title(tmp_path, kind, title):
    fixture, command = KINDS[kind]
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot/bot.py").write_text("")
    (tmp_path / FILE).write_text(title + (FIXTURES / fixture).read_text())
    status = 0 if kind == "bot" else 2  # A bot that cannot run loses its match.
    said = referee(*command, status=status, cwd=tmp_path).stderr
    if ":" in title and kind == "bot":
        assert "ignored the key 'homework-3'" in said
    elif ":" in title:
        assert "bot.yml:1: error: " in said and "If this line is a title, start it with '#'" in said
    else:
        assert f"bot.yml:1: error: '{title.splitlines()[0]}' looks like a title" in said


@pytest.mark.parametrize("title", TITLES)
def test_a_title_is_quoted_with_its_line(title):
    with pytest.raises(InputError) as caught:
        load_yaml(Source("f", f"# A comment.\n\n{title}game: chess\n"))
    assert str(caught.value).startswith(f"f:3: error: '{title.splitlines()[0]}' looks like a title")


@pytest.mark.parametrize(
    "text", ["a: 1\nstray words\nb: 2", "---\n\ta: 1", '{\n"a": 1\n"b": 2}', "a: 1\n---\nb: 2"]
)
def test_other_mistakes_are_not_called_titles(text):
    with pytest.raises(InputError, match="broken YAML"):
        load_yaml(Source("f", text))


def test_a_file_pasted_with_its_markdown_fence_is_told_so():
    with pytest.raises(InputError, match="f:1: error: this line of backticks is Markdown"):
        load_yaml(Source("f", "```yaml\ngame: chess\n```\n"))
