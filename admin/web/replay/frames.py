"""A match as frames to draw: one for the start, one for each step and one for each foul.

A frame's `turn` is the number of turns played, so it never falls.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import Any

from referee.admin.match.events import Asking, Event, Exchanged, Moved, Opened, Resigned
from referee.admin.match.log import Log
from referee.admin.match.match import Match
from referee.admin.match.result import ScenarioEvent
from referee.admin.web.replay.briefing import briefing, mission_heading
from referee.admin.web.replay.pictures import Interner
from referee.engine.checked import checked_score
from referee.engine.how_to_play import reason_in_words
from referee.engine.picture import MoveNote
from referee.engine.registry import make_game
from referee.engine.steps import keeps_secrets
from referee.proxy.protocol.exchange import TURN

Json = dict[str, Any]

_OWN_TURNS = re.compile(r"\bturn \d", re.IGNORECASE)


class Replay:
    """What `seat` may know of a match or, without one, everything and each seat's view too."""

    def __init__(self, match: Match, seat: int | None = None) -> None:
        self._match, self._seat = match, seat
        self.interner = Interner()
        self.frames: list[Json] = []
        self.fouls: dict[int, Exchanged] = {}  # By frame.
        self._exits: dict[tuple[int, int], Json] = {}  # By seat and turn: fouls and resignations.
        self._seats = range(len(match.players))
        self._viewers = [seat]
        self._private = seat is None and keeps_secrets(match.game)
        if match.game.hidden and seat is None:
            self._viewers = [*self._seats] if self._private else [None, *self._seats]
        self._secret = match.session.secret_moves
        self._opening_fouls: list[Exchanged] = []  # They wait for the frame of the start.
        self._news: list[ScenarioEvent] = []
        self._explain: Callable[[int, str], MoveNote] | None = None
        self._step: list[Moved] = []  # Its moves so far.
        self._untold = 0  # Steps that the seat may not even count, as a bot in it could not.
        self._is_behind = False  # Whether one of those came after the last frame.
        self._unit = "turn"
        self._briefing = briefing(match)

    def observe(self, event: Event) -> None:
        match event:
            case ScenarioEvent():
                self._news.append(event)
            case Exchanged() if event.conversation.foul:
                (self._add_foul if self.frames else self._opening_fouls.append)(event)
            case Opened():
                self.frames.append(self._position())
                # A game that counts turns of its own, as Hexwar does, keeps the word.
                picture = self._match.state.picture(self._viewers[0])
                if picture and _OWN_TURNS.search(picture.caption):
                    self._unit = "move"
                for answer in self._opening_fouls:
                    self._add_foul(answer)
            case Asking(seats):
                # Play goes on without an offender, or after steps that the seat was not told of.
                if "foul" in self.frames[-1] or (self._is_behind and self._seat in seats):
                    self.frames.append(self._position())
                self._deal_again()
                self._explain = self._match.session.explainer()
            case Moved():
                self._step.append(event)
                if event.ends_step:
                    self._add_step()
            case Resigned(answer):
                self.frames.append(self._position() | self._maker(answer) | {"move": "Resigns"})
                self._exits[answer.seat, answer.turn] = self.frames[-1]

    def heading(self) -> Json:
        match = self._match
        players = zip(match.players, match.sides, strict=False)
        return {
            "game": match.game.name,
            "howToPlay": self._briefing,
            "mission": mission_heading(match.settings),
            "unit": self._unit,
            "players": [{"name": player.name, "side": side} for player, side in players],
            "viewers": self._viewers,
            "secretMoves": self._secret,
            "privateData": self._private,
            "limit": match.settings.time.seconds,
            "gameClock": match.settings.time.increment is not None,
        }

    def add_output(self, seat: int, pieces: Iterable[tuple[int, str]]) -> None:
        """Puts what a bot wrote in each turn on the frame of that turn, once the match is over."""
        for turn, text in pieces:
            at = min(bisect_left(self.frames, turn, key=itemgetter("turn")), len(self.frames) - 1)
            frame = self._exits.get((seat, turn), self.frames[at])
            frame.setdefault("output", []).append((seat, text))

    def _add_step(self) -> None:
        step, self._step, seat = self._step, [], self._seat
        if seat is None or self._match.outcome or any(moved.ply.news(seat) for moved in step):
            parts = [self._maker(moved.answer) | self._move(moved) for moved in step]
            frame = self._position() | (parts[0] if len(parts) == 1 else {"step": parts})
            self.frames.append(self._as_scored(frame))
        else:
            self._untold, self._is_behind = self._untold + 1, True

    def _as_scored(self, frame: Json) -> Json:
        """A step that was scored and cleared away is shown with the table that it left."""
        tables = list(filter(None, map(self._match.session.scored_picture, self._viewers)))
        if tables:
            frame |= {"views": list(map(self.interner.picture, tables)), "scored": True}
            frame.pop("next", None)
        return frame

    def _deal_again(self) -> None:
        if "scored" in self.frames[-1]:
            self.frames.append(self._position() | {"dealt": True})

    def _add_foul(self, answer: Exchanged) -> None:
        """A foul is shown in the position that the bot faced."""
        foul = answer.conversation.foul
        assert foul
        summary = {r.name: r.summary for r in self._match.dialect.all_rules()}.get(foul.rule, "")
        if self._match.outcome is None:
            self._deal_again()
        kept = ("turn", "views", "scores", "clocks", "timers", "out")
        frame = {key: value for key, value in self.frames[-1].items() if key in kept}
        frame["foul"] = {"kind": foul.kind.value, "rule": foul.rule, "summary": summary}
        frame["foul"]["turn"] = answer.turn - self._untold
        self.fouls[len(self.frames)] = answer
        self.frames.append(frame | self._maker(answer))
        self._exits[answer.seat, answer.turn] = self.frames[-1]

    def _position(self) -> Json:
        match, state = self._match, self._match.state
        self._is_behind = False
        turn = match.turns - self._untold
        frame: Json = {"turn": turn, "views": list(map(self._view, self._viewers))}
        if match.outcome is None:
            movers = match.session.to_move()
            frame["next"] = movers[0] if len(movers) == 1 else movers
        scores = [
            checked_score(state, s) if self._knows(s) or not self._secret else None
            for s in self._seats
        ]
        if any(score is not None for score in scores):
            frame["scores"] = scores
        if match.settings.time.increment is not None:
            frame["clocks"] = [round(match.time_left[side], 3) for side in match.sides]
        if out := match.seats_out():
            frame["out"] = out
        if match.scenario:
            timers = enumerate(match.scenario.timers())
            frame["timers"] = [timer if self._knows(seat) else None for seat, timer in timers]
            news, self._news = self._news, []
            frame["events"] = [event[1:] for event in news if self._knows(event.seat)]
        return frame

    def _move(self, moved: Moved) -> Json:
        seat, ply = moved.answer.seat, moved.ply
        shown: Json = {}
        if self._secret:
            heard = ((s, ply.words_for(s)) for s in self._seats if s != seat and self._knows(s))
            if told := {str(s): words for s, words in heard if words is not None}:
                shown["told"] = told
            if not self._knows(seat):
                return shown
        shown["move"] = ply.words()
        if self._explain and (note := self._explain(seat, shown["move"])):
            shown |= note.to_json()
        return shown

    def _view(self, viewer: int | None) -> int:
        """A game without a picture is shown as its position's text."""
        state, session = self._match.state, self._match.session
        if picture := state.picture(viewer):
            return self.interner.picture(picture)
        return self.interner.add(state.position() if viewer is None else session.view(viewer))

    def _knows(self, seat: int) -> bool:
        return self._seat in (None, seat)

    def _maker(self, answer: Exchanged) -> Json:
        """Whose frame it is, and how long they took."""
        maker: Json = {"seat": answer.seat}
        if answer.moment == TURN:
            maker["took"] = round(answer.conversation.timing.charged, 6)
        return maker


def ending(log: Log) -> Json:
    """The game-over panel."""
    places = [
        {"rank": p.rank, "score": p.score, "outcome": p.outcome}
        | {"foul": p.foul and p.foul.rule, "resigned": p.resigned}
        for p in log.result.players
    ]
    reason = reason_in_words(make_game(log.settings.game), log.result.reason)
    return {"reason": reason, "turns": log.result.turns, "places": places}
