"""Engines that are handed in as a folder, and the files that their options name."""

import shutil

import pytest

from referee.admin.match.play import play_match
from referee.admin.match.settings import match_settings
from referee.engine.files.errors import InputError
from referee.engine.registry import find_game
from referee.proxy.intake import BotBuilder, pack
from referee.proxy.sandbox import choose_tier

ENGINE = """
import os, sys
from helper import STRONG
move = STRONG if open("net.txt").read() == "weights" else "a2a3"
for line in sys.stdin:
    if line.strip() == "uci":
        print("option name SyzygyPath type string default <empty>\\nuciok", flush=True)
    elif line.strip() == "isready":
        print("readyok", flush=True)
    elif line.startswith("setoption"):
        for folder in line.split(" value ")[1].strip().split(":"):
            move = move if os.path.exists(folder + "/KQK") else "a2a3"
    elif line.startswith("go"):
        print("bestmove", move, flush=True)
"""


@pytest.fixture
def builder(tmp_path):
    files = {"fish/main.py": ENGINE, "fish/helper.py": "STRONG = 'e2e4'", "fish/net.txt": "weights"}
    for name, text in (files | {"fish/own/KQK": "", "small/KQK": "", "disk/KQK": ""}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "links").mkdir()
    (tmp_path / "links/KQK").symlink_to(tmp_path / "disk/KQK")
    shutil.make_archive(tmp_path / "fish", "zip", tmp_path, "fish")
    return BotBuilder(choose_tier("auto"), None, tmp_path)


def first_move(builder, bot):
    settings = match_settings(find_game("chess", {"max-plies": 1}), 2, sandbox=builder.tier)
    log = play_match(settings, [bot, builder.prepare("builtin:random")], 1)
    assert log.result.players[0].foul is None
    return next(answer.said[0] for answer in log.answers if answer.turn == 1)


@pytest.mark.parametrize(
    "spec", ["./fish/", "fish.zip SyzygyPath=own", "fish SyzygyPath=small:links"]
)
def test_an_engine_sees_its_own_files_and_those_of_its_options(builder, spec):
    bot = builder.prepare(f"uci:{spec}")
    assert bot.name == "fish"
    assert b"e2e4" in first_move(builder, bot)
    sent = builder.unpack(pack(bot))
    assert (sent.command, sent.digest, sent.speaks) == (bot.command, bot.digest, "uci")


def test_options_and_their_files_count_in_the_digest(builder):
    specs = ["uci:fish", "uci:fish depth=2", "uci:fish SyzygyPath=small"]
    digests = [builder.prepare(spec).digest for spec in specs]
    (builder.base / "small/KQK").write_text("more")
    assert len({*digests, builder.prepare(specs[-1]).digest}) == 4


@pytest.mark.parametrize("engine", ["fish", "python3 fish/main.py"])
@pytest.mark.parametrize(
    ("value", "problem"), [("small:./smal", "no such file or folder"), ("~", "no bot may see")]
)
def test_a_file_that_cannot_be_shown_is_refused(builder, engine, value, problem):
    with pytest.raises(InputError, match=problem):
        builder.prepare(f"uci:{engine} SyzygyPath={value}")
