"""Handing a bot in to a course's ladder."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from referee.cli import flags
from referee.cli.output import print_json, say, warn


def submit(
    path: Annotated[
        Path, Argument(metavar="PATH", help="Your folder, zip, source file or notebook.")
    ],
    to: Annotated[str, Option("--to", metavar="LINK", help="Your personal link to the ladder.")],
    as_json: flags.Json = False,
) -> None:
    """Upload a bot to your course's ladder, and wait for the verdict."""
    from referee.admin.submit.run import Submitter

    submitter = Submitter(to, warn)
    try:
        verdict = submitter.submit(path)
    except KeyboardInterrupt:
        warn(f"Stopped. {submitter.whereabouts()}")
        raise Exit(130) from None
    if as_json:
        print_json(verdict._asdict())
    else:
        what = "The upload" if verdict.version is None else f"Version {verdict.version}"
        say(f"{what} is {'' if verdict.accepted else 'not '}accepted.\n{verdict.message}".strip())
    raise Exit(not verdict.accepted)
