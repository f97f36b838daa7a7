"""Imports one module of a library in the sandbox, to learn whether a warm process may load it.

It may if the import does nothing that would come out differently in another match or outside the
sandbox. At the first sign of that, it says why and ends. Otherwise it fills `REPORT`.
"""

import json
import os
import random
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from typing import Any, NoReturn

from referee.proxy import procfs
from referee.proxy.players.function.seeding import is_loading, own_generators, seed_libraries
from referee.proxy.players.function.terms import KNOWN_LIBRARIES, LOADING_FOLDER, REPORT

# What these do as they load is known to be harmless, whoever imports them.
_EXCUSED = {
    *(*KNOWN_LIBRARIES, "numpy.random", "multiprocessing.process", "sysconfig"),
    "sympy.core.symbol",  # It draws one number, from which to count its nameless symbols.
}
_READS = ("open", "os.listdir", "os.scandir")
_HARMLESS = ("os.putenv", "os.unsetenv", "os.walk", "socket.__new__")
_ACTS = ("os.", "subprocess.", "socket.", "sqlite3.", "shutil.", "webbrowser.", "builtins.input")
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT
_SYSTEM = ("/usr", "/lib", "/lib64", "/sys", "/proc/cpuinfo", "/proc/meminfo", os.devnull)
_OF_ONE_MATCH = ("REFEREE_", "HOME", "TMP", "TEMP", "PWD")
_SEED = 2_873_091_557  # One that no library would choose.


def vet(name: str) -> NoReturn:
    report, variables = os.path.abspath(REPORT), dict(os.environ)
    open(report, "w").close()  # From here on, a failure is the library's and not the host's.
    os.chdir(LOADING_FOLDER)
    _seed_shared()
    watch = _Watch()
    parent, _, child = name.rpartition(".")
    try:
        imported = __import__(parent or name, fromlist=[child])
    finally:
        watch.is_on = False
    if parent and getattr(imported, child) is not sys.modules.get(name):
        _refuse("is hidden by something of the same name")
    if procfs.shares_with_forks():
        _refuse("starts a thread, keeps a file open or maps shared memory")
    if not variables.items() <= os.environ.items():
        _refuse("changes a variable")
    _check_generators(watch.unseeded)
    facts = {
        "sought": sorted({each.partition(".")[0] for each in (*sys.modules, *watch.missed)}),
        "files": sorted(watch.missed_files),
        "defined": list(vars(sys.modules[name])),
    }
    with open(report, "w", encoding="ascii") as file:
        json.dump(facts, file)
    sys.stdout.flush()
    os._exit(0)


def _refuse(reason: str) -> NoReturn:
    os.write(2, f"it {reason}\n".encode(errors="replace"))
    os._exit(1)  # The library might catch an exception.


class _Watch:
    def __init__(self) -> None:
        self.is_on = True
        self.missed: set[str] = set()  # A cold bot's own files could supply these.
        self.missed_files: set[str] = set()  # And these, in the working folder.
        self.unseeded: dict[random.Random, object] = {}  # Each one's state, or None for any.
        places = *sys.path, sys.prefix, sys.base_prefix, *_SYSTEM
        self._places = tuple(os.path.join(place, "") for place in places)
        self._wrap(os, "urandom", lambda *_: self._object("asks for entropy"))
        self._wrap(random, "_urandom", lambda *_: self._object("asks for entropy"))
        self._wrap(os, "getcwd", lambda: self._object("asks for its working folder"))
        self._wrap(os, "stat", self._note_search)
        self._wrap(os, "access", self._note_search)
        self._wrap(type(os.environ), "__getitem__", self._note_variable)
        self._wrap(random.Random, "seed", self._note_seeding)
        self._note_new_generators()
        vars(sys).update(stdin=None, argv=None)  # So that a script fails.
        sys.meta_path.append(self)
        sys.addaudithook(self._note_event)

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        self.missed.add(name)
        return None

    def _wrap(self, owner: object, name: str, note: Callable[..., None]) -> None:
        usual = getattr(owner, name)

        def noting(*arguments: Any, **named: Any) -> Any:
            note(*arguments)
            return usual(*arguments, **named)

        setattr(owner, name, noting)

    def _note_new_generators(self) -> None:
        """Keeps them too, so that one is found though the library has dropped it."""

        def make(generator: random.Random, x: Any = None) -> None:
            usual(generator, x)
            if x is None and not isinstance(generator, random.SystemRandom):
                self.unseeded[generator] = None if is_loading(_EXCUSED) else generator.getstate()

        usual = random.Random.__init__
        random.Random.__init__ = make  # type: ignore[assignment,method-assign]

    def _note_seeding(self, generator: random.Random, seed: object = None) -> None:
        if seed is None and sys._getframe(2).f_code.co_name != "__init__":
            self._object("asks for entropy")

    def _note_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and arguments[2] & _WRITING and arguments[0] != os.devnull:
            self._object(f"writes to {arguments[0]}")
        elif event in _READS:
            self._note_path(arguments[0] or ".")
        elif event.startswith(_ACTS) and event not in _HARMLESS:
            self._object(f"calls {event}")

    def _note_search(self, path: Any = ".", *_: object) -> None:
        """Asking whether a file is there tells less than reading it."""
        name = "" if isinstance(path, int) else os.fsdecode(path)
        if name and os.sep not in name and not os.path.lexists(name):
            self.missed_files.add(name)
        elif not any(place.startswith(os.path.join(name, "")) for place in self._places):
            self._note_path(path)

    def _note_path(self, path: Any) -> None:
        if not isinstance(path, int):
            name = os.path.join(os.path.normpath(os.fsdecode(path)), "")
            if not name.startswith(self._places):
                self._object(f"looks at {path}")

    def _note_variable(self, _: object, name: str) -> None:
        is_listing = sys._getframe(2).f_code.co_name == "__iter__"
        if name.startswith(_OF_ONE_MATCH) and not is_listing:
            self._object(f"reads ${name}")

    def _object(self, reason: str) -> None:
        if self.is_on and not is_loading(_EXCUSED):
            _refuse(reason)


def _check_generators(unseeded: dict[random.Random, object]) -> None:
    """A fork seeds the shared ones, and any plain `Random()`. That must lose nothing."""
    for generator in own_generators():
        is_plain = type(generator) is random.Random and generator in unseeded
        if not is_plain or unseeded[generator] not in (None, generator.getstate()):
            _refuse(f"has a generator of its own, a {type(generator).__name__}")
    drawn = _draws()
    _seed_shared()
    if drawn != _draws():
        _refuse("seeds a shared generator, or draws from it")


def _seed_shared() -> None:
    seed_libraries(_SEED)
    random.seed(_SEED)


def _draws() -> list[object]:
    draws: list[object] = [random.random()]
    if numpy := sys.modules.get("numpy.random"):
        draws += numpy.random(), numpy.default_rng().random()
    if torch := sys.modules.get("torch"):
        draws.append(torch.rand(4).tolist())
    return draws
