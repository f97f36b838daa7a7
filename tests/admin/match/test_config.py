from typing import Annotated, Literal

import pytest

from referee.admin.match.config import FileOptions, MatchOptions
from referee.engine.files.config_file import Count, Word, read_config
from referee.engine.files.errors import InputError


class Check(MatchOptions):
    kind: Annotated[Literal["win-rate", "starts"], Word]
    at_least: float = 0.5


class Sample(FileOptions):
    rounds: Count = 1
    checks: tuple[Check, ...] = ()


def read(tmp_path, text, **flags):
    (tmp_path / "c.yml").write_text(text)
    return read_config(tmp_path / "c.yml", Sample, flags)


def test_case_and_underscores_are_forgiven(tmp_path):
    text = "Game: chess\nTIME: 5\noptions:\nChecks:\n - {Kind: Win_Rate, AT_LEAST: 0.7}\n"
    value = read(tmp_path, text).value
    assert (value.game, value.time, value.options) == ("chess", "5", {})
    assert (value.checks[0].kind, value.checks[0].at_least) == ("win-rate", 0.7)


@pytest.mark.parametrize(
    ("rest", "line", "message"),
    [
        ("ronuds: 3", 2, "unknown key 'ronuds'; did you mean 'rounds'?"),
        ("rounds: 1\nRounds: 2", 3, "the key 'Rounds' is repeated"),
        ("Rounds: 0", 2, "'Rounds' must be at least 1, not '0'"),
        ("rounds: yes", 2, "must be a number"),
        ("rounds: [1]", 2, "must be a whole number, not a list"),
        ("\ntime: soon", 3, "'soon' is not a time limit"),
        ("memory: 512", 2, "is not a size"),
        ("sandbox: bwarp", 2, "did you mean 'bwrap'?"),
        ("checks:\n - kind: starts\n - kind: starts\n   atleast: 1", 5, "mean 'at-least'?"),
        ("checks:\n - kind: starts\n - time: 1s", 4, "the key 'kind' is missing"),
        ("novelty: 1\nversion: 2", 3, "upgrade Referee"),
    ],
)
def test_a_mistake_is_located(tmp_path, rest, line, message):
    with pytest.raises(InputError) as caught:
        read(tmp_path, "game: chess\n" + rest)
    assert caught.value.line == line and message in caught.value.message


def test_flags_beat_the_file_and_are_not_blamed_on_it(tmp_path):
    text = "game: x\nTime: 1s\noptions: {Target: 1, battles: 2}"
    value = read(tmp_path, text, time="2s", seed=None, options={"target": "5"}).value
    assert (value.time, value.options) == ("2s", {"battles": 2, "target": "5"})
    with pytest.raises(InputError) as caught:
        read(tmp_path, text, time="soon")
    assert not caught.value.line


def test_inner_options_inherit(tmp_path):
    text = """
game: squadron
time: 1s
memory: 1G
options: {target: 1, battles: 2}
checks: [{kind: starts, time: 2s, options: {target: 9}}, {kind: starts, game: chess}]"""
    top = read(tmp_path, text).value
    same, other = (check.over(top) for check in top.checks)
    assert (same.game, same.time, same.memory) == ("squadron", "2s", "1G")
    assert same.options == {"target": 9, "battles": 2}
    assert (other.game, other.time, other.options) == ("chess", "1s", {})
