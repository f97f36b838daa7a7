"""Engines in every command that takes a bot."""

import json

from tests.engines import scripted
from tests.support import referee, referee_json

MATE_IN_ONE = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"


def contest(folder, game, **players):
    path = folder / "contest.yml"
    lines = [f"  {name}: {json.dumps(spec)}\n" for name, spec in players.items()]
    path.write_text(f"game: {game}\noptions: {{max-plies: 2}}\nplayers:\n{''.join(lines)}")
    return "run", path, "--out", folder / "out", "-j", 1


def test_play_and_probe_refuse_a_game_that_the_engine_lacks(tmp_path):
    for command, *others in (("play", "builtin:random"), ("probe",)):
        done = referee(command, "chess/duck", f"e={scripted()}", *others, status=2, cwd=tmp_path)
        assert "the engine e cannot play chess/duck" in done.stderr


def test_a_contest_goes_on_without_an_engine_that_lacks_the_game(tmp_path):
    players = {"fish": scripted(), "ada": "builtin:random", "bob": "builtin:random"}
    done = referee(*contest(tmp_path, "chess/duck", **players), "--json")
    assert sorted(row["name"] for row in json.loads(done.stdout)["standings"]) == ["ada", "bob"]
    assert "fish is left out" in done.stderr
    assert "cannot play chess/duck" in done.stderr


def test_a_contest_points_at_an_engine_that_it_cannot_use(tmp_path):
    for game, words, problem in (("chess", "Hsah=1", "'Hash'"), ("chess/duck", "", "cannot play")):
        run = contest(tmp_path, game, ada="builtin:random", fish=scripted(words))
        error = referee(*run, status=2).stderr
        assert "contest.yml:5:" in error
        assert problem in error


def test_cases_try_an_engine_and_those_of_other_games_are_skipped(tmp_path):
    for name, game, move in (("a", "", "a1a8"), ("b", "", "a1a7"), ("c", "/extinction", "a1a8")):
        position = MATE_IN_ONE if not game else "rnbqkbnr/p7/8/8/8/8/1P6/RNBQKBNR w - - 0 1"
        body = f'<POSITION text="{position}"/><MOVE text="{move}"/>'
        (tmp_path / f"{name}.xml").write_text(f'<CASE game="chess{game}">{body}</CASE>')
    cases = referee_json("test", tmp_path, "--player", scripted("a1a8"), status=1)["cases"]
    assert [case["status"] for case in cases] == ["pass", "fail", "skip"]


def test_probe_finds_an_engine_that_ignores_the_position(tmp_path):
    flags = ("--budget", "300ms", "--out", tmp_path)
    found = referee_json("probe", "chess", scripted("a1a1"), *flags, status=1)["findings"]
    assert [finding["kind"] for finding in found] == ["CHEATING"]
