"""How far an upload has come."""

from typing import NamedTuple

from referee.admin.contest.ladder.store.checks import CheckResults
from referee.admin.contest.ladder.store.records import Version
from referee.admin.web.ladder.site import site
from referee.engine.files.units import counted

_WORDS = {
    "building": "It is being built.",
    "trial": "It is playing its trial matches.",
    "checks": "The checks are running.",
}
_SLOWEST = 10  # Seconds between refreshes.


class Progress(NamedTuple):
    stage: str  # queued, building, trial, checks or done.
    text: str
    refresh: int  # Seconds until it is worth another look, or 0.


def progress_of(version: Version) -> Progress:
    store, activity = site().store, site().activity()
    stage = activity.stage(version.id)
    if version.state != "waiting":
        is_checked = version.state == "accepted" and site().ladder.check and version.by
        if not is_checked or CheckResults(store.database).get(version.id) is not None:
            return Progress("done", "", 0)
        if stage == "checks":
            return Progress(stage, _WORDS[stage], 2)
        return Progress("checks", "The checks wait for their turn.", 5)
    if stage:
        return Progress(stage, _WORDS[stage], 1)
    if store.staff.paused():
        return Progress("queued", "It is stored, and waits while the ladder is paused.", _SLOWEST)
    uploads = {work.version: work for work in activity.waiting if work.kind in ("build", "trial")}
    queue = list(uploads.values())
    ahead = next((at for at, work in enumerate(queue) if work.version == version.id), len(queue))
    if queue[ahead:] and queue[ahead].retry_at:
        return Progress("queued", "The server failed to try it, and will try again.", _SLOWEST)
    text = f"It is stored, and waits behind {counted(ahead, 'upload')}."
    # At a deadline a whole class is waiting, and those at the back need not ask often.
    refresh = min(1 + ahead // 4, _SLOWEST)
    return Progress("queued", text if ahead else "It is stored, and is next in line.", refresh)
