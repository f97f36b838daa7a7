"""What intake, the referee and the driver agree on."""

import json
import os
from collections.abc import Sequence
from typing import NamedTuple

FUNCTION = "choose_move"
LOADING_FOLDER = os.path.dirname(os.path.abspath(__file__))  # The working folder, for libraries.
BOOT = os.path.join(LOADING_FOLDER, "boot.py")

WARM = "--warm"  # The first argument of a driver that is to be a warm process.
VET = "--vet"  # The first argument of a driver that is to vet a library for warm processes.
REPORT = "report.json"  # It makes this in its working folder, and fills it for a fit library.
CONTROL = "REFEREE_FUNCTION_CONTROL"  # Set for a driver that is to leave the student's code out.
VERDICT = "referee:"  # Begins a failing driver's last line. A rule and a sentence follow.
IN_THE_RULES = "in-the-rules"  # In place of the rule: the error arose in our code or the game's.
CELL = "# In notebook {name}, cell {number}"  # Above each cell, in the module made of a notebook.

# These are known to fork well, and to have no generator but those that the driver seeds.
KNOWN_LIBRARIES = (
    *("chess", "networkx", "numpy", "pandas", "sklearn", "torch"),
    *("scipy", "scipy.ndimage", "scipy.optimize", "scipy.signal", "scipy.special", "scipy.stats"),
)


class Entry(NamedTuple):
    """Where the function is. Paths are from the submission's top folder."""

    file: str
    name: str = FUNCTION  # A function, a class or `Class.method`.
    module: str | None = None  # Its dotted name, if it must be imported as part of a package.
    search: Sequence[str] = ()  # More folders to import from.
    working_folder: str = ""

    def text(self) -> str:
        return json.dumps(self)

    @classmethod
    def read(cls, text: str) -> "Entry":
        return cls(*json.loads(text))


class Mistake(Exception):
    """The student's, with a sentence that says what to do."""
