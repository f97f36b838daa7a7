"""When uploads close. A deadline is the last second that is still in time."""

from referee.admin.contest.ladder.store.database import LadderDatabase
from referee.admin.contest.ladder.store.records import Team


def deadline(database: LadderDatabase, team: Team | None = None) -> float | None:
    """The file's freeze or the staff's, whichever is first, unless the team has longer."""
    freezes = database.rules().freeze, database.fact("closed")
    freeze: float | None = min((each for each in freezes if each is not None), default=None)
    if freeze is not None and team and team.extension:
        return max(freeze, team.extension)
    return freeze


def is_in_time(moment: float, last_second: float | None) -> bool:
    return last_second is None or moment < last_second + 1
