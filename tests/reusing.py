"""For the tests of reuse: bots that say which process plays each match, and what it finds."""

import re
import shlex
from typing import NamedTuple

from tests.support import ROOT

NOTE_TAKER = ROOT / "tests" / "bots" / "note_taker.py"


class Report(NamedTuple):
    process: str
    match: int  # Of that process, from 1.
    seed: int
    found: list[str]


def bot(deeds=""):
    return f"python3 -S {shlex.quote(str(NOTE_TAKER))} {deeds} --"


def engine(deeds=""):
    return f"uci:{bot(f'uci {deeds}')}"


def handed_in(deeds=""):
    """The same program, as the files of a submission."""
    start = f"exec python3 -S notes.txt {deeds}\n"
    return {"run.sh": start.encode(), "notes.txt": NOTE_TAKER.read_bytes()}


def reports(text):
    """In a bot's stderr, or in a whole log."""
    found = re.findall(r"process (\w+) match (\d+) seed (\d+) found \[(.*)\]", text)
    return [
        Report(process, int(match), int(seed), re.findall("memory|scratch|child", notes))
        for process, match, seed, notes in found
    ]
