"""Known-good programs. If one cannot be built and run like a submission, the host is at fault."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from referee.engine.files.errors import excerpt
from referee.proxy.bot import Bot, Command, Tier
from referee.proxy.intake import cache
from referee.proxy.intake.building.entry_point import Sources
from referee.proxy.intake.building.manifest import Manifest
from referee.proxy.intake.building.planner import Planner
from referee.proxy.intake.building.recipe import Recipe
from referee.proxy.intake.building.runner import BUILD_LIMITS, Built, RecipeRunner
from referee.proxy.intake.errors import HostFailure, MissingToolchain, Refusal
from referee.proxy.intake.toolchains.environment import Environment
from referee.proxy.intake.toolchains.executables import SYSTEM_PATH
from referee.proxy.intake.toolchains.installed import Toolchains
from referee.proxy.intake.toolchains.languages import Language

_LEAST_SECONDS = 120.0  # A short `build-time` is for submissions.
# Beside a language's `hello`, these files make a project of each kind.
_PROJECTS = {
    "Makefile": {"Makefile": "all: hello\n"},
    "GNUmakefile": {"GNUmakefile": "all: hello\n"},
    "CMakeLists.txt": {
        "CMakeLists.txt": "cmake_minimum_required(VERSION 3.10)\nproject(hello)\n"
        "file(GLOB sources hello.*)\nadd_executable(hello ${sources})\n"
    },
    "Cargo.toml": {
        "Cargo.toml": '[package]\nname = "control"\nversion = "1.0.0"\n[lib]\npath = "part.rs"\n'
        '[[bin]]\nname = "hello"\npath = "hello.rs"\n',
        "part.rs": "",
    },
    "go.mod": {"go.mod": "module hello\n"},
}


class HostCheck:
    """Builds and runs controls afresh, once for each kind of build."""

    def __init__(self, toolchains: Toolchains, tier: Tier) -> None:
        self._toolchains, self._tier = toolchains, tier
        self._passed: set[tuple[Language | None, str]] = set()

    def __call__(self, recipe: Recipe) -> None:
        from referee.proxy.sandbox.run import run_confined

        toolchains = _unhurried(self._toolchains)
        for language in _or_none(_with_controls(recipe.needs, toolchains)):
            is_its_own = language and (
                recipe.project in dict(language.project) or language.name == "go"
            )
            kind = language, recipe.project if is_its_own else ""
            if kind in self._passed:
                continue
            with cache.temporary_folder("controls") as folder, _blaming_host(language, self._tier):
                runner = RecipeRunner(toolchains, self._tier)
                built = runner.build_in(_recipe(*kind, toolchains), folder)
                done = run_confined(_command(built), BUILD_LIMITS, self._tier, _LEAST_SECONDS)
                if "hello" not in done.output.split():
                    raise Refusal(done.problem or f"it printed '{excerpt(done.output, 200)}'")
            self._passed.add(kind)


@dataclass(frozen=True)
class Controls:
    """`Bot.controls`. It holds only plain values, since it travels with every match."""

    tier: Tier
    environment: Environment
    base: Path
    languages: tuple[str, ...]
    command: Command

    @classmethod
    def of(
        cls, command: Command, languages: Iterable[Language], toolchains: Toolchains, tier: Tier
    ) -> "Controls":
        names = tuple(each.name for each in _with_controls(languages, toolchains))
        return cls(tier, toolchains.environment, toolchains.base, names, command)

    def __call__(self) -> Sequence[Bot]:
        check_files(self.command, self.tier)
        toolchains = Toolchains(self.environment, self.base)
        languages = _or_none([toolchains.languages[name] for name in self.languages])
        try:
            return [hello(language, toolchains, self.tier) for language in languages]
        except MissingToolchain as error:
            raise HostFailure(error.message) from None


def check_files(command: Command, tier: Tier) -> None:
    """Raises `HostFailure` unless all that the program was built with is still there."""
    argv, folder, readable, *_ = command
    entries = cache.cache_root() / cache.LAYOUT
    for path in filter(None, (folder, *readable, Path(argv[0]))):
        if path.is_relative_to(entries):
            place = entries.joinpath(*path.relative_to(entries).parts[:2])
            # Without a sandbox, a bot may write to its own files.
            entry = cache.intact_entry(place, may_change=tier == "none")
            if not (entry and path.is_relative_to(entry.folder)):
                raise HostFailure(
                    f"a bot's files in the cache ({place}) were removed or changed; run this "
                    "again, and keep clean-up jobs away from the cache while it runs"
                )
        elif not os.path.exists(path):
            raise HostFailure(f"a bot needs {path}, which has gone; put it back")


def hello(language: Language | None, toolchains: Toolchains, tier: Tier) -> Bot:
    """A bot that prints `hello`. Without a language, it is a script and a compiled program."""
    toolchains, name = _unhurried(toolchains), language.name if language else "sh"
    with _blaming_host(language, tier):
        built = RecipeRunner(toolchains, tier).build(_recipe(language, "", toolchains))
    return Bot(name, name, "", _command(built), build_output=built.output)


def _with_controls(languages: Iterable[Language], toolchains: Toolchains) -> list[Language]:
    """Those whose `hello` this machine has the tools for. A jar runs like any Java program."""
    known = (toolchains.languages["java"] if each.name == "jar" else each for each in languages)
    return [
        language
        for language in dict.fromkeys(known)
        if language.hello and all(map(toolchains.find, language.usual_programs))
    ]


def _or_none(languages: list[Language]) -> Sequence[Language | None]:
    return languages or (None,)


def _recipe(language: Language | None, project: str, toolchains: Toolchains) -> Recipe:
    if language is None:
        echo = sys.platform == "linux" and shutil.which("echo", path=SYSTEM_PATH)
        build = f"mkdir made && cp {echo} made && mv made/echo ." if echo else "mkdir made"
        run = "./echo hello" if echo else "echo hello"
        return Recipe({}, (("sh", "-ec", build),), ("sh", "-ec", run), (), ())
    texts = {name: f"{text}\n" for name, text in language.hello}
    if all(name.startswith("hello.") for name in texts):
        texts |= _PROJECTS.get(project, {})
    sources = Sources({name: text.encode() for name, text in texts.items()}, toolchains.languages)
    main = sources.likeliest(sources.entry_points())[0]
    return Planner(sources, Manifest(), toolchains).for_file(main)[-1 if project else 0]


def _command(built: Built) -> Command:
    return next(iter(built.programs.values()))


def _unhurried(toolchains: Toolchains) -> Toolchains:
    environment = toolchains.environment
    if environment.build_seconds >= _LEAST_SECONDS:
        return toolchains
    return Toolchains(environment._replace(build_seconds=_LEAST_SECONDS), toolchains.base)


@contextmanager
def _blaming_host(language: Language | None, tier: Tier) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        cache.check_programs_can_run(cache.cache_root())
        subject = f"the {language.name} toolchain" if language else "building"
        raise HostFailure(
            f"{subject} does not work here (sandbox: {tier}), since even a program that prints "
            f"hello fails ({refusal.reason}). Repair it, or name what it must read under "
            "`folders:` in the environment. `referee doctor` tries it."
        ) from None
