"""A submission, unpacked and built as far as the rubric needs."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from referee.admin.classlist.handin import Handin
from referee.admin.grading.marks import Ungraded
from referee.admin.progress import Progress
from referee.admin.series.pools.pool import Pool
from referee.engine.files.errors import InputError, RefereeError
from referee.proxy.bot import Bot
from referee.proxy.intake import BotBuilder, Submission

BOT = ""  # The main program. Any other goes by its `run` line.
FOLDER = "submission"  # What the work is called in the commands that a student is given.

# Identical submissions share their jobs, so nothing in a job may say whose it is.
_ANONYMOUS = "student"
_SLOW_ENOUGH_TO_SHOW = 20


class Work(NamedTuple):
    handin: Handin
    submission: Submission | None
    programs: Mapping[str, Bot | str]  # Text in place of a bot is a failure of ours.
    error: str | None = None  # Why we could not even read it.
    aliases: Sequence[str] = ()  # What it may have been called in a contest.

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
        return [*self.handin.notes, *(read.notes if read else ())]


def prepare_all(
    handins: Sequence[Handin], builder: BotBuilder, runs: Collection[str], pool: Pool, quiet: bool
) -> list[Work]:
    works = {}
    jobs = ((index, handin, builder, sorted(runs)) for index, handin in enumerate(handins))
    quiet = quiet or len(handins) < _SLOW_ENOUGH_TO_SHOW
    with Progress(len(handins), "submissions built", quiet=quiet) as progress:
        for done in pool.run(_prepare, jobs):
            index, handin, *_ = done.job
            works[index] = done.value or Work(handin, None, {}, done.error)
            progress.advance()
    return [works[index] for index in range(len(handins))]


def _prepare(job: tuple[int, Handin, BotBuilder, list[str]]) -> Work:
    _, handin, builder, runs = job
    try:
        if handin.problem:
            submission = Submission(_ANONYMOUS, FOLDER, "", None, (), handin.problem)
        else:
            submission = builder.receive(handin.source, _ANONYMOUS)._replace(spec=FOLDER)
    except InputError as error:
        return Work(handin, None, {}, error.message)
    return Work(handin, submission, {run: _build(builder, submission, run) for run in runs})


def _build(builder: BotBuilder, submission: Submission, run: str) -> Bot | str:
    try:
        return builder.build(submission, run or None)
    except InputError as error:
        return error.message
    except RefereeError as error:
        return str(error)
