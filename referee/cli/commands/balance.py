import shlex
from typing import Annotated

from typer import Option

from referee.cli import flags
from referee.cli.output import print_json, warn
from referee.engine.files.errors import InputError, excerpt

PANEL = "Games"

Sets = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="'KEY=VALUE …'",
        help="Options to try, on top of any -o. Give several; the first is the baseline.",
    ),
]


def command(
    game: flags.GameName,
    sets: Sets = None,
    bot: Annotated[str, Option("--bot", help="The bot that takes every seat.")] = "builtin:greedy",
    matches: Annotated[int, Option("--matches", min=2, help="For each set.")] = 100,
    seats: Annotated[
        int | None, Option("--seats", help="Players in a match. Default: the fewest allowed.")
    ] = None,
    seed: flags.Seed = None,
    time: flags.Time = None,
    startup: flags.Startup = "10s",
    memory: flags.Memory = "512M",
    option: flags.GameOptions = None,
    position: flags.Position = None,
    triggers: flags.Triggers = None,
    sandbox: flags.Sandbox = "auto",
    environment: flags.Environment = None,
    jobs: flags.Jobs = None,
    as_json: flags.Json = False,
) -> None:
    """Measure first-player advantage, draws and length, by self-play under sets of options."""
    from referee.admin.match.settings import match_settings
    from referee.admin.series.balance import measure_balance
    from referee.admin.series.pools.local import local_pool
    from referee.cli.matches import prepare_bots, read_triggers
    from referee.cli.output.balance import show_balance, warn_of_doubts
    from referee.engine.registry import find_game
    from referee.engine.seeds import fresh_seed

    games = [
        (
            text.strip() or "default",
            find_game(game, flags.parse_options([*(option or ()), *_pairs(text)])),
        )
        for text in sets or [""]
    ]
    for warning in dict.fromkeys(line for _, each in games for line in each.warnings):
        warn(warning)
    seats = min(games[0][1].seats) if seats is None else seats
    scenario = read_triggers(triggers)
    checked = [
        match_settings(
            each,
            seats,
            time=time,
            startup=startup,
            memory=memory,
            position=position,
            triggers=scenario,
        )
        for _, each in games
    ]
    (player,), tier = prepare_bots([bot], sandbox, environment)
    if player.failure:
        raise InputError(f"balance needs a bot that runs, and {player.name} does not")
    trials = [
        (label, each._replace(sandbox=tier))
        for (label, _), each in zip(games, checked, strict=True)
    ]
    seed = fresh_seed() if seed is None else seed
    with local_pool(jobs) as pool:
        balances = measure_balance(trials, player, seats, matches, seed, pool)
    warn_of_doubts(balances)
    name = games[0][1].name
    if as_json:
        rows = [each.to_json(balances[0]) for each in balances]
        print_json({"game": name, "bot": player.name, "seats": seats, "seed": seed, "sets": rows})
    else:
        show_balance(balances, f"{name}, seed {seed}: {player.name} in all {seats} seats.")


def _pairs(text: str) -> list[str]:
    """The words of one `--set`. Quotes group them; a backslash is plain, as in Windows paths."""
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.escape, words.commenters = True, "", ""
    try:
        pairs = list(words)
    except ValueError:
        raise InputError(f"a quote is not closed in --set '{excerpt(text)}'") from None
    for pair in pairs:
        if "=" not in pair:
            raise InputError(f"--set takes KEY=VALUE pairs, not '{excerpt(pair)}'")
    return pairs
