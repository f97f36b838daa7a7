"""What a launched bot can reach of the rules, and what it cannot."""

import copy
import json
import pickle
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import referee
from referee.admin.match.play import play_match
from referee.admin.match.settings import match_settings
from referee.engine.lookahead.follower import for_search
from referee.engine.registry import find_game
from referee.proxy.bot import Bot, Command
from referee.proxy.intake import BotBuilder, Environment
from referee.proxy.intake.rules import with_rules
from referee.proxy.intake.rules.wanted import wants_of
from referee.proxy.sandbox import choose_tier
from tests.launching import usable
from tests.players import CONNECT_FOUR
from tests.support import ROOT

EXAMPLES = ROOT / "examples" / "search"
SEED = 271828182845904523536028747135266249775
FOUR = Path(CONNECT_FOUR).read_text()
LOOKS = """
import sys, referee
def choose_move(state):
    try:
        state.after(state.moves()[0])
        print("looked", file=sys.stderr)
    except referee.LookaheadError as error:
        print(error, file=sys.stderr)
    return state.moves()[0]
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        data = text if isinstance(text, bytes) else textwrap.dedent(text).encode()
        (folder / name).write_bytes(data)
    return folder


def play(game, bot, tier=None, options=None, position=None, **environment):
    """The log of a match against `builtin:random`, in which the bot made no foul."""
    builder = BotBuilder(tier := tier or choose_tier("auto"), Environment(**environment))
    settings = match_settings(
        find_game(str(game), options), 2, time="20s", position=position, sandbox=tier
    )
    log = play_match(settings, [builder.prepare(str(bot)), builder.prepare("builtin:random")], SEED)
    assert log.result.players[0].foul is None
    return log


def said(*arguments, **named):
    return set(play(*arguments, **named).stderr[0].splitlines())


@pytest.fixture
def looks(tmp_path):
    return write(tmp_path / "looks", {"bot.py": LOOKS})


@pytest.mark.parametrize("tier", ["bwrap", "landlock", "none"])
def test_a_students_modules_stay_theirs_beside_the_games(tmp_path, tier):
    game = {"game.py": f"import numpy, rules\nassert rules.OWNER == 'course'\n{FOUR}"}
    write(tmp_path / "four", game | {"rules.py": "OWNER = 'course'"})
    own = dict.fromkeys(["engine.py", "chess.py", "yaml.py", "rules.py"], "OWNER = 'student'")
    bot = f"""import chess, engine, rules, yaml, referee
assert {{each.OWNER for each in (chess, engine, rules, yaml)}} == {{"student"}}
assert len(referee.load_game("chess/gardner").start(2, 0).moves()) == 7
assert referee.load_game("connect-four") is referee.load_game()
{LOOKS}"""
    folder = write(tmp_path / "bot", own | {"bot.py": bot})
    assert said(tmp_path / "four", folder, usable(tier)) == {"looked"}


def test_a_bot_finds_no_seed_and_nothing_private(tmp_path):
    top = """
import referee
WORDS, KEY = referee.DataFile("words.txt"), referee.DataFile("key", private=True)
assert WORDS.read_text() == "café"
"""
    files = {"words.txt": "café".encode("cp1252"), "key/a.txt": "SECRET", "rubric.yml": "SECRET"}
    write(tmp_path / "four", files | {"game.py": top + FOUR, "solution.py": "SECRET = 1"})
    bot = f"""
import os, pathlib, sys
shared = pathlib.Path(os.environ["REFEREE_GAME_FILE"])
copy = pathlib.Path(__import__("json").loads(shared.read_text())[1][3]).parent
files = [path for top in (shared.parent, copy) for path in top.rglob("*") if path.is_file()]
print(os.environ, sys.orig_argv, *(path.name for path in files), file=sys.stderr)
print([path.name for path in files for word in (b"SECRET", b"{SEED}"[:9])
       if word in path.read_bytes()], file=sys.stderr)
print(os.path.exists({str(tmp_path / "four" / "game.py")!r}), file=sys.stderr)
{LOOKS}"""
    write(tmp_path / "bot", {"bot.py": bot})
    lines = said(tmp_path / "four", tmp_path / "bot", usable("bwrap"), share_rules=True)
    (listing,) = lines - {"[]", "False", "looked"}
    assert len(lines) == 4 and "words.txt" in listing
    assert not any(word in listing for word in (str(SEED), "solution", "rubric", "a.txt"))


def test_a_hidden_game_is_shared_only_when_the_environment_says_so(looks):
    game = ROOT / "tests" / "games" / "high_card.py"
    (sentence,) = said(game, looks)
    assert "hides something" in sentence and "`share-rules: true`" in sentence
    assert said(game, looks, share_rules=True) == {"looked"}


@pytest.mark.parametrize(
    ("game", "options"), [("chess", {"max-plies": 2}), ("squadron", {"battles": 1})]
)
def test_rules_that_are_not_shared_are_not_there(tmp_path, game, options):
    check = """import importlib.util, os
assert "REFEREE_RULES" not in os.environ
for name in ("chess", "othello", "squadron.war"):
    assert not importlib.util.find_spec("referee.engine.games." + name)
"""
    bot = write(tmp_path, {"bot.py": check + LOOKS})
    sentence = "there is no looking ahead here, because the environment has `share-rules: false`"
    assert said(game, bot, options=options, share_rules=False) == {sentence}


def test_rules_drawn_from_the_seed_are_shared_only_if_they_can_be_without_it(tmp_path, looks):
    assert said("chess/wild", looks, options={"max-plies": 4}) == {"looked"}
    drawn = """
    def for_deal(self, seed):
        game = type(self)(self.spec)
        game.seed = seed
        return game
"""
    (sentence,) = said(write(tmp_path / "four", {"game.py": FOUR + drawn}), looks)
    assert "for_deal() draws this game's rules" in sentence


def test_a_seed_that_a_game_keeps_out_of_start_is_kept_from_bots(tmp_path):
    drawn = """
    options = (referee.Option("seed", None, "The deal's"),)
    def for_deal(self, seed):
        game = type(self)(self.spec._replace(options=(("seed", str(seed)),)))
        game.seed = game.settings.pop("seed")
        return game
"""
    game = find_game(str(write(tmp_path, {"game.py": FOUR + drawn})))
    bot = BotBuilder("none").prepare(f"{sys.executable} -c 'import referee'")
    env = dict(with_rules(bot, game.for_deal(SEED), game.spec).command.env)
    shared = Path(env["REFEREE_GAME_FILE"]).read_text()
    assert "for_deal() draws" in shared and str(SEED) not in shared


def test_a_deck_in_xml_is_read_without_lxml(tmp_path, looks):
    rows = [f'<aircraft name="A {n}+" category="fighter" nation="UK"/>' for n in range(9)]
    write(tmp_path, {"deck.xml": f"<deck>{''.join(rows)}</deck>"})
    options = {"deck": tmp_path / "deck.xml", "battles": 1, "battle-turns": 6}
    assert said("squadron", looks, options=options) == {"looked"}


def test_rules_that_fail_to_load_for_a_bot_are_not_its_fault(tmp_path):
    reads = "import pathlib\n(pathlib.Path(__file__).parent / 'undeclared.txt').read_text()\n"
    write(tmp_path, {"four/game.py": reads + FOUR, "four/undeclared.txt": ""})
    with pytest.raises(referee.RefereeError, match=r"rules do not load for bots.*undeclared.txt"):
        play(tmp_path / "four", EXAMPLES / "alpha_beta.py")
    script = 'test "$("$REFEREE_RULES" < /dev/null)" = ready && echo \'<REGISTER name="a"/>\''
    with pytest.raises(referee.RefereeError, match=r"rules do not load for bots.*undeclared.txt"):
        play(tmp_path / "four", write(tmp_path / "program", {"run.sh": script}))


def test_a_program_that_fails_beside_sound_rules_is_fouled(tmp_path):
    write(tmp_path, {"run.sh": '"$REFEREE_RULES" < /dev/null >&2; exit 4'})
    foul = referee.play_match("othello", [tmp_path, "builtin:random"])["players"][0]["foul"]
    assert "ready" in foul["message"]


def test_a_program_too_large_to_read_is_shown_the_rules(tmp_path):
    with (tmp_path / "player").open("wb") as file:
        file.truncate(40 << 20)
    assert wants_of(Bot("big", "big", "big", Command(("./player",), tmp_path))).program


def test_openspiel_is_lent_to_a_bot(looks):
    assert said("openspiel/kuhn_poker", looks) == {"looked"}


def test_only_a_program_that_asks_is_shown_anything(tmp_path):
    builder, game = BotBuilder(choose_tier("auto")), find_game("othello")
    texts = {
        "plain": "# for the referee",
        "imports": "import os, referee",
        "runs": "'REFEREE_RULES'",
    }
    added = {}
    for name, text in texts.items():
        program = f"{text}\nprint('<REGISTER name=\"a\"/>')\ninput()"
        bot = builder.prepare(str(write(tmp_path / name, {"bot.py": program})))
        shown = with_rules(bot, game)
        added[name] = dict(shown.command.env).keys() - dict(bot.command.env).keys()
        assert (shown is bot) == (name == "plain")
    assert added["imports"] == {"PYTHONPATH", "REFEREE_GAME_FILE"}
    assert added["runs"] == {"REFEREE_RULES", "REFEREE_GAME_FILE"}


def test_a_program_that_loads_its_game_is_found_among_other_scripts(tmp_path):
    bot = """import re, sys, yaml, referee
game = referee.load_game("connect-four")
assert yaml.OWNER and referee.load_game("chess").name == "chess"
print('<REGISTER name="program"/>')
for line in sys.stdin:
    if line.startswith("<START"):
        print("<TRUE/>")
    elif line.startswith("<TURN"):
        state = game.start(2, 0, re.search('position="(.*?)"', line)[1])
        print(f'<MOVE text="{state.moves()[0]}"/>')
"""
    write(tmp_path, {"player.py": bot, "main.py": "print('training')", "yaml.py": "OWNER = 1"})
    assert play(CONNECT_FOUR, tmp_path).result.turns > 6


def test_the_example_alpha_beta_finds_a_double_threat():
    log = play(CONNECT_FOUR, EXAMPLES / "alpha_beta.py", position="o//x/x///o")
    assert (log.result.players[0].outcome, log.result.turns) == ("victory", 3)


@pytest.mark.parametrize("example", ["alpha_beta.py", "mcts.py", "java"])
def test_each_example_wins_a_won_game_of_nim(example):
    if example == "java" and not shutil.which("javac"):
        pytest.skip("needs Java")
    assert example == "java" or len((EXAMPLES / example).read_text().splitlines()) < 50
    log = play("openspiel/nim", EXAMPLES / example, options={"pile_sizes": "1;2;2"})
    assert log.result.players[0].outcome == "victory"


def rules_program(game, lines):
    bot = BotBuilder("none").prepare(f"{sys.executable} -c 'REFEREE_RULES'")
    program = dict(with_rules(bot, find_game(game)).command.env)["REFEREE_RULES"]
    text = "".join(f"{line}\n" for line in lines)
    return subprocess.check_output([program], input=text, text=True, env={}).splitlines()


def test_the_rules_program_answers_each_line_with_one():
    talk = [
        ("moves", "error there is no state yet; send `start`, or `hear` with a TURN"),
        ("start xxx/oo/o////", "ok xxx/oo/o////"),
        ("moves", "ok 1 2 3 4 5 6 7"),
        ("to-move\r", "ok 0"),
        ("outcome", "ok none"),
        ("play x", "error A move is the number of a column, such as 4."),
        ("play 1", "ok xxxx/oo/o////"),
        ("outcome", "ok 1 2"),
        ("play 2", "error the game is over"),
        ("undo", "ok"),
        ("undo", "error there is no `play` or `sample` to undo"),
        ("position", "ok xxx/oo/o////"),
        ("evaluate 2", "error expected a number from 0 to 1, not '2'"),
        ("side 1", "ok 1"),
        ("score 0", "ok"),
        ("seats 3", "error connect-four is for 2 players, not 3"),
        ("move", "error unknown command 'move'; did you mean 'moves'?"),
        ("hear <TURN", "error '<TURN' is not a whole message"),
        ("message 4", 'ok <MOVE text="4"/>'),
    ]
    assert rules_program(CONNECT_FOUR, [line for line, _ in talk]) == [
        "ready",
        *(answer for _, answer in talk),
    ]


def test_the_rules_program_samples_a_hidden_game():
    card = '<AIRCRAFT NAME="I-16" TAG="1"/>'
    turn = "<TURN><TRUE/><STACK><VICTORY/></STACK><LIST/><LIST/></TURN>"
    lines = [f"hear <SQUADRON>{card}</SQUADRON>", f"hear {turn}", "moves", "sample", "play stack:1"]
    *_, moves, sample, drawn = rules_program("squadron", lines)
    assert moves == "ok deck stack:1" and len(json.loads(sample[3:])["hands"][1]) == 7
    assert json.loads(drawn[3:])["hands"][0] == ["I-16 #1", "VICTORY"]


@pytest.mark.parametrize("name", ["chess", "hexwar", "othello", "tron"])
def test_a_state_can_be_printed_copied_and_pickled(name):
    state = for_search(referee.load_game(name).start(2, 0), 0)
    before, moves = state.position(), state.moves()
    assert before in str(state)
    for twin in (copy.deepcopy(state), pickle.loads(pickle.dumps(state))):
        assert (twin.moves(), twin.evaluate(0)) == (moves, state.evaluate(0))
        for _ in range(2):
            twin.play(twin.moves()[0])
        assert twin.position() != state.position() == before


def test_load_game_in_a_script():
    state = referee.load_game("chess/duck", max_plies=1).start(2, seed=7)
    assert state.after(state.moves()[0]).outcome().reason == "the limit of 1 plies"
    with pytest.raises(referee.InputError, match="outside a match, name the game"):
        referee.load_game()
