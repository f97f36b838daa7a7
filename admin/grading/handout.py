"""The commands that repeat a failure on a student's machine, each with the files that it reads."""

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePath

from referee.admin.grading.marks import Reproduction, StoredLog
from referee.admin.grading.rubric_file import CheckOptions
from referee.admin.match.settings import Default, MatchSettings
from referee.engine.files.text import read_source
from referee.engine.files.writing import file_stem
from referee.engine.game import Game

_PLUGIN_LIMIT = 4 * 1024 * 1024


class Handout:
    """For one check. All its files lie in `folder`."""

    def __init__(
        self, folder: str, options: CheckOptions, game: Game, settings: MatchSettings
    ) -> None:
        self.folder, self._options, self._game, self._settings = folder, options, game, settings
        self._plugin: dict[str, str] = {}
        self._rules: dict[str, str] = {}
        if game.spec.plugin:
            path = Path(game.spec.plugin)
            self._plugin[path.name] = read_source(path, _PLUGIN_LIMIT).text
        if rules := game.spec.rules:
            self._rules[f"rules{PurePath(rules.name).suffix}"] = rules.text

    def play(self, bots: Sequence[str], seed: int) -> Reproduction:
        settings, files = self._settings, self._placed(self._plugin | self._rules)
        words = ["play", self._game_name(f"{self.folder}/"), *bots, "--seed", str(seed)]
        for key, value in self._game_options(f"{self.folder}/").items():
            words += ["-o", f"{key}={value}"]
        if settings.position:
            words += ["--position", settings.position]
        if settings.triggers:
            name = f"{self.folder}/{file_stem(PurePath(settings.triggers.name).stem)}.scm"
            files[name] = settings.triggers.text
            words += ["--triggers", name]
        return Reproduction("Play it again", _line([*words, *self._limit_flags()]), files)

    def test(self, name: str, case: str, bot: str, seed: int = 0) -> Reproduction:
        words = ["test", f"{self.folder}/{name}", "--player", bot, *self._game_flag()]
        words += [*(("--seed", str(seed)) if seed else ()), *self._limit_flags()]
        files = self._placed(self._plugin | {name: case})
        return Reproduction("Put your bot in that situation", _line(words), files)

    def report(self, name: str, log: StoredLog) -> Reproduction:
        path = f"{self.folder}/{name}"
        line = _line(["report", path, "--stderr", *self._game_flag()])
        files = {**self._placed(self._plugin), path: log}
        return Reproduction("Confirm its log, and make a page to watch it on", line, files)

    def recheck(
        self, name: str, keys: Mapping[str, object], files: Mapping[str, str], work: str
    ) -> Reproduction:
        """`referee check` on a rubric that holds this check alone, with `keys` as its own."""
        import yaml

        check = {key: getattr(self._options, key) for key in ("name", "kind", "points")}
        rubric = {
            "game": self._game_name(""),
            "options": self._game_options(""),
            **self._limits(),
            "checks": [check | dict(keys)],
        }
        text = yaml.safe_dump(rubric, sort_keys=False, allow_unicode=True)
        placed = self._placed({**self._plugin, **self._rules, **files, name: text})
        return Reproduction("Run it again", _line(["check", f"{self.folder}/{name}", work]), placed)

    def _placed(self, files: Mapping[str, str]) -> dict[str, str | StoredLog]:
        return {f"{self.folder}/{name}": text for name, text in files.items()}

    def _game_name(self, prefix: str) -> str:
        return next((prefix + name for name in self._plugin), self._game.name)

    def _game_options(self, prefix: str) -> dict[str, str]:
        named = {str(self._game.file_option): prefix + name for name in self._rules}
        return dict(self._game.spec.options) | named

    def _game_flag(self) -> list[str]:
        return ["--game", self._game_name(f"{self.folder}/")] if self._plugin else []

    def _limits(self) -> dict[str, str]:
        given = {"startup": self._options.startup, "memory": self._options.memory}
        changed = {key: value for key, value in given.items() if value != getattr(Default, key)}
        return {"time": str(self._settings.time), **changed}

    def _limit_flags(self) -> list[str]:
        return [word for key, value in self._limits().items() for word in (f"--{key}", value)]


def _line(words: Iterable[str]) -> str:
    return " ".join(["referee", *map(_quoted, words)])


def _quoted(word: str) -> str:
    """Double quotes where they will do, because they also work on Windows."""
    if re.fullmatch(r"[\w@+=:./-]+", word):
        return word
    return shlex.quote(word) if re.search(r'["$`!\\]', word) else f'"{word}"'
