"""Opens submissions as a class list, whether they are a download or a ladder's folder."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from referee.admin.classlist.entries import open_class_list
from referee.admin.classlist.handin import Handin
from referee.admin.classlist.join import Class
from referee.admin.classlist.ladder_class import ladder_class
from referee.admin.classlist.roster import Roster, read_roster
from referee.admin.classlist.systems.ladder import SYSTEM, WAITING, WITHDRAWN, LadderTeam
from referee.admin.contest.ladder.store import LadderStore
from referee.admin.contest.ladder.store.people import LINKS_FILE
from referee.admin.contest.ladder.store.records import Team, Version
from referee.admin.contest.ladder.store.teams import select_versions
from referee.admin.series.store.database import Database, has_store
from referee.engine.files.errors import InputError, RefereeError
from referee.proxy.intake.unpacking.files import MAX_BYTES

_NEVER_JUDGED = "We tried an upload that the ladder could not judge."
_PASSED_OVER = (
    "warning: the ladder could not judge a later upload than the one taken. If that is the "
    "server's fault, mend it and start the ladder again"
)
_WANTED_SINCE_THE_ACTIVE_ONE = """versions.team = ?
    AND wanted > coalesce((SELECT wanted FROM versions AS own WHERE own.id = teams.active), -1)
    ORDER BY wanted DESC"""


def is_ladder(folder: Path) -> bool:
    if not has_store(folder):
        return False
    try:
        with Database(folder, None) as database:
            return bool(database.fact("kind") == "ladder")
    except InputError:
        if (folder / LINKS_FILE).exists():
            raise
        return False  # A student's file may have any name.


@contextmanager
def open_submissions(
    path: Path,
    roster: Path | None = None,
    skip: Iterable[Path | None] = (),
    *,
    bots_keep_names: bool = False,
    max_size: int = MAX_BYTES,
    for_marks: bool = False,
) -> Iterator[Class]:
    """As `open_class_list`. Of a ladder it takes the active versions.

    `for_marks` takes another upload of a team that has none, and holds back a team that waits.
    """
    if not is_ladder(path):
        with open_class_list(path, roster, skip, bots_keep_names, max_size) as group:
            yield group
        return
    given = read_roster(roster) if roster else None
    with TemporaryDirectory(prefix="referee-download-") as scratch:
        with LadderStore(path) as store, store.database.transaction():
            reader = _Reader(store, Path(scratch), for_marks)
            listed = (team for team in store.teams.all() if team.listed and not team.reference)
            teams = [reader.team(team) for team in listed]
            own = Roster(
                [p for team in teams for p in team.people], **store.database.fact("roster")
            )
        group = ladder_class(teams, given.people if given else ())
        if not (group.handins or for_marks):
            message = "no team on this ladder has an active version"
            raise InputError("\n".join([message, *group.notices]), str(path))
        yield group._replace(notices=[*reader.notices(), *group.notices], roster=given or own)


class _Reader:
    def __init__(self, store: LadderStore, scratch: Path, for_marks: bool) -> None:
        self._store, self._scratch, self._for_marks = store, scratch, for_marks
        self._open_to_all = store.uploads.is_open()
        self._open: list[str] = []
        self._waiting: list[str] = []
        self._without_active: list[str] = []
        self._passed_over: list[str] = []

    def team(self, team: Team) -> LadderTeam:
        uploads = self._store.uploads
        empty = LadderTeam(team.label, self._store.people.persons(team.id))
        if team.withdrawn:
            return empty._replace(hold=WITHDRAWN)
        if uploads.is_open(team.id):
            self._open.append(team.label)
        later = select_versions(self._store.database, _WANTED_SINCE_THE_ACTIVE_ONE, team.id)
        if any(version.state == "waiting" for version in later):
            if self._for_marks or not team.active:
                return empty._replace(hold=WAITING)
            self._waiting.append(team.label)
        unjudged = [version for version in later if version.state == "unjudged"]
        if active := uploads.get(team.active):
            self._passed_over += [team.label] if unjudged else []
            passed_over = (
                f"version {v.number}, which the ladder could not judge" for v in unjudged
            )
            return empty._replace(handin=self._handin(team, active, left_out=tuple(passed_over)))
        if not (later and self._for_marks):
            return empty
        self._without_active.append(team.label)
        return empty._replace(handin=self._handin(team, (unjudged or later)[0]))

    def _handin(self, team: Team, version: Version, left_out: tuple[str, ...] = ()) -> Handin:
        try:
            files = self._store.uploads.write_files(version.id, self._scratch / str(version.id))
        except OSError as error:
            raise RefereeError(f"cannot unpack into {self._scratch}: {error.strerror}") from None
        role = "the active one" if version.id == team.active else "as none was accepted"
        return Handin(
            team.label,
            files,
            system=SYSTEM,
            submitted=_moment(version.arrived),
            extended_to=_moment(team.extension) if team.extension else None,
            rejected=version.state == "rejected",
            notes=(f"took version {version.number} from the ladder, {role}",),
            left_out=left_out,
            guess=_NEVER_JUDGED if version.state == "unjudged" else "",
        )

    def notices(self) -> Iterator[str]:
        lists = {
            "warning: these have an upload that waits, and may yet be active": self._waiting,
            _PASSED_OVER: self._passed_over,
            "No version was accepted, so the last upload is taken": self._without_active,
        }
        if self._open:
            who = "all teams" if self._open_to_all else "; ".join(self._open)
            yield f"warning: uploads are still open for {who}, so active versions may change"
        yield from (f"{title}: {'; '.join(names)}" for title, names in lists.items() if names)


def _moment(unix_time: float) -> datetime:
    """Cut to the second, since a deadline is the last second that is in time."""
    return datetime.fromtimestamp(int(unix_time), UTC)
