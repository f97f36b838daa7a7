"""A match as frames to draw: one for the start, one for each turn and one for each foul."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from referee.admin.cases.reading import all_rules
from referee.admin.match.log import Log
from referee.admin.match.match import Match, Step
from referee.admin.match.settings import MatchSettings
from referee.admin.web.replay.pictures import Pool
from referee.engine.board import BoardState
from referee.engine.picture import MoveNote
from referee.proxy.players.player import Player
from referee.proxy.protocol.exchange import TURN

Json = dict[str, Any]


class Shot(NamedTuple):
    """Something to show. Without a step it is the start, or play going on after a foul."""

    step: Step | None = None
    note: MoveNote | None = None


class Film:
    """What `seat` may know of a match or, without one, everything and each seat's view too."""

    def __init__(self, match: "FilmedMatch", seat: int | None = None) -> None:
        self._match, self._seat = match, seat
        self.pool = Pool()
        self.frames: list[Json] = []
        self.fouls: dict[int, Step] = {}  # By frame.
        self._seats = range(len(match.players))
        self._viewers = [seat, *self._seats] if match.game.hidden and seat is None else [seat]
        # The board dialect tells a hidden game's moves to nobody but their maker.
        self._secret = match.game.hidden and isinstance(match.state, BoardState)
        self._events_shown = 0

    def add(self, shot: Shot) -> None:
        match, step = self._match, shot.step
        frame: Json = {"turn": match.turns}
        if step and (foul := step.conversation.foul):
            self.fouls[len(self.frames)] = step
            summary = match.rule_summaries.get(foul.rule, "")
            called = {"kind": foul.kind.value, "rule": foul.rule, "summary": summary}
            frame = self._as_before() | {"foul": called}
        else:
            frame |= self._position()
        if step:
            frame |= {"turn": step.turn, "seat": step.seat} | self._action(step, shot.note)
        self.frames.append(frame)

    def heading(self) -> Json:
        match = self._match
        sides = match.game.sides(len(self._seats))
        return {
            "game": match.game.name,
            "players": [{"name": p.name, "side": sides[s]} for s, p in enumerate(match.players)],
            "viewers": self._viewers,
            "secretMoves": self._secret,
            "limit": match.settings.time.seconds,
            "gameClock": match.settings.time.increment is not None,
        }

    def _as_before(self) -> Json:
        """A foul is shown in the position that the bot faced."""
        kept = ("views", "scores", "clocks", "timers", "out")
        return {key: value for key, value in self.frames[-1].items() if key in kept}

    def _position(self) -> Json:
        match, state = self._match, self._match.state
        frame: Json = {"views": [self._view(viewer) for viewer in self._viewers]}
        if not match.is_over():
            frame["next"] = state.to_move()
        scores = [
            state.score(s) if self._knows(s) or not self._secret else None for s in self._seats
        ]
        if any(score is not None for score in scores):
            frame["scores"] = scores
        if match.settings.time.increment is not None:
            sides = match.game.sides(len(self._seats))
            frame["clocks"] = [round(match.time_left[side], 3) for side in sides]
        if out := match.seats_out():
            frame["out"] = out
        if match.scenario:
            timers = enumerate(match.scenario.timers())
            frame["timers"] = [timer if self._knows(seat) else None for seat, timer in timers]
            news, self._events_shown = match.events[self._events_shown :], len(match.events)
            frame["events"] = [event[1:] for event in news if self._knows(event.seat)]
        return frame

    def _action(self, step: Step, note: MoveNote | None) -> Json:
        action: Json = {}
        if step.moment == TURN:
            action["took"] = round(step.conversation.timing.charged, 6)
        if not step.completed_turn:
            return action if step.conversation.foul else action | {"move": "Resigns"}
        if self._secret and not self._knows(step.seat):
            return action
        action["move"] = self._match.table.last_turn()
        if note:
            action |= {"words": note.description, "marks": dict(note.marks)}
            action["clicks"] = list(note.clicks)
        return action

    def _view(self, viewer: int | None) -> int:
        """A game without a picture is shown as its position's text."""
        state = self._match.state
        if picture := state.picture(viewer):
            return self.pool.picture(picture)
        if viewer is not None and isinstance(state, BoardState):
            return self.pool.add(state.view(viewer))
        return self.pool.add(state.position() if viewer is None else "")

    def _knows(self, seat: int) -> bool:
        return self._seat in (None, seat)


class FilmedMatch(Match):
    """A match, live or replayed, that adds to its `films` as it goes."""

    def __init__(self, settings: MatchSettings, players: Sequence[Player], seed: int) -> None:
        super().__init__(settings, players, seed)
        self.films: list[Film] = []
        self.rule_summaries = {rule.name: rule.summary for rule in all_rules(self.game)}
        # The start waits for the first check of the triggers, and so the opening fouls wait too.
        self._waiting: list[Shot] | None = [Shot()]
        self._after_foul = False
        self._before: BoardState | None = None

    def is_over(self) -> bool:
        return self._outcome is not None

    def seats_out(self) -> list[int]:
        return [seat for seat in range(len(self.players)) if seat not in self._placing.playing]

    def steps(self) -> Iterator[Step]:
        for step in super().steps():
            if step.completed_turn and self._before:
                self._shoot(Shot(step, self._before.explain(self.table.last_turn())))
            elif step.moment == TURN or step.conversation.foul:
                self._shoot(Shot(step))
            yield step
        self._begin()

    def _play_turn(self) -> Step:
        self._begin()
        if self._after_foul:
            self._shoot(Shot())
        if isinstance(self.state, BoardState):
            self._before = self.state.copy()
        return super()._play_turn()

    def _begin(self) -> None:
        waiting, self._waiting = self._waiting or [], None
        for shot in waiting:
            self._shoot(shot)

    def _shoot(self, shot: Shot) -> None:
        if self._waiting is not None:
            self._waiting.append(shot)
            return
        self._after_foul = bool(shot.step and shot.step.conversation.foul)
        for film in self.films:
            film.add(shot)


def ending(log: Log) -> Json:
    """The game-over panel."""
    places = [{"rank": p.rank, "score": p.score, "outcome": p.outcome} for p in log.result.players]
    return {"reason": log.result.reason, "turns": log.result.turns, "places": places}
