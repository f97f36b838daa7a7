"""A match or a contest for bots that connect by themselves."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from referee.cli import flags
from referee.engine.files.errors import InputError


def serve(
    game: Annotated[
        str, Argument(metavar="GAME", help="A game as for `play`; with --out, a contest file.")
    ],
    bots: Annotated[
        list[str] | None,
        Argument(
            metavar="[BOT]...",
            help="Bots to fill seats, such as builtin:greedy. Callers sit first, or at `remote`.",
        ),
    ] = None,
    players: Annotated[
        int | None,
        Option("--players", help="How many seats there are. Default: 2, if the game allows."),
    ] = None,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8080,
    log: flags.LogFile = None,
    seed: flags.Seed = None,
    time: flags.Time = None,
    startup: Annotated[str | None, Option(help="Time allowed for a bot to register.")] = None,
    option: flags.GameOptions = None,
    position: flags.Position = None,
    triggers: flags.Triggers = None,
    out: Annotated[
        Path | None, Option("--out", help="Host a whole contest, with its results in this folder.")
    ] = None,
    tokens: Annotated[
        Path | None, Option("--tokens", help="A CSV of the contest's tokens. Made if it is absent.")
    ] = None,
    wait: Annotated[
        str | None, Option("--wait", help="How long a contest waits for a player. Default: 5min.")
    ] = None,
    start: Annotated[
        str | None,
        Option("--start", help="When a contest starts: 14:00, 10min, now, or manual (on Enter)."),
    ] = None,
    quorum: Annotated[
        int | None, Option("--quorum", min=1, help="Start a contest once this many are connected.")
    ] = None,
    reopen: Annotated[
        bool, Option("--reopen", help="Play again the matches forfeited for absence.")
    ] = False,
    no_report: flags.NoReport = False,
    as_json: flags.Json = False,
) -> None:
    """Wait for bots to connect, then play one match, or a whole contest."""
    from referee.admin.match.serve import is_contest_file, serve_match
    from referee.admin.match.settings import Default, usual_seats
    from referee.cli.match_flags import MatchFlags, open_game
    from referee.cli.matches import conclude
    from referee.cli.output import warn
    from referee.engine.files.writing import check_writable
    from referee.engine.seeds import seed_or_fresh
    from referee.proxy.intake.names import split_name

    if out:
        from referee.admin.contest.hosted.run import Hosting, host_contest
        from referee.admin.contest.hosted.start import read_start
        from referee.admin.contest.setup import read_contest
        from referee.cli.output.contest import finish
        from referee.cli.output.report import playing_in

        if bots:
            raise InputError("a hosted contest has only remote players; bring each with `connect`")
        if log:
            raise InputError("a contest keeps its logs in --out; `referee export` gives them")
        given = {"seed": seed, "time": time, "startup": startup, "position": position}
        paths = {"options": flags.parse_options(option), "triggers": triggers}
        contest = read_contest(Path(game), given | paths)
        hosting = Hosting(
            host, port, players, tokens, wait or "5min", read_start(start, quorum), reopen
        )
        with playing_in(out) as reporter:
            host_contest(contest, out, hosting, reporter)
        finish(contest, out, as_json, no_report)
        return
    if is_contest_file(Path(game)):
        raise InputError("to host this contest, name a folder for its results with --out DIR", game)
    if tokens or wait or start or quorum or reopen or no_report:
        named = "--tokens, --wait, --start, --quorum, --reopen and --no-report"
        raise InputError(f"{named} are for a contest: serve CONTEST.yml --out DIR")
    loaded = open_game(game, option)
    seats = _seats(bots or [], players, 2 if 2 in loaded.seats else usual_seats(loaded))
    specs = list(filter(None, seats))
    sandbox = (
        "none" if all(split_name(s)[1].startswith("builtin:") for s in specs) else Default.sandbox
    )
    typed = MatchFlags(
        time, startup or Default.startup, Default.memory, position, triggers, sandbox
    )
    settings = typed.settings(loaded, len(seats))
    if log:
        check_writable(log)
    launched = iter(typed.bots(specs) if specs else ())
    table = [next(launched) if spec else None for spec in seats]
    conclude(serve_match(settings, table, seed_or_fresh(seed), host, port, warn), log, as_json)


def _seats(bots: list[str], players: int | None, usual: int) -> list[str | None]:
    """Each seat's bot, or None for a caller's."""
    named = [None if spec.strip().lower() == "remote" else spec for spec in bots]
    least = len(named) + (None not in named)
    if bots and players is not None and players < least:
        raise InputError(f"these bots and a caller need {least} seats; raise --players")
    if "" in named:
        raise InputError("a bot is a folder, an archive, a file, a command or builtin:KIND")
    seats = max(usual, least) if players is None else players
    return [*[None] * (seats - len(named)), *named]
