"""A contest's results on the terminal."""

import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from referee.admin.contest.store.records import Standing
from referee.admin.contest.store.results import Results
from referee.admin.series.scores import score_format
from referee.admin.series.statistics import FEW_DEALS
from referee.cli.output import print_json, print_table, say, warn
from referee.cli.output.progress import duration_text
from referee.cli.output.report import skip_report, write_report
from referee.engine.files.errors import RefereeError, excerpt
from referee.engine.files.units import counted
from referee.engine.kinds import Measure
from referee.proxy.intake.names import listing
from referee.proxy.shell import shell_line

if TYPE_CHECKING:
    from referee.admin.contest.estimate import ContestEstimate
    from referee.admin.contest.setup import Contest

_FOULS_SHOWN = 8
_REPLAY_STARVED = (
    "To play them again, resume with --replay-starved on a quieter machine, or with fewer --jobs. "
    "A knockout plays only those of its latest round again."
)


def finish(contest: "Contest", folder: Path, as_json: bool, no_report: bool) -> None:
    """The end of a run: its results and report, then exit status 3 if we failed anywhere."""
    with Results(folder) as results:
        show_results(results, folder, as_json)
        if no_report:
            skip_report(contest, folder)
        else:
            write_report(contest, results, warn if as_json else say)
        if errors := results.status().errors:
            example = next((match.error for match in results.matches() if match.error), "")
            raise RefereeError(
                f"{counted(errors, 'match')} failed three times, and count against "
                f"nobody. The same command tries again. The first error: {example}"
            )
        if unbuilt := results.settings().get("host-failed"):
            raise RefereeError(
                f"this machine failed to prepare {', '.join(unbuilt)}. Mend it, and the same "
                f"command tries again. The first error: {results.not_entered()[unbuilt[0]]}"
            )


def show_results(results: Results, folder: Path, as_json: bool) -> None:
    if as_json:
        print_json(results.summary())
        return
    status, settings, standings = results.status(), results.settings(), results.standings()
    count = counted(status.matches, "match")
    state = "running" if status.running else "stopped"
    if results.is_ladder():
        count = f"{counted(status.matches, 'ranked match')} ({state})"
    elif not status.finished:
        count = f"{status.matches:,} of {status.planned:,} matches ({state})"
    solo, rank_by = settings.get("seats") == 1, results.rank_by()
    kind = "solo" if solo else settings.get("format", "no format")
    say(f"\n{settings.get('game', 'Not begun')}, {kind}: {count}\n")
    _show_table(standings, rank_by, solo, results.is_ladder())
    if settings.get("format") == "knockout":
        say("A knockout ranks by the stage reached, not by rating.")
    if settings.get("note"):
        say(settings["note"])
    if status.errors:
        say(f"Left out, because the referee failed: {counted(status.errors, 'match')}.")
    if status.starved:
        say(
            f"Starved: {status.starved:,} of {counted(status.matches, 'match')}. The host took "
            "over a fifth of a bot's thinking time, which can change who wins. "
            + ("Use fewer --jobs, or a quieter host." if results.is_ladder() else _REPLAY_STARVED)
        )
    for name, reason in settings.get("left-out", {}).items():
        say(f"{name} has not played: {reason}")
    if withdrawn := settings.get("withdrawn"):
        say(f"Withdrawn: {', '.join(withdrawn)}.")
    never_played = results.never_played()
    if results.is_ladder() and (names := listing(row.name for row in standings if row.forfeit)):
        say(f"No accepted version: {names}.")
    for row in standings:
        if row.forfeit and not results.is_ladder():
            say(f"{row.name} forfeits: {excerpt(row.forfeit, 200)}")
        elif row.name in never_played:
            say(f"{row.name} ranks last, as it fouled before play in every match.")
    _show_fouls(results, folder, {row.name for row in standings if row.forfeit})


def _show_table(standings: Sequence[Standing], rank_by: Measure, solo: bool, ladder: bool) -> None:
    by_score = rank_by == "score"
    form = score_format(row.score for row in standings) if by_score else ".0f"
    headers = [">#", "Name", ">Score" if by_score else ">Rating", ">95% range", ">Above next"]
    headers += [">Played", *([] if solo and by_score else [">W-D-L"]), ">Fouls"]
    rows = []
    for row in standings:
        value = bounds = ""
        if measure := None if ladder and not row.played else row.measure(rank_by):
            value = format(measure.value, form)
        if measure and math.isfinite(measure.low):
            rough = "~ " if by_score and row.score_rough else ""
            bounds = f"{rough}{measure.low:{form}} to {measure.high:{form}}"
        sure = "" if row.above_next is None else f"{row.above_next:.0%}".replace("100%", ">99%")
        record = [] if solo and by_score else [f"{row.wins}-{row.draws}-{row.losses}"]
        rows.append((row.rank, row.name, value, bounds, sure, row.played, *record, row.fouls))
    print_table(headers, rows)
    say("\nAbove next: the chance that a bot is really stronger than the one below it.")
    if by_score:
        say("Score: the mean for a match. One that the bot fouls or resigns counts as the lowest.")
    if by_score and any(row.score_rough and not row.forfeit for row in standings):
        say(f"A range from fewer than {FEW_DEALS} deals is rough (~), and one deal gives none.")
        if not ladder:
            say("For more deals, raise `rounds` in the contest's file, and run the same command.")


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
    for name, reason in estimate.left_out.items():
        say(f"{name} would be left out: {reason}")
    hours = f"{estimate.hours:,.1f} hours"
    if estimate.hours < 1.5:
        hours = f"{duration_text(estimate.hours * 3600)} ({estimate.hours:.3f} hours)"
    say(
        f"About {hours} with {counted(estimate.jobs, 'job')}, from "
        f"{counted(estimate.samples, 'sample')} of {estimate.seconds_per_match:.2f} s on average."
    )
