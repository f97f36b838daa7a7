"""What an upload must keep to. Checked within a write, no two uploads can share one place."""

from referee.admin.contest.ladder.store.database import LadderDatabase
from referee.admin.contest.ladder.store.deadlines import deadline, is_in_time
from referee.admin.contest.ladder.store.records import Refusal, Rules, Team
from referee.engine.files.units import counted, format_size

PER_MINUTE = 20  # It also bounds the uploads that cost no quota.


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
    query = "SELECT arrived FROM versions WHERE team = ? AND arrived > ? AND arrived < ?"
    recent = [at for (at,) in database.rows(query, team.id, moment - 60, moment + 60)]
    if len(recent) >= PER_MINUTE:
        message = f"A team may upload {PER_MINUTE} times in a minute. Wait, and try again."
        raise Refusal(message, "rate", min(recent) + 60 - moment)


def uploads_left(database: LadderDatabase, team: int, moment: float) -> int:
    query = """SELECT count(*) FROM versions
        WHERE team = ? AND arrived >= ? AND arrived < ? AND state != 'unjudged'"""
    rules = database.rules()
    return max(0, rules.per_day - int(database.value(query, team, *rules.day(moment))))


def quota_used(rules: Rules, quota: str, moment: float) -> Refusal:
    midnight = rules.day(moment)[1]
    message = f"Your team has used today's {quota}. More are allowed from {rules.shown(midnight)}."
    return Refusal(message, "quota", midnight - moment)
