"""Commands that look at one position."""

from typing import Annotated

from typer import Option

from referee.cli import flags
from referee.cli.output import print_json, say
from referee.engine import steps
from referee.engine.board import BoardGame, BoardState
from referee.engine.files.errors import InputError, excerpt, printable
from referee.engine.foul import Foul
from referee.engine.game import State
from referee.engine.seeds import seed_or_fresh

After = Annotated[
    list[str] | None,
    Option(metavar="MOVE", help="Play this move first. Repeat it for more, in order of seats."),
]


def moves(
    game: flags.GameName,
    option: flags.GameOptions = None,
    position: flags.Position = None,
    seed: flags.Seed = None,
    after: After = None,
    board: Annotated[bool, Option("--board", help="Draw the position first.")] = False,
    as_json: flags.Json = False,
) -> None:
    """List the legal moves of a position, one a line."""
    state = _open_position(game, option, position, seed, after or [])
    document: dict[str, object] = {"position": state.position(), "seat": int(state.to_move())}
    blocks = []
    if board:
        from referee.cli.output.board import draw

        picture = state.picture()
        blocks.append(draw(picture) if picture else printable(state.position(), keep="\n"))
        document["board"] = blocks[0]
    if not board or (isinstance(state, BoardState) and (state.moves() or state.outcome())):
        state = _with_moves(state, game)
        seats = document["seats"] = steps.seats_to_move(state)
        listed = []
        for seat in seats:
            own = _described(state, seat)
            listed += [{"move": move, "description": words, "seat": seat} for move, words in own]
            lines = [f"{move}\t{printable(words)}" if words else move for move, words in own]
            blocks.append("\n".join([f"Seat {seat}:"] * (len(seats) > 1) + lines))
        document["moves"] = listed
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
    after: After = None,
    divide: Annotated[bool, Option("--divide", help="Show each first move's share.")] = False,
    as_json: flags.Json = False,
) -> None:
    """Count the move sequences of a given length, to check a move generator."""
    state = _with_moves(_open_position(game, option, position, seed, after or []), game)
    shares = {}
    first = steps.legal_steps(state) if divide and depth else []
    for step in sorted(first, key=lambda step: [*step.values()]):
        name = " ".join(step.values())
        shares[name] = steps.perft(steps.after_step(state, step), depth - 1)
        if not as_json:
            say(f"{name}\t{shares[name]}")
    nodes = sum(shares.values()) if shares else steps.perft(state, depth)
    if as_json:
        document = {"position": state.position(), "depth": depth, "nodes": nodes}
        print_json(document | ({"moves": shares} if divide else {}))
    else:
        say(str(nodes))


def _described(state: BoardState, seat: int) -> list[tuple[str, str]]:
    legal = sorted(steps.legal_moves(state, seat))
    return [(move, steps.explain_move(state, seat, move).description) for move in legal]


def _open_position(
    name: str, options: list[str] | None, position: str | None, seed: int | None, after: list[str]
) -> State:
    """For the fewest players that the game allows."""
    from referee.cli.match_flags import open_game

    deal = seed_or_fresh(seed)
    game = open_game(name, options).for_deal(deal)
    if not isinstance(game, BoardGame):
        state = game.start(min(game.seats), deal, position)
        return _with_moves(state, name) if after else state
    state = steps.start_state(game, min(game.seats), deal, position)
    while after:
        if state.outcome():
            raise InputError(f"--after {excerpt(after[0])}: the game is over by then")
        seats = steps.seats_to_move(state)
        step, after = dict(zip(seats, after, strict=False)), after[len(seats) :]
        if len(step) < len(seats):
            raise InputError(f"--after stops in a step in which {len(seats)} seats move")
        try:
            steps.play_step(state, step)
        except Foul as foul:
            raise InputError(f"--after: {foul.message}") from None
    return state


def _with_moves(state: State, name: str) -> BoardState:
    if not isinstance(state, BoardState):
        raise InputError(
            f"a turn of {name} is an exchange of messages, so its moves cannot be listed; "
            f"`referee moves {name} --board` draws a position"
        )
    if not state.moves() and not state.outcome():
        raise InputError(
            f"{name} does not list its moves; if they can be listed, define moves() on its state"
        )
    return state
