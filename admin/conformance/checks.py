"""Runs the checks on a game, in this process."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from random import Random

from referee.admin.conformance import moves, pictures, playing, states
from referee.admin.conformance.findings import Checked, Failed, Finding, Tell, Trace
from referee.admin.conformance.walk import Walk
from referee.engine.board import BoardGame
from referee.engine.game import Game, GameSpec
from referee.engine.registry import plugin_at
from referee.engine.seeds import derive
from referee.engine.steps import Step

_PROBED = 8  # Positions of each match, beside its first and its last.
_USUAL_MATCHES, _ENOUGH_SECONDS = 10, 20  # Unless a number is asked for, either ends the checks.
_OF_MOVES = ("listed-moves", "junk-moves", "refused-moves", "removal")

_Probe = Callable[[Walk, Step | None], object]


def check_game(game: Game, matches: int | None, seed: int, plies: int | None, tell: Tell) -> None:
    """Takes the numbers of seats in turn, the most first. `plies` cuts each match short."""
    tables, began = sorted(game.seats, reverse=True), time.monotonic()
    traces: list[Trace] = []
    with _until_failure(tell):
        for number in range(matches or _USUAL_MATCHES):
            seats, deal = tables[number % len(tables)], derive(seed, "check-game", number)
            traces.append(trace := playing.play_at_random(game, seats, deal, plies, tell))
            for check in ("loads", "turns", "scores", "views"):
                tell(Checked(check))
            tell(trace)
            _Probes(game, trace, plies // 10 if plies else _PROBED, tell).run()
            if not matches and time.monotonic() - began > _ENOUGH_SECONDS:
                break
        if game.hidden:
            first = traces[0]
            pictures.check_something_is_hidden(Walk(game, first.seats, first.seed, tell), traces)
    _check_files(game.spec, tell)


def check_in_another_process(game: Game, traces: Sequence[Trace], tell: Tell) -> None:
    with _until_failure(tell):
        for trace in traces:
            playing.check_repeats(game, trace, tell, "in another process")


@contextmanager
def _until_failure(tell: Tell) -> Iterator[None]:
    try:
        yield
    except Failed as failed:
        tell(failed.finding)


class _Probes:
    """Each probe gets a replay of its own, so that any change in play is known to be its doing."""

    def __init__(self, game: Game, trace: Trace, probed: int, tell: Tell) -> None:
        self._game, self._trace, self._tell = game, trace, tell
        self._chance, length = Random(trace.seed), len(trace.steps)
        self._probed = {0, length, *self._chance.sample(range(length), min(probed, length))}

    def run(self) -> None:
        """Raises if play does not repeat or cannot be copied, as all the rest depends on that."""
        game, trace, tell = self._game, self._trace, self._tell
        playing.check_repeats(game, trace, tell, "with the same seed and moves")
        playing.check_matches_keep_apart(game, trace, tell)
        tell(Checked("repeats"))
        if isinstance(game, BoardGame):
            self._replay("copies", "in a copy of the state", states.try_a_copy)
            tell(Checked("copies"))
        with self._checking("queries"):
            states.try_without_looking(game, trace, tell)
            self._before_steps("queries", "after evaluate()", states.try_queries)
        with _until_failure(tell):
            self._replay("queries", "after picture() and explain()", pictures.try_pictures)
        self._positions()
        if trace.steps:
            self._moves()
            return
        why = playing.UNLISTED if isinstance(game, BoardGame) else "its turns are not moves in text"
        for check in (*_OF_MOVES, "copies"):
            tell(Checked(check, why))
        if isinstance(game, BoardGame):
            with self._checking("junk-moves", "refused-moves"):
                walk = Walk(game, trace.seats, trace.seed, tell)
                if not walk.is_over():
                    step = dict.fromkeys(walk.to_move(), "?")
                    moves.try_junk_moves(walk, step, trace, self._chance)

    def _positions(self) -> None:
        if "position()" not in self._trace.seen[0]:
            self._tell(Checked("positions", "its state is an UnwritableState"))
            return
        with self._checking("positions"):
            cause = "once a position had been read"
            self._replay("repeats", cause, lambda walk, _: states.try_reading_back(walk))
            states.try_bad_positions(Walk(self._game, *self._trace[:2], self._tell))

    def _moves(self) -> None:
        def junk(walk: Walk, step: Step, chance: Random) -> None:
            moves.try_junk_moves(walk, step, self._trace, chance)

        def remove(walk: Walk, step: Step, chance: Random) -> None:
            states.try_removal(walk, chance)

        with self._checking("listed-moves"):
            self._before_steps("copies", "after other moves on copies", moves.try_listed_moves)
        with self._checking("junk-moves", "refused-moves"):
            self._before_steps("refused-moves", "some time after moves were refused", junk)
        if len(set(self._game.sides(self._trace.seats))) < 3:
            self._tell(Checked("removal", "it has fewer than three sides"))
            return
        with self._checking("removal"):
            self._before_steps("copies", "after remove() on a copy", remove)

    @contextmanager
    def _checking(self, *checks: str) -> Iterator[None]:
        with _until_failure(self._tell):
            yield
            for check in checks:
                self._tell(Checked(check))

    def _before_steps(
        self, check: str, cause: str, probe: Callable[[Walk, Step, Random], None]
    ) -> None:
        def unless_last(walk: Walk, step: Step | None) -> None:
            if step:
                probe(walk, step, self._chance)

        self._replay(check, cause, unless_last)

    def _replay(self, check: str, cause: str, probe: _Probe) -> None:
        steps = (*self._trace.steps, None)

        def now_and_then(walk: Walk) -> None:
            if len(walk.steps) in self._probed:
                probe(walk, steps[len(walk.steps)])

        playing.play_again(self._game, self._trace, self._tell, check, cause, now_and_then)


def _check_files(spec: GameSpec, tell: Tell) -> None:
    tell(Checked("files", "" if spec.plugin else "it is not a Python file of yours"))
    if not spec.plugin:
        return
    plugin = plugin_at(spec.plugin)
    for line in plugin.undeclared.values():
        place, _, message = line.partition(": warning: ")
        tell(Finding("warning", "files", message, place=place))
    for name in sorted(plugin.modules.libraries - {plugin.main.stem}):
        if (plugin.main.parent / f"{name}.py").is_file():
            message = f"`import {name}` gives the library, and not the {name}.py beside the game"
            tell(Finding("warning", "files", message, "If you meant your own, rename it."))
    for read in plugin.private_reads_on_loading()[:1]:
        message = f"it reads private data, {read.path.name}, as it loads"
        advice = "Built-in bots cannot load it then, and play at random. Read that in start()."
        tell(Finding("warning", "files", message, advice, read.place))
