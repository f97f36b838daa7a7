from typing import Annotated

from typer import Option

from referee.cli import flags
from referee.cli.output import print_json, say

PANEL = "Games"


def command(
    game: flags.GameName,
    depth: Annotated[int, Option("--depth", min=0, max=100, help="Moves in each sequence.")],
    option: flags.GameOptions = None,
    position: flags.Position = None,
    seed: flags.Seed = None,
    divide: Annotated[bool, Option("--divide", help="Show each first move's share.")] = False,
    as_json: flags.Json = False,
) -> None:
    """Count the move sequences of a given length, to check a move generator."""
    from referee.cli.positions import open_position, with_moves

    state = with_moves(open_position(game, option, position, seed), game)
    shares = {}
    for move in sorted(state.moves()) if divide and depth else ():
        shares[move] = state.after(move).perft(depth - 1)
        if not as_json:
            say(f"{move}\t{shares[move]}")
    nodes = sum(shares.values()) if shares else state.perft(depth)
    if as_json:
        document = {"position": state.position(), "depth": depth, "nodes": nodes}
        print_json(document | ({"moves": shares} if divide else {}))
    else:
        say(str(nodes))
