"""A bot on this machine, at somebody's `referee serve`."""

import sys
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from referee.cli import flags
from referee.cli.match_flags import MatchFlags, with_match_flags
from referee.cli.output import print_json, say, warn

if TYPE_CHECKING:
    from referee.admin.match.connect.relay import Ending


@with_match_flags("time", "position", "triggers")
def connect(
    given: MatchFlags,
    bot: Annotated[str, Argument(metavar="BOT", help="NAME=SPEC or SPEC, as for `play`.")],
    host: Annotated[str, Option(envvar="REFEREE_HOST", help="The server.")] = "127.0.0.1",
    port: Annotated[int, Option(envvar="REFEREE_PORT", min=1, max=65535, help="Its port.")] = 8080,
    token: Annotated[
        str | None, Option(envvar="REFEREE_TOKEN", help="Your secret for a hosted contest.")
    ] = None,
    game: flags.GameFile = None,
    wait: Annotated[
        str | None, Option("--wait", help="How long to keep trying a server that is not there.")
    ] = None,
    show_output: flags.ShowOutput = False,
    as_json: flags.Json = False,
) -> None:
    """Take a bot to a server, for one match or a whole contest."""
    from referee.admin.match.connect.run import NotPlayed, Visit, play_at_server
    from referee.admin.match.connect.server import Address
    from referee.admin.match.settings import usual_seats
    from referee.cli.debugging import followed
    from referee.engine.files.units import parse_duration

    patience, plugin = parse_duration(wait) if wait else 0.0, flags.plugin_path(game)
    (ready,) = followed(given.bots([bot]), show_output)
    visit = Visit(
        ready,
        Address(host, port, token),
        plugin,
        patience,
        lambda game: given.settings(game, usual_seats(game)),
        warn,
    )
    endings, status = [], 0
    try:
        for ending in play_at_server(visit):
            endings.append(ending)
            _show(ending, len(endings))
    except NotPlayed as error:
        warn(str(error))
        status = 1
    if as_json:
        print_json({"matches": endings})
    raise Exit(status)


def _show(ending: "Ending", number: int) -> None:
    seat = "" if ending.seat is None else f", in seat {ending.seat}"
    scores = (
        f" Scores: {', '.join(f'{each:g}' for each in ending.scores)}." if ending.scores else ""
    )
    say(f"Match {number}{seat}. {ending.reason}.{scores}")
    if ending.foul:
        say("  {} ({}): {}".format(*ending.foul))
    sys.stdout.flush()  # A contest is long, and its output may be going to a file.
