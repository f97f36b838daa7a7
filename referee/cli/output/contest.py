"""A contest's results on the terminal."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from referee.admin.contest.store.records import Standing
from referee.admin.contest.store.results import Results
from referee.admin.progress import Notify, counted
from referee.cli.output import print_json, print_table, say, warn
from referee.cli.output.progress import duration_text
from referee.engine.files.errors import InputError, RefereeError, excerpt
from referee.proxy.shell import shell_line

if TYPE_CHECKING:
    from referee.admin.contest.estimate import ContestEstimate
    from referee.admin.contest.setup import Contest

_FOULS_SHOWN = 8
_HEADERS = ">#", "Name", ">Rating", ">95% range", ">Above next", ">Played", ">W-D-L", ">Fouls"


def finish(contest: "Contest", folder: Path, as_json: bool) -> None:
    """The end of a run: its results and report, then exit status 3 if we failed in any match."""
    with Results(folder) as results:
        show_results(results, folder, as_json)
        _write_report(contest, folder, warn if as_json else say)
        if errors := results.status().errors:
            example = next((match.error for match in results.matches() if match.error), "")
            raise RefereeError(
                f"{counted(errors, 'match')} failed three times, and count against "
                f"nobody. The same command tries again. The first error: {example}"
            )


def _write_report(contest: "Contest", folder: Path, tell: Notify) -> None:
    from referee.admin.web.report.pages import PageOptions
    from referee.admin.web.report.site import has_pseudonyms, write_site

    named = contest.config.value.triggers
    options = PageOptions(
        pseudonyms=has_pseudonyms(folder),  # It may be published, so it must not turn to names.
        plugin=contest.game.spec.plugin,
        triggers=contest.config.path(named) if named else None,
    )
    try:
        tell(f"\nReport: {write_site(folder, options, warn).front_page}")
    except InputError as error:
        warn(f"warning: the results are stored, but no report was written: {error}")


def show_results(results: Results, folder: Path, as_json: bool) -> None:
    if as_json:
        print_json(results.summary())
        return
    status, settings, standings = results.status(), results.settings(), results.standings()
    count = counted(status.matches, "match")
    if not status.finished:
        state = "running" if status.running else "stopped"
        count = f"{status.matches:,} of {status.planned:,} matches ({state})"
    say(f"\n{settings.get('game', 'Not begun')}, {settings.get('format', 'no format')}: {count}\n")
    print_table(_HEADERS, map(_row, standings))
    say("\nAbove next: the chance that a bot is really stronger than the one below it.")
    if settings.get("format") == "knockout":
        say("A knockout ranks by the stage reached, not by rating.")
    if settings.get("note"):
        say(settings["note"])
    if status.errors:
        say(f"Left out, because the referee failed: {counted(status.errors, 'match')}.")
    for name, reason in settings.get("left-out", {}).items():
        say(f"{name} has not played: {reason}")
    for row in standings:
        if row.forfeit:
            say(f"{row.name} forfeits: {excerpt(row.forfeit, 200)}")
    _show_fouls(results, folder, {row.name for row in standings if row.forfeit})


def _row(row: Standing) -> tuple[object, ...]:
    sure = "" if row.above_next is None else f"{row.above_next:.0%}".replace("100%", ">99%")
    rated = f"{row.rating:.0f}", f"{row.low:.0f} to {row.high:.0f}", sure
    return row.rank, row.name, *rated, row.played, f"{row.wins}-{row.draws}-{row.losses}", row.fouls


def _show_fouls(results: Results, folder: Path, forfeits: set[str]) -> None:
    fouls = Counter({key: n for key, n in results.fouls().items() if key[0] not in forfeits})
    for (name, kind, rule), count in fouls.most_common(_FOULS_SHOWN):
        say(f"\n{name}: {kind} ({rule}), {counted(count, 'time')}")
        if example := results.first_foul(name, rule):
            match, foul = example
            when, sentence = foul.when.removeprefix("in "), foul.message.partition("\n")[0]
            say(f"  match {match}, {when}: {excerpt(sentence, 300)}")
            if foul.evidence:
                say(f"  it sent: {excerpt(foul.evidence, 300)}")
    if fouls:
        export = shell_line("referee", "export", str(folder))
        say(f"\nEvery foul: {export} --fouls\nA match's log: {export} MATCH")


def show_estimate(estimate: "ContestEstimate", as_json: bool) -> None:
    if as_json:
        print_json(estimate)
        return
    stored = f", of which {estimate.stored:,} are stored" if estimate.stored else ""
    say(f"{estimate.players} players, {counted(estimate.matches, 'match')}{stored}")
    if estimate.note:
        say(estimate.note)
    for name, reason in estimate.forfeits.items():
        say(f"{name} would forfeit: {excerpt(reason, 200)}")
    hours = f"{estimate.hours:,.1f} hours"
    if estimate.hours < 1.5:
        hours = f"{duration_text(estimate.hours * 3600)} ({estimate.hours:.3f} hours)"
    say(
        f"About {hours} with {counted(estimate.jobs, 'job')}, from "
        f"{counted(estimate.samples, 'sample')} of {estimate.seconds_per_match:.2f} s on average."
    )
