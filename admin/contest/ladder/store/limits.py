"""What an upload must keep to. Checked within a write, no two uploads can share one place."""

import math

from referee.admin.contest.ladder.store.database import LadderDatabase
from referee.admin.contest.ladder.store.deadlines import deadline, is_in_time
from referee.admin.contest.ladder.store.records import Refusal, Rules, Team
from referee.engine.files.units import counted, format_size

PER_MINUTE = 20
UNJUDGED_PER_HOUR = 20  # They cost no quota, and must not fill the disk.
_FREE = "state = 'unjudged'"
_RATES = (PER_MINUTE, 60, "1"), (UNJUDGED_PER_HOUR, 3600, _FREE)


def check_open(database: LadderDatabase, team: Team, moment: float) -> None:
    if not is_in_time(moment, last_second := deadline(database, team)):
        closed = database.rules().shown(last_second)
        raise Refusal(f"Uploads closed at {closed}, and the active version is final.", "closed")


def check_upload(database: LadderDatabase, team: Team, size: int, moment: float) -> None:
    rules = database.rules()
    check_open(database, team, moment)
    if size > rules.max_size:
        message = f"This upload is larger than the limit of {format_size(rules.max_size)}."
        raise Refusal(f"{message} Leave out what the bot does not need.", "size")
    if not uploads_left(database, team.id, moment):
        raise quota_used(rules, counted(rules.per_day, "upload"), moment)
    for most, seconds, which in _RATES:
        query = f"""SELECT arrived FROM versions
            WHERE team = ? AND arrived > ? AND arrived < ? AND {which}"""
        recent = database.rows(query, team.id, moment - seconds, moment + seconds)
        if len(recent) >= most:
            wait = min(recent)[0] + seconds - moment
            advice = f"Try again in {counted(math.ceil(wait), 'second')}."
            raise Refusal(
                f"Your team has uploaded too often in a short time. {advice}", "rate", wait
            )


def uploads_left(database: LadderDatabase, team: int, moment: float) -> int:
    query = f"""SELECT count(*) FROM versions
        WHERE team = ? AND arrived >= ? AND arrived < ? AND NOT {_FREE}"""
    rules = database.rules()
    return max(0, rules.per_day - int(database.value(query, team, *rules.day(moment))))


def quota_used(rules: Rules, quota: str, moment: float) -> Refusal:
    midnight = rules.day(moment)[1]
    message = f"Your team has used today's {quota}. More are allowed from {rules.shown(midnight)}."
    return Refusal(message, "quota", midnight - moment)
