import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from referee.cli import flags, page_flags
from referee.cli.output import say, warn

PANEL = "Contests"


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="The contest's --out folder.")],
    port: Annotated[int, Option(min=0, max=65535, help="Default: any that is free.")] = 0,
    pseudonyms: page_flags.Pseudonyms = False,
    stderr: page_flags.Stderr = False,
    game: flags.GameFile = None,
    triggers: page_flags.Triggers = None,
) -> None:
    """Follow a contest in the browser as it runs, with a replay of every match."""
    from referee.admin.web.report.watch import PageCache, wait_for_contest, watch_app
    from referee.admin.web.server import serving

    wishes = page_flags.wishes(pseudonyms, stderr, game, triggers)
    wait_for_contest(folder, warn)
    lookout = PageCache(folder, wishes)
    if lookout.pages().lacks_game:
        warn("This contest's game is a Python file: add --game FILE.py to get replays.")
    with suppress(KeyboardInterrupt), serving(watch_app(lookout), port) as address:
        say(f"Watching {folder} at {address}/ (Ctrl-C stops)")
        sys.stdout.flush()
        while True:
            time.sleep(3600)
