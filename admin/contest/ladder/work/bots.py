"""Makes a bot of each version when it is needed, by way of the intake and its cache."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from referee.admin.classlist.handin import Handin
from referee.admin.classlist.several_archives import with_archives_opened
from referee.admin.contest.ladder.activity import Work
from referee.admin.contest.ladder.setup import Ladder
from referee.admin.contest.ladder.store import LadderStore
from referee.admin.contest.ladder.store.records import STAND_IN, Version
from referee.admin.contest.ladder.work.queue import Job, Queue
from referee.admin.series.bots import BotSource, check_engine, prepare_bots
from referee.admin.series.pools.pool import Pool
from referee.engine.files.errors import InputError, RefereeError, excerpt
from referee.proxy.bot import Bot
from referee.proxy.intake import BotBuilder, HostFailure, NoVerdict
from referee.proxy.intake.errors import Unreadable

_UNUSED_FOR = 3600.0


class Stored(NamedTuple):
    """An upload, for a worker to read from the store."""

    folder: Path
    version: Version
    scratch: Path

    @contextmanager
    def handin(self, max_size: int) -> Iterator[Handin]:
        """As grading would take the same files."""
        self.scratch.mkdir(mode=0o700, exist_ok=True)
        with TemporaryDirectory(dir=self.scratch) as temporary:
            with LadderStore(self.folder) as store:
                files = store.uploads.write_files(self.version.id, Path(temporary, "files"))
            handin = Handin(f"Version {self.version.number}", files)
            yield with_archives_opened(handin, lambda: Path(temporary, "opened"), max_size)


def stand_in(number: int) -> Version:
    """Counted from 1. Its id is that number, negated."""
    name = STAND_IN if number == 1 else f"{STAND_IN} {number}"
    return Version(-number, 0, name, 0, 0.0, "", "", 0, "accepted", "", None, "builtin:random")


def described(version: Version) -> str:
    return f"version {version.number} of {version.name}"


def build_key(version: Version) -> str:
    return f"building {described(version)}"


def build(builder: BotBuilder, stored: Stored) -> Bot | str:
    """Text says why there can be no verdict on these files, however often they are tried."""
    version = stored.version
    if version.spec:
        bot = builder.for_references().prepare(version.spec, version.name)
        is_same = bot.digest == version.digest
        return bot if is_same else "its files have changed; start the ladder again to enter them"
    with stored.handin(builder.environment.max_size) as handin:
        try:
            received = builder.receive(handin.source, version.name)
            notes = *handin.notes, *(f"left out {file}" for file in handin.left_out)
            return builder.build(received._replace(spec="upload", notes=notes + received.notes))
        except (HostFailure, Unreadable):
            raise
        except NoVerdict as unclear:
            return unclear.message


class Bots:
    def __init__(self, ladder: Ladder, store: LadderStore, queue: Queue, scratch: Path) -> None:
        self._ladder, self._store, self._queue, self._scratch = ladder, store, queue, scratch
        self._built: dict[int, Bot] = {}
        self._used: dict[int, float] = {}

    def enter_references(self, pool: Pool) -> None:
        ladder, references = self._ladder, self._ladder.references
        sources = [BotSource(spec, name) for name, spec in references.items()]
        built = prepare_bots(ladder.builder.for_references(), sources, pool)
        for (name, spec), bot in zip(references.items(), built, strict=True):
            with ladder.config.at("references", name):
                if isinstance(bot, Exception):
                    raise bot
                if bot.failure:
                    raise InputError(f"the reference '{excerpt(name)}' cannot run: {bot.failure}")
                check_engine(bot, ladder.settings, pool)
            version = self._store.uploads.enter_reference(name, spec, bot.digest)
            self.keep(version, bot._replace(name=version.name))

    def has(self, version: Version) -> bool:
        return version.id in self._built

    def get(self, version: Version) -> Bot | None:
        """None while it is still to be built."""
        if version.id < 0 and not self.has(version):
            self.keep(version, self._ladder.builder.prepare(version.spec, version.name))
        if not self.has(version):
            self.offer_build(version, partial(self._rebuilt, version))
            return None
        self._used[version.id] = time.monotonic()
        return self._built[version.id]

    def offer_build(self, version: Version, done: Callable[[Bot | str], None]) -> bool:
        key, work = build_key(version), Work("build", (version.name,), version.id, version.arrived)
        stored = Stored(self._store.database.folder, version, self._scratch)
        function = partial(build, self._ladder.builder)
        return self._queue.offer(Job(key, key, work, "files", function, stored, done, version.team))

    def keep(self, version: Version, bot: Bot) -> None:
        self._built[version.id], self._used[version.id] = bot, time.monotonic()

    def forget(self, version: int) -> None:
        """It is built again before it next plays, which mends a cache that was pruned."""
        self._built.pop(version, None)
        self._used.pop(version, None)

    def forget_unused(self) -> bool:
        unused = [each for each, at in self._used.items() if time.monotonic() - at > _UNUSED_FOR]
        for version in unused:
            self.forget(version)
        return bool(unused)

    def held(self) -> set[Bot]:
        return set(self._built.values())

    def _rebuilt(self, version: Version, built: Bot | str) -> None:
        if isinstance(built, str) or built.failure:
            cause = built if isinstance(built, str) else built.failure
            raise RefereeError(f"it was accepted, but cannot be built now: {cause}")
        self.keep(version, built)
