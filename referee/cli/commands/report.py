from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from referee.cli import flags, page_flags
from referee.cli.output import say, warn
from referee.engine.files.errors import InputError

PANEL = "Contests"


def command(
    path: Annotated[
        Path, Argument(metavar="DIR|LOG", help="A contest's folder, or a match's log.")
    ],
    matches: Annotated[
        list[int] | None, Option("--match", help="Also write this match's replay. May be repeated.")
    ] = None,
    replays: Annotated[
        int | None,
        Option(min=0, help="How many replays, fouls first. Default: 200, or fewer if long."),
    ] = None,
    pseudonyms: page_flags.Pseudonyms = False,
    stderr: page_flags.Stderr = False,
    game: flags.GameFile = None,
    triggers: page_flags.Triggers = None,
) -> None:
    """Write a contest as a site in DIR/report, or a log as one page beside it."""
    from referee.admin.web.report.single import write_replay
    from referee.admin.web.report.site import write_site

    wishes = page_flags.wishes(pseudonyms, stderr, game, triggers)
    if not path.is_dir():
        if path.exists() and (matches or replays is not None):
            raise InputError("--match and --replays are for a contest's folder, not a log")
        say(f"Replay: {write_replay(path, wishes)}")
        return
    written = write_site(path, wishes, warn, replays, matches or ())
    say(f"Report: {written.front_page}")
    if len(written.replays) < written.matches:
        count = f"{len(written.replays):,} of {written.matches:,} matches"
        say(f"It replays {count}; add others with --match N, or see all with `referee watch`.")
    for number in matches or ():
        say(f"Match {number}: {written.front_page.parent / 'matches' / f'{number}.html'}")
    if written.key:
        say(f"Whose pseudonym is whose, not to be published: {written.key}")
