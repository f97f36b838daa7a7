"""The commands that repeat a failure on a student's machine, each with the files that it reads."""

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePath

from referee.admin.grading.handout.environment import FILE as ENVIRONMENT
from referee.admin.grading.handout.environment import names_paths_elsewhere
from referee.admin.grading.marks import Reproduction, StoredLog
from referee.admin.grading.rubric_file import CheckOptions
from referee.admin.match.settings import Default, MatchSettings
from referee.engine.files.errors import printable
from referee.engine.files.text import read_source
from referee.engine.files.writing import file_stem, unused_name
from referee.engine.game import Game
from referee.engine.game_files import game_files, has_private_data, undeclared_files
from referee.engine.registry import entry_point_of

_MOST_BYTES = 4 * 1024 * 1024  # Of a game's files, which go into every student's page.

_Content = str | bytes | StoredLog


class Handout:
    """For one check. All its files lie in `folder`, but for those of the environment."""

    def __init__(
        self,
        folder: str,
        options: CheckOptions,
        game: Game,
        settings: MatchSettings,
        environment: Mapping[str, str | bytes],
    ) -> None:
        self.folder, self._options, self._game, self._settings = folder, options, game, settings
        self._environment, self.is_private = environment, has_private_data(game.spec)
        self._plugin, self._why_not = _files_to_hand_out(game)
        self._rules: dict[str, str] = {}
        if rules := game.spec.rules:
            name = unused_name(f"rules{PurePath(rules.name).suffix}", self._plugin, "{1}-{0}")
            self._rules[name] = rules.text

    def play(self, bots: Sequence[str], seed: int, position: str | None = None) -> Reproduction:
        settings, files = self._settings, self._placed(self._plugin | self._rules)
        words = ["play", self._game_name(f"{self.folder}/"), *bots, "--seed", str(seed)]
        for key, value in self._game_options(f"{self.folder}/").items():
            words += ["-o", f"{key}={value}"]
        if position := position or settings.position:
            words += ["--position", position]
        if settings.triggers:
            name = f"{self.folder}/{file_stem(PurePath(settings.triggers.name).stem)}.scm"
            files[name] = settings.triggers.text
            words += ["--triggers", name]
        line = _line([*words, *self._running_flags()])
        return self._offer("Play it again", line, {**files, **self._environment})

    def test(self, name: str, case: str, bot: str, seed: int = 0) -> Reproduction:
        words = ["test", f"{self.folder}/{name}", "--player", bot, *self._game_flag()]
        words += [*(("--seed", str(seed)) if seed else ()), *self._running_flags()]
        files = {**self._placed(self._plugin | {name: case}), **self._environment}
        return self._offer("Put your bot in that situation", _line(words), files)

    def report(self, name: str, log: StoredLog) -> Reproduction:
        path = f"{self.folder}/{name}"
        line = _line(["report", path, "--stderr", *self._game_flag()])
        files = {**self._placed(self._plugin), path: log}
        return self._offer("Confirm its log, and make a page to watch it on", line, files)

    def recheck(
        self,
        name: str,
        keys: Mapping[str, object],
        files: Mapping[str, str],
        work: str,
        top: Mapping[str, object] | None = None,
    ) -> Reproduction:
        """`referee check` on a rubric that holds this check alone, with `keys` as its own."""
        import yaml

        check = {key: getattr(self._options, key) for key in ("name", "kind", "points")}
        rubric = {
            "game": self._game_name(""),
            "options": self._game_options(""),
            **self._limits(),
            **({"environment": f"../{ENVIRONMENT}"} if self._environment else {}),
            **(top or {}),
            "checks": [check | dict(keys)],
        }
        text = yaml.safe_dump(rubric, sort_keys=False, allow_unicode=True)
        name = unused_name(name, self._plugin, "{1}-{0}")
        placed = self._placed({**self._plugin, **self._rules, **files, name: text})
        line = _line(["check", f"{self.folder}/{name}", work])
        return self._offer("Run it again", line, {**placed, **self._environment})

    def _offer(self, purpose: str, line: str, files: Mapping[str, _Content]) -> Reproduction:
        if self._why_not:
            return Reproduction(f"“{purpose}” has no command: {self._why_not}.", "")
        if missing := ", ".join(file.name for file in undeclared_files(self._game.spec)):
            purpose += f" (the game also needs {missing} beside it: ask the staff)"
        elif entry_point_of(self._game.spec):
            purpose += f" (with the course's own {self._game.name} installed)"
        if names_paths_elsewhere(files):
            purpose += f" (first put the paths of your own copies in {ENVIRONMENT})"
        return Reproduction(purpose, line, files)

    def _placed(self, files: Mapping[str, _Content]) -> dict[str, _Content]:
        return {f"{self.folder}/{name}": text for name, text in files.items()}

    def _game_name(self, prefix: str) -> str:
        spec = self._game.spec
        return prefix + Path(spec.plugin).name if spec.plugin else spec.name

    def _game_options(self, prefix: str) -> dict[str, str]:
        named = {str(self._game.file_option): prefix + name for name in self._rules}
        return dict(self._game.spec.options) | named

    def _game_flag(self) -> list[str]:
        return ["--game", self._game_name(f"{self.folder}/")] if self._game.spec.plugin else []

    def _limits(self) -> dict[str, str]:
        given = {key: getattr(self._options, key) for key in ("startup", "memory", "scratch")}
        changed = {key: value for key, value in given.items() if value != getattr(Default, key)}
        return {"time": str(self._settings.time), **changed}

    def _running_flags(self) -> list[str]:
        flags = self._limits() | ({"environment": ENVIRONMENT} if self._environment else {})
        return [word for key, value in flags.items() for word in (f"--{key}", value)]


def _files_to_hand_out(game: Game) -> tuple[dict[str, str | bytes], str | None]:
    """A game's files or, if a student cannot run it, the reason."""
    if has_private_data(game.spec):
        return {}, "this game has data that only the staff may see"
    files = game_files(game.spec) if game.spec.plugin else []
    if len(files) > 1 and sum(file.path.stat().st_size for file in files) > _MOST_BYTES:
        return {}, "this game's files are too large to hand out here"
    return {file.name: _as_text_if_plain(file.path) for file in files}, None


def _as_text_if_plain(path: Path) -> str | bytes:
    """Gradescope can show only text. Data must stay the same, byte for byte."""
    if path.suffix.lower() == ".py":
        return read_source(path, _MOST_BYTES).text
    text = (data := path.read_bytes()).decode(errors="replace")
    return text if text.encode() == data and printable(text, keep="\n\t") == text else data


def _line(words: Iterable[str]) -> str:
    return " ".join(["referee", *map(_quoted, words)])


def _quoted(word: str) -> str:
    """Double quotes where they will do, because they also work on Windows."""
    if re.fullmatch(r"[\w@+=:./-]+", word):
        return word
    return shlex.quote(word) if re.search(r'["$`!\\]', word) else f'"{word}"'
