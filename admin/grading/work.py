"""A submission, unpacked and built as far as the rubric needs."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from referee.admin.classlist.entries import entries
from referee.admin.classlist.handin import Handin, Person
from referee.admin.classlist.join import Class
from referee.admin.grading.marks import Ungraded
from referee.admin.series.bots import BotSource, prepare_bots, run_each
from referee.admin.series.workers import Workers
from referee.engine.files.errors import InputError, RefereeError
from referee.proxy.bot import Bot
from referee.proxy.intake import BotBuilder, Submission

BOT = ""  # The main program. Any other goes by its `run` line.
FOLDER = "submission"  # What the work is called in the commands that a student is given.

# Identical submissions share their jobs, so nothing in a job may say whose it is.
_ANONYMOUS = "student"


class Work(NamedTuple):
    handin: Handin
    submission: Submission | None
    programs: Mapping[str, Bot | str]  # Text in place of a bot is a failure of ours.
    error: str | None = None  # Why we could not even read it.
    aliases: Sequence[str] = ()  # What it may have been called in a contest, the likeliest first.
    people: Sequence[Person] = ()  # Who gets its marks.

    def received(self) -> Submission:
        if self.submission is None:
            raise Ungraded(self.error)
        return self.submission

    def program(self, run: str = BOT) -> Bot:
        self.received()
        if isinstance(program := self.programs[run], str):
            raise Ungraded(program)
        return program

    def unopened_file(self) -> Path | None:
        """The one file that was handed in, if it could not be unpacked."""
        source = self.handin.source
        paths = [source] if isinstance(source, Path) else list(source.values())
        refused = self.submission and self.submission.failure and not self.handin.problem
        return paths[0] if refused and len(paths) == 1 and paths[0].is_file() else None

    def handle(self) -> str:
        """Its name among the files of the feedback."""
        file = self.unopened_file()
        return FOLDER + (file.suffix if file and file.suffix[1:].isalnum() else "")

    def notes(self) -> list[str]:
        """Not those of a second program, which may belong to a hidden check."""
        bot = self.programs.get(BOT)
        read = bot if isinstance(bot, Bot) else self.submission
        left_out = (f"left out {file}" for file in self.handin.left_out)
        return [*self.handin.notes, *left_out, *(read.notes if read else ())]


def prepare_all(
    handins: Sequence[Handin], builder: BotBuilder, runs: Collection[str], workers: Workers
) -> list[Work]:
    pool, reporter = workers.local, workers.reporter
    received = run_each(pool, partial(_receive, builder), handins, reporter, "submissions read")
    sources = [
        BotSource(each, run=handin.commands.get(run, run) or None)
        for handin, each in zip(handins, received, strict=True)
        if isinstance(each, Submission)
        for run in runs
    ]
    built = iter(prepare_bots(builder, sources, pool, reporter))
    return [
        Work(handin, each, {run: _bot_or_cause(next(built)) for run in runs})
        if isinstance(each, Submission)
        else Work(handin, None, {}, _cause(each))
        for handin, each in zip(handins, received, strict=True)
    ]


def prepare_class(
    group: Class, builder: BotBuilder, runs: Collection[str], workers: Workers
) -> list[Work]:
    """As `prepare_all`, and each work knows whose it is."""
    works = []
    prepared = prepare_all(group.handins, builder, runs, workers)
    for work, entry in zip(prepared, entries(group), strict=True):
        people = [student.person for student in entry.members]
        names = [name for p in people for name in (p.team, p.name, p.login, p.github) if name]
        works.append(work._replace(aliases=(entry.name, *names), people=people))
    return works


def _receive(builder: BotBuilder, handin: Handin) -> Submission:
    if handin.problem:
        return Submission(_ANONYMOUS, FOLDER, "", None, (), handin.problem)
    return builder.receive(handin.source, _ANONYMOUS)._replace(
        spec=FOLDER, override=handin.override
    )


def _bot_or_cause(built: Bot | InputError | RefereeError) -> Bot | str:
    return built if isinstance(built, Bot) else _cause(built)


def _cause(error: InputError | RefereeError) -> str:
    return error.message if isinstance(error, InputError) else str(error)
