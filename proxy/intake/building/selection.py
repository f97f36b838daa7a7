"""Builds a submission's candidates in turn, and settles which of them is the bot."""

import re
import time
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Literal, NamedTuple

from referee.engine.files.errors import excerpt
from referee.engine.files.units import format_duration
from referee.proxy.bot import Bot, Command, Tier
from referee.proxy.intake.building.candidates import Candidate, Candidates
from referee.proxy.intake.building.control import Controls, HostCheck
from referee.proxy.intake.building.diagnosis import Lack, diagnose, may_lack_something
from referee.proxy.intake.building.functions import import_only
from referee.proxy.intake.building.manifest import Manifest
from referee.proxy.intake.building.recipe import Recipe
from referee.proxy.intake.building.runner import Built, RecipeRunner
from referee.proxy.intake.errors import MissingLibrary, MissingToolchain, Refusal, UnclearEntryPoint
from referee.proxy.intake.names import listing
from referee.proxy.intake.toolchains.installed import Toolchains
from referee.proxy.intake.unpacking.files import Files

_MOST_TRIED = 8  # In one rank.
_SECONDS_TO_MISS_A_TOOL = 5.0
_BUILD_TIMES, _LEAST_SECONDS = 5, 600  # The search for the bot is given up after this long.
_QUIET_END = "exited with status 0 "

Connection = Literal["stdio", "tcp"]


class _Option(NamedTuple):
    """A program that could be the bot, or else the error that says why there is none."""

    label: str
    outcome: Bot | Refusal | Lack
    recipe: Recipe | None = None
    is_in_doubt: bool = False  # It may need what this host lacks.
    registered: bool = False
    problem: str = ""  # Why it did not register.
    still_running: bool = False


class Trial(NamedTuple):
    bot: Bot | None  # The program that registered.
    ended_quietly: bool  # Whether the likeliest just ended, as a file of functions does.
    was_built: bool = False


class Selection:
    """`template` is the bot but for its command. `connections` are tried in order.

    `patience` is the seconds in which a program must register, if less than usual.
    """

    def __init__(
        self,
        template: Bot,
        connections: Sequence[Connection],
        toolchains: Toolchains,
        tier: Tier,
        patience: float | None = None,
    ) -> None:
        self._patience = patience or toolchains.environment.build_seconds
        self._template, self._connections = template, connections
        self._toolchains, self._tier = toolchains, tier
        self._runner = RecipeRunner(toolchains, tier, HostCheck(toolchains, tier))
        self._allowed = max(_LEAST_SECONDS, _BUILD_TIMES * toolchains.environment.build_seconds)
        self._started = time.monotonic()

    def choose(self, candidates: Candidates) -> Bot:
        """Raises `Refusal` or `NoVerdict` if there is no bot."""
        tried: list[list[_Option]] = []
        if bot := self._first_found(candidates, tried, must_start=False):
            return bot
        return _without_registration(candidates, tried)

    def trial(self, candidates: Candidates) -> Trial:
        tried: list[list[_Option]] = []
        bot = self._first_found(candidates, tried, must_start=True)
        was_built = any(isinstance(each.outcome, Bot) for each in tried[0])
        return Trial(bot, all(_QUIET_END in each.problem for each in tried[0]), was_built)

    def _first_found(
        self, candidates: Candidates, tried: list[list[_Option]], must_start: bool
    ) -> Bot | None:
        for options, is_last in self._ranks(candidates.ranks):
            is_only_one = is_last and not tried and len(options) == 1 and not must_start
            options = [self._tried(each, is_only_one) for each in options]
            tried.append(options)
            if self._template.run:  # A second program does not register.
                found = [each for each in options if isinstance(each.outcome, Bot)]
            else:
                found = [each for each in options if each.registered]
            if len(found) == 1 and not self._template.run:
                found += self._held_back(found[0], options, candidates)
            if len(found) > 1:
                names = listing(each.label for each in found)
                raise UnclearEntryPoint.because(
                    f"several of its programs could be the bot: {names}"
                )
            if found:
                return _taken(found[0], tried, candidates)
        return None

    def _held_back(
        self, found: _Option, options: list[_Option], candidates: Candidates
    ) -> Iterator[_Option]:
        """Those of its rank that failed to register through no fault of their own.

        Raises what the host lacks, if a program that could well be the bot needs it.
        """
        from referee.proxy.intake.building.trial_start import try_start

        is_starter = candidates.is_starter(found.label)
        speaking = {each.label for each in chain(*candidates.ranks) if each.speaks}
        for each in options:
            if each is found or not (is_starter or each.label in speaking):
                continue
            if isinstance(each.outcome, Lack):
                raise each.outcome
            # The starter's bot.yml, which says TCP, may be a leftover too.
            if is_starter and isinstance(each.outcome, Bot) and "stdio" not in self._connections:
                on_stdio = each.outcome._replace(connect="stdio")
                if try_start(on_stdio, self._tier, self._patience).registered:
                    yield each

    def _ranks(self, ranks: list[list[Candidate]]) -> Iterator[tuple[list[_Option], bool]]:
        """Each is built when it is reached. The lesser programs of a build make a rank too."""
        seen: set[Command] = set()
        for place, rank in enumerate(ranks, 1):
            likely, others = list[_Option](), list[_Option]()
            for candidate in rank[:_MOST_TRIED]:
                try:
                    recipe, built = self._build(candidate)
                except (Refusal, MissingToolchain, MissingLibrary) as error:
                    likely.append(_Option(candidate.label, error))
                    continue
                for options, programs in ((likely, built.programs), (others, built.others)):
                    options += [
                        self._option(path or candidate.label, command, recipe, built)
                        for path, command in programs.items()
                        if command not in seen
                    ]
                    seen.update(programs.values())
            yield likely[:_MOST_TRIED], place == len(ranks) and not others
            if others:
                yield others[:_MOST_TRIED], place == len(ranks)

    def _build(self, candidate: Candidate) -> tuple[Recipe, Built]:
        """By the first recipe that works. If none does, what the host lacks is told first."""
        errors: list[Refusal | Lack] = []
        for recipe in candidate.recipes():
            self._check_time()
            try:
                return recipe, self._runner.build(recipe)
            except Refusal as refusal:
                errors.append(diagnose(recipe, refusal.build_output, self._toolchains) or refusal)
                if refusal.passed_a_limit:
                    break
            except MissingToolchain as missing:
                errors.append(missing)
        raise min(errors, key=lambda error: isinstance(error, Refusal))

    def _check_time(self) -> None:
        if time.monotonic() - self._started > self._allowed:
            spent = format_duration(self._allowed)
            raise UnclearEntryPoint.because(
                f"none of its programs was the bot, after {spent} of trying"
            )

    def _option(self, label: str, command: Command, recipe: Recipe, built: Built) -> _Option:
        uses_port = any("{port}" in word for word in command.argv)
        bot = self._template._replace(
            command=command,
            connect="tcp" if uses_port else self._connections[0],
            notes=(*self._template.notes, *recipe.notes, *built.notes),
            build_output=built.output,
            controls=Controls.of(command, recipe.needs, self._toolchains, self._tier),
        )
        in_doubt = built.failed or may_lack_something(recipe, self._toolchains)
        return _Option(label, bot, recipe, in_doubt)

    def _tried(self, option: _Option, is_only_one: bool) -> _Option:
        """Starts it, unless there is nothing to learn from that."""
        bot, seconds = option.outcome, self._patience
        is_settled = self._template.run or (is_only_one and len(self._connections) == 1)
        if self._template.function:
            return self._with_its_libraries(option)
        if not (isinstance(bot, Bot) and option.recipe) or (is_settled and not option.is_in_doubt):
            return option
        from referee.proxy.intake.building.trial_start import try_start

        self._check_time()
        seconds = min(seconds, _SECONDS_TO_MISS_A_TOOL) if is_settled else seconds
        starts = []
        for connect in self._connections if bot.connect == "stdio" else [bot.connect]:
            starts.append(try_start(bot._replace(connect=connect), self._tier, seconds))
            if starts[-1].registered:
                if connect != bot.connect:
                    note = "it registers only over TCP, so that is used"
                    bot = bot._replace(connect=connect, notes=(*bot.notes, note))
                return option._replace(outcome=bot, registered=True)
        said = "\n".join((bot.build_output, *(start.said for start in starts)))
        if option.is_in_doubt and (lack := diagnose(option.recipe, said, self._toolchains)):
            return option._replace(outcome=lack)
        if len(starts) > 1 and re.search(r"REFEREE_PORT|bot\.yml", starts[0].said):
            bot, starts = bot._replace(connect="tcp"), starts[1:]  # So its foul has the true cause.
        problem, running = starts[0].said.partition("\n")[0], any(s.still_running for s in starts)
        return option._replace(outcome=bot, problem=problem, still_running=running)

    def _with_its_libraries(self, option: _Option) -> _Option:
        """For a function, whose driver cannot start without a game."""
        if not (option.is_in_doubt and option.recipe and isinstance(bot := option.outcome, Bot)):
            return option
        from referee.proxy.intake.building.trial_start import try_start

        importer = bot._replace(command=import_only(bot.command), connect="stdio")
        said = try_start(importer, self._tier, _SECONDS_TO_MISS_A_TOOL).said
        return option._replace(outcome=diagnose(option.recipe, said, self._toolchains) or bot)


def connections_of(bot: Bot, manifest: Manifest, files: Files) -> Sequence[Connection]:
    """A starter kit that is handed in without its bot.yml still connects over TCP."""
    if bot.run or bot.speaks == "uci":
        return ("stdio",)
    if manifest.connect:
        return (manifest.connect,)
    reads_port = any(b"REFEREE_PORT" in data for data in files.values())
    return ("stdio", "tcp") if reads_port else ("stdio",)


def _without_registration(candidates: Candidates, tried: list[list[_Option]]) -> Bot:
    # What the host lacks may be all that kept the real bot from registering.
    hopeful = {each.label for each in chain(*candidates.ranks) if each.looks_like_a_bot}
    lacking = [
        each
        for options in tried
        for each in options
        if isinstance(each.outcome, Lack) and (options is tried[0] or each.label in hopeful)
    ]
    if lacking:
        return _taken(min(lacking, key=lambda each: each.label.count("/")), [], candidates)
    was_cut = len(candidates.ranks[0]) > _MOST_TRIED
    return _taken(_likeliest(tried[0], was_cut), tried[:1], candidates)


def _likeliest(options: list[_Option], was_cut: bool) -> _Option:
    """Nothing registered. That is the student's fault only if every choice would fail."""
    if len(options) == 1:
        return options[0]
    unclear = f"cannot tell which file starts the bot: {listing(each.label for each in options)}"
    if was_cut or any(each.still_running for each in options):
        raise UnclearEntryPoint.because(f"{unclear}{', or another' if was_cut else ''}")
    failed = [each.outcome for each in options if isinstance(each.outcome, Refusal)]
    if len(failed) == len(options) and len({each.reason for each in failed}) == 1:
        return options[0]
    causes = (f"{excerpt(each.label)}: {_problem(each)}" for each in options)
    output = failed[0].build_output if failed else ""
    raise Refusal(f"{unclear}. None of them registers ({'; '.join(causes)})", output)


def _taken(option: _Option, tried: list[list[_Option]], candidates: Candidates) -> Bot:
    if not isinstance(bot := option.outcome, Bot):
        raise bot
    notes = [f"took {excerpt(option.label)} as the entry point"] if candidates.were_guessed else []
    if candidates.were_guessed and candidates.is_starter(option.label):
        notes.append(f"{excerpt(option.label)} is the unchanged starter")
    passed = [each for options in tried for each in options if each is not option]
    notes += [f"passed over {excerpt(each.label)}: {_problem(each)}" for each in passed[:3]]
    return bot._replace(notes=(*bot.notes, *candidates.notes, *notes))


def _problem(option: _Option) -> str:
    if isinstance(option.outcome, Bot):
        problem = option.problem.replace("before the match ended", "without registering")
        return excerpt(problem, 200).rstrip(".")
    return option.outcome.reason if isinstance(option.outcome, Refusal) else option.outcome.message
