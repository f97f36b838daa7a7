"""Release 1's exit statuses and --json documents. The same seed gives the same document."""

import os
import re
import shlex

import pytest

from referee import play_match
from tests.release.support import assert_as_released, need_sandbox
from tests.support import referee, referee_json

SHORT = "-o battles=1 -o battle-turns=12"
# Name: the exit status, the command, and the fields whose values may differ.
COMMANDS = {
    "play-squadron": (
        0,
        "play squadron builtin:greedy b=builtin:random builtin:cheater --seed 7 "
        "-o battles=2 -o battle-turns=30 --triggers news.scm --sandbox none",
    ),
    "test-pass": (0, "test cases/admin"),
    "test-fail": (1, "test cases/wrong"),
    "probe": (1, "probe stalls.py bots/fouler.sh --sandbox none --budget 2s", "situations"),
    "moves": (0, "moves chess/chess960 --seed 7 --board", "board"),
    "perft": (0, "perft hexwar --depth 2 --divide"),
    "triggers": (0, "triggers timer.scm --game chess", "text"),
    "run-dry": (
        0,
        "run contests/knockout.yml --dry-run -j 1",
        *("hours", "seconds_per_match", "samples"),
    ),
    "grade-dry": (
        0,
        "grade fest.yml class --dry-run -j 1",
        *("hours", "seconds_each", "most_hours"),
    ),
    "check": (0, "check fest.yml class/ada --sandbox none -j 1"),
}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_gives_the_same_document(folder, name):
    status, command, *any_value = COMMANDS[name]
    document = referee_json(*shlex.split(command), status=status, cwd=folder)
    assert_as_released(name, document, any_value)


@pytest.mark.parametrize("game", ["chess/chess960", "hexwar"])
def test_the_built_in_bots_make_the_same_moves(folder, game):
    bots, log = ["builtin:greedy", "builtin:random"], folder / "match.xml"
    result = play_match(game, bots, seed=7, triggers=folder / "short.scm", sandbox="none", log=log)
    moves = re.findall(r'<MOVE text="(.*?)"', log.read_text())
    assert_as_released(f"play-{game.partition('/')[0]}", {"result": result, "moves": moves})


def by_name(document, *lists):
    """For lists that may grow."""
    return document | {key: {each["name"]: each for each in document[key]} for key in lists}


def test_every_game_and_built_in_bot_is_still_listed():
    assert_as_released("games", by_name(referee_json("games"), "games", "bots"))


@pytest.mark.parametrize("game", ["squadron", "chess", "hexwar"])
def test_a_game_keeps_its_rules_and_its_options_their_defaults(game):
    document = by_name(referee_json("rules", game), "rules", "options")
    assert_as_released(f"rules-{game}", document, ["text"])


def test_doctor_keeps_its_fields(tmp_path):
    document = referee_json("doctor", env=os.environ | {"PATH": str(tmp_path)})  # Builds nothing.
    document = by_name(document, "sandboxes", "toolchains")
    # The rest of each list depends on the machine.
    document["sandboxes"] = document["sandboxes"]["none"]
    document["toolchains"] = document["toolchains"]["java"]
    assert_as_released("doctor", document, document)


@pytest.mark.parametrize(
    ("status", "command"),
    [
        (2, "play squadron --no-such-flag"),
        (2, "play no-such-game builtin:random builtin:random"),
        (3, "play stalls.py bots/mover.sh bots/mover.sh -o broken=true --sandbox none"),
    ],
)
def test_a_failure_has_its_status_and_prints_no_document(folder, status, command):
    assert referee(*command.split(), "--json", status=status, cwd=folder).stdout == ""


def test_a_match_has_the_same_limits_by_default(folder):
    bots = ["bots/fouler.sh"] * 2
    referee("play", "squadron", *bots, "--sandbox", "none", "--log", "match.xml", cwd=folder)
    limits = re.search("<LIMITS (.*?)/>", (folder / "match.xml").read_text())[1]
    assert_as_released("limits", dict(re.findall(r'(\w+)="(.*?)"', limits)))


def watched(folder, bot):
    """A bot that notes its seed and the first thing that it is dealt. It needs no sandbox."""
    note = f'[ "$seen" ] || echo "$REFEREE_BOT_SEED $line" >> "{folder}/seen"; seen=1'
    script = (folder / "bots" / bot).read_text()
    script = script.replace("echo '<TRUE/>'", f"{note}; echo '<TRUE/>'")
    (folder / "watched.sh").write_text(script)


SERIES = {
    # Each rotation has a deal of its own, since the bot could remember the cards.
    "compare-hidden": (
        "passer.sh",
        f"compare squadron watched.sh bots/fouler.sh {SHORT} --max-matches 4",
    ),
    "compare-openings": (
        "mover.sh",
        "compare chess watched.sh bots/mover.sh --openings openings.epd --triggers short.scm "
        "--max-matches 6",
    ),
    "balance": (
        "mover.sh",
        "balance stalls.py --bot watched.sh --seats 3 --matches 3 --set cards=1 --set cards=3",
    ),
}


@pytest.mark.parametrize("name", SERIES)
def test_a_series_deals_the_same_matches(folder, name):
    bot, command = SERIES[name]
    watched(folder, bot)
    document = referee_json(*command.split(), "--seed", 7, "-j", 1, "--sandbox", "none", cwd=folder)
    seen = (folder / "seen").read_text().splitlines()
    deals = sorted(" ".join(re.findall(r'^\d+|(?:position|NAME|TAG)=".*?"', line)) for line in seen)
    assert_as_released(name, {"document": document, "deals": deals})


def test_compare_in_a_sandbox_plays_one_deal_from_both_seats(folder):
    need_sandbox("auto")
    # Whoever sits in seat 0 fouls first, and each bot's first foul is reported with its seed.
    command = "compare squadron a=bots/fouler.sh b=bots/fouler.sh --max-matches 2 --seed 7 -j 1"
    assert_as_released("compare-sandboxed", referee_json(*command.split(), cwd=folder))
