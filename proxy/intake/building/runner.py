"""Follows a recipe: builds once in the sandbox, and gives the commands that run the result."""

import os
import re
import shlex
import shutil
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from referee.engine.files.errors import excerpt
from referee.engine.files.units import format_size
from referee.proxy.bot import MIB, Command, Limits, Tier
from referee.proxy.intake.building import products
from referee.proxy.intake.building.commands import build_command, run_command
from referee.proxy.intake.building.diagnosis import absent_tools
from referee.proxy.intake.building.entry_point import Sources
from referee.proxy.intake.building.recipe import Recipe
from referee.proxy.intake.building.search_paths import folder_of_product
from referee.proxy.intake.cache import CacheEntry, Facts, cached, cannot_prepare, key_of, look_up
from referee.proxy.intake.errors import BuildFailed, Refusal
from referee.proxy.intake.names import listing
from referee.proxy.intake.toolchains.installed import Toolchains
from referee.proxy.intake.unpacking.files import digest_files, write_files

BUILD_LIMITS = Limits(memory=2048 * MIB, processes=256, scratch=1024 * MIB)

_NO_ROOM = re.compile("No space left on device|Disk quota exceeded", re.IGNORECASE)
_ALWAYS_NEEDED = MIB


class Built(NamedTuple):
    programs: dict[str, Command]  # By path; or under "", the one that the recipe names.
    others: dict[str, Command]  # Made too, but less likely to be the bot.
    output: str
    notes: tuple[str, ...]
    failed: bool = False  # Only a build that is a guess may fail and go on.


class RecipeRunner:
    """`check_host` raises if a known-good program cannot be built like this recipe."""

    def __init__(
        self, toolchains: Toolchains, tier: Tier, check_host: Callable[[Recipe], None] | None = None
    ) -> None:
        self._toolchains, self._tier, self._check_host = toolchains, tier, check_host
        self._failed: dict[str, BuildFailed] = {}

    def build(self, recipe: Recipe) -> Built:
        """A failure counts if it comes both before and after the host is shown to be sound.

        Every failure is treated alike, so nothing that a build prints earns it another try.
        """
        tools = self._toolchains.fingerprint(recipe.uses) if recipe.build else None
        steps = recipe.build, recipe.build_in, absent_tools(recipe, self._toolchains)
        key = key_of(digest_files(recipe.files), steps, tools, self._tier)
        # The first entry may be in use by the submission's other program, so it is left alone.
        second_key = key_of(key, recipe.run, recipe.build_is_a_guess)
        if entry := look_up("builds", second_key):
            return self._built(recipe, entry)
        try:
            if key in self._failed:
                raise self._failed[key]
            return self._attempt(recipe, key, may_fail=False)
        except Refusal as refusal:
            if not self._check_host:
                raise
            was_proved = key in self._failed or look_up("failures", key_of(key, refusal.reason))
            if not was_proved:
                self._check_host(recipe)
            if refusal.passed_a_limit or (was_proved and not recipe.build_is_a_guess):
                self._note(key, refusal)
                raise
        try:
            return self._attempt(recipe, second_key, may_fail=recipe.build_is_a_guess)
        except Refusal as refusal:
            cached("failures", key_of(key, refusal.reason), lambda folder: None)
            self._note(key, refusal)
            raise

    def build_in(self, recipe: Recipe, folder: Path) -> Built:
        """Afresh, whatever the cache holds."""
        return self._built(recipe, CacheEntry(folder, self._make(recipe, False, folder)))

    def _note(self, key: str, refusal: Refusal) -> None:
        if isinstance(refusal, BuildFailed):
            self._failed[key] = refusal

    def _attempt(self, recipe: Recipe, key: str, may_fail: bool) -> Built:
        return self._built(recipe, cached("builds", key, partial(self._make, recipe, may_fail)))

    def _make(self, recipe: Recipe, may_fail: bool, folder: Path) -> Facts:
        write_files(recipe.files, folder)
        facts: Facts = {"output": ""}
        try:
            self._run_steps(recipe, folder, facts)
        except BuildFailed as failure:
            if not may_fail or failure.passed_a_limit:
                raise
            facts["failure"] = failure.reason
        self._built(recipe, CacheEntry(folder, facts))  # Without its program it is not kept.
        return facts

    def _run_steps(self, recipe: Recipe, folder: Path, facts: Facts) -> None:
        from referee.proxy.sandbox.run import run_confined

        size = sum(map(len, recipe.files.values()))
        limits = BUILD_LIMITS._replace(scratch=BUILD_LIMITS.scratch + size)
        allowed, started = self._toolchains.environment.build_seconds, time.monotonic()
        for words in recipe.build:
            command = build_command(words, recipe, folder, self._toolchains)
            # A step keeps its share, since a busy host may have slowed those before it.
            left = round(allowed - (time.monotonic() - started), 1)
            seconds = max(left, allowed / len(recipe.build))
            done = run_confined(command, limits, self._tier, seconds)
            if removed := products.remove_ways_out(folder):
                facts["note"] = f"removed the build's links out of its folder: {listing(removed)}"
            said = done.output.replace(f"{folder}{os.sep}", "")
            _check_room(folder, said)
            shown = f"{facts['output']}$ {excerpt(shlex.join(words), 400)}\n{said}"
            facts["output"] = products.capped(shown)
            if done.problem or done.status:
                cause = done.problem or f"failed: {products.first_error(said, done.status)}"
                raise BuildFailed(f"the build {cause}", facts["output"], bool(done.problem))

    def _built(self, recipe: Recipe, entry: CacheEntry) -> Built:
        folder, facts = entry
        output, failure = facts["output"], facts.get("failure")
        try:
            if recipe.run:
                programs, others = (
                    {"": run_command(recipe.run, recipe, folder, self._toolchains)},
                    {},
                )
            else:
                programs, others = (
                    {path: self._product(path, recipe, folder) for path in paths}
                    for paths in products.programs_made(recipe, folder)
                )
        except Refusal as refusal:
            raise (BuildFailed if failure else Refusal)(failure or refusal.reason, output) from None
        notes = tuple(filter(None, (failure, facts.get("note"))))
        return Built(programs, others, output, notes, bool(failure))

    def _product(self, path: str, recipe: Recipe, folder: Path) -> Command:
        arguments = recipe.wanted[1:]  # They may hold paths from the top folder.
        if os.name == "posix" and not (recipe.run_in or arguments):
            sources = Sources(recipe.files, self._toolchains.languages)
            recipe = recipe._replace(run_in=folder_of_product(sources, folder, path))
        return run_command((f"./{path}", *arguments), recipe, folder, self._toolchains)


def _check_room(folder: Path, said: str) -> None:
    """Also after a step that seems to work, since a script may ignore its errors.

    A compiler removes what it could not finish. So its complaint is believed if the disk has less
    room than a build may use, and never otherwise.
    """
    free = shutil.disk_usage(folder).free
    if free < (BUILD_LIMITS.scratch if _NO_ROOM.search(said) else _ALWAYS_NEEDED):
        raise cannot_prepare(f"the disk has only {format_size(free)} free")
