"""One match of a game under test. What goes wrong in it gets its line, seed and moves."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from typing import Any, cast

from referee.admin.conformance.findings import Began, Calling, Failed, Finding, Played, Tell
from referee.engine.board import BoardGame, BoardState
from referee.engine.checked import checked_outcome, checked_score, needs_scores, observation_json
from referee.engine.files.errors import RefereeError, excerpt, place_in_game
from referee.engine.foul import Foul
from referee.engine.game import Game
from referee.engine.kinds import SimultaneousState, lowest_score
from referee.engine.steps import Step, is_writable, legal_moves, play_step, seats_to_move

_MEND = "An exception in a match is the game's failure, so mend that line."
_SMALL_SEED = "A deal's seed has 128 bits. For NumPy's older generators, use referee.small_seed()."


class Walk:
    def __init__(self, game: Game, seats: int, seed: int, tell: Tell) -> None:
        self.seats, self.seed, self.tell = seats, seed, tell
        self.steps: list[Step] = []
        self.game = cast(BoardGame, game)
        tell(Began(seats, seed))
        with self.calling("loads", "start()"):
            self.game = cast(BoardGame, game.for_deal(seed))
            self.sides = list(self.game.sides(seats))
            self.state = self.game.start(seats, seed)
        if isinstance(game, BoardGame) and not isinstance(self.state, BoardState):
            message = f"start() gave {excerpt(repr(self.state))}"
            raise self.failure("loads", message, "Return a BoardState.", self.line_of("start"))
        if len(self.sides) != seats:
            message = f"sides({seats}) gave {self.sides}"
            raise self.failure("loads", message, "Give each seat a side.", self.line_of("sides"))

    @contextmanager
    def calling(self, check: str, call: str, advice: str = _MEND) -> Iterator[None]:
        """Any exception from the game fails `check`."""
        self.tell(Calling(check, call))
        try:
            yield
        except Failed:
            raise
        except (Exception, SystemExit) as error:
            raise self.failure(check, *self._explained(error, call, advice)) from None

    def _explained(
        self, error: BaseException, call: str, advice: str
    ) -> tuple[str, str, str | None]:
        place = self.line_of_error(error)
        if isinstance(error, RefereeError) and not place and ": the game's " in str(error):
            place, _, message = str(error).partition(": the game's ")
            given, _, wanted = message.rpartition("; ")
            return given, f"{wanted[0].upper()}{wanted[1:]}.", place
        text = "".join(traceback.format_exception_only(error)).strip()
        text = f"the foul {error}" if isinstance(error, Foul) else text
        advice = _SMALL_SEED if "2**32" in text else advice
        method = call.partition("(")[0]
        return f"{call} raised {excerpt(text, 300)}", advice, place or self.line_of(method)

    def failure(self, check: str, message: str, advice: str, place: str | None) -> Failed:
        where = self.seats, self.seed, tuple(self.steps)
        return Failed(Finding("failure", check, message, advice, place, *where))

    def warn(self, check: str, message: str, advice: str, place: str | None) -> None:
        self.tell(self.failure(check, message, advice, place).finding._replace(level="warning"))

    def line_of_error(self, error: BaseException) -> str | None:
        return place_in_game(error, type(self.game).__module__)

    def line_of(self, *methods: str) -> str | None:
        """Of the first of these that the game defines itself, or else of its `start`."""
        for method in (*methods, "start"):
            for owner in (getattr(self, "state", None), self.game):
                function: Any = getattr(type(owner), method, None)
                inherited = ("referee.engine.board", "referee.engine.game", "referee.engine.kinds")
                if hasattr(function, "__code__") and function.__module__ not in inherited:
                    return f"{function.__code__.co_filename}:{function.__code__.co_firstlineno}"
        return None

    def call_for(self, step: Step) -> str:
        """The call that plays this step, as the game's author knows it."""
        if isinstance(self.state, SimultaneousState):
            return f"play_step({excerpt(repr(dict(step)), 80)})"
        return f"play({excerpt(repr(*step.values()), 80)})"

    def play(self, step: Step, check: str = "listed-moves") -> None:
        advice = "Every move that the game lists, or gives as a random one, must be accepted."
        with self.calling(check, self.call_for(step), advice):
            play_step(self.state, step)
        self.steps.append(step)
        self.tell(Played(step))

    def in_play(self) -> list[int]:
        with self.calling("turns", "is_out()"):
            return [s for s in range(self.seats) if self.seats < 3 or not self.state.is_out(s)]

    def is_over(self) -> bool:
        with self.calling("outcomes", "outcome()"):
            if checked_outcome(self.state):
                return True
        return self.seats > 2 and len({self.sides[seat] for seat in self.in_play()}) < 2

    def look(self) -> dict[str, str]:
        """All that the referee asks of a state, checked. Each answer is under its call."""
        seen = {"outcome()": self._outcome(), **self._texts(), **self._scores()}
        return seen if self.is_over() else seen | self._turn()

    def _outcome(self) -> str:
        with self.calling("outcomes", "outcome()"):
            outcome = checked_outcome(self.state)
        placed = [side for group in outcome.places for side in group] if outcome else []
        if len(placed) > len(set(placed) & set(self.sides)):
            message = f"outcome() gave {excerpt(repr(outcome))}"
            advice = (
                f"Name each side at most once in places. The sides are {sorted({*self.sides})}."
            )
            raise self.failure("outcomes", message, advice, self.line_of("outcome"))
        return repr(outcome)

    def _texts(self) -> dict[str, str]:
        seen, state = {}, self.state
        if is_writable(state):
            with self.calling("positions", "position()"):
                seen["position()"] = position = state.position()
            if not isinstance(position, str) or "\n" in position:
                message, advice = f"position() gave {excerpt(repr(position))}", "Give one line."
                raise self.failure("positions", message, advice, self.line_of("position"))
        for seat in range(self.seats) if isinstance(state, BoardState) else ():
            with self.calling("views", call := f"view({seat})"):
                seen[call] = view = state.view(seat)
            if not isinstance(view, str):
                advice = "Give text. To send data too, inherit from referee.ObservedState."
                message = f"{call} gave {excerpt(repr(view))}"
                raise self.failure("views", message, advice, self.line_of("view"))
            with self.calling("views", call := f"observation({seat})"):
                seen[call] = observation_json(state, seat) or ""
        return seen

    def _scores(self) -> dict[str, str]:
        seen, over = {}, self.is_over()
        for seat in range(self.seats):
            with self.calling("scores", call := f"score({seat})"):
                score, lowest = checked_score(self.state, seat), lowest_score(self.game, self.seats)
            seen[call], advice = repr(score), ""
            if score is None and needs_scores(self.game):
                advice = "A ScoredGame must always give a number, as a foul can end a match early."
            elif over and score is not None and lowest is not None and score < lowest:
                advice = f"That is under lowest_score(), {lowest:g}, so a foul would pay."
            if advice:
                raise self.failure("scores", f"{call} gave {score}", advice, self.line_of("score"))
        return seen

    def to_move(self) -> list[int]:
        call = "seats_to_move()" if isinstance(self.state, SimultaneousState) else "to_move()"
        with self.calling("turns", call):
            seats, playing = list(seats_to_move(self.state)), self.in_play()
            if not seats or len(seats) > len(set(seats) & set(playing)):
                message = f"{call} gave {', '.join(map(repr, seats)) or 'no seat'}"
                advice = f"Until outcome() ends the game, give the turn to seats among {playing}."
                raise self.failure("turns", message, advice, self.line_of(call[:-2]))
        return seats

    def moves(self, seat: int) -> list[str]:
        together = isinstance(self.state, SimultaneousState)
        with self.calling("listed-moves", call := f"moves_for({seat})" if together else "moves()"):
            moves = legal_moves(self.state, seat)
            len(moves)  # A generator will not do.
        odd = [move for move in moves if not isinstance(move, str) or [move] != move.split()]
        if odd or len(set(moves)) < len(moves):
            twice = (move for place, move in enumerate(moves) if move in list(moves)[:place])
            listed = excerpt(repr(odd[0])) if odd else f"{next(twice)!r} twice"
            advice = "List each move once, as text without spaces: bots get them on one line."
            place = self.line_of("moves_for", "moves")
            raise self.failure("listed-moves", f"{call} lists {listed}", advice, place)
        return list(moves)

    def _turn(self) -> dict[str, str]:
        seats = self.to_move()
        listed = (
            " ".join(self.moves(seat)) for seat in seats if isinstance(self.state, BoardState)
        )
        return {"to_move()": " ".join(map(str, seats)), "moves()": "; ".join(listed)}


def difference(expected: dict[str, str], found: dict[str, str]) -> str | None:
    """The first answer that differs, shown from near where it does."""
    for call in sorted(expected.keys() & found.keys(), key=lambda call: call != "position()"):
        if (old := expected[call]) != (new := found[call]):
            same = (one == other for one, other in zip(old, new, strict=False))
            start = max(len(list(takewhile(bool, same))) - 30, 0)
            old, new = ("…" * bool(start) + excerpt(text[start:], 70) for text in (old, new))
            return f"{call} gave '{new}' in place of '{old}'"
    return None
