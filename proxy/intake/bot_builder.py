"""The way in: turns `[NAME=]SPEC` into a bot, here or on another machine."""

import contextlib
import io
import os
import pickle
import zlib
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Literal, cast

from referee.engine.files.errors import InputError, RefereeError, excerpt, suggest
from referee.engine.plugin.private import refuse_to_show
from referee.proxy.bot import Bot, Command, Tier
from referee.proxy.intake.building.manifest import read_manifest, unusable, with_override
from referee.proxy.intake.cache import cache_root, key_of, look_up
from referee.proxy.intake.errors import BuildFailed, HostFailure, NoVerdict, Refusal
from referee.proxy.intake.names import default_name, split_name
from referee.proxy.intake.toolchains.environment import Environment
from referee.proxy.intake.toolchains.installed import Toolchains
from referee.proxy.intake.toolchains.languages import Language
from referee.proxy.intake.unpacking.files import Files, digest_files, folders_of
from referee.proxy.intake.unpacking.overlay import for_the_driver, lay_over
from referee.proxy.intake.unpacking.submission import Handed, Submission, keep, kept_files, receive
from referee.proxy.sandbox.system_files import is_system

Speaks = Literal["xml", "uci"]


class BotBuilder:
    """Safe to share between threads, and to pickle.

    A fault in a submission gives a bot with a `failure`. What is not shown to be its fault
    raises `NoVerdict`. Any other `InputError` is a mistake of the operator's.
    """

    def __init__(
        self, tier: Tier, environment: Environment | None = None, base: Path = Path()
    ) -> None:
        self.tier, self.environment, self.base = tier, environment or Environment(), base

    @cached_property
    def _toolchains(self) -> Toolchains:
        if self.tier != "none" and is_system(cache_root()):
            message = f"every bot could read the others' builds in {cache_root()}"
            raise InputError(f"{message}; set REFEREE_CACHE to a folder outside the system's own")
        return Toolchains(self.environment, self.base)

    @cached_property
    def _overlay(self) -> Files:
        refuse_to_show(self.environment.overlay)
        files = self.environment.overlay_files()
        try:
            read_manifest(files)
        except Refusal as refusal:  # Or it would be taken for every student's mistake.
            raise InputError(f"in the environment's 'overlay', {refusal.reason}") from None
        return files

    @property
    def languages(self) -> Mapping[str, Language]:
        """Those that `try_language` can try."""
        return {name: each for name, each in self._toolchains.languages.items() if each.hello}

    def prepare(self, spec: str, name: str | None = None) -> Bot:
        """When `name` is given, `spec` is not split at its `=`."""
        return self._prepare(spec, name)._replace(share_rules=self.environment.share_rules)

    def _prepare(self, spec: str, name: str | None) -> Bot:
        if name is None and not self._existing(spec):
            name, spec = split_name(spec)
        if spec.startswith("builtin:"):
            from referee.proxy.players.builtin import builtin_bot

            return builtin_bot(spec.removeprefix("builtin:"), name)
        if path := self._existing(spec):
            return self.prepare_folder(path, name)._replace(spec=spec)
        from referee.proxy.intake.command_bot import command_bot

        if not spec.startswith("uci:"):
            return self._with_controls(command_bot(spec, name, self._toolchains, self.base))
        from referee.proxy.intake.engine_bot import as_engine, as_installed, submission_in

        if path := submission_in(spec, self._toolchains, self.base):
            return as_engine(self.prepare_folder(path, name, "uci"), spec, self.base)
        engine = command_bot(spec, name, self._toolchains, self.base)
        return self._with_controls(as_installed(engine, self._toolchains, self.base))

    def prepare_folder(self, path: Path, name: str | None = None, speaks: Speaks = "xml") -> Bot:
        """A folder, an archive or a single file."""
        return self.build(self.receive(path, name), speaks=speaks)

    def for_references(self) -> "BotBuilder":
        """For the instructor's own bots, which keep their own files."""
        return BotBuilder(self.tier, self.environment._replace(overlay=()), self.base)

    def receive(self, source: Handed, name: str | None = None) -> Submission:
        """Unpacks and tidies, and builds nothing."""
        paths = [source] if isinstance(source, Path) else list(source.values())
        refuse_to_show(paths)
        usual = name or (default_name(paths[0]) if paths else "bot")
        spec = ", ".join(map(str, paths))
        takes_overlay = not any(map(self.environment.is_reference, paths))
        with _without_verdict(spec):
            known = folders_of(self._overlay) if takes_overlay else ()
            suffixes, size = self.environment.suffixes(), self.environment.max_size
            submission = receive(source, usual, spec, suffixes, size, known)
            submission = submission._replace(takes_overlay=takes_overlay)
            if name is None and submission.folder:
                with contextlib.suppress(Refusal):  # Building it will report that.
                    own = read_manifest(kept_files(submission.folder)).name
                    return submission._replace(name=own or usual)
        return submission

    def build(self, submission: Submission, run: str | None = None, speaks: Speaks = "xml") -> Bot:
        """The bot, or with `run` a second program from the same files, which speaks on stdio."""
        return self._build(submission, run, speaks)

    def _build(
        self, submission: Submission, run: str | None, speaks: Speaks, function: str | None = None
    ) -> Bot:
        overlay = self._overlay if submission.takes_overlay else {}
        override, digest = submission.override, submission.digest
        for part in (overlay and digest_files(overlay), any(override) and tuple(override), run):
            digest = key_of(digest, part) if part else digest
        bot = Bot(
            submission.name,
            submission.spec,
            digest,
            Command(()),
            speaks=speaks,
            notes=submission.notes,
            failure=submission.failure,
            former_digest=submission.former_digest if digest == submission.digest else "",
            share_rules=self.environment.share_rules,
        )
        if submission.folder is None:
            return bot
        with _without_verdict(submission.spec):
            from referee.proxy.intake.building.choice import Choice

            files, notes = kept_files(submission.folder), list(bot.notes)
            if overlay:
                files = for_the_driver(files, overlay, self.environment.call, notes)
                files = lay_over(files, overlay, self.environment.suffixes(), notes)
            if any(override):
                files = with_override(files, override)
            if overlay or any(override):
                keep(files)
            bot = bot._replace(notes=tuple(notes))
            try:
                manifest = read_manifest(files)
                bot = bot._replace(notes=(*notes, *manifest.notes))
                template = bot._replace(source=digest_files(files), run=run, function=function)
                return Choice(template, files, manifest, self._toolchains, self.tier).bot(overlay)
            except Refusal as refusal:
                if any(override) and not isinstance(refusal, BuildFailed):
                    raise unusable(refusal.reason) from None
                return bot._replace(failure=refusal.reason, build_output=refusal.build_output)

    def unpack(self, data: bytes) -> Bot:
        """Builds here a bot that `pack` made ready on another machine."""
        sent, files = cast(tuple[Bot, Files], pickle.loads(zlib.decompress(data)))
        if sent.failure:
            return sent
        if files:
            whole = Submission(sent.name, sent.spec, sent.digest, keep(files), takes_overlay=False)
            bot = self._build(whole, sent.run, sent.speaks, sent.function)
            if bot.failure:
                raise RefereeError(f"'{bot.name}' builds elsewhere, but not here: {bot.failure}")
            if sent.speaks == "uci":
                from referee.proxy.intake.engine_bot import as_engine

                bot = as_engine(bot, sent.spec, self.base)
            return bot._replace(digest=sent.digest, notes=sent.notes)
        bot = self.prepare(sent.spec, sent.name)
        if not bot.trusted and bot.digest != sent.digest:
            raise RefereeError(
                f"the files of the command '{excerpt(bot.spec)}' are not the same on every "
                "machine; copy them, or give the bot as a folder, which is sent along"
            )
        return bot

    def try_language(self, name: str) -> Bot:
        """A program in this language, built as a submission would be, that prints `hello`."""
        from referee.proxy.intake.building.control import hello

        if name not in self.languages:
            raise InputError(f"unknown language '{excerpt(name)}'; {suggest(name, self.languages)}")
        return hello(self.languages[name], self._toolchains, self.tier)

    def _with_controls(self, bot: Bot) -> Bot:
        """For a bot that is given as a command."""
        from referee.proxy.intake.command_bot import NoControls

        tools, bot = self._toolchains, bot._replace(controls=NoControls(bot.command, self.tier))
        if not (languages := tools.languages_using(tools.tool_named(bot.command.argv[0]))):
            return bot
        from referee.proxy.intake.building.control import Controls

        controls = Controls.of(bot.command, languages, tools, self.tier)
        return bot._replace(controls=controls) if controls.languages else bot

    def _existing(self, spec: str) -> Path | None:
        path = self.base / os.path.expanduser(spec)
        return path if spec.strip() and os.path.exists(path) else None


def pack(bot: Bot) -> bytes:
    """For a worker of this version to build: the bot's source travels, and never its build."""
    source = look_up("sources", bot.source) if bot.source else None
    if bot.source and not source:
        raise RefereeError(f"the files of '{bot.name}' have gone from the cache; start again")
    pickler = pickle.Pickler(packed := io.BytesIO())
    pickler.fast = True  # With no memo of shared objects, equal bots give equal bytes.
    files = kept_files(source.folder) if source else {}
    pickler.dump((bot._replace(command=Command(()), controls=None), files))
    return zlib.compress(packed.getvalue())


@contextlib.contextmanager
def _without_verdict(spec: str) -> Iterator[None]:
    """Whatever fails on this machine leaves one submission without a verdict."""
    try:
        yield
    except RefereeError as error:
        raise HostFailure(str(error)) from None
    except (OSError, MemoryError) as error:
        cause = str(error) or "it is out of memory"
        raise HostFailure(f"this machine failed ({cause}); mend that, and run this again") from None
    except InputError as error:
        if isinstance(error, NoVerdict) and not error.file:
            raise type(error)(error.message, spec) from None
        raise
