"""A submission that has played keeps its entry point, where version 1.0 chose it by other rules."""

import re
from collections.abc import Mapping

from referee.admin.contest.store.records import Entrant
from referee.admin.series.bots import BotSource, prepare_bots
from referee.admin.series.workers import Workers
from referee.proxy.bot import Bot
from referee.proxy.intake import BotBuilder, Override, Submission

_TAKEN = re.compile("took (.+) as the entry point")


def entry_point_note(was: Entrant) -> str | None:
    """The stored note that says which of several files played."""
    return None if was.failure else next(filter(_TAKEN.fullmatch, was.notes), None)


def with_noted_entry_points(
    builder: BotBuilder, noted: Mapping[str, tuple[Submission, str]], workers: Workers
) -> dict[str, Bot]:
    """Builds each submission to start as its note says. Those that cannot are left out."""
    sources = {
        name: BotSource(work._replace(override=Override(run=main)))
        for name, (work, note) in noted.items()
        if work.find(main := _TAKEN.sub(r"\1", note))
    }
    built = prepare_bots(builder, list(sources.values()), workers.local, workers.reporter)
    bots = {}
    for name, bot in zip(sources, built, strict=True):
        if isinstance(bot, Bot) and not bot.failure:
            work, note = noted[name]
            same = bot._replace(name=name, digest=work.digest, former_digest=work.former_digest)
            bots[name] = same._replace(notes=(*bot.notes, note))
    return bots
