"""One match, between bots that we launch and people."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from referee.cli import flags
from referee.cli.match_flags import MatchFlags, open_game, with_match_flags

Bots = Annotated[
    list[str],
    Argument(
        metavar="BOT...",
        help="NAME=SPEC or SPEC: builtin:greedy, a folder, an archive, a file, a quoted command, "
        "uci:COMMAND or human.",
    ),
]
PgnFile = Annotated[
    Path | None, Option("--pgn", metavar="FILE", help="Save a game of chess here as PGN.")
]


@with_match_flags()
def play(
    given: MatchFlags,
    game: flags.GameName,
    bots: Bots,
    log: flags.LogFile = None,
    pgn: PgnFile = None,
    seed: flags.Seed = None,
    option: flags.GameOptions = None,
    human_time: Annotated[
        str, Option("--human-time", help="A person's own clock: for each turn, or as 10min+5s.")
    ] = "1h",
    show_output: flags.ShowOutput = False,
    debug: Annotated[
        list[str] | None,
        Option(
            "--debug", metavar="NAME", help="Run this bot at the terminal, unconfined and untimed."
        ),
    ] = None,
    wait_for_debugger: Annotated[
        bool, Option("--wait-for-debugger", help="With --debug, wait for Enter before the match.")
    ] = False,
    as_json: flags.Json = False,
) -> None:
    """Play one match. Seats go in the order given."""
    from referee.admin.match.log import Log
    from referee.cli.debugging import followed
    from referee.cli.matches import conclude, person_name, play_seats
    from referee.engine.files.units import TimeControl
    from referee.engine.files.writing import check_writable
    from referee.engine.seeds import seed_or_fresh

    settings = given.settings(open_game(game, option), len(bots))
    if log:
        check_writable(log)
    if pgn:
        from referee.admin.match.pgn import check_pgn_file

        check_pgn_file(settings, pgn)
    clock = TimeControl.parse(human_time)
    programs = given.bots([spec for spec in bots if not person_name(spec)])
    programs = followed(programs, show_output, debug or (), wait_for_debugger)

    def finished(played: Log) -> None:
        conclude(played, log, as_json)
        if pgn:
            from referee.admin.match.pgn import write_pgn_file

            write_pgn_file(played, pgn)

    play_seats(settings, bots, programs, seed_or_fresh(seed), clock, finished)
