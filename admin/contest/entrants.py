"""From `players:` to bots that are built and ready."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from referee.admin.classlist.handin import Person
from referee.admin.contest.entry_points import entry_point_note, with_noted_entry_points
from referee.admin.contest.setup import Contest
from referee.admin.contest.store.records import Entrant
from referee.admin.series.bots import BotSource, check_engine, demand_sandbox, prepare_bots
from referee.admin.series.pools.pool import Pool
from referee.admin.series.workers import Workers
from referee.engine.files.errors import InputError, RefereeError, excerpt
from referee.engine.files.yaml_file import KeyPath
from referee.proxy.bot import Bot
from referee.proxy.intake import NoVerdict, Submission, list_submissions
from referee.proxy.intake.names import default_name, split_name
from referee.proxy.players.player import GameNotOffered

if TYPE_CHECKING:
    from referee.admin.classlist.join import Class


class Download(NamedTuple):
    path: Path  # A folder of submissions, or a zip of one.


class Listing(NamedTuple):
    source: BotSource | Download
    at: KeyPath  # Its place in the file.


class LeftOut(NamedTuple):
    """A submission that cannot play here, through no proven fault of its own."""

    reason: str
    digest: str | None  # None if it could not even be read.
    host_failed: bool = False
    former_digest: str = ""  # As `Bot` has it.


class Entrants(NamedTuple):
    bots: dict[str, Bot]
    left_out: dict[str, LeftOut]
    members: Mapping[str, Sequence[Person]] = {}  # Of those that came from a download.
    notices: Sequence[str] = ()
    listed: frozenset[str] = frozenset()  # Every name, those that are withdrawn too.


def list_players(contest: Contest) -> list[Listing]:
    """What can be checked without reading any submission."""
    listings, file = list(_listings(contest)), contest.config.value
    if not all(_is_built_in(source) for source, _ in listings):
        demand_sandbox(contest.settings.sandbox, file.sandbox)
    for key in ("roster", "overrides"):
        if getattr(file, key) and not any(isinstance(source, Download) for source, _ in listings):
            message = f"'{key}' needs submissions to match, as in 'players: submissions/'"
            raise contest.config.error((key,), message)
    return listings


def _is_built_in(source: BotSource | Download) -> bool:
    return isinstance(source, BotSource) and _named(source)[1].startswith("builtin:")


def _named(source: BotSource) -> tuple[str | None, str]:
    return (source.name, str(source.given)) if source.name else split_name(str(source.given))


def _listings(contest: Contest) -> Iterator[Listing]:
    players = contest.config.value.players
    if players is None:
        raise contest.config.error((), "the key 'players' is missing, or has no value")
    if isinstance(players, dict):
        for name, spec in players.items():
            yield Listing(BotSource(spec, name), ("players", name))
    elif isinstance(players, str):
        yield from _download(contest, players.removesuffix("*"), ("players",))
    else:
        for index, spec in enumerate(players):
            if spec.endswith(("/*", "\\*")):
                yield from _download(contest, spec[:-1], ("players", index))
            else:
                yield Listing(BotSource(spec), ("players", index))


def _download(contest: Contest, text: str, at: KeyPath) -> Iterator[Listing]:
    path = contest.config.path(text)
    if not (path.is_dir() or (path.is_file() and path.suffix.lower() == ".zip")):
        raise contest.config.error(
            at, f"there is no folder '{excerpt(text)}' beside this file, nor a zip of one"
        )
    yield Listing(Download(path), at)


def build_entrants(
    contest: Contest,
    listings: Sequence[Listing],
    out: Path | None,
    workers: Workers,
    stored: Sequence[Entrant] = (),
) -> Entrants:
    """Without those who are withdrawn. `stored` are the entrants of the runs before."""
    config, withdrawn = contest.config, contest.config.value.withdrawn
    with _Downloads(contest, out) as downloads:
        found = [(each, at) for source, at in listings for each in downloads.sources(source, at)]
        wanted = [(source, at) for source, at in found if _named(source)[0] not in withdrawn]
        sources = [source for source, _ in wanted]
        built = prepare_bots(contest.builder, sources, workers.local, workers.reporter)
        pairs = zip(wanted, built, strict=True)
        judged = [_judge(contest, *listed, bot, workers.local) for listed, bot in pairs]
        kept = _with_former_entry_points(contest, sources, judged, stored, workers)
    downloads.notices += [
        f"warning: {name} starts as it has so far, but check its entry point: {bot.reason}"
        for name, bot in judged
        if name in kept and isinstance(bot, LeftOut)
    ]
    judged = [(name, kept.get(name, bot)) for name, bot in judged]
    names = {_named(source)[0] for source, _ in found} | {name for name, _ in judged}
    entrants = Entrants(
        {}, {}, downloads.members, downloads.notices, frozenset(filter(None, names))
    )
    for (_, at), (name, bot) in zip(wanted, judged, strict=True):
        if name in entrants.bots or name in entrants.left_out:
            message = f"two players are called '{excerpt(name)}'; name one with NAME=SPEC"
            raise config.error(at, message)
        if name in withdrawn:
            continue
        if isinstance(bot, LeftOut):
            entrants.left_out[name] = bot
        else:
            entrants.bots[name] = bot
    for (_, at), (name, bot) in zip(wanted, judged, strict=True):
        if isinstance(bot, LeftOut) and len(entrants.bots) < len(contest.sides):
            message = f"too few can play, as {name} is left out: {bot.reason}"
            raise RefereeError(message) if bot.host_failed else config.error(at, message)
    return entrants


def _with_former_entry_points(
    contest: Contest,
    sources: Sequence[BotSource],
    judged: Sequence[tuple[str, Bot | LeftOut]],
    stored: Sequence[Entrant],
    workers: Workers,
) -> dict[str, Bot]:
    """The unchanged submissions that would now start from another file, or from none."""
    before = {entrant.name: entrant for entrant in stored if contest.listed_by_file}
    noted = {}
    for source, (name, bot) in zip(sources, judged, strict=True):
        was = before.get(name)
        if not was or was.digest not in (bot.digest, bot.former_digest) or any(source.override):
            continue
        note = entry_point_note(was)
        differs = isinstance(bot, LeftOut) or note not in bot.notes
        if note and differs and (work := _received(contest, source)):
            noted[name] = work, note
    return with_noted_entry_points(contest.builder, noted, workers)


class _Downloads(ExitStack):
    """Reads downloads through the class list. Their files last as long as the `with` block."""

    def __init__(self, contest: Contest, out: Path | None) -> None:
        super().__init__()
        self._contest = contest
        config = contest.config
        overrides = config.path(config.value.overrides) if config.value.overrides else None
        self._ours = [path for path in (out, Path(config.file.source.name), overrides) if path]
        self.members: dict[str, list[Person]] = {}
        self.notices: list[str] = []

    def sources(self, listed: BotSource | Download, at: KeyPath) -> list[BotSource]:
        if isinstance(listed, BotSource):
            return [listed]
        from referee.admin.classlist.entries import entries
        from referee.admin.classlist.overrides_file import with_bot_overrides
        from referee.admin.contest.ladder.class_list import is_ladder

        config, file = self._contest.config, self._contest.config.value
        with config.at(*at):
            by_file = self._contest.listed_by_file and not (file.roster or file.overrides)
            is_plain = listed.path.is_dir() and not is_ladder(listed.path)
            if is_plain and (not (plain := self._by_file(listed.path)) or by_file):
                return plain
            group = self._class_list(listed.path)
        if file.overrides:
            with config.at("overrides"):
                group = with_bot_overrides(config.path(file.overrides), group)
        self.notices += group.notices
        sources = []
        for name, handin, members in entries(group):
            self.members[name] = [student.person for student in members]
            empty = Submission(name, name, "", None, handin.notes, handin.problem)
            given = empty if handin.problem else handin.source
            sources.append(BotSource(given, name, override=handin.override))
        return sources

    def _by_file(self, folder: Path) -> list[BotSource]:
        ours, found = {path.resolve() for path in self._ours}, list_submissions(folder).items()
        return [BotSource(path, name) for name, path in found if path.resolve() not in ours]

    def _class_list(self, download: Path) -> "Class":
        from referee.admin.contest.ladder.class_list import open_submissions

        config, size = self._contest.config, self._contest.builder.environment.max_size
        roster = config.path(config.value.roster) if config.value.roster else None
        opened = open_submissions(download, roster, self._ours, bots_keep_names=True, max_size=size)
        return self.enter_context(opened)


def _judge(
    contest: Contest,
    source: BotSource,
    at: KeyPath,
    built: Bot | InputError | RefereeError,
    pool: Pool,
) -> tuple[str, Bot | LeftOut]:
    """Its name, and whether it plays. A mistake in what the operator wrote is raised."""
    with contest.config.at(*at):
        if isinstance(built, Bot):
            try:
                check_engine(built, contest.settings, pool)
            except GameNotOffered as refusal:
                return built.name, LeftOut(refusal.message, built.digest)
            return built.name, built
        if isinstance(built, NoVerdict | RefereeError) and (work := _received(contest, source)):
            reason = built.message if isinstance(built, NoVerdict) else str(built)
            host_failed = isinstance(built, RefereeError)
            return work.name, LeftOut(reason, work.digest or None, host_failed, work.former_digest)
        if isinstance(built, RefereeError):
            raise RefereeError(f"could not prepare {source.given}: {built}")
        raise built


def _received(contest: Contest, source: BotSource) -> Submission | None:
    """None for a command, which is the operator's own. Work that cannot be read has no digest."""
    given, name = source.given, source.name
    if isinstance(given, Submission):
        return given
    if isinstance(given, str):
        name, spec = _named(source)
        if not os.path.exists(given := contest.config.path(spec)):
            return None
    with suppress(NoVerdict, RefereeError, OSError):
        return contest.builder.receive(given, name)
    return Submission(name or default_name(Path(str(given))), str(given), "", None)
