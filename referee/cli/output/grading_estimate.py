"""What a dry run of `grade` prints."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from referee.cli.output import print_table, say
from referee.cli.output.grading import score_text
from referee.cli.output.progress import duration_text
from referee.engine.files.units import counted

if TYPE_CHECKING:
    from referee.admin.grading.dry_run.estimate import CheckEstimate, GradingEstimate


def show_estimate(estimate: "GradingEstimate") -> None:
    rows = [(c.name, c.trials, c.most_trials, f"{c.seconds_each:.2f}") for c in estimate.checks]
    print_table(("Check", ">Trials to run", ">With extra matches", ">Seconds each"), rows)
    _show_floor(estimate)
    if lines := [line for check in estimate.checks for line in _luck(check)]:
        say("\n  ".join(["\nLuck, for a bot that earns part of a check's points (95%):", *lines]))
    if estimate.notices:
        say("\n  ".join(["\nTo look at:", *estimate.notices]))
    say(
        f"\n{counted(estimate.submissions, 'submission')}: about {estimate.hours:.2f} hours "
        f"({duration_text(estimate.hours * 3600)}) with {counted(estimate.jobs, 'job')}."
    )
    if estimate.most_hours > estimate.hours:
        say(f"Up to {duration_text(estimate.most_hours * 3600)}, if every bot needs extra matches.")


def _show_floor(estimate: "GradingEstimate") -> None:
    floor = estimate.floor
    if not floor:
        return
    rows = [
        (same[0].name, f"{same[0].points:g}", *(score_text(mark.score) for mark in same))
        for same in zip(*(each.checks for each in floor), strict=True)
    ]
    total = "Total", f"{floor[0].points:g}", *(score_text(each.total) for each in floor)
    say("\nThe floor: what is earned with no work, in a few matches.")
    print_table(("Check", ">Points", *(f">{each.name}" for each in floor)), [*rows, total])


def _luck(check: "CheckEstimate") -> Iterator[str]:
    if not (luck := check.luck):
        return
    matches = counted(luck.matches, "match")
    line = f"{check.name}: about {luck.points:g} points either way after {matches}."
    if luck.matches_needed > luck.matches:
        verb = "takes" if luck.asked else "would take"
        line += (
            f" 'precision: {luck.precision:.3g}' {verb} about {luck.matches_needed:,} for a bot, "
            f"and {duration_text(luck.hours_needed * 3600)} for the class."
        )
    if luck.asked and luck.matches_needed > luck.most_matches:
        line += f" The limit of {luck.most_matches:,} leaves {luck.points_left:g} points."
    yield line
