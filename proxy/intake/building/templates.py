"""Fills in the placeholders of the language table's commands, for one entry point."""

import os
import posixpath
import re
import shlex
from collections.abc import Iterable

from referee.proxy.intake.building.entry_point import Sources
from referee.proxy.intake.building.recipe import Words
from referee.proxy.intake.names import HEADER_SUFFIXES, folders_above, suffix_of
from referee.proxy.intake.toolchains.languages import Language

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*([<"])([^>"\n]{1,700})', re.MULTILINE)

Lists = dict[str, list[str]]  # The placeholders that stand for several words.


class Templates:
    def __init__(self, sources: Sources, language: Language, main: str) -> None:
        self._sources, self._language, self._main = sources, language, main
        self.program = posixpath.splitext(main)[0]
        if os.name == "nt" or self.program in sources.folders:
            self.program += ".exe"

    def run(self) -> Words:
        return self._fill(self._language.run, self._readings()[0])

    def builds(self) -> list[tuple[Words, ...]]:
        """The language's own build, for each way of reading the files. The likeliest is first."""
        lines = self._language.build
        builds = (tuple(self._fill(line, lists) for line in lines) for lists in self._readings())
        return list(dict.fromkeys(builds))

    def _readings(self) -> list[Lists]:
        sources, main = self._sources, self._main
        folder, name = posixpath.split(main)
        others = [path for path in sources.code(self._language) if path != main]
        helpers = [path for path in others if not sources.can_start(path)]
        headers = [path for path in sources.files if suffix_of(path) in HEADER_SUFFIXES]
        everything = [main, *(p for p in others if posixpath.basename(p) != name)]
        if suffix_of(main) == ".java":  # In one order, so that its entry points share a build.
            everything = sorted(p for p in everything if not p.endswith("module-info.java"))
        header_folders = {"", *map(posixpath.dirname, headers)}
        plain = {
            "{sources}": _paths([main, *helpers]),
            "{all-sources}": _paths(everything),
            "{neighbours}": _paths([main, *(p for p in helpers if posixpath.dirname(p) == folder)]),
            "{includes}": [f"-I./{each}" for each in sorted(header_folders)],
        }
        texts = map(sources.text, (main, *helpers, *headers))
        includes = {(mark, _base(path)) for text in texts for mark, path in _INCLUDE.findall(text)}
        if not includes:
            return [plain]
        alone = [path for path in helpers if ('"', _base(path)) not in includes]
        careful = plain | {"{sources}": _paths([main, *alone])}
        own = set(map(_base, headers))
        # -I would let the bot's own time.h hide the system's. It is kept for a bot that means to.
        if own and not any(("<", each) in includes and ('"', each) not in includes for each in own):
            above = sorted({each for path in headers for each in folders_above(path)})
            flags = ("-iquote", "-idirafter")
            careful["{includes}"] = [f"{flag}./{each}" for flag in flags for each in above]
        nearby = [path for path in alone if posixpath.dirname(path) == folder]
        return [careful, plain, careful | {"{sources}": _paths([main, *nearby])}]

    def _fill(self, line: str, lists: Lists) -> Words:
        words: list[str] = []
        for word in shlex.split(line):
            if word in lists:
                words += lists[word]
            else:
                word = word.replace("{module}", self._sources.module(self._main) or "")
                word = word.replace("{program}", f"./{self.program}")
                words.append(word.replace("{main}", not_a_flag(self._main)))
        return tuple(words)


def not_a_flag(path: str) -> str:
    return f"./{path}" if path.startswith(("-", "@")) else path


def _paths(paths: Iterable[str]) -> list[str]:
    return list(map(not_a_flag, paths))


def _base(path: str) -> str:
    return posixpath.basename(path)
