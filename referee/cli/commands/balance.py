"""How fair a game is."""

import shlex
from typing import Annotated

from typer import Option

from referee.cli import flags
from referee.cli.match_flags import MatchFlags, with_match_flags
from referee.cli.output import print_json, warn
from referee.engine.files.errors import InputError, excerpt

Sets = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="'KEY=VALUE …'",
        help="Options to try, on top of any -o. Give several; the first is the baseline.",
    ),
]


@with_match_flags()
def balance(
    given: MatchFlags,
    game: flags.GameName,
    sets: Sets = None,
    bot: Annotated[str, Option("--bot", help="The bot that takes every seat.")] = "builtin:greedy",
    matches: Annotated[int, Option("--matches", min=2, help="For each set.")] = 100,
    seats: Annotated[
        int | None, Option("--seats", help="Players in a match. Default: the fewest allowed.")
    ] = None,
    seed: flags.Seed = None,
    option: flags.GameOptions = None,
    reuse: flags.Reuse = None,
    jobs: flags.Jobs = None,
    cluster: flags.Cluster = None,
    as_json: flags.Json = False,
) -> None:
    """Measure first-player advantage, draws, length and scores under sets of options."""
    from referee.admin.series.balance import in_every_seat, measure_balance, telling_figures
    from referee.admin.series.workers import Workers
    from referee.cli.output.balance import show_balance, warn_of_doubts
    from referee.cli.output.progress import terminal
    from referee.engine.registry import find_game
    from referee.engine.seeds import seed_or_fresh

    games = []
    for text in sets or [""]:
        options = flags.parse_options([*(option or ()), *_pairs(text)])
        games.append((text.strip() or "default", find_game(game, options)))
    for warning in dict.fromkeys(line for _, each in games for line in each.warnings):
        warn(warning)
    seats = min(games[0][1].seats) if seats is None else seats
    trials = [(label, given.settings(each, seats)._replace(reuse=reuse)) for label, each in games]
    (player,), seed = given.bots([bot]), seed_or_fresh(seed)
    if player.failure:
        raise InputError(f"balance needs a bot that runs, and {player.name} does not")
    with Workers(jobs, cluster, terminal()) as workers:
        pool = given.pool(workers, in_every_seat(player, seats), trials[0][1], seats)
        balances = measure_balance(trials, player, seats, matches, seed, pool, workers.reporter)
    warn_of_doubts(balances)
    name = games[0][1].name
    if as_json:
        rows = [each.to_json(balances[0]) for each in balances]
        print_json({"game": name, "bot": player.name, "seats": seats, "seed": seed, "sets": rows})
    else:
        where = f"in all {seats} seats" if seats > 1 else "alone"
        title = f"{name}, seed {seed}: {player.name} {where}."
        show_balance(balances, title, telling_figures(games[0][1], seats))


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
