from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from referee import flags
from referee.output import print_json, say

PANEL = "Test"


def command(
    paths: Annotated[
        list[Path],
        Argument(metavar="LOG|DIR", help="Logs, folders of logs, or a contest's folder."),
    ],
    game: flags.GameFile = None,
    as_json: flags.Json = False,
) -> None:
    """Replay match logs, and confirm each outcome."""
    from admin.audit import audit

    findings = [finding for path in paths for finding in audit(path, flags.plugin_path(game))]
    problems = [{"log": log, "problem": problem} for log, problem in findings if problem]
    verified = len(findings) - len(problems)
    if as_json:
        print_json({"verified": verified, "failed": len(problems), "problems": problems})
    else:
        for each in problems:
            say(f"FAIL  {each['log']}: {each['problem']}")
        say(f"{verified} verified, {len(problems)} failed")
    raise Exit(bool(problems))
