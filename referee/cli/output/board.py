"""Draws any game's `Picture` as plain text."""

import re
from collections.abc import Mapping, Sequence

from rich.cells import cell_len

from referee.engine.files.errors import printable
from referee.engine.picture import CardFace, CardRow, Cell, Picture

_ROW_HEIGHT = 3**0.5 / 2  # How far apart the rows of touching hexagons are.
_LINE_WIDTH = 100
_FILE_AND_RANK = re.compile(r"([A-Za-z]+)([0-9]+)")
_OUTLINES = {"square": "||||", "circle": "()()", "hex": "/\\\\/", "hex-pointy": "/\\\\/"}


def draw(picture: Picture) -> str:
    """The board, a key to its pieces, the cards and the words, without control characters."""
    parts = []
    if picture.cells:
        labels, key = _labels(picture)
        parts += [_squares(picture.cells, labels) or _tiles(picture.cells, labels), key]
    parts += [_cards(picture.cards), printable(picture.text, keep="\n"), printable(picture.caption)]
    return "\n\n".join(part for part in parts if part)


def _labels(picture: Picture) -> tuple[dict[str, str], str]:
    """Each occupied cell's text, and a key. Where sides share a glyph, it gets their number."""
    owners: dict[str, set[int | None]] = {}
    for piece in picture.pieces:
        owners.setdefault(piece.glyph, set()).add(piece.side)
    labels = {}
    keys: dict[int | None, dict[str, str]] = {}
    for cell, glyph, name, side, note in picture.pieces:
        shared = len(owners[glyph]) > 1 and side is not None
        glyph = printable(f"{glyph}{side}" if shared else glyph)
        labels[cell] = glyph + ":" * (shared and bool(note)) + printable(note)
        if side is not None or not glyph.isdecimal():  # A tile's number needs no key.
            keys.setdefault(side, {})[glyph] = printable(name)
    rows = [
        _wrapped(_side_name(picture, side), [f"{g} {keys[side][g]}" for g in sorted(keys[side])])
        for side in sorted(keys, key=lambda side: (side is None, side))
    ]
    return labels, "\n".join(rows)


def _side_name(picture: Picture, side: int | None) -> str:
    if side is None:
        return "neutral"
    return picture.side_names[side] if side < len(picture.side_names) else f"side {side}"


def _squares(cells: Sequence[Cell], labels: Mapping[str, str]) -> str | None:
    """A compact grid, if the cells are squares whose names can be written in the margins."""
    files: dict[int, str] = {}
    ranks: dict[int, str] = {}
    texts = {}
    left, top = min(cell.x for cell in cells), min(cell.y for cell in cells)
    for cell in cells:
        x, y = round(cell.x - left), round(cell.y - top)
        name = _FILE_AND_RANK.fullmatch(cell.name)
        if cell.shape != "square" or not name or (x, y) != (cell.x - left, cell.y - top):
            return None
        if (files.setdefault(x, name[1]), ranks.setdefault(y, name[2])) != name.groups():
            return None
        texts[x, y] = labels.get(cell.name, "·")
    width = 2 + max(map(cell_len, [*texts.values(), *files.values()]))
    margin = max(map(len, ranks.values()))
    columns = range(max(files) + 1)
    lines = range(max(ranks) + 1)
    rows = [(ranks.get(y, ""), [texts.get((x, y), "") for x in columns]) for y in lines]
    rows.append(("", [files.get(x, "") for x in columns]))
    return "\n".join(
        (f"{rank:>{margin}} " + "".join(_centred(text, width, " ") for text in row)).rstrip()
        for rank, row in rows
    )


def _tiles(cells: Sequence[Cell], labels: Mapping[str, str]) -> str:
    """Every cell outlined, two lines tall, with its name above its piece."""
    names = {cell.name: printable(cell.name) for cell in cells}
    inner = max(4, *map(cell_len, [*names.values(), *labels.values()]))
    left, top = min(cell.x for cell in cells), min(cell.y for cell in cells)
    if all(cell.shape == "hex" for cell in cells):
        across, down = (inner + 1) / _ROW_HEIGHT, 2.0  # Neighbours share their slanting sides.
    else:
        on_grid = all(abs(cell.y - top - round(cell.y - top)) < 0.01 for cell in cells)
        across, down = inner + 2, 2 if on_grid else 2 / _ROW_HEIGHT
    corners = [(round((c.x - left) * across), round((c.y - top) * down) + 1) for c in cells]
    canvas: dict[int, dict[int, str]] = {}
    for x, y in corners:
        _write(canvas.setdefault(y - 1, {}), x + 1, "_" * inner)
    for cell, (x, y) in zip(cells, corners, strict=True):
        outline = _OUTLINES[cell.shape]
        name = _centred(names[cell.name], inner, " ")
        label = _centred(labels.get(cell.name, ""), inner, "_")
        _write(canvas.setdefault(y, {}), x, outline[0] + name + outline[1])
        _write(canvas.setdefault(y + 1, {}), x, outline[2] + label + outline[3])
    lines = (canvas.get(y, {}) for y in range(max(canvas) + 1))
    return "\n".join(
        "".join(line.get(x, " ") for x in range(max(line, default=-1) + 1)) for line in lines
    )


def _write(line: dict[int, str], column: int, text: str) -> None:
    for character in text:
        if width := cell_len(character):
            line[column] = character
            line.update(dict.fromkeys(range(column + 1, column + width), ""))
            column += width


def _centred(text: str, width: int, fill: str) -> str:
    spare = width - cell_len(text)
    return fill * (spare // 2) + text + fill * (spare - spare // 2)


def _cards(rows: Sequence[CardRow]) -> str:
    lines = []
    for label, groups, seat in rows:
        title = label if seat is None else f"Seat {seat} · {label}"
        lines.append(_wrapped(title, _card_words(groups) or ["none"]))
    return "\n".join(lines)


def _card_words(groups: Sequence[Sequence[CardFace]]) -> list[str]:
    """A bar parts the groups, unless each is a single card."""
    words: list[str] = []
    for group in filter(None, groups):
        if words and any(len(other) > 1 for other in groups):
            words.append("|")
        for card in group:
            face = " ".join(filter(None, (card.title, card.detail))) if card.title else "?"
            words.append(f"[{printable(face)}]")
    return words


def _wrapped(label: str, words: Sequence[str]) -> str:
    lines = [f"{printable(label)}:"]
    for word in words:
        if cell_len(lines[-1] + word) + 2 > _LINE_WIDTH:
            lines.append("  ")
        lines[-1] += f"  {word}"
    return "\n".join(lines)
