from typing import Annotated

from typer import Option

from referee.cli import flags
from referee.cli.output import print_json, say

PANEL = "Games"


def command(
    game: flags.GameName,
    option: flags.GameOptions = None,
    position: flags.Position = None,
    seed: flags.Seed = None,
    board: Annotated[bool, Option("--board", help="Draw the position first.")] = False,
    as_json: flags.Json = False,
) -> None:
    """List the legal moves of a position, one a line."""
    from referee.cli.positions import open_position, with_moves
    from referee.engine.board import BoardState
    from referee.engine.files.errors import printable

    state = open_position(game, option, position, seed)
    document: dict[str, object] = {"position": state.position(), "seat": state.to_move()}
    blocks = []
    if board:
        from referee.cli.output.board import draw

        picture = state.picture()
        blocks.append(draw(picture) if picture else state.position())
        document["board"] = blocks[0]
    if isinstance(state, BoardState) or not board:
        state = with_moves(state, game)
        moves = [(move, state.explain(move).description) for move in sorted(state.moves())]
        document["moves"] = [{"move": move, "description": words} for move, words in moves]
        blocks.append("\n".join(f"{m}\t{printable(words)}" if words else m for m, words in moves))
    if as_json:
        print_json(document)
    elif any(blocks):
        say("\n\n".join(filter(None, blocks)))
