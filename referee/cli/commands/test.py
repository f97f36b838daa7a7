"""Test cases."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Exit, Option

from referee.admin.match.settings import Default
from referee.cli import flags
from referee.cli.match_flags import MatchFlags, open_game, with_match_flags
from referee.cli.output import print_json, print_table, say, warn
from referee.engine.files.errors import InputError

if TYPE_CHECKING:
    from referee.admin.cases.verdict import Verdict


_JUNIT: dict[str, Literal["failure", "error", "skipped"]] = {
    "fail": "failure",
    "invalid": "error",
    "skip": "skipped",
}


@with_match_flags("position", "triggers")
def test(
    given: MatchFlags,
    paths: Annotated[
        list[Path], Argument(metavar="PATH...", help="Case files, or folders of them.")
    ],
    player: Annotated[
        str | None, Option(metavar="BOT", help="Put this bot into each case's situation.")
    ] = None,
    tester: Annotated[
        str | None, Option(metavar="BOT", help="Try the cases on this admin, not on ours.")
    ] = None,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Also write JUnit XML.")] = None,
    game: flags.GameFile = None,
    seed: Annotated[int, Option(help="The player's REFEREE_BOT_SEED.")] = 0,
    as_json: flags.Json = False,
) -> None:
    """Replay XML test cases."""
    from referee.admin.cases.judging import Subjects, run_case
    from referee.admin.cases.junit import Test, junit_xml
    from referee.admin.cases.reading import find_cases
    from referee.admin.match.foul_case import DEFAULT_GAME
    from referee.engine.files.writing import check_writable, write_file

    files = [file for file in find_cases(paths) if not junit or file.resolve() != junit.resolve()]
    if not files:
        raise InputError("there are no *.xml files here", str(paths[0]))
    if junit:
        check_writable(junit)
    subjects, plugin = None, flags.plugin_path(game)
    if player or tester:
        bots = given.bots([spec for spec in (player, tester) if spec])
        if tester and bots[-1].trusted:
            raise InputError(f"--tester takes an admin, and {tester} is a player; use --player")
        settings = given.settings(open_game(DEFAULT_GAME, None), 2)  # Each case brings its own.
        in_roles = bots[0] if player else None, bots[-1] if tester else None
        subjects = Subjects(settings, *in_roles, seed, _overrides(given))
    verdicts = []
    for file in files:
        verdicts.append(verdict := run_case(file, subjects, plugin))
        for warning in verdict.warnings:
            warn(warning)
        if not as_json:
            _show(verdict)
    if junit:
        tests = [Test(each.file, _JUNIT.get(each.status), each.message) for each in verdicts]
        write_file(junit, junit_xml("referee", tests))
    if as_json:
        print_json({"cases": verdicts})
    else:
        say(f"\n{_summary(verdicts)}")
    raise Exit(any(verdict.status in ("fail", "invalid") for verdict in verdicts))


def _overrides(given: MatchFlags) -> list[str]:
    """A game clock does not say how much of it was left, so only a limit for each turn counts."""
    typed = {
        "time": given.time and "+" not in given.time,
        "startup": given.startup != Default.startup,
    }
    return [name for name, was_typed in typed.items() if was_typed]


def _show(verdict: "Verdict") -> None:
    if verdict.status == "pass":
        say(f"pass     {verdict.file}  {verdict.actual} {verdict.rule or ''}".rstrip())
    elif verdict.status == "skip":
        say(f"skip     {verdict.file}  {verdict.message}")
    elif verdict.status == "invalid":
        say(f"INVALID  {verdict.message}")
    else:
        say(f"FAIL     {verdict.file}")
        if verdict.differences:
            rows = [(*row, "" if row[1] == row[2] else "differs") for row in verdict.differences]
            print_table(("", "Expected", "Actual", ""), rows)
        if all(row.label == "verdict" for row in verdict.differences):  # Else it repeats them.
            say(verdict.message)
        say()


def _summary(verdicts: Sequence["Verdict"]) -> str:
    statuses = [verdict.status for verdict in verdicts]
    words = {"pass": "pass", "fail": "fail", "invalid": "invalid", "skip": "skipped"}
    counts = ", ".join(f"{statuses.count(s)} {word}" for s, word in words.items() if s in statuses)
    return f"{len(verdicts)} case{'s' * (len(verdicts) != 1)}: {counts}"
