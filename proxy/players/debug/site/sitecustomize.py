"""Python runs this as a debugged bot starts. It may be any Python, and has none of our modules."""

import os
import sys
from importlib.machinery import PathFinder

_DEBUGGERS = ("debugpy", "pydevd", "pydevd_pycharm")


class _DebuggerFinder:
    """Lends the bot the debuggers that are installed beside Referee, and no other package."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> object:
        if name not in _DEBUGGERS and not name.startswith(("_pydev", "pydev")):
            return None
        return PathFinder.find_spec(name, os.environ["REFEREE_DEBUGGERS"].split(os.pathsep))


def _give_pdb(terminal: str) -> None:
    """For a bot whose stdin and stdout carry the protocol."""
    before = set(sys.modules)
    import pdb

    for name in sys.modules.keys() - before - {"pdb"}:
        if os.path.exists(f"{name}.py"):  # The student's own `code.py` stays theirs.
            del sys.modules[name]
    keyboard = open(int(terminal) if terminal.isdecimal() else terminal)  # noqa: SIM115
    usual = pdb.Pdb.__init__

    def at_terminal(self: pdb.Pdb, *given: object, **named: object) -> None:
        usual(self, *given, **named)  # type: ignore[arg-type]
        self.stdin, self.stdout, self.use_rawinput = keyboard, sys.stderr, False

    pdb.Pdb.__init__ = at_terminal  # type: ignore[method-assign]


sys.meta_path.append(_DebuggerFinder)  # type: ignore[arg-type]
if "REFEREE_KEYBOARD" in os.environ:
    _give_pdb(os.environ.pop("REFEREE_KEYBOARD"))
