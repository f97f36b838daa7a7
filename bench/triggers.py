"""What ten typical triggers on each seat add to a match.

Two `builtin:random` bots, real processes on real sockets, play each deal with and without a
trigger file, in alternating order. No trigger ever ends the match or is used up, so both
matches have the same moves and all ten are checked after every ply.

The target is judged on the time of play: setting up the match, and every ply after the first.
That leaves out the bots' start-up, which would hide the cost. A deal's second match is quicker, as
the game has cached its moves. So each ratio is a median over couples of deals, one in each order.
The referee's own CPU time is given too, as it suffers less from a busy machine.
"""

import argparse
import time
from statistics import geometric_mean, median
from typing import NamedTuple

from referee.admin.match.events import Moved
from referee.admin.match.match import Match
from referee.admin.match.play import start_player
from referee.admin.match.settings import MatchSettings, match_settings
from referee.engine.files.text import Source
from referee.engine.game import Game
from referee.engine.registry import find_game
from referee.proxy.players.builtin import builtin_bot

TARGET = 1.25

_EVERY_GAME = """
(define plies 0)
(action-set-timer 1000000 0)
(action-start-timer)
(add-trigger (lambda () (if-unit 'this '== 0 'all)) (lambda () (add-message "Wiped out") #t))
(add-trigger (lambda () (if-opponents 'this '== 0)) (lambda () (action-victory)))
(add-trigger (lambda () (if-timer '== 0)) (lambda () (add-message "Too late") (action-defeat)))
(add-trigger (lambda () (if-kills 'this '>= 500 'all)) (lambda () (action-victory)))
(add-trigger (lambda () (if-score 'any '>= 50000)) (lambda () (action-draw)))
(add-trigger (lambda () (and (= (this-player) 0) (if-elapsed '>= 1000000)))
             (lambda () (action-defeat)))
"""
_OWN_CONDITIONS = {
    "squadron": (
        "(if-unit 'this '>= 20 'unit-fighter)",
        "(if-deaths 'this '>= 500 'unit-bomber)",
        "(if-resource-most 'this '>= 200 'cards)",
        "(if-unit-most 'this '>= 20 'unit-bomber)",
    ),
    "hexwar": (
        "(if-deaths 'this '>= 9 'unit-cavalry)",
        "(if-resource-most 'this '>= 9 'hit-points)",
        "(if-near 'this '>= 8 'units '(0 0))",
        "(if-near-unit 'this '>= 4 'unit-cavalry 'unit-tower)",
    ),
    "chess": (
        "(if-deaths 'this '>= 10 'unit-queen)",
        "(if-resource-most 'this '>= 200 'material)",
        "(if-near 'this '>= 5 'all '(3 3 4 4))",
        "(if-near-unit 'this '>= 8 'unit-knight 'unit-king)",
    ),
}


class Cost(NamedTuple):
    plies: int
    play: float
    cpu: float
    whole: float  # With the start-up of the bots.


def ten_triggers(game: str) -> Source:
    own = (f"(add-trigger (lambda () {test}) action-victory)" for test in _OWN_CONDITIONS[game])
    return Source("ten.scm", _EVERY_GAME + "\n".join(own))


def measure(game: Game, settings: MatchSettings, seed: int) -> Cost:
    began = time.perf_counter()
    players = [start_player(builtin_bot("random"), game, settings, seed + n) for n in range(2)]
    try:
        launched, cpu = time.perf_counter(), time.process_time()
        match = Match(settings, players, seed)
        set_up = time.perf_counter() - launched
        events = match.events()
        next(event for event in events if isinstance(event, Moved))
        playing = time.perf_counter()
        for _ in events:
            pass
        ended, cpu = time.perf_counter(), time.process_time() - cpu
    finally:
        for player in players:
            player.close()
    if any(player.foul for player in match.log().result.players):
        raise SystemExit(f"a bot fouled in {game.name} with seed {seed}")
    return Cost(match.turns, set_up + ended - playing, cpu, ended - began)


def compare(name: str, deals: int) -> None:
    game = find_game(name)
    both = [match_settings(game, 2), match_settings(game, 2, triggers=ten_triggers(name))]
    pairs = []
    for seed in range(deals):
        order = -1 if seed % 2 else 1
        plain, scripted = [measure(game, settings, seed) for settings in both[::order]][::order]
        if plain.plies != scripted.plies:
            raise SystemExit(f"the triggers changed a match of {name} (seed {seed})")
        pairs.append((plain, scripted))

    def ratio(field: str) -> float:
        each = [getattr(b, field) / getattr(a, field) for a, b in pairs]
        return median(map(geometric_mean, zip(each[::2], each[1::2], strict=True)))

    without, with_ten = (median(pair[n].play / pair[n].plies for pair in pairs) for n in (0, 1))
    verdict = "met" if ratio("play") <= TARGET else "MISSED"
    print(
        f"{name:9}{without * 1e6:5.0f} µs a ply without, {with_ten * 1e6:4.0f} with: "
        f"play x{ratio('play'):.2f} (target x{TARGET}, {verdict}); "
        f"referee's CPU x{ratio('cpu'):.2f}; with start-up x{ratio('whole'):.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="60 deals of each game, not 16")
    deals = 60 if parser.parse_args().full else 16
    for name in _OWN_CONDITIONS:
        compare(name, deals)


if __name__ == "__main__":
    main()
