"""A mission's title and description: comments at the top of its file, which never affect play."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from referee.engine.files.errors import excerpt
from referee.engine.files.text import Source, single_spaced

TITLE_LENGTH, DESCRIPTION_LENGTH = 120, 2000

_LABELLED = re.compile(r"\s*;+\s*((?ai:title|description))\s*:(.*)")
_CONTINUED = re.compile(r"\s*;+(?:\t|\s\s)\s*(\S.*)")


class Mission(NamedTuple):
    """Plain text, and empty where the file gives none. A description has a paragraph a line."""

    title: str = ""
    description: str = ""


class MissionLine(NamedTuple):
    number: int
    field: str
    text: str
    continues: bool


def mission_of(triggers: Source | None) -> Mission:
    """Never fails, whatever the file holds."""
    paragraphs: dict[str, list[list[str]]] = {field: [] for field in Mission._fields}
    for line in mission_lines(triggers.text if triggers else ""):
        if not line.continues:
            paragraphs[line.field].append([])
        paragraphs[line.field][-1] += single_spaced(line.text).split()
    title, description = ([" ".join(words) for words in each] for each in paragraphs.values())
    whole = "\n".join(filter(None, description))
    return Mission(
        _shown(title[0] if title else "", TITLE_LENGTH), _shown(whole, DESCRIPTION_LENGTH)
    )


def _shown(text: str, limit: int) -> str:
    joiners = "\u200c\u200d"  # Persian and emoji are spelt with them.
    return excerpt(text, limit, keep="\n" + joiners)


def mission_lines(text: str) -> Iterator[MissionLine]:
    """The labelled comments above the first form, each with the indented ones that follow it."""
    field = None
    for number, line in enumerate(text.split("\n"), 1):
        if labelled := _LABELLED.match(line):
            field = labelled[1].lower()
            yield MissionLine(number, field, labelled[2], False)
        elif field and (continued := _CONTINUED.match(line)):
            yield MissionLine(number, field, continued[1], True)
        elif line.lstrip()[:1] in ("", ";"):
            field = None
        else:
            return
