"""`check-game`, on a sound game and on one broken game for each check."""

# ruff: noqa: E501 (one broken game a line)

import pytest

from referee.admin.conformance.findings import CHECKS
from referee.admin.conformance.guarded import Request, check_guarded
from referee.engine.registry import find_game
from referee.engine.steps import play_step
from tests.checking_games import check_in_process
from tests.support import referee, referee_json

RACE = """\
import os, random, referee
from referee import Cell, MoveNote, Outcome, Picture, Piece
GOAL = 9
class Race(referee.BoardState):
    def __init__(self, seed, turn, *at):
        self.dice, self.turn, self.at, self.gone = random.Random(seed), turn, list(at), set()
    def position(self): return " ".join(map(str, [self.turn, *self.at]))
    def to_move(self): return self.turn
    def moves(self): return ["1", "2", "roll"]
    def play(self, move):
        if move not in ("1", "2", "roll"): raise referee.illegal_move(move, "no", self.moves())
        self.at[self.turn] += self.dice.randint(1, 4) if move == "roll" else int(move)
        self.pass_on()
    def pass_on(self):
        self.turn = (self.turn + 1) % len(self.at)
        if self.turn in self.gone: self.pass_on()
    def remove(self, seat): self.gone.add(seat); self.turn == seat and self.pass_on()
    def outcome(self): return Outcome.by_score("home", self.at) if max(self.at) >= GOAL else None
    def score(self, seat): return self.at[seat]
    def view(self, seat): return self.position()
    def evaluate(self, side): return self.at[side]
    def copy(self): return super().copy()
    def explain(self, move): return MoveNote(move, {"0": "from"})
    def picture(self, seat=None):
        cells = [Cell(str(x), x, 0) for x in range(GOAL + 4)]
        return Picture(cells, [Piece(str(x), "o", "car", side) for side, x in enumerate(self.at)])
class Game(referee.BoardGame):
    seats = (2, 3)
    def start(self, seats, seed, position=None):
        words = (position or "0 " * (seats + 1)).split()
        if len(words) != seats + 1 or not "".join(words).isdigit(): raise referee.InputError("bad")
        return Race(seed, *map(int, words))
"""
BIDS = """\
import json, math, referee
class Bids(referee.SimultaneousState, referee.UnwritableState, referee.ObservedState):
    bids = None
    def seats_to_move(self): return [0, 1]
    def view(self, seat): return "Bid."
    def observation(self, seat): return {"seat": seat}
    def check_move(self, seat, move):
        try: fine = 0 <= json.loads(move)["bid"] <= 9
        except Exception: fine = False
        if not fine: raise referee.BAD_MOVE_TEXT.broken("A bid is from 0 to 9.")
    def play_step(self, moves): self.bids = [json.loads(moves[seat])["bid"] for seat in (0, 1)]
    def score(self, seat): return self.bids[seat] if self.bids else 0
    def outcome(self): return self.bids and referee.Outcome.drawn("sold")
class Game(referee.UnlistedGame, referee.ScoredGame):
    def lowest_score(self, seats): return 0
    def random_move(self, view, chance): return json.dumps({"bid": chance.randrange(10)})
    def start(self, seats, seed, position=None): return Bids()
"""
REFUSAL = 'if move not in ("1", "2", "roll"): raise'
SHALLOW = "new = Race(0, self.turn, *self.at); new.dice = self.dice; return new"

# The check, what to replace and by what, a piece of the line that is blamed, and of the message.
FAILURES = [
    ("loads", "return Race(seed", "Race(seed", "def start", "start() gave None"),
    ("loads", "Random(seed)", "Random(__import__('numpy').random.RandomState(seed))", "dice", "small_seed"),
    ("loads", "def score(self, seat)", "def score(self)", "def score", "hides the method"),
    ("turns", "return self.turn\n", "return self.turn + 7\n", "def to_move", "to_move() gave 7"),
    ("turns", '"roll"]', '"roll"] * (self.at[0] < 1)', "def moves", "has no move"),
    ("listed-moves", '"roll"]', '"roll", "3"]', REFUSAL, "play('3') raised the foul"),
    ("listed-moves", '["1",', '["1 step",', "def moves", "without spaces"),
    ("listed-moves", '["1",', '["2", "1",', "def moves", "'2' twice"),
    ("junk-moves", REFUSAL, "if move != 'roll' and int(move) > 2: raise", "int(move) > 2", "ValueError"),
    ("junk-moves", REFUSAL, "if move not in self.moves(): move = '1'; 0 and", "def play", "is accepted"),
    ("junk-moves", "illegal_move(move, \"no\", self.moves())", "Rule('x', referee.Kind.CHEATING, '').broken('')", REFUSAL, "`rules`"),
    ("refused-moves", REFUSAL, "if move not in self.moves(): self.pass_on(); raise", "raise referee.ill", "was refused, position()"),
    ("refused-moves", REFUSAL, "if move not in self.moves(): self.dice.random(); raise", "def play", "some time after"),
    ("repeats", "Random(seed)", "Random()", "def play", "the same seed"),
    ("repeats", "random.Random(seed)", "random.seed(seed) or Shared()", "def play", "another match"),
    ("copies", "return super().copy()", "return __import__('copy').copy(self)", "def copy", "on a copy"),
    ("copies", "return super().copy()", SHALLOW, "def copy", "in a copy"),
    ("queries", "return self.at[side]", "return self.at.reverse() or 0", "def evaluate", "after evaluate("),
    ("queries", "cells = [", "self.turn = 0; cells = [", "def picture", "after picture()"),
    ("positions", '(position or "0 "', '("0 "', "def start", "UnwritableState"),
    ("positions", 'return " ".join', 'return "\\n".join', "def position", "one line"),
    ("views", "return self.position()", "return self.at", "def view", "ObservedState"),
    ("pictures", "range(GOAL + 4)", "range(4)", "def picture", "not one of its cells"),
    ("pictures", "x, 0)", "x, 0, 'round')", "def picture", "the shapes are"),
    ("pictures", '{"0": "from"}', '{"a1": "from"}', "def explain", "'a1'"),
    ("scores", "return self.at[seat]", "return float('nan')", "def score", "finite number"),
    ("scores", "return self.at[side]", "return None", "def evaluate", "Give a number"),
    ("outcomes", 'by_score("home", self.at)', 'won_by(5, "home")', "def outcome", "The sides are"),
    ("outcomes", 'Outcome.by_score("home", self.at)', 'Outcome("", [1, 2])', "def outcome", "groups"),
    ("removal", "self.gone.add(seat); ", "", "def remove", "still gets a turn"),
]  # fmt: skip
SHARED_DICE = "class Shared:\n    def randint(self, *bounds): return random.randint(*bounds)\n"


@pytest.fixture
def write(tmp_path):
    def write(old="", new="", text=RACE):
        assert old in text
        (tmp_path / "race.py").write_text(text.replace(old, new, 1) + SHARED_DICE)
        return tmp_path / "race.py"

    return write


def findings(path, matches=2):
    return check_in_process(find_game(str(path)).spec, matches)


def blamed(finding):
    file, _, line = finding.place.rpartition(":")
    with open(file) as lines:
        return lines.readlines()[int(line) - 1]


@pytest.mark.parametrize("text", [RACE, BIDS], ids=["turns", "every other kind"])
def test_a_sound_game_has_no_findings(write, text):
    assert findings(write(text=text), 4) == []


@pytest.mark.parametrize(
    ("check", "old", "new", "line", "says"), FAILURES, ids=[row[0] for row in FAILURES]
)
def test_a_broken_game_fails_its_check_at_its_line(write, check, old, new, line, says):
    (failure,) = (each for each in findings(write(old, new)) if each.level == "failure")
    assert (failure.check, line in blamed(failure), says in str(failure)) == (check, True, True)


@pytest.mark.parametrize(
    ("check", "old", "new", "says"),
    [
        ("junk-moves", "0 <= json.loads(move)[\"bid\"] <= 9", "not json.loads(move)['bid'] < 0", "finite"),
        ("scores", "return 0\n", "return 9\n", "a foul would pay"),
        ("scores", "if self.bids else 0", "if self.bids else None", "end a match early"),
        ("views", '{"seat": seat}', "{seat}", "JSON"),
        ("listed-moves", "randrange(10)", "randrange(10, 20)", "random one"),
        ("turns", "[0, 1]\n", "[]\n", "no seat"),
    ],
)  # fmt: skip
def test_a_broken_game_of_another_kind_fails_too(write, check, old, new, says):
    failure = findings(write(old, new, BIDS))[0]
    assert (failure.level, failure.check, says in str(failure)) == ("failure", check, True)


def test_a_game_that_never_ends_fails_unless_it_sets_a_limit(write, monkeypatch):
    monkeypatch.setattr("referee.engine.game.Game.max_turns", 50)
    endless = RACE.replace("max(self.at) >= GOAL", "False").replace("GOAL = 9", "GOAL = 200")
    (failure,) = findings(write(text=endless))
    assert (failure.check, len(failure.moves)) == ("ends", 50) and "def outcome" in blamed(failure)
    limited = write().with_name("limited.py")
    limited.write_text(endless.replace("seats = (2, 3)", "max_turns = 20"))
    assert findings(limited) == []


@pytest.mark.parametrize(
    ("check", "old", "new", "says"),
    [
        ("views", "seats = (2, 3)", "hidden = True", "always the whole position"),
        ("files", "GOAL = 9", "GOAL = int(open(__file__[:-2] + 'txt').read())", "race.txt"),
        ("files", "GOAL = 9", "GOAL = int(referee.DataFile('race.txt', private=True).read_text())", "as it loads"),
        ("positions", "raise referee.InputError", "raise ValueError", "referee.InputError"),
        ("junk-moves", '("1", "2", "roll")', '("1", "2", "roll", "0")', "play('0') is accepted"),
        ("listed-moves", "def moves", "def unlisted", "only its start was checked"),
    ],
)  # fmt: skip
def test_a_doubtful_game_gets_a_warning(write, check, old, new, says):
    write(old, new).with_suffix(".txt").write_text("9")
    (warning,) = findings(write(old, new))
    assert (warning.level, warning.check, says in str(warning)) == ("warning", check, True)


def test_the_seed_and_the_moves_of_a_failure_show_it_again(write):
    path = write("return self.at[seat]", "return self.at[seat] / (self.at[seat] < 6)")
    (failure,) = findings(path)
    state = find_game(str(path)).start(failure.seats, failure.seed)
    for step in failure.moves:
        assert max(state.at) < 6
        play_step(state, step)
    assert max(state.at) >= 6


@pytest.mark.parametrize(
    ("mistake", "says"),
    [
        ("import time; time.sleep(60)", "has not returned after 0.5 s"),
        ("os._exit(7)", "ended the process, with status 7"),
    ],
)
def test_a_game_that_hangs_or_dies_is_a_failure(write, mistake, says):
    path = write(REFUSAL, f"if move == '?' and self.at[0]: {mistake}\n        {REFUSAL}")
    (failure,) = check_guarded(Request(str(path), {}, 1, 0, patience=0.5)).findings
    assert failure.message == f"play('?') {says}" and failure.moves
    assert "exit" in mistake or mistake in blamed(failure)


def test_play_that_depends_on_the_hash_seed_fails_with_status_1(write):
    path = write('["1", "2", "roll"]', 'list({"1", "2", "roll"})')
    report = referee_json("check-game", path, "--matches", 1, status=1)
    (failure,) = report["findings"]
    assert not report["passed"] and "in another process, moves()" in failure["message"]
    statuses = {check["name"]: check["status"] for check in report["checks"]}
    assert statuses == dict.fromkeys(CHECKS, "pass") | {"repeats": "failure"}


def test_a_game_that_does_not_load_fails_and_a_mistyped_option_is_bad_input(write):
    said = referee("check-game", write("GOAL = 9", "import absent"), status=1).stdout
    assert "race.py:3: failure (loads)" in said and "-m pip" in said and "skipped" in said
    assert "unknown option 'x'" in referee("check-game", write(), "-o", "x=1", status=2).stderr


def test_a_new_game_passes_and_is_never_written_over(tmp_path):
    referee("new", "game", folder := tmp_path / "Five Stones")
    report = referee_json("check-game", folder, "-o", "size=4", "--matches", 2)
    assert (report["game"], report["passed"], report["findings"]) == ("five-stones", True, [])
    assert "already has game.py" in referee("new", "game", folder, status=2).stderr


def test_an_explanation_that_fails_is_found_before_a_page_needs_it(write):
    broken = "Game(referee.ExplainedGame, referee.UnlistedGame, referee.ScoredGame):\n    def how_to_play(self, seats): return 7"
    path = write("Game(referee.UnlistedGame, referee.ScoredGame):", broken, BIDS)
    (failure,) = (each for each in findings(path) if each.level == "failure")
    assert failure.check == "pictures" and "how_to_play(2) raised TypeError" in failure.message
