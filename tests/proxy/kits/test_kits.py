"""Every starter kit, through the real commands."""

import random
import re
import shlex

import pytest

from referee.admin.match.play import play_match
from referee.admin.match.settings import match_settings
from referee.engine.registry import find_game
from referee.proxy.intake import BotBuilder, MissingToolchain
from referee.proxy.kits import LANGUAGES, write_kit
from referee.proxy.players.reuse.shelf import Shelf
from referee.proxy.sandbox import choose_tier, run
from tests.support import ROOT, referee, referee_json


@pytest.fixture(params=LANGUAGES)
def language(request):
    try:
        BotBuilder(choose_tier("auto")).try_language(request.param)
    except MissingToolchain as missing:
        pytest.skip(missing.message)
    return request.param


def new(language, folder, game):
    write_kit(language, folder, find_game(game), game)
    return folder


def fouls(result):
    return [player["foul"] for player in result["players"] if player["foul"]]


def test_the_readmes_command_plays_squadron_and_repeats_from_the_seed(language, tmp_path):
    kit = tmp_path / "my kit"
    assert f"referee play squadron '{kit}' builtin:random" in referee("new", language, kit).stdout
    command = re.search(r"```sh\nreferee (.*)", (kit / "README.md").read_text())[1]
    options = ["--seed", 3, "-o", "battles=2", "-o", "exchange=true"]
    arguments = [*shlex.split(command), "builtin:greedy", *options]
    result = referee_json(*arguments, cwd=kit)
    assert fouls(result) == []
    assert result["players"][0]["name"] == "my kit"
    assert result["players"][0]["score"] > 0
    assert referee_json(*arguments, cwd=kit) == result


def test_the_kit_plays_board_games_even_without_its_bot_yml(language, tmp_path):
    kit = new(language, tmp_path / "kit", "chess")
    (kit / "bot.yml").unlink()  # Students hand in the source alone.
    rules = tmp_path / "rules.yml"
    rules.write_text('# <&> " msg="é"\n' + find_game("hexwar").rule_text())
    for game, limit in (("chess/duck", "max-plies=20"), (rules, "turn-limit=5")):
        result = referee_json("play", game, kit, "builtin:random", "--seed", 2, "-o", limit)
        assert fouls(result) == []
        assert result["turns"] > 2


@pytest.mark.skipif(not run.HAS_SUPERVISORS, reason="reuse needs Linux")
def test_a_reused_kit_plays_as_a_fresh_one_does(language, tmp_path):
    builder = BotBuilder(choose_tier("auto"))
    bots = [builder.prepare(str(new(language, tmp_path / "kit", "othello")))]
    bots.append(builder.prepare("builtin:random"))
    settings = match_settings(find_game("othello"), 2, time="30s", sandbox=builder.tier)
    fresh, shelf = play_match(settings, bots, 2), Shelf()
    with shelf.in_use():
        *_, reused = (play_match(settings._replace(reuse=True), bots, seed) for seed in (1, 2))
    is_same_process = [kept.matches for kept in shelf._kept] == [2]
    shelf.clear()
    assert is_same_process and reused.result.players == fresh.result.players
    assert [each.said for each in reused.answers] == [each.said for each in fresh.answers]


def test_an_edited_kit_plays_a_game_that_lists_no_moves(tmp_path):
    game = ROOT / "examples" / "pendulum" / "pendulum.py"
    source = new("python", tmp_path / "kit", str(game)) / "bot.py"
    source.write_text(source.read_text().replace("random.choice(moves)", '"[0]"'))
    assert fouls(referee_json("play", game, source, "--seed", 1)) == []


NOTES = r"""
import referee


class Notes(referee.ObservedState):
    said = ()

    def to_move(self):
        return len(self.said) % 2

    def position(self):
        return "-"

    def view(self, seat):
        return "up\n<down>"

    def observation(self, seat):
        return {"seen": "a&b"}

    def play(self, move):
        self.said += (move,)

    def outcome(self):
        return referee.Outcome.drawn(self.said[1]) if len(self.said) == 2 else None


class NotesGame(referee.UnlistedGame):
    name = "notes"
    options = [referee.Option("mood", "calm", "any word")]

    def start(self, seats, seed, position=None):
        return Notes()

    def random_move(self, view, chance):
        return "hello"
"""
# In each language: what is in the kit's way, and a move that repeats what the function was given.
ECHOES = {
    "python": (
        "    try:",
        "    return f\"{turn.seat} {turn.seats} {turn.last[0]} {turn.options['mood']} \""
        " f'{position[3:]} {json.dumps(turn.observation, separators=\",:\")}'\n",
    ),
    "javascript": (
        "  if (!moves.length)",
        "return [turn.seat, turn.seats, turn.last[0], turn.options.mood, position.slice(3),"
        " JSON.stringify(turn.observation)].join(' ');",
    ),
    "java": (
        "        if (moves.isEmpty())",
        'if (seconds > 0) return String.join(" ", turn.seat + " " + turn.seats, turn.last.get(0),'
        ' turn.options.get("mood"), position.substring(3), turn.observation);',
    ),
    "c": (
        "    if (count == 0)",
        'static char s[99]; sprintf(s, "%d %d %s %s %s %s", turn->seat, turn->seats, turn->last,'
        " turn->options[0].value, position + 3, turn->observation); return s;",
    ),
}


def test_the_function_is_given_its_seat_the_last_moves_and_the_options(language, tmp_path):
    (game := tmp_path / "notes.py").write_text(NOTES)
    source = write_kit(language, tmp_path / "kit", find_game(str(game)), "notes")[0]
    before, echo = ECHOES[language]
    source.write_text(source.read_text().replace(before, echo + before, 1))
    result = referee_json("play", game, "builtin:random", source, "-o", "mood=wild")
    assert result["reason"].replace('": "', '":"') == '1 2 hello wild <down> {"seen":"a&b"}'


def test_the_function_kit_is_a_dozen_lines_and_plays(tmp_path):
    referee("new", "python", tmp_path, "--function", "--game", "tron")
    assert len((tmp_path / "bot.py").read_text().splitlines()) <= 12
    command = re.search(r"```sh\nreferee (.*)", (tmp_path / "README.md").read_text())[1]
    result = referee_json(*shlex.split(command), "--seed", 1, cwd=tmp_path)
    assert (fouls(result), result["turns"] > 2) == ([], True)
    assert "only a Python bot" in referee("new", "c", tmp_path, "--function", status=2).stderr


TYPES = ["I-16", "Bell P-39D", "Heinkel He 111", "Mitsubishi 96", "Mitsubishi 98", "Nakajima 97"]
AIRCRAFT = [f'<AIRCRAFT NAME="{name}" TAG="{tag}"/>' for name in TYPES for tag in (1, 2, 3)]
WILDS = [f'<KEEPEM TAG="{tag}"/>' for tag in range(1, 7)] + ["<VICTORY/>"]
BOMBERS = "".join(f'<AIRCRAFT NAME="Short Stirling" TAG="{tag}"/>' for tag in (1, 2, 3))


def case(hand, deck, stack, done="<LEGAL/>"):
    return (
        f"<CASE><SQUADRON>{''.join(hand)}</SQUADRON>{deck or '<FALSE/>'}"
        f"<STACK>{''.join(stack)}</STACK><LIST><SQUADRON>{BOMBERS}</SQUADRON></LIST><LIST />"
        f"{done}</CASE>"
    )


def awkward_cases():
    out = f"<END><FALSE/><LIST><SQUADRON>{''.join(AIRCRAFT[:3])}</SQUADRON></LIST></END>"
    cards = random.Random(1).sample(AIRCRAFT + WILDS, 25)
    return {
        "goes out with no card": case(AIRCRAFT[:2], AIRCRAFT[2], AIRCRAFT[3:4], out),
        "goes out from the stack": case(AIRCRAFT[:1], AIRCRAFT[5], AIRCRAFT[1:4], out),
        "only wilds": case(WILDS[:5], WILDS[5], WILDS[6:]),
        "many wilds and no deck": case([*WILDS, AIRCRAFT[0]], None, AIRCRAFT[3:4]),
        "last card": case(AIRCRAFT[:1], AIRCRAFT[3], AIRCRAFT[6:7]),
        "the same card twice": case(AIRCRAFT[:1] * 4, AIRCRAFT[0], []),
        "deep stack": case(cards[:4], None, cards[4:]),
    }


def test_the_kit_never_fouls_in_an_edge_case_situation(language, tmp_path):
    kit, cases = new(language, tmp_path / "kit", "squadron"), awkward_cases()
    (tmp_path / "cases").mkdir()
    for name, text in cases.items():
        (tmp_path / "cases" / f"{name}.xml").write_text(text)
    report = referee_json("test", tmp_path / "cases", "--player", kit)
    assert [each["status"] for each in report["cases"]] == ["pass"] * len(cases)


def test_new_overwrites_nothing_and_explains_mistakes(tmp_path):
    (tmp_path / "bot.js").write_text("mine")
    assert "already has bot.js" in referee("new", "JS", tmp_path, status=2).stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("bot.js", "mine")]
    assert "did you mean 'python'?" in referee("new", "pyhton", tmp_path, status=2).stderr
    assert "cannot write" in referee("new", "c", tmp_path / "bot.js", status=2).stderr
