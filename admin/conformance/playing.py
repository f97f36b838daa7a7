"""Plays a random match, and plays it again to see that it goes the same way."""

import time
from collections.abc import Callable
from random import Random

from referee.admin.conformance.findings import Checked, Failed, Tell, Trace
from referee.admin.conformance.walk import Walk, difference
from referee.engine.board import BoardState
from referee.engine.clashes import ALWAYS_CALLED, name_clash
from referee.engine.files.errors import excerpt
from referee.engine.game import Game
from referee.engine.steps import Step, random_step

UNLISTED = "the game lists no moves, and has no random_move()"

_TRACED = 400  # Steps. Later ones are only played.
_SECONDS_A_MATCH = 60
_SOMETIMES_CALLED = "moves", "copy", "is_out", "remove", "picture", "explain", "census", "evaluate"
_ADVICE = {
    "repeats": "Take all chance from random.Random(seed), and keep a match's data in its state.",
    "copies": "Copy every list, dict and Random in copy(), or leave it to the default.",
    "queries": "Only playing a move may change a state, or draw from its Random.",
    "refused-moves": "Check all of a move, and raise the foul, before you change anything.",
}


def play_at_random(game: Game, seats: int, seed: int, plies: int | None, tell: Tell) -> Trace:
    """To the end, or for so many `plies`."""
    walk, chance, began = Walk(game, seats, seed, tell), Random(seed), time.monotonic()
    _check_names(walk)
    seen, limit = [walk.look()], walk.game.max_turns
    while not walk.is_over() and len(walk.steps) < min(limit, plies or limit):
        if time.monotonic() - began > _SECONDS_A_MATCH:
            message = f"a random match was still going after {_SECONDS_A_MATCH} s"
            walk.warn("ends", message, "Set max_turns to what you can wait for.", walk.line_of())
            break
        if not (step := _choose(walk, chance)):
            break
        walk.play(step)
        if len(walk.steps) <= _TRACED:
            seen.append(walk.look())
    if len(walk.steps) >= limit >= Game.max_turns and not walk.is_over():
        advice = "Add a rule that ends it, or set max_turns, at which a match is drawn."
        message = f"a random match was still going after {limit:,} turns"
        raise walk.failure("ends", message, advice, walk.line_of("outcome"))
    walk.look()
    ended = walk.is_over() or len(walk.steps) >= limit
    for check in ("ends", "outcomes"):
        tell(Checked(check, "" if ended else "no match was played to its end"))
    return Trace(seats, seed, walk.steps[:_TRACED], seen)


def _check_names(walk: Walk) -> None:
    for name in (*ALWAYS_CALLED, *_SOMETIMES_CALLED) if isinstance(walk.state, BoardState) else ():
        if clash := name_clash(walk.state, [name]):
            place = walk.line_of(name, "__init__")
            if name in ALWAYS_CALLED:
                raise walk.failure("loads", clash, "", place)
            walk.warn("loads", clash, "", place)


def _choose(walk: Walk, chance: Random) -> Step | None:
    if not isinstance(walk.state, BoardState):
        return None
    with walk.calling("listed-moves", "random_move()"):
        step = random_step(walk.game, walk.state, walk.seats, chance)
    if step and (odd := [move for move in step.values() if not isinstance(move, str)]):
        message = f"random_move() gave {excerpt(repr(odd[0]))}"
        raise walk.failure("listed-moves", message, "Give text.", walk.line_of("random_move"))
    if step:
        return step
    place = walk.line_of("moves_for", "moves")
    if walk.steps:
        advice = "End the game in outcome(), or list a move such as 'pass'."
        raise walk.failure("turns", "a seat has no move, and the game is not over", advice, place)
    advice = "Define moves(), or inherit from referee.UnlistedGame: built-in bots need one."
    walk.warn("listed-moves", f"{UNLISTED}, so only its start was checked", advice, place)
    return None


def play_again(
    game: Game, trace: Trace, tell: Tell, check: str, cause: str, probe: Callable[[Walk], object]
) -> None:
    """Calls `probe` before each step and after the last. If play then differs, `check` fails."""
    walk = Walk(game, trace.seats, trace.seed, tell)
    for expected, step in zip(trace.seen, (*trace.steps, None), strict=True):
        probe(walk)
        expect(walk, expected, check, cause)
        if step:
            try:
                walk.play(step, check)
            except Failed as failed:
                raise _blame(walk, check, cause, failed.finding.message) from None


def expect(
    walk: Walk, seen: dict[str, str], check: str, cause: str, place: str | None = None
) -> None:
    try:
        changed = difference(seen, walk.look())
    except Failed as failed:
        changed = failed.finding.message
    if changed:
        raise _blame(walk, check, cause, changed, place)


def _blame(walk: Walk, check: str, cause: str, effect: str, place: str | None = None) -> Failed:
    methods = ["play_step", "play"] if walk.steps or check == "refused-moves" else []
    if check == "copies":
        methods = ["copy", "__deepcopy__", "__init__"]
    elif effect.startswith("moves()") and check == "repeats":
        methods = ["moves_for", "moves"]
    advice = _ADVICE[check]
    if "process" in cause:
        advice += " Sort a set before you go through it, and use neither hash() nor id()."
    return walk.failure(check, f"{cause}, {effect}", advice, place or walk.line_of(*methods))


def check_repeats(game: Game, trace: Trace, tell: Tell, cause: str) -> None:
    play_again(game, trace, tell, "repeats", cause, lambda walk: None)


def check_matches_keep_apart(game: Game, trace: Trace, tell: Tell) -> None:
    """One instance of a game serves many matches, and a hosted contest plays them at once."""

    def start_another(walk: Walk) -> None:
        if len(walk.steps) < 3:
            with walk.calling("repeats", "start()"):
                walk.game.start(walk.seats, walk.seed + 1)

    play_again(game, trace, tell, "repeats", "once another match had begun", start_another)
