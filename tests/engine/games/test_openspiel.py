"""OpenSpiel's games: a sample of every kind. `python -m bench.openspiel` plays them all."""

import json
import sys
from collections import Counter

import pyspiel
import pytest
from lxml import etree

from bench.openspiel import problem_with
from referee import Foul, InputError
from referee.admin.match.log_xml import read_log, write_log
from referee.admin.match.replay import verify_log
from referee.engine.files.text import Source
from referee.engine.games.openspiel.catalogue import catalogue
from referee.engine.games.openspiel.text import moves_of
from referee.engine.kinds import default_measure, lowest_score
from referee.engine.registry import find_game
from tests.players import local_match
from tests.support import referee, referee_json

ILLEGAL = {"lapses": {2: b'<MOVE text="no-such-move"/>\n'}}


def game(name, **options):
    return find_game(f"openspiel/{name}", options)


def messages(bot, tag):
    return [node for node in map(etree.fromstring, bot.heard) if node.tag == tag]


@pytest.mark.parametrize(
    ("name", "seats", "options"),
    [
        ("tic_tac_toe", 2, {}),
        ("twixt", 2, {}),  # Terminal colours.
        ("pig", 3, {"winscore": 10}),  # Chance in the open.
        ("universal_poker", 3, {}),
        ("oh_hell", 3, {}),  # Only an information state.
        ("spades", 4, {}),  # Partners.
        ("tiny_hanabi", 2, {}),  # One score for all.
        ("matrix_pd", 2, {}),  # One simultaneous step.
        ("goofspiel", 2, {}),  # Many, with chance between them.
        ("solitaire", 1, {}),  # Moves that are not ASCII.
        ("cliff_walking", 1, {}),  # Rewards along the way.
    ],
)
def test_a_match_verifies_with_openspiels_returns(name, seats, options):
    match, bots = local_match(f"openspiel/{name}", [{}] * seats, 7, options)
    log = match.run()
    assert log.result.turns > 0 and problem_with(log) is None
    for seat, bot in enumerate(bots):
        (last,) = messages(bot, "TEND")
        assert last.get("position") == match.state.view(seat)
        assert "x1b" not in "".join(bot.heard)
        assert match.state.picture(seat).text.strip()


def test_the_catalogue_says_why_a_game_is_refused():
    refused = {entry.name[10:]: entry.refused for entry in catalogue() if entry.refused}
    assert len(catalogue()) - len(refused) >= 100
    for name, words in [
        *((own, "generator") for own in ("tarok", "negotiation", "stones_and_gems")),
        ("bridge_uncontested_bidding", "generator"),
        ("misere", "wraps"),
        ("repeated_poker", "wraps"),
        ("mfg_garnet", "mean-field"),
        ("efg_game", "file"),
        ("crossword", "files"),
    ]:
        with pytest.raises(InputError, match=words) as caught:
            game(name)
        assert refused[name] in caught.value.message


def test_without_the_extra_one_line_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    done = referee("play", "openspiel/hex", "builtin:random", "builtin:random", status=2)
    assert done.stderr == "error: OpenSpiel's games need: pip install 'referee[openspiel]'\n"
    names = [each["name"] for each in referee_json("games")["games"]]
    assert [name for name in names if "spiel" in name] == ["openspiel"]


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("hanabi", {"colors": 9}, "colors=9: .*num_colors"),  # It calls abort().
        ("universal_poker", {"numRanks": 0}, "invalid number of ranks"),  # It calls exit().
        ("connect_four", {"rows": 0}, "rows=0: it crashed"),
        ("go", {"board_size": 40}, "up to 19"),
        ("hex", {"board_size": 0}, "no legal action"),
        ("go", {"komi": "nan"}, "'komi' must be a number"),
        ("kuhn_poker", {"players": 1}, "from 2 up to 10"),
        ("connect_four", {"row": 3}, "did you mean 'rows'"),
        ("hanabi", {"random_start_player": True}, "generator of its own"),
        ("kuhn-poker", {}, "did you mean 'kuhn_poker'"),
        ("", {}, "referee games openspiel"),
    ],
)
def test_a_bad_parameter_is_explained_without_noise(name, options, words, capfd):
    with pytest.raises(InputError, match=words):
        game(name, **options)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("name", "option", "words"),
    [
        ("bargaining", '<OPTION name="instances_file" value="own.txt"/>', "names a file"),
        ("colored_trails", '<OPTION name="boards-file" value="own.txt"/>', "names a file"),
        ("bargaining(instances_file=own.txt)", "", "has no game"),
        ("misere", '<OPTION name="game" value="efg_game(filename=own.txt)"/>', "wraps"),
    ],
)
def test_a_case_cannot_name_a_file(name, option, words, tmp_path):
    case = f'<CHEATING game="builtin:openspiel/{name}">{option}<MOVE text="x"/></CHEATING>'
    (tmp_path / "case.xml").write_text(case)
    done = referee("test", tmp_path / "case.xml", status=1)
    assert done.stdout.startswith("INVALID") and words in done.stdout


def test_a_warning_from_openspiel_is_passed_on_once(capfd):
    (warning,) = game("quoridor").warnings
    assert "known issues" in warning and capfd.readouterr().err == ""


def test_parameters_reach_openspiel_and_the_bots():
    options = {"board_size": 3, "komi": 0.5, "tensor": "observation"}
    match, bots = local_match("openspiel/go", options=options)
    match.run()
    (start,) = messages(bots[0], "START")
    told = {node.get("name"): node.get("value") for node in start}
    assert told == {"board-size": "3", "komi": "0.5", "tensor": "observation"}
    turn = messages(bots[0], "TURN")[2]
    seen = json.loads(turn.get("observation"))
    state = pyspiel.load_game("go(board_size=3,komi=0.5)").new_initial_state()
    for action in seen["history"]:
        state.apply_action(action)
    assert turn.get("position") == state.observation_string(0)
    assert (seen["legal_actions"], seen["tensor"]) == (
        state.legal_actions(),
        state.observation_tensor(0),
    )
    assert turn.get("moves").split()[-1] == "B_PASS"


def test_seats_follow_the_players_parameter_or_set_it():
    assert list(game("kuhn_poker", players=3).seats) == [3]
    assert game("kuhn_poker").start(3, 0).spiel.num_players() == 3
    assert (lowest_score(game("kuhn_poker"), 2), game("crazy_eights").seats[0]) == (-2, 5)
    with pytest.raises(InputError, match="is for 3 players, not 2"):
        game("kuhn_poker", players=3).check_seats(2)


@pytest.mark.parametrize(
    ("name", "options", "measure", "hidden"),
    [
        ("chess", {}, "wins", False),
        ("maedn", {}, "wins", False),
        ("liars_dice", {}, "wins", True),
        ("kuhn_poker", {}, "score", True),
        ("skat", {}, "score", True),
        ("matrix_pd", {}, "score", False),
        ("catch", {}, "score", False),
        ("goofspiel", {}, "wins", False),
        ("goofspiel", {"returns_type": "total_points", "imp_info": True}, "score", True),
    ],
)
def test_the_loaded_game_gives_the_measure_and_whether_it_hides(name, options, measure, hidden):
    loaded = game(name, **options)
    assert (default_measure(loaded, loaded.seats[0]), loaded.hidden) == (measure, hidden)


def test_partners_win_together():
    log = local_match("openspiel/euchre", [{}] * 4)[0].run()
    outcomes = [player.outcome for player in log.result.players]
    assert outcomes[:2] == outcomes[2:] and set(outcomes) == {"victory", "defeat"}


def test_triggers_see_the_return_so_far():
    trigger = "(add-trigger (lambda () (if-score 'this '>= 20)) (lambda () (action-victory)))"
    match, _ = local_match("openspiel/2048", [{}], triggers=Source("t.scm", trigger))
    (player,) = match.run().result.players
    assert player.outcome == "victory" and 20 <= player.score < 60


def test_a_move_that_openspiel_would_let_pass_is_a_foul():
    state = game("mancala").start(2, 0)
    with pytest.raises(Foul, match="illegal-move"):
        state.play("8")  # One of the other side's pits.
    assert state.spiel.history() == []


def test_chance_follows_the_seed_and_openspiels_odds():
    def first_tiles(seed):
        return tuple(game("2048").start(1, seed).view(0).split())

    assert first_tiles(1) == first_tiles(1) != first_tiles(2)
    tiles = Counter(tile for seed in range(300) for tile in first_tiles(seed))
    assert tiles["2"] + tiles["4"] == 600 and 40 < tiles["4"] < 80


@pytest.mark.parametrize("name", ["kuhn_poker", "goofspiel"])
def test_a_stand_in_plays_on_for_an_offender(name, tmp_path):
    later = {"lapses": {4: ILLEGAL["lapses"][2]}} if name == "goofspiel" else {}
    match, bots = local_match(f"openspiel/{name}", [ILLEGAL, {}, {}, later])
    log = match.run()
    assert match.state.spiel.is_terminal() and len(messages(bots[0], "TURN")) == 1
    assert log.result.players[0].rank == 4
    assert verify_log(read_log(write_log(log), "log")) is None
    for seat, case in log.cases.items():
        (tmp_path / f"{seat}.xml").write_text(case)
    assert len(log.cases) == 1 + bool(later)
    referee("test", tmp_path)


@pytest.mark.parametrize(
    ("strings", "moves"),
    [
        (["Draw stock", "K♠ ← Q♥"], ["Draw_stock", "K♠_←_Q♥"]),
        (["a b", "a_b", "", "c"], ["a_b#0", "a_b#1", "#2", "c"]),
        (["\x1b[31mred\x1b[0m", "two\nlines\x07"], ["red", "two_lines\\x07"]),
        (["a", "a", "a#1"], ["a#0", "a#1", "a#1#2"]),
    ],
)
def test_every_action_gets_one_word_of_its_own(strings, moves):
    assert moves_of(dict(enumerate(strings))) == {move: at for at, move in enumerate(moves)}
