"""The programs of a submission that could be the bot, the likeliest first."""

import posixpath
import shlex
from collections.abc import Callable, Sequence
from functools import partial
from itertools import filterfalse
from typing import NamedTuple

from referee.proxy.intake.building import projects
from referee.proxy.intake.building.entry_point import (
    Sources,
    has_usual_name,
    read_java,
    without_toolchain,
)
from referee.proxy.intake.building.manifest import Manifest
from referee.proxy.intake.building.planner import Planner, script
from referee.proxy.intake.building.recipe import Recipe
from referee.proxy.intake.building.second_try import with_second_tries
from referee.proxy.intake.building.starters import is_starter
from referee.proxy.intake.names import stem_of, suffix_of
from referee.proxy.intake.toolchains.installed import Toolchains
from referee.proxy.intake.unpacking.files import Files


class Candidate(NamedTuple):
    label: str
    recipes: Callable[[], list[Recipe]]  # Planned only if it is tried.
    looks_like_a_bot: bool = True
    speaks: bool = False  # Its own file has the words with which a bot begins.
    is_starter: bool = False


class Candidates(NamedTuple):
    ranks: list[list[Candidate]]  # A rank is tried only if nothing before it is the bot.
    notes: Sequence[str]
    were_guessed: bool  # Then the notes say which was taken.

    def is_starter(self, label: str) -> bool:
        return any(each.is_starter and each.label == label for rank in self.ranks for each in rank)


def find_candidates(
    files: Files, manifest: Manifest, toolchains: Toolchains, second_program: str | None
) -> Candidates:
    notes: list[str] = []
    sources = _with_java_names(Sources(files, toolchains.languages), notes)
    finder = _Finder(sources, manifest, toolchains)
    lines = (second_program, manifest.run, *map(shlex.join, script(files, "run")))
    if line := next(filter(None, lines), None):
        return Candidates(finder.named(line, is_the_bot=not second_program), notes, False)
    return Candidates(finder.found(), notes, len(sources.code()) > 1)


class _Finder:
    def __init__(self, sources: Sources, manifest: Manifest, toolchains: Toolchains) -> None:
        self._sources, self._manifest, self._toolchains = sources, manifest, toolchains
        self._has_build = bool(manifest.build or script(sources.files, "build"))
        self._listed: set[tuple[str, bool]] = set()

    def named(self, line: str, is_the_bot: bool) -> list[list[Candidate]]:
        usual, guess = (
            partial(self._plan, self._manifest, line, is_the_bot, g) for g in (False, True)
        )
        found = (self._project(path) for path in self._sources.startable())
        if all(project is None or project.is_the_only_way for project in found):
            return [[Candidate(line, usual)]]
        # Only the bot can show, by registering, which build was the right one.
        return [
            [Candidate(line, way)] for way in ((usual, guess) if is_the_bot else (guess, usual))
        ]

    def found(self) -> list[list[Candidate]]:
        """What a manifest declares, then what the files' names suggest, then the rest."""
        sources = self._sources
        commands = [
            Candidate(label, partial(self._plan, self._merged(declared), declared.run or "", True))
            for label, declared in projects.declared_commands(sources)
        ]
        mains = sources.entry_points() if sources.code() or not commands else []
        likely = sources.likeliest(mains) if mains else []
        declared = [*commands, *self._new(self._declared(mains, likely))]
        if not declared and len(foreign := sources.foreign()) >= max(1, len(sources.code())):
            declared = [Candidate(foreign[0], partial(_cannot_plan, foreign[0]))]
        rest = sorted(filter(sources.may_be_a_program, mains), key=self._promise)
        if not declared and any(map(self._is_starter, likely)):  # Its usual name tells nothing.
            likely, rest = [*likely, *rest], []
        else:  # A starter must not stand in for work of the student's that fails.
            likely, rest = ([*filterfalse(self._is_starter, paths)] for paths in (likely, rest))
        ranks = [declared, self._new(likely, guess=True), self._new(rest)]
        ranks.append(self._new(rest, guess=True))
        return [rank for rank in ranks if rank]

    def _declared(self, mains: list[str], likely: list[str]) -> list[str]:
        sources = self._sources
        classes = projects.declared_classes(sources.files)
        if named := [p for p in mains if suffix_of(p) == ".java" and sources.module(p) in classes]:
            return named
        depth = min((path.count("/") for path in likely), default=0)
        covered = [
            path
            for path in mains
            if (language := sources.language(path))
            and (top := projects.project_folder(sources.files, language, path)) is not None
            and (not top or top.count("/") < depth)  # Not a tool that lies below the bot.
        ]
        best = sources.likeliest(covered) if covered else []
        return covered if any(map(self._is_starter, best)) else best

    def _is_starter(self, path: str) -> bool:
        return is_starter(self._sources.files[path])

    def _new(self, mains: list[str], guess: bool = False) -> list[Candidate]:
        """Those that are not listed yet. All entry points of one project share its build."""
        candidates = []
        for main in mains:
            project = self._project(main)
            by_project = project and (project.is_the_only_way or not guess)
            identity = (project.path, True) if project and by_project else (main, False)
            if identity not in self._listed:
                self._listed.add(identity)
                plan = partial(self._plan_file, main, guess)
                speaks, is_kit = self._speaks(main), self._is_starter(main)
                is_likely = speaks or has_usual_name(main)
                candidates.append(Candidate(main, plan, is_likely, speaks, is_kit))
        return candidates

    def _project(self, main: str) -> projects.Project | None:
        language = self._sources.language(main)
        if self._has_build or not language:
            return None
        return next(iter(projects.projects_of(self._sources.files, language, main)), None)

    def _promise(self, path: str) -> tuple[bool, bool, int]:
        """Only a few are tried, so first come those that look like a bot."""
        return not self._speaks(path), not has_usual_name(path), path.count("/")

    def _speaks(self, path: str) -> bool:
        return any(word in self._sources.files[path] for word in (b"REGISTER", b"uciok"))

    def _merged(self, declared: Manifest) -> Manifest:
        return self._manifest if self._has_build else declared

    def _plan(
        self, manifest: Manifest, line: str, is_the_bot: bool, guess: bool = False
    ) -> list[Recipe]:
        planner = Planner(self._sources, manifest, self._toolchains, guess)
        return [*with_second_tries(planner.for_command(line, is_the_bot), self._sources)]

    def _plan_file(self, main: str, guess: bool) -> list[Recipe]:
        planner = Planner(self._sources, self._manifest, self._toolchains, guess)
        return [*with_second_tries(planner.for_file(main), self._sources)]


def _cannot_plan(path: str) -> list[Recipe]:
    raise without_toolchain(path)


def _with_java_names(sources: Sources, notes: list[str]) -> Sources:
    """Java insists that `Bot-1.java` or `bot.JAVA` be named after its public class."""
    names = {}
    for path in sources.files:
        if suffix_of(path) == ".java":
            name = read_java(sources.text(path)).public_class or stem_of(path)
            names[path] = posixpath.join(posixpath.dirname(path), f"{name}.java")
    return sources.renamed(names, notes)
