"""Comparing people's names, and making file names of them."""

import re
from collections.abc import Iterable

from referee.engine.files.text import folded
from referee.engine.files.writing import file_stem

_DEVICES = {"con", "prn", "aux", "nul", *(f"{d}{n}" for d in ("com", "lpt") for n in range(1, 10))}


def spellings(name: str) -> set[str]:
    """A name folded with its words in every rotation, since systems put the surname anywhere."""
    words = [folded(word) for word in re.split(r"[\s,]+", name)]
    return {"".join(words[cut:] + words[:cut]) for cut in range(len(words))} - {""}


class FileNames:
    """Gives out names that differ on every file system."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {*taken, *_DEVICES}

    def new(self, text: str) -> str:
        stem = name = file_stem(text)
        copy = 1
        while name.casefold() in self._taken:
            copy += 1
            name = f"{stem}-{copy}"
        self._taken.add(name.casefold())
        return name
