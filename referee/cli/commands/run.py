from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from referee.cli import flags
from referee.engine.files.errors import InputError

PANEL = "Contests"


def command(
    file: Annotated[Path, Argument(metavar="CONTEST.yml", help="The contest's settings.")],
    out: Annotated[
        Path | None, Option("--out", help="The folder for the results. Needed unless --dry-run.")
    ] = None,
    jobs: flags.Jobs = None,
    cluster: flags.Cluster = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Count the matches and estimate the hours. Store nothing.")
    ] = False,
    seed: flags.Seed = None,
    time: flags.Time = None,
    startup: Annotated[str | None, Option(help="Time allowed for a bot to register.")] = None,
    memory: Annotated[str | None, Option(help="Memory allowed to each bot.")] = None,
    options: flags.GameOptions = None,
    position: flags.Position = None,
    triggers: flags.Triggers = None,
    sandbox: Annotated[str | None, Option(help="auto, bwrap, landlock or none.")] = None,
    environment: flags.Environment = None,
    as_json: flags.Json = False,
) -> None:
    """Run a tournament. The same command resumes it. Flags beat the file's settings."""
    from referee.admin.contest.estimate import estimate
    from referee.admin.contest.run import run_contest
    from referee.admin.contest.setup import read_contest
    from referee.cli.output.contest import finish, resumable, show_estimate
    from referee.cli.output.progress import terminal

    given = {
        "seed": seed,
        "time": time,
        "startup": startup,
        "memory": memory,
        "options": flags.parse_options(options),
        "position": position,
        "triggers": triggers,
        "sandbox": sandbox,
        "environment": environment,
    }
    contest = read_contest(file, given)
    if dry_run:
        show_estimate(estimate(contest, out, jobs, terminal()), as_json)
    elif out:
        with resumable():
            run_contest(contest, out, jobs, cluster, terminal())
        finish(contest, out, as_json)
    else:
        raise InputError("name a folder for the results with --out DIR")
