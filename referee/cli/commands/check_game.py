"""The command that checks a game."""

from typing import Annotated

from typer import Exit, Option

from referee.cli import flags
from referee.cli.output import print_json, print_table, say


def check_game(
    game: flags.GameName,
    option: flags.GameOptions = None,
    matches: Annotated[
        int | None, Option(min=1, help="Random matches. Default: 10, or as many as begin in 20 s.")
    ] = None,
    seed: Annotated[int, Option(help="Another number gives other matches.")] = 0,
    as_json: flags.Json = False,
) -> None:
    """Check that a game does all that the referee relies on."""
    from referee.admin.conformance.findings import CHECKS
    from referee.admin.conformance.guarded import Request, check_guarded

    report = check_guarded(Request(game, flags.parse_options(option), matches, seed))
    rows = [(name, *report.status(name)) for name in CHECKS]
    if as_json:
        checks = [
            {"name": name, "status": status, "reason": why or None} for name, status, why in rows
        ]
        print_json(
            {
                "game": report.game,
                "passed": not report.failed(),
                "matches": len(report.traces),
                "checks": checks,
                "findings": report.findings,
            }
        )
    else:
        shown = ((n, status, CHECKS[n] + f" ({why})" * bool(why)) for n, status, why in rows)
        print_table(("Check", "Result", ""), shown)
        for finding in report.findings:
            say(f"\n{finding}")
        failures = sum(finding.level == "failure" for finding in report.findings)
        counts = failures, len(report.findings) - failures, len(report.traces)
        say("\n{}: failures {}, warnings {}, random matches {}.".format(report.game, *counts))
    if report.failed():
        raise Exit(1)
