"""What every check shares, and the two that judge no play: `starts` and `manual`."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, NamedTuple, Self, TypeVar

from referee.admin.cases.reading import find_cases, xml_files
from referee.admin.cases.verdict import foul_text
from referee.admin.grading.handout.commands import Handout
from referee.admin.grading.marks import Exhibit, Loss, Mark, Reproduction
from referee.admin.grading.rubric_file import CasesOptions, CheckOptions, RubricFile
from referee.admin.grading.scheduler import Job, Product, Scheduler, Steps, make_job
from referee.admin.grading.work import BOT, Work
from referee.admin.match.config import read_game, read_settings
from referee.admin.match.play import registration_foul
from referee.admin.match.reuse import reuse_warnings
from referee.admin.match.settings import MatchSettings, usual_seats
from referee.admin.progress import Progress
from referee.admin.series.store.database import Database
from referee.admin.series.store.jobs import Jobs
from referee.admin.series.workers import Workers
from referee.engine.files.config_file import Config
from referee.engine.files.errors import InputError
from referee.proxy.bot import Bot
from referee.proxy.intake import BotBuilder, Submission

Options = TypeVar("Options", bound=CheckOptions)

_START_TRIES = 2


class MissingOpponent(InputError):
    """A reference bot that is not here, or does not run here. Students need not have them."""

    def __init__(self, spec: str, cause: InputError) -> None:
        super().__init__(cause.message, cause.file, cause.line, cause.column)
        self.spec = spec


class Course(NamedTuple):
    """What the checks of one rubric have in common."""

    config: Config[RubricFile]
    builder: BotBuilder
    environment: str  # A digest of what bots are provided with.
    environment_files: Mapping[str, str | bytes]  # The same, for the commands in feedback.

    @property
    def path(self) -> Path:
        return Path(self.config.file.source.name)

    def starter(self) -> Submission | None:
        """The code that the students began from. Their copy of the course need not have it."""
        named = self.config.value.starter
        if not named or not (path := self.config.path(named)).exists():
            return None
        return self.builder.receive(path)

    def given_cases(self) -> list[Path]:
        """A hidden check's cases are not among them: one that is alike was written unseen."""
        visible = [check for check in self.config.value.checks if not check.hidden]
        texts = [text for c in visible if isinstance(c, CasesOptions) for text in c.cases]
        paths = list(find_cases(filter(Path.exists, map(self.config.path, texts))))
        starter = self.starter()
        return [*paths, *(xml_files(starter.folder) if starter and starter.folder else ())]

    @contextmanager
    def scheduler(
        self,
        works: Sequence[Work],
        workers: Workers,
        database: Database,
        deadline: float = math.inf,
    ) -> Iterator[Scheduler]:
        bots = [bot for work in works for bot in work.programs.values() if isinstance(bot, Bot)]
        with Progress(workers.reporter, 0, "trials") as progress:
            pool = workers.pool_for(bots, self.builder, self.config.value.sandbox)
            yield Scheduler(pool, workers.local, Jobs(database), progress, deadline)


class Check(ABC, Generic[Options]):
    """Making one reads and checks its files, so that nothing of the rubric's fails later."""

    program: str | None = BOT  # Which of a submission's programs it runs.

    def __init__(self, course: Course, index: int, options: Options, folder: str) -> None:
        self.course, self.options, self.at = course, options, ("checks", index)
        self.name, self.points, self.hidden = options.name, options.points, options.hidden
        config = course.config
        self.game = read_game(config, options, self.at)
        inherited = config.value.seats if options.game == config.value.game else None
        self.seats = options.seats or inherited or usual_seats(self.game)
        self.settings = read_settings(config, options, self.seats, course.builder.tier, self.at)
        self.fingerprint = self.settings.fingerprint(course.environment)
        self.handout = Handout(folder, options, self.game, self.settings, course.environment_files)
        warnings = *self.game.warnings, *reuse_warnings(self.settings, self.seats)
        self.warnings = [line.replace("warning: ", "", 1) for line in warnings]
        self.load()

    def load(self) -> None:
        pass

    def named_files(self) -> list[str]:
        """The paths that it reads, as the rubric has them, but for the game's and opponents'."""
        return [self.options.triggers] if self.options.triggers else []

    def briefly(self) -> Self:
        """The same check, cut down for a dry run."""
        return self

    def warn(self, line: str) -> None:
        if line not in self.warnings:
            self.warnings.append(line)

    @abstractmethod
    def judge(self, work: Work, seed: int) -> Steps[Mark]:
        """The mark of a submission that builds and starts."""

    def grade(self, work: Work, seed: int) -> Steps[Mark]:
        refusal = self.unbuilt(work)
        if not refusal and self.program == BOT:
            refusal = yield from self._unstarted(work)
        if refusal:
            reason, detail = refusal
            exhibit = Exhibit("", detail, [self.first_try(work)])
            loss = Loss(self.points, "Nothing could be tested.", [exhibit])
            return Mark(0.0, reason, [loss], untested=True)
        mark = yield from self.judge(work, seed)
        return mark._replace(score=round(mark.score or 0.0, 2))

    def first_try(self, work: Work) -> Reproduction:
        """The command that shows why a submission cannot be tested."""
        return self.handout.play([work.handle(), *["builtin:random"] * (self.seats - 1)], 0)

    def start_job(self, work: Work, attempt: int = 0) -> Job:
        settings = self.settings._replace(position=None, triggers=None)
        depends_on = settings.fingerprint(self.course.environment), attempt
        given = work.program(), settings, attempt
        return make_job("start", depends_on, try_start, *given, game=self.game.spec)

    def unbuilt(self, work: Work) -> tuple[str, str] | None:
        if failure := work.received().failure:
            return f"It could not be opened: {failure}.", ""
        if self.program is not None and (bot := work.program(self.program)).failure:
            # A command that printed nothing is no part of the cause.
            is_silent = all(line.startswith("$ ") for line in bot.build_output.splitlines())
            return f"It could not be run: {bot.failure}", "" if is_silent else bot.build_output
        return None

    def _unstarted(self, work: Work) -> Steps[tuple[str, str] | None]:
        """Tried first, so that a bot that hangs costs seconds rather than every match's limit."""
        for attempt in range(_START_TRIES):
            (result,) = yield [self.start_job(work, attempt)]
            if not result["foul"]:
                return None
        first, _, rest = result["foul"].partition("\n")
        return f"It did not register: {first}", rest


class Starts(Check[CheckOptions]):
    def judge(self, work: Work, seed: int) -> Steps[Mark]:
        yield [self.start_job(work)]  # Stored by now, but a dry run counts it here.
        return Mark(self.points, "It builds and registers.")


class Manual(Check[CheckOptions]):
    """It has no score, whatever was handed in, until the overrides file gives one."""

    program = None

    def judge(self, work: Work, seed: int) -> Steps[Mark]:
        yield ()
        return Mark(None, "Marked by the staff.")

    grade = judge


def try_start(bot: Bot, settings: MatchSettings, bot_seed: int) -> Product:
    foul = registration_foul(bot, settings, bot_seed)
    return Product({"foul": foul and foul_text(foul)})
