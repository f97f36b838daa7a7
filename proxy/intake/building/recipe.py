"""How one program of a submission is built and run."""

from typing import NamedTuple

from referee.proxy.intake.toolchains.languages import Language
from referee.proxy.intake.unpacking.files import Files

Words = tuple[str, ...]


class Recipe(NamedTuple):
    """Its paths are relative to the submission's top folder, which is the empty one."""

    files: Files
    build: tuple[Words, ...]
    run: Words | None  # None for whichever program the build makes.
    needs: tuple[Language, ...]  # Their toolchains must work, or the fault is not the student's.
    uses: tuple[Language, ...]  # Their toolchains are shown to it, if this machine has them.
    notes: tuple[str, ...] = ()
    build_is_a_guess: bool = False  # Then a script is run even if the build fails.
    wrapper: Words = ()  # Goes before `run`.
    project: str = ""  # The name of the file that directs the build, such as `Makefile`.
    wanted: Words = ()  # Without `run`: the program that was asked for, and its arguments.
    build_in: str = ""
    run_in: str = ""
    class_path: tuple[str, ...] = ()  # Folders of Java resources.
    python_path: tuple[str, ...] = ()
