"""Commands that show a contest or a match in the browser."""

import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from referee.cli import flags
from referee.cli.output import say, warn
from referee.engine.files.errors import InputError

if TYPE_CHECKING:
    from referee.admin.web.report.pages import PageOptions

Pseudonyms = Annotated[bool, Option("--pseudonyms", help="Show made-up names, not the bots' own.")]
Stderr = Annotated[
    bool, Option("--stderr", help="Show the bots' stderr and, with --pseudonyms, all their words.")
]
Triggers = Annotated[
    Path | None,
    Option("--triggers", metavar="FILE", help="The trigger file, beside which its sounds lie."),
]


def _page_options(
    pseudonyms: bool, stderr: bool, game: Path | None, triggers: Path | None
) -> "PageOptions":
    from referee.admin.web.report.pages import PageOptions

    if triggers and not triggers.is_file():
        raise InputError("there is no such file", str(triggers))
    return PageOptions(pseudonyms, stderr, flags.plugin_path(game), triggers)


def report(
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
    pseudonyms: Pseudonyms = False,
    stderr: Stderr = False,
    game: flags.GameFile = None,
    triggers: Triggers = None,
) -> None:
    """Write a contest as a site in DIR/report, or a log as one page beside it."""
    from referee.admin.web.report.single import write_replay
    from referee.admin.web.report.site import write_site

    options = _page_options(pseudonyms, stderr, game, triggers)
    if not path.is_dir():
        if path.exists() and (matches or replays is not None):
            raise InputError("--match and --replays are for a contest's folder, not a log")
        say(f"Replay: {write_replay(path, options)}")
        return
    written = write_site(path, options, warn, replays, matches or ())
    say(f"Report: {written.front_page}")
    if len(written.replays) < written.matches and written.offers_more:
        count = f"{len(written.replays):,} of {written.matches:,} matches"
        say(f"It replays {count}; add others with --match N, or see all with `referee watch`.")
    for number in matches or ():
        say(f"Match {number}: {written.front_page.parent / 'matches' / f'{number}.html'}")
    if written.key:
        say(f"Whose pseudonym is whose, not to be published: {written.key}")


def watch(
    folder: flags.ContestFolder,
    port: Annotated[int, Option(min=0, max=65535, help="Default: any that is free.")] = 0,
    pseudonyms: Pseudonyms = False,
    stderr: Stderr = False,
    game: flags.GameFile = None,
    triggers: Triggers = None,
) -> None:
    """Follow a contest in the browser as it runs, with a replay of every match."""
    from referee.admin.web.report.watch import PageCache, watch_app
    from referee.admin.web.server import serving

    options = _page_options(pseudonyms, stderr, game, triggers)
    cache = PageCache(folder, options, warn)
    with suppress(KeyboardInterrupt), serving(watch_app(cache), port) as address:
        say(f"Watching {folder} at {address}/ (Ctrl-C stops)")
        sys.stdout.flush()
        while True:
            time.sleep(3600)
