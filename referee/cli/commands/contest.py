"""Commands that run a contest, and read its results."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from referee.cli import flags
from referee.cli.output import print_json, say
from referee.engine.files.errors import InputError
from referee.engine.files.units import counted

RankBy = Annotated[
    str | None, Option("--rank-by", help="score or wins. Default: what the game is played for.")
]


def run(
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
    scratch: Annotated[str | None, Option(help="Scratch space allowed to each bot.")] = None,
    options: flags.GameOptions = None,
    position: flags.Position = None,
    triggers: flags.Triggers = None,
    sandbox: Annotated[str | None, Option(help="auto, bwrap, landlock or none.")] = None,
    environment: flags.Environment = None,
    rank_by: RankBy = None,
    reuse: flags.Reuse = None,
    replay_starved: Annotated[
        bool, Option("--replay-starved", help="Play again the matches that a busy host starved.")
    ] = False,
    no_report: flags.NoReport = False,
    as_json: flags.Json = False,
) -> None:
    """Run a contest. The same command resumes it. Flags beat the file's settings."""
    from referee.admin.contest.run import run_contest
    from referee.admin.contest.setup import read_contest
    from referee.admin.series.workers import Workers
    from referee.cli.output.contest import finish, show_estimate
    from referee.cli.output.progress import terminal
    from referee.cli.output.report import playing_in

    given = {
        "seed": seed,
        "time": time,
        "startup": startup,
        "memory": memory,
        "scratch": scratch,
        "options": flags.parse_options(options),
        "position": position,
        "triggers": triggers,
        "sandbox": sandbox,
        "environment": environment,
        "rank-by": rank_by,
        "reuse": reuse,
    }
    contest = read_contest(file, given)
    if dry_run:
        from referee.admin.contest.estimate import estimate

        show_estimate(estimate(contest, out, jobs, terminal()), as_json)
    elif out:
        with playing_in(out) as reporter:
            run_contest(contest, out, Workers(jobs, cluster, reporter), replay_starved)
        finish(contest, out, as_json, no_report)
    else:
        raise InputError("name a folder for the results with --out DIR")


def demo(
    out: Annotated[Path, Option(help="The folder for the results.")] = Path("referee-demo"),
    no_report: flags.NoReport = False,
    as_json: flags.Json = False,
) -> None:
    """Run a small real contest, cheaters included."""
    run(Path(__file__).with_name("demo.yml"), out, no_report=no_report, as_json=as_json)


def standings(
    folder: flags.ContestFolder,
    as_csv: Annotated[bool, Option("--csv", help="Print the standings as CSV.")] = False,
    as_json: flags.Json = False,
) -> None:
    """Show a contest's standings so far, also while it runs."""
    from referee.admin.contest.export import standings_csv
    from referee.admin.contest.store.results import Results
    from referee.cli.output.contest import show_results

    if as_csv and as_json:
        raise InputError("give either --csv or --json")
    with Results(folder) as results:
        if as_csv:
            sys.stdout.buffer.write(standings_csv(results.standings()).encode())
        else:
            show_results(results, folder, as_json)


def export(
    folder: flags.ContestFolder,
    numbers: Annotated[
        list[int] | None, Argument(metavar="[MATCH]...", help="Match numbers. Default: all.")
    ] = None,
    out: Annotated[
        Path | None, Option("--out", help="Write the logs and matches.csv into this folder.")
    ] = None,
    player: Annotated[str | None, Option("--player", help="Only this player's matches.")] = None,
    fouls: Annotated[bool, Option("--fouls", help="Only matches with a foul.")] = False,
    superseded: Annotated[
        bool,
        Option("--superseded", help="Also the matches that do not count, such as trial matches."),
    ] = False,
    backup: Annotated[
        Path | None,
        Option("--backup", metavar="FILE", help="Copy results.db, whole, even during a run."),
    ] = None,
    as_json: flags.Json = False,
) -> None:
    """Print one match's log or a CSV of matches, write their logs, or back up the results."""
    from referee.admin.contest.export import match_json, matches_csv, select, write_logs
    from referee.admin.contest.store.results import Results
    from referee.admin.series.store.backup import back_up

    if backup:
        if numbers or out or player is not None or fouls or superseded:
            raise InputError("--backup copies everything; give it alone")
        back_up(folder, backup)
        if as_json:
            print_json({"backup": str(backup)})
        else:
            say(f"Wrote {backup}. To use it, put it in an empty folder as results.db.")
        return
    with Results(folder) as results:
        matches = select(results, numbers or (), player, fouls, superseded)
        if out:
            matches = list(matches)
            written = write_logs(results, matches, out)
        if as_json:
            print_json({"matches": [match_json(results, match) for match in matches]})
        elif out:
            say(f"Wrote {counted(written, 'log')} and matches.csv to {out}")
        elif not numbers:
            sys.stdout.buffer.write(matches_csv(results, matches).encode())
        elif len(numbers) == 1:
            sys.stdout.buffer.write(results.log(numbers[0]))
        else:
            raise InputError("several logs need a folder; add --out FOLDER")
