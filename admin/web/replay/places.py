"""A game's places on its board, to pick them in the editor and to name them in words.

A game names its places for triggers and draws its cells for pages, and nothing ties the two. So
the ways to pair them are tried against a few random moves. If none fits, the places are drawn as
a plain grid.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from random import Random
from typing import Any, NamedTuple

from referee.admin.match.settings import usual_seats
from referee.admin.match.watchdog import watched
from referee.engine.board import BoardGame, BoardState
from referee.engine.census import Place, Unit
from referee.engine.game import Game, State
from referee.engine.picture import Cell, Picture, Piece
from referee.engine.steps import play_step, random_step

_STEPS = 20  # Enough to break the symmetry of an opening position.

_Pairing = dict[Place, str]


class Board(NamedTuple):
    picture: Picture
    names: _Pairing  # Each place's cell.
    neighbours: Mapping[Place, Sequence[Place]]

    def middle(self) -> Place:
        x, y = (sum(axis) / len(axis) for axis in zip(*self.names, strict=True))
        return min(self.names, key=lambda place: abs(place[0] - x) + abs(place[1] - y))

    def to_json(self) -> dict[str, Any]:
        names, picture = self.names, self.picture
        return {
            "cells": [cell._asdict() for cell in picture.cells],
            "pieces": [piece._replace(note="")._asdict() for piece in picture.pieces],
            "sides": list(picture.side_names),
            "places": [
                {"name": name, "x": int(at[0]), "y": int(at[1])}
                | {"neighbours": [names[each] for each in self.neighbours[at] if each in names]}
                for at, name in names.items()
            ],
        }


@lru_cache(maxsize=8)  # Every reading names its cells.
def board_of(rules: Game) -> Board | None:
    """As a match begins. None in a game without places."""
    game, seats = rules.for_deal(0), usual_seats(rules)
    if not (neighbours := game.vocabulary().neighbours):
        return None
    with watched(game):
        state = game.start(seats, 0, None)
        census = state.census()
        opening, units = state.picture(), dict(census.board())
        pairings = list(_pairings(list(neighbours), opening.cells if opening else ()))
        for picture in _pictures(game, state, seats) if pairings else ():
            held = {piece.cell for piece in picture.pieces}
            pairings = [p for p in pairings if held.issuperset(map(p.get, census.board()))]
    sides = opening.side_names if opening else ()
    sides = sides or [""] * len(set(game.sides(seats)))
    if opening and pairings:
        return Board(opening._replace(side_names=sides), pairings[0], neighbours)
    names = {(x, y): f"{x},{y}" for x, y in neighbours}
    return Board(_grid(names, units)._replace(side_names=sides), names, neighbours)


def cell_names(game: Game | None) -> _Pairing:
    board = board_of(game) if game else None
    return board.names if board else {}


def _pairings(places: Sequence[Place], cells: Sequence[Cell]) -> Iterator[_Pairing]:
    """In the order in which they are listed, and then row by row from each corner."""
    if len(places) != len(cells):
        return
    yield dict(zip(places, (cell.name for cell in cells), strict=True))
    by_rows = [cell.name for cell in sorted(cells, key=lambda cell: (cell.y, cell.x))]
    for axis, down, across in product((1, 0), (1, -1), (1, -1)):
        ordered = sorted(places, key=lambda place: (down * place[axis], across * place[1 - axis]))
        yield dict(zip(ordered, by_rows, strict=True))


def _pictures(game: Game, state: State, seats: int) -> Iterator[Picture]:
    chance = Random(0)
    for _ in range(_STEPS):
        yield state.picture() or Picture()
        if not (isinstance(game, BoardGame) and isinstance(state, BoardState)) or state.outcome():
            return
        if not (step := random_step(game, state, seats, chance)):
            return
        play_step(state, step)


def _grid(names: _Pairing, units: Mapping[Place, Unit]) -> Picture:
    cells = [Cell(name, x, -y, shade=(x + y) % 2) for (x, y), name in names.items()]
    held = [(names[place], unit) for place, unit in units.items() if place in names]
    return Picture(cells, [Piece(name, unit.kind[:1], unit.kind, unit.side) for name, unit in held])
