"""The checks of `referee check-game`, without its processes."""

from referee.admin.conformance.checks import check_game
from referee.admin.conformance.findings import Report
from referee.engine.registry import make_game


def check_in_process(spec, matches=1, plies=None):
    report = Report(spec.name)
    check_game(make_game(spec), matches, 0, plies, report.add)
    return report.findings
