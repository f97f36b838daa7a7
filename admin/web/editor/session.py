"""One file being edited: its unsaved text, the games to check it against, and the last tryout."""

import secrets
from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from referee.admin.match.settings import usual_seats
from referee.admin.web.editor import saving
from referee.admin.web.editor.menus import menus_for
from referee.admin.web.editor.tryout import Tryout
from referee.admin.web.replay.places import board_of
from referee.engine.files.errors import InputError, excerpt
from referee.engine.files.text import Source
from referee.engine.files.writing import unused_name, write_file
from referee.engine.game import Game
from referee.engine.registry import find_game

_STOP_SECONDS = 6.0  # A bot's turn, and a little more.


class Draft(NamedTuple):
    text: str
    version: str  # Of the file that it was made from.


class Session:
    def __init__(self, path: Path, game: Game | None, others: Sequence[str] = ()) -> None:
        """The page may choose among the `others`, and can name no game of its own."""
        self.path, self.secret = path, secrets.token_urlsafe(16)
        rules = game.spec.rules if game else None
        self.game_name = Path(rules.name).name if rules else game.name if game else ""
        self.game_names = list(dict.fromkeys(filter(None, [self.game_name, *others])))
        self.tryout: Tryout | None = None
        self._games = {self.game_name: game, "": None}
        self._lock = Lock()
        stored = saving.load(path)
        self._texts = {stored.version: stored.text}  # Of each version that a page may hold.
        self._draft: Draft | None = None
        self.describe_game(self.game_name)  # A game that fails does so in the terminal.

    def game(self, name: str) -> Game | None:
        if name not in self._games:
            if name not in self.game_names:
                raise InputError(f"unknown game '{excerpt(name)}'")
            self._games[name] = find_game(name, {})
        return self._games[name]

    def describe_game(self, name: str) -> dict[str, Any]:
        game = self.game(name)
        board = board_of(game) if game else None
        self.game_name = name
        return {
            "name": name,
            "seats": list(game.seats) if game else [],
            "usualSeats": usual_seats(game) if game else 0,
            "menus": menus_for(game, board),
            "board": board and board.to_json(),
        }

    def open(self, with_draft: bool) -> dict[str, Any]:
        """A page that was closed or reloaded gets its unsaved text back."""
        if with_draft and self._draft:
            return self._draft._asdict() | {"saved": self._texts.get(self._draft.version, "")}
        stored = saving.load(self.path)
        self._texts[stored.version] = stored.text
        return {"text": stored.text, "saved": stored.text, "version": stored.version}

    def remember(self, draft: Draft) -> None:
        self._draft = None if draft.text == self._texts.get(draft.version) else draft

    def save(self, draft: Draft) -> dict[str, Any]:
        with self._lock:
            stored, recoded = saving.save(self.path, draft.text, draft.version)
            self._texts[stored.version], self._draft = stored.text, None
        return {"version": stored.version, "recoded": recoded}

    def start_tryout(self, game_name: str, text: str, bots: Sequence[str], matches: int) -> Tryout:
        if not (game := self.game(game_name)):
            raise InputError("choose a game first")
        with self._lock:
            tryout = Tryout(game, Source(self.path.name, text), bots, matches)
            if self.tryout:
                self.tryout.stop()
            tryout.start()
            self.tryout = tryout
        return tryout

    def close(self) -> Path | None:
        """Keeps any unsaved text in a new file beside the mission, and gives its path."""
        kept = None
        if self._draft:
            stem, suffix = f"{self.path.stem}.unsaved", self.path.suffix
            taken = {each.name.removesuffix(suffix) for each in self.path.parent.glob("*.unsaved*")}
            kept = self.path.with_name(unused_name(stem, taken) + suffix)
            write_file(kept, self._draft.text)
        if self.tryout:
            self.tryout.stop()
            self.tryout.join(_STOP_SECONDS)
        return kept
