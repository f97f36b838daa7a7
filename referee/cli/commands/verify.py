from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from referee.cli import flags
from referee.cli.output import print_json, say
from referee.engine.files.errors import InputError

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
    from referee.admin.contest.verify import verify_logs

    plugin = flags.plugin_path(game)
    findings: list[tuple[str, str | None]] = []
    for path in paths:
        try:
            findings += verify_logs(path, plugin)
        except InputError as error:
            if len(paths) == 1 or not path.is_file():
                raise
            findings.append((str(path), str(error)))  # As in a folder, the others still count.
    problems = [{"log": log, "problem": problem} for log, problem in findings if problem]
    verified = len(findings) - len(problems)
    if as_json:
        print_json({"verified": verified, "failed": len(problems), "problems": problems})
    else:
        for each in problems:
            say(f"FAIL  {each['log']}: {each['problem']}")
        say(f"{verified} verified, {len(problems)} failed")
    raise Exit(bool(problems))
