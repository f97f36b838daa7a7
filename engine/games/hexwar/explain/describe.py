"""Puts a move into words by the rule file's formats, and into cells to highlight and to pick."""

from referee.engine.games.hexwar.grid import NAMES
from referee.engine.games.hexwar.movegen.paths import Path
from referee.engine.games.hexwar.pieces import Board, Holding
from referee.engine.games.hexwar.rule_file import vectors
from referee.engine.games.hexwar.rule_file.formats import CellPattern, Format, Placeholder
from referee.engine.games.hexwar.rule_file.rulebook import Rulebook
from referee.engine.picture import GuidedNote, Mark, MoveNote


def explain(book: Rulebook, board: Board, path: Path) -> MoveNote:
    """`board` is as it was before the move."""
    clicks = [path.origin, *(cell for cell, use in path.uses if use != vectors.SHOW)]
    description = _fill(_format(book, board, path), book, board, path, path.origin)
    note = GuidedNote(description, _marks(path), [NAMES[cell] for cell in clicks])
    note.prompts = ["Pick a piece", *(_prompt(use) for _, use in path.uses if use != vectors.SHOW)]
    # A piece that lands flies over what it hits on the way. One that does not points at it.
    ends = [cell for cell, use in path.uses if vectors.lands(use)] or clicks[1:]
    note.arrows = [(NAMES[path.origin], NAMES[cell]) for cell in ends]
    return note


def _prompt(use: str) -> str:
    return "Pick where it lands" if vectors.lands(use) else "Pick what it attacks"


def _format(book: Rulebook, board: Board, path: Path) -> Format:
    if path.action.format is not None:
        return path.action.format
    used = [(book.contents[board[cell]], use) for cell, use in path.uses]
    for patterns, default in book.formats.moves:
        if all(any(_fits(pattern, *cell) for cell in used) for pattern in patterns):
            return default
    # The file has no words for this move, so it is told by what it does.
    plain: list[str | Placeholder] = ["Act with ", Placeholder("P", "O")]
    for cell, use in path.uses:
        if vectors.lands(use):
            plain.append(f", landing at {NAMES[cell]}")
        elif use != vectors.SHOW:
            verb = "hitting" if use in vectors.HITS else "clearing"
            plain.append(f", {verb} {book.contents[board[cell]].kind.name} at {NAMES[cell]}")
    return tuple(plain)


def _fits(pattern: CellPattern, held: Holding, use: str) -> bool:
    return (
        _covers(pattern.use, use)
        and (pattern.letters is None or held.kind.letter in pattern.letters)
        and pattern.hit_points in (None, held.hit_points)
    )


def _covers(wanted: str, use: str) -> bool:
    return use.startswith(wanted) or (wanted, use) == (vectors.DAMAGE, vectors.DESTROY)


def _fill(parts: Format, book: Rulebook, board: Board, path: Path, subject: int) -> str:
    words = []
    for part in parts:
        if isinstance(part, str):
            words.append(part)
            continue
        cell = subject
        if part.cell:
            cell = next((at for at, use in path.uses if _covers(part.cell, use)), path.origin)
        if part.what == "P":
            words.append(_fill(book.formats.piece, book, board, path, cell))
        else:
            words.append(NAMES[cell] if part.what == "L" else book.contents[board[cell]].kind.name)
    return "".join(words)


def _marks(path: Path) -> dict[str, Mark]:
    is_hit = path.action.vector.origin_use in vectors.HITS
    marks: dict[str, Mark] = {NAMES[path.origin]: "hit" if is_hit else "from"}
    for cell, use in path.uses:
        if use == vectors.SHOW:
            marks.setdefault(NAMES[cell], "path")
        else:
            marks[NAMES[cell]] = "to" if vectors.lands(use) else "hit"
    return marks
