"""Ends a match whose game, if it is a plug-in, never returns from a call.

It looks at the match's stack once a second, so a turn pays nothing and waiting for a bot never
counts. It cannot stop compiled code that keeps the interpreter to itself.
"""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

from referee.engine.files.errors import RefereeError
from referee.engine.game import Game, State

_CALLER = f"{__package__}.play"  # The frames above its own are not the match's.
PATIENCE = 10.0  # Seconds for one call.
_LOOKS = 10  # Counted, so that a machine that was suspended is not taken for a stuck game.


class _Stuck(BaseException):
    """Not an `Exception`, which the game's own loop might catch."""


@contextmanager
def watched(game: Game) -> Iterator[None]:
    if _is_ours(type(game)):
        yield
        return
    dog = _Watchdog()
    try:
        with ExitStack() as cleanup:
            if dog.can_wake:
                usual = signal.signal(signal.SIGURG, lambda *_: None)
                cleanup.callback(signal.signal, signal.SIGURG, usual)
            dog.start()
            cleanup.callback(dog.join)
            cleanup.callback(dog.dismissed.set)
            yield
    except _Stuck:
        raise RefereeError(f"{game.name} is stuck: {dog.complaint}") from None


class _Watchdog(threading.Thread):
    def __init__(self) -> None:
        super().__init__(daemon=True)
        self._match = threading.get_ident()
        self.can_wake = hasattr(signal, "SIGURG") and self._match == threading.main_thread().ident
        self.dismissed, self.complaint = threading.Event(), ""

    def run(self) -> None:
        last, looks = None, 0
        while not self.dismissed.wait(PATIENCE / _LOOKS):
            call = self._call_into_game()
            last, looks = call, looks + 1 if call is last else 0
            if call and looks >= _LOOKS:
                self._interrupt(call)

    def _call_into_game(self) -> FrameType | None:
        modules = {*_plugin_modules(Game), *_plugin_modules(State)}
        frame, outermost = sys._current_frames().get(self._match), None
        while frame and frame.f_globals.get("__name__") != _CALLER:
            if frame.f_globals.get("__name__") in modules:
                outermost = frame
            frame = frame.f_back
        return outermost

    def _interrupt(self, call: FrameType) -> None:
        import ctypes

        code = call.f_code
        place = f"{code.co_name}(), at {code.co_filename}:{code.co_firstlineno},"
        self.complaint = f"{place} has not returned after {PATIENCE:g} s"
        thread, error = ctypes.c_ulong(self._match), ctypes.py_object(_Stuck)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, error)
        if self.can_wake:  # A sleeping thread would not see the exception.
            signal.pthread_kill(self._match, signal.SIGURG)


def _plugin_modules(base: type[object]) -> Iterator[str]:
    for kind in base.__subclasses__():
        if not _is_ours(kind):
            yield kind.__module__
        yield from _plugin_modules(kind)


def _is_ours(kind: type) -> bool:
    return kind.__module__.startswith("referee.")
