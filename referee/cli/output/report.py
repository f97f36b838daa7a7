"""The report that a contest leaves when it ends."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from referee.admin.contest.store.results import Results
from referee.admin.progress import Notify, Progress, Reporter
from referee.admin.web.report.outdated import Outdating, mark_outdated, marked_front_page
from referee.cli.output import warn
from referee.cli.output.progress import resumable
from referee.engine.files.errors import InputError
from referee.proxy.shell import shell_line

if TYPE_CHECKING:
    from referee.admin.contest.setup import Contest


@contextmanager
def playing_in(folder: Path) -> Iterator[Reporter]:
    """As `resumable`. An earlier report is marked as play begins, since a run may be killed."""
    outdating, marked = Outdating(folder), False

    def update(progress: Progress) -> None:
        nonlocal marked
        if not marked and progress.noun == "matches" and outdating.is_due():
            marked = True
            with suppress(InputError):  # The end of the run says so.
                mark_outdated(folder)
        reporter.progress(progress)

    with resumable() as reporter:
        yield reporter._replace(progress=update)
    if marked:
        try:
            mark_outdated(folder)  # Again, for a report that was written during the run.
        except InputError as error:
            warn(f"warning: the earlier report is out of date, and could not be marked so: {error}")


def write_report(contest: "Contest", results: Results, tell: Notify) -> None:
    from referee.admin.web.report.pages import PageOptions
    from referee.admin.web.report.site import has_pseudonyms, write_site

    named, folder = contest.config.value.triggers, results.database.folder
    options = PageOptions(
        pseudonyms=has_pseudonyms(folder),  # It may be published, so it must not turn to names.
        plugin=contest.game.spec.plugin,
        triggers=contest.config.path(named) if named else None,
    )
    try:
        written = write_site(results, options, warn, quick=True)
    except InputError as error:
        warn(f"warning: the results are stored, but no report was written: {error}")
        return
    tell(f"\nReport: {written.front_page}")
    if written.skipped:
        count = f"{len(written.replays):,} of {written.matches:,} matches"
        command = _report_command(contest, folder, options.pseudonyms)
        warn(f"To save time, the report replays {count}. For {written.skipped:,} more: {command}")


def skip_report(contest: "Contest", folder: Path) -> None:
    if front_page := marked_front_page(folder):
        from referee.admin.web.report.site import has_pseudonyms

        command = _report_command(contest, folder, has_pseudonyms(folder))
        warn(f"\n{front_page} is from an earlier run, and says so. To renew it: {command}")


def _report_command(contest: "Contest", folder: Path, pseudonyms: bool) -> str:
    words = ["referee", "report", str(folder), *["--pseudonyms"] * pseudonyms]
    if plugin := contest.game.spec.plugin:
        words += ["--game", plugin]
    if named := contest.config.value.triggers:
        words += ["--triggers", str(contest.config.path(named))]
    return shell_line(*words)
