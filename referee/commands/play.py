from typing import Annotated

from typer import Argument

from referee import flags

PANEL = "Play"

Bots = Annotated[
    list[str],
    Argument(
        metavar="BOT...",
        help="NAME=SPEC or SPEC: builtin:greedy, a folder, an archive, a file, a quoted command, "
        "uci:COMMAND or human.",
    ),
]


def command(
    game: flags.GameName,
    bots: Bots,
    log: flags.LogFile = None,
    seed: flags.Seed = None,
    time: flags.Time = None,
    startup: flags.Startup = "10s",
    memory: flags.Memory = "512M",
    option: flags.GameOptions = None,
    position: flags.Position = None,
    triggers: flags.Triggers = None,
    sandbox: flags.Sandbox = "auto",
    environment: flags.Environment = None,
    as_json: flags.Json = False,
) -> None:
    """Play one match. Seats go in the order given."""
    from admin.files import check_writable
    from admin.play import play_match
    from admin.settings import match_settings
    from engine.seeds import fresh_seed
    from referee.matches import conclude, open_game, prepare_bots, read_triggers

    settings = match_settings(
        open_game(game, option),
        len(bots),
        time=time,
        startup=startup,
        memory=memory,
        position=position,
        triggers=read_triggers(triggers),
    )
    if log:
        check_writable(log)
    players, tier = prepare_bots(bots, sandbox, environment)
    deal = fresh_seed() if seed is None else seed
    conclude(play_match(settings._replace(sandbox=tier), players, deal), log, as_json)
