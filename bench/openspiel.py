"""How many of OpenSpiel's games play through us, with the returns that OpenSpiel itself gives.

Each game plays one seeded match between launched random bots. The log's moves are played
again on a bare OpenSpiel state, and another process verifies the log.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter, deque
from pathlib import Path
from typing import Any

import pyspiel

from bench.measure import report
from referee.admin.match.events import Moved
from referee.admin.match.log import Log
from referee.admin.match.log_xml import read_log, write_log
from referee.admin.match.play import play_match
from referee.admin.match.replay import replay, verify_log
from referee.admin.match.settings import match_settings
from referee.cli.match_flags import MatchFlags
from referee.engine.games.openspiel.catalogue import catalogue
from referee.engine.games.openspiel.state import OpenSpielState
from referee.engine.registry import find_game

TARGET = 100


def returns_in_openspiel(log: Log) -> list[float]:
    """Each seat's actions are found from the log's moves. Only chance is taken from our state."""
    match = replay(log)
    moves = deque(event.ply.words() for event in match.events() if isinstance(event, Moved))
    assert isinstance(match.state, OpenSpielState)
    history = match.state.spiel.full_history()
    chance = deque(each.action for each in history if each.player == pyspiel.PlayerId.CHANCE)
    state = match.state.spiel.get_game().new_initial_state()
    while not state.is_terminal():
        if state.is_chance_node():
            assert dict(state.chance_outcomes())[chance[0]] > 0
            state.apply_action(chance.popleft())
        elif state.is_simultaneous_node():
            state.apply_actions([action(state, seat, moves) for seat in range(state.num_players())])
        else:
            state.apply_action(action(state, state.current_player(), moves))
    assert not moves and not chance
    return list(state.returns())


def action(state: Any, seat: int, moves: deque[str]) -> int:
    if not (legal := state.legal_actions(seat)):
        return 0
    named = {re.sub(r"\s", "_", state.action_to_string(seat, each)): each for each in legal}
    move = moves.popleft()
    return int(named[move] if move in named else move.rpartition("#")[2])


def problem_with(log: Log) -> str | None:
    log = read_log(write_log(log), "the log")
    if fouls := [player.foul for player in log.result.players if player.foul]:
        return str(fouls[0])
    if problem := verify_log(log):
        return problem
    ours, theirs = [player.score for player in log.result.players], returns_in_openspiel(log)
    return None if ours == theirs else f"the log has {ours}, and OpenSpiel gives {theirs}"


def count_passes(names: list[str], folder: Path) -> int:
    for number, name in enumerate(names):
        game = find_game(name)
        bots = MatchFlags().bots(["builtin:random"] * game.seats[0])
        log = play_match(match_settings(game, len(bots)), bots, seed=1)
        if problem := problem_with(log):
            print(f"{name} FAILED: {problem}")
        else:
            (folder / f"{number}.xml").write_bytes(write_log(log))
    command = [sys.executable, "-m", "referee", "verify", str(folder), "--json"]
    checked = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
    for failure in checked["problems"]:
        print(f"{names[int(Path(failure['log']).stem)]} FAILED: {failure['problem']}")
    return int(checked["verified"])


def main() -> None:
    entries = catalogue()
    with tempfile.TemporaryDirectory() as folder:
        passed = count_passes([entry.name for entry in entries if not entry.refused], Path(folder))
    refusals = Counter(entry.refused for entry in entries if entry.refused)
    for reason, count in refusals.most_common():
        print(f"{count} refused: {reason}")
    figure = f"{passed} of {len(entries)}, and {refusals.total()} are refused"
    met = passed >= TARGET and passed + refusals.total() == len(entries)
    report("Games that verify with OpenSpiel's returns", figure, f"at least {TARGET}", met)


if __name__ == "__main__":
    main()
