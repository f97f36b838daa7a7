"""Settles whether a submission is a program or a function, and makes the bot."""

from collections.abc import Collection

from referee.proxy.bot import Bot, Tier
from referee.proxy.intake.building.candidates import Candidate, Candidates, find_candidates
from referee.proxy.intake.building.entry_point import Sources
from referee.proxy.intake.building.functions import (
    Call,
    builds_on,
    found_call,
    named_call,
    needs_the_driver,
    speaks,
)
from referee.proxy.intake.building.manifest import Manifest
from referee.proxy.intake.building.notebooks import notebooks_as_modules
from referee.proxy.intake.building.planner import Planner, script
from referee.proxy.intake.building.recipe import Recipe
from referee.proxy.intake.building.selection import Selection, Trial, connections_of
from referee.proxy.intake.building.starters import is_current_starter, is_starter
from referee.proxy.intake.errors import Refusal, UnclearEntryPoint
from referee.proxy.intake.names import listing
from referee.proxy.intake.toolchains.installed import Toolchains
from referee.proxy.intake.unpacking.files import Files

_SECONDS_TO_SURPRISE = 2.0  # For code that shows no sign of the protocol to register after all.


class Choice:
    """`template` is the bot but for its command. Its `function`, if any, is already settled."""

    def __init__(
        self, template: Bot, files: Files, manifest: Manifest, toolchains: Toolchains, tier: Tier
    ) -> None:
        self._template, self._files, self._manifest = template, files, manifest
        self._toolchains, self._tier = toolchains, tier
        self._modules = notebooks_as_modules(files)
        self._sources = Sources(files | self._modules, toolchains.languages)

    def bot(self, provided: Collection[str]) -> Bot:
        """`provided` are the instructor's files. Raises `Refusal` or `NoVerdict`."""
        template, manifest = self._template, self._manifest
        if template.run or template.speaks == "uci":
            return self._program()
        if named := template.function or manifest.call:
            return self._function(named_call(self._sources, named))
        run = manifest.run or " ".join(
            word for words in script(self._files, "run") for word in words
        )
        try:
            call = found_call(self._sources, self._toolchains.environment.call, run, provided)
        except UnclearEntryPoint:
            if program := self._try_programs(None).bot:
                return program
            raise
        if call is None:
            return self._program()
        starter = self._starter_beside(call)
        # One that version 1.0 wrote played then, and so it still does.
        if starter and is_current_starter(self._sources.files[starter]):
            return self._function(call)
        trial = self._try_programs(call.file if call.is_meant else None)
        if trial.bot and starter:
            cure = f"delete it, or put `call: {call}` in bot.yml"
            note = f"the unchanged starter {starter} plays, and not {call.file}; {cure}"
            return trial.bot._replace(notes=(*trial.bot.notes, note))
        if trial.bot:
            return trial.bot
        # A program that fails is told its own cause, and a part of it must not stand in for it.
        is_plain = trial.ended_quietly or needs_the_driver(self._sources, call)
        if not is_plain and (speaks(self._sources) or not call.is_meant):
            return self._program()
        return self._function(call, may_not_build=trial.was_built)

    def _program(self) -> Bot:
        return self._selection().choose(self._candidates())

    def _try_programs(self, function_file: str | None) -> Trial:
        """Whatever registers is a program, and the course's libraries may do that for it."""
        given, is_likely = self._toolchains.environment, speaks(self._sources)
        is_possible = is_likely or given.requirements or given.folders or given.tools
        try:
            candidates = self._candidates()
        except Refusal:
            return Trial(None, False)
        # A program that is less likely than the function's own file is only a leftover.
        labels = [[each.label for each in rank] for rank in candidates.ranks]
        ends = (count for count, rank in enumerate(labels, 1) if function_file in rank)
        ranks = candidates.ranks[: next(ends, None) if is_likely else 1]
        patience = None if is_possible else _SECONDS_TO_SURPRISE
        return self._selection(patience).trial(candidates._replace(ranks=ranks))

    def _starter_beside(self, call: Call) -> str | None:
        """An unchanged starter program, where the student's own work is a function."""
        files = self._sources.files
        starters = [path for path in self._sources.code() if is_starter(files[path])]
        if not starters or call.file in starters or not call.is_meant:
            return None
        own = {path: data for path, data in files.items() if path not in starters}
        if speaks(Sources(own, self._toolchains.languages)) or builds_on(self._sources, starters):
            return None
        return starters[0]

    def _function(self, call: Call, may_not_build: bool = False) -> Bot:
        """With `may_not_build`, the driver tells of a syntax error, so that a contest can resume.

        Version 1.0 checked only the likeliest program, and a bot that built then must build now.
        """
        notes = [f"calls {call.name} in {call.file}"] if len(self._sources.code()) > 1 else []
        if notes and is_starter(self._sources.files[call.file]):
            notes.append(f"{call.file} is the unchanged starter, and no other file has {call.name}")
        template = self._template._replace(function=str(call))

        def plan() -> list[Recipe]:
            planner = Planner(self._sources, self._manifest, self._toolchains)
            recipes = planner.for_function(call.file, call.name)
            return [*recipes, recipes[0]._replace(build=())] if may_not_build else recipes

        candidates = Candidates([[Candidate(call.file, plan)]], [*self._read(), *notes], False)
        return Selection(template, ("tcp",), self._toolchains, self._tier).choose(candidates)

    def _selection(self, patience: float | None = None) -> Selection:
        connections = connections_of(self._template, self._manifest, self._sources.files)
        return Selection(self._template, connections, self._toolchains, self._tier, patience)

    def _candidates(self) -> Candidates:
        """A notebook can be the program only where nothing else is code."""
        has_code = any(path not in self._modules for path in self._sources.code())
        files = self._files if has_code else self._sources.files
        found = find_candidates(files, self._manifest, self._toolchains, self._template.run)
        return found if has_code else found._replace(notes=[*self._read(), *found.notes])

    def _read(self) -> list[str]:
        return [f"made {listing(self._modules)} of a notebook's code"] if self._modules else []
