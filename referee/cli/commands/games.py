from referee.cli import flags
from referee.cli.output import print_json, print_table

PANEL = "Games"


def command(as_json: flags.Json = False) -> None:
    """List the installed games and the built-in bots."""
    from referee.engine.registry import list_games
    from referee.proxy.players.builtin import KINDS

    games = list_games()
    bots = {f"builtin:{kind}": summary for kind, summary in KINDS.items()}
    if as_json:
        tables = {"games": games, "bots": bots}
        print_json(
            {
                key: [{"name": name, "summary": summary} for name, summary in table.items()]
                for key, table in tables.items()
            }
        )
    else:
        print_table(("Game", ""), games.items())
        print()
        print_table(("Bot", ""), bots.items())
