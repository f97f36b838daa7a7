"""Start positions, from a book or from a few random moves."""

import gzip
import io
import re
import zipfile
import zlib
from pathlib import Path
from random import Random

from referee.engine.board import BoardGame
from referee.engine.books import entries_in
from referee.engine.files.errors import InputError, excerpt
from referee.engine.files.text import Source, decoded_text, read_bytes, text_source
from referee.engine.game import Game
from referee.engine.seeds import derive
from referee.engine.steps import RANDOM_OPENING, is_writable, play_step, random_step
from referee.proxy.bot import MIB

MAX_OPENINGS_BYTES = 256 * MIB  # The largest of Stockfish's books has 2.6 million positions.
_STRAY_NULS = re.compile(r"\0{1,4}$|\0(?<![^\n]\0)", re.MULTILINE)
RANDOM = "random"  # In place of a book's name.
_RANDOM_TURNS = 2  # For each seat. More would often decide the game.
_MOST_USED = MIB  # Some 15,000 positions, which take a few seconds to check.


def read_book(path: Path, game: Game, seats: int) -> list[str]:
    """A book as it is published: also zipped or gzipped, or with a NUL at the end of each line."""
    text = decoded_text(_unpacked(path))
    return read_openings(text_source(str(path), _STRAY_NULS.sub("", text)), game, seats)


def read_openings(source: Source, game: Game, seats: int) -> list[str]:
    """Every position is checked, so that a bad one cannot turn up hours into a contest.

    A large book gives a sample, which is always the same, so that a contest can resume.
    """
    positions, rules = [], game.for_deal(0)
    share, chance = _MOST_USED / max(len(source.text.rstrip("\n")), 1), Random(0)
    for entry in entries_in(rules, source.text):
        try:
            if chance.random() >= share or (position := entry.read(entry.text)) is None:
                continue
            if outcome := rules.start(seats, 0, position).outcome():
                raise InputError(f"the game is already over in this position: {outcome.reason}")
        except InputError as error:
            raise source.error(error.message, entry.line) from None
        positions.append(position)
    if not positions:
        raise source.error("there is no position in this file; write one on each line")
    return positions


def own_opening(game: Game, seats: int, seed: int) -> str | None:
    """This deal's position after a few random moves. None if its shuffle must do."""
    rules = game.for_deal(seed)
    if not isinstance(rules, BoardGame):
        return None
    steps, chance = _RANDOM_TURNS * seats, Random(derive(seed, "opening"))
    if not is_writable(state := rules.start(seats, seed, None)):
        return RANDOM_OPENING.format(steps)
    if rules.hidden and state.position() != rules.start(seats, seed + 1, None).position():
        return None  # A position would fix the hidden cards, which must be new for some bots.
    position = None
    for _ in range(steps):
        if not (step := random_step(rules, state, seats, chance)):
            break
        play_step(state, step)
        if state.outcome() or any(map(state.is_out, range(seats))):
            break
        position = state.position()
    return position


def _unpacked(path: Path) -> bytes:
    data = read_bytes(path, MAX_OPENINGS_BYTES)
    try:
        if path.suffix.lower() == ".gz":
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_OPENINGS_BYTES + 1)
        elif path.suffix.lower() == ".zip":
            archive = zipfile.ZipFile(io.BytesIO(data))
            data = archive.open(_book_in(archive, path)).read(MAX_OPENINGS_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        problem = f"cannot unpack this ({excerpt(str(error))}); download it again, or unpack it"
        raise InputError(problem, str(path)) from None
    if len(data) > MAX_OPENINGS_BYTES:
        problem = f"unpacked, it is larger than the limit of {MAX_OPENINGS_BYTES // MIB} MiB"
        raise InputError(problem, str(path))
    return data


def _book_in(archive: zipfile.ZipFile, path: Path) -> str:
    files = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
    books = [name for name in files if name.lower().endswith((".epd", ".fen", ".pgn"))] or files
    if len(books) != 1:
        problem = f"this zip holds {len(books)} books; unpack it, and name the one to use"
        raise InputError(problem, str(path))
    return books[0]
