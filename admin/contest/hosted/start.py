"""When a hosted contest starts: at a set time, on a quorum, or on the operator's word."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from referee.admin.progress import Notify
from referee.engine.files.errors import InputError, excerpt
from referee.engine.files.units import parse_duration
from referee.proxy.players.lobby import Lobby


class Start(NamedTuple):
    """The first of these to come about starts it."""

    at: datetime | None = None
    quorum: int | None = None
    manual: bool = False


def read_start(when: str | None, quorum: int | None) -> Start:
    if when is None or (word := when.strip().lower()) == "manual":
        return Start(None, quorum, manual=when is not None)
    readers: tuple[Callable[[], datetime], ...] = (
        lambda: datetime.now() + timedelta(seconds=0 if word == "now" else parse_duration(word)),
        lambda: datetime.combine(date.today(), time.fromisoformat(word.zfill(5))),
        lambda: datetime.fromisoformat(word.upper()),
    )
    for read in readers[1:] if ":" in word else readers[:1]:
        with suppress(InputError, ValueError, OverflowError):
            return Start(read().astimezone(), quorum)
    advice = "write now, manual, a wait such as 10min, or a time: 14:00 or '2027-03-01 14:00'"
    raise InputError(f"--start cannot be '{excerpt(when)}'; {advice}")


def wait_for_start(start: Start, lobby: Lobby, size: int, notify: Notify) -> None:
    """Players may connect meanwhile, and are kept waiting."""
    entered, closed = threading.Event(), threading.Event()

    def hear_operator() -> None:
        # Unbuffered, since a thread that holds the buffer's lock would abort Python's exit.
        (entered if sys.stdin and os.read(sys.stdin.fileno(), 1024) else closed).set()

    if start.manual:
        threading.Thread(target=hear_operator, daemon=True).start()
    conditions = {
        "when you press Enter": start.manual,
        f"when {start.quorum} players are connected": start.quorum,
        f"at {start.at:%Y-%m-%d %H:%M:%S %Z}" if start.at else "": start.at,
    }
    notify(f"The contest starts {', or '.join(text for text, on in conditions.items() if on)}.")
    most = 0
    while not (entered.is_set() or (start.at and datetime.now(start.at.tzinfo) >= start.at)):
        lobby.poll(0.1)
        if (present := len(lobby.waiting())) > most:
            notify(f"Connected: {(most := present)} of {size}.")
        if start.quorum and present >= start.quorum:
            break
        if closed.is_set() and not start.quorum:
            raise InputError("--start manual waits for Enter, but stdin has ended; give a time")
    notify("The contest has started.")
