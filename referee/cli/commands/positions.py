"""Commands that look at one position."""

from typing import Annotated

from typer import Option

from referee.cli import flags
from referee.cli.output import print_json, say
from referee.engine.board import BoardState
from referee.engine.files.errors import InputError, printable
from referee.engine.game import State
from referee.engine.seeds import seed_or_fresh


def moves(
    game: flags.GameName,
    option: flags.GameOptions = None,
    position: flags.Position = None,
    seed: flags.Seed = None,
    board: Annotated[bool, Option("--board", help="Draw the position first.")] = False,
    as_json: flags.Json = False,
) -> None:
    """List the legal moves of a position, one a line."""
    state = _open_position(game, option, position, seed)
    document: dict[str, object] = {"position": state.position(), "seat": state.to_move()}
    blocks = []
    if board:
        from referee.cli.output.board import draw

        picture = state.picture()
        blocks.append(draw(picture) if picture else state.position())
        document["board"] = blocks[0]
    if isinstance(state, BoardState) or not board:
        state = _with_moves(state, game)
        moves = [(move, state.explain(move).description) for move in sorted(state.moves())]
        document["moves"] = [{"move": move, "description": words} for move, words in moves]
        blocks.append("\n".join(f"{m}\t{printable(words)}" if words else m for m, words in moves))
    if as_json:
        print_json(document)
    elif any(blocks):
        say("\n\n".join(filter(None, blocks)))


def perft(
    game: flags.GameName,
    depth: Annotated[int, Option("--depth", min=0, max=100, help="Moves in each sequence.")],
    option: flags.GameOptions = None,
    position: flags.Position = None,
    seed: flags.Seed = None,
    divide: Annotated[bool, Option("--divide", help="Show each first move's share.")] = False,
    as_json: flags.Json = False,
) -> None:
    """Count the move sequences of a given length, to check a move generator."""
    state = _with_moves(_open_position(game, option, position, seed), game)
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


def _open_position(
    name: str, options: list[str] | None, position: str | None, seed: int | None
) -> State:
    """For the fewest players that the game allows."""
    from referee.cli.match_flags import open_game

    game = open_game(name, options)
    deal = seed_or_fresh(seed)
    return game.for_deal(deal).start(min(game.seats), deal, position)


def _with_moves(state: State, name: str) -> BoardState:
    if not isinstance(state, BoardState):
        raise InputError(
            f"a turn of {name} is an exchange of messages, so its moves cannot be listed; "
            f"`referee moves {name} --board` draws a position"
        )
    if not state.moves() and not state.outcome():
        raise InputError(f"{name} does not list its moves; define moves() on its state")
    return state
