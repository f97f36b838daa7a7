from typing import Annotated

from typer import Option

from referee import flags

PANEL = "Play"


def command(
    game: flags.GameName,
    players: Annotated[int, Option("--players", help="How many bots to wait for.")] = 2,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8080,
    log: flags.LogFile = None,
    seed: flags.Seed = None,
    time: flags.Time = None,
    startup: flags.Startup = "10s",
    option: flags.GameOptions = None,
    position: flags.Position = None,
    triggers: flags.Triggers = None,
    as_json: flags.Json = False,
) -> None:
    """Wait for bots to connect, then play one match."""
    from admin.files import check_writable
    from admin.serve import serve_match
    from admin.settings import match_settings
    from engine.seeds import fresh_seed
    from referee.matches import conclude, open_game, read_triggers
    from referee.output import warn

    settings = match_settings(
        open_game(game, option),
        players,
        time=time,
        startup=startup,
        position=position,
        triggers=read_triggers(triggers),
    )
    if log:
        check_writable(log)
    deal = fresh_seed() if seed is None else seed
    conclude(serve_match(settings, players, deal, host, port, warn), log, as_json)
