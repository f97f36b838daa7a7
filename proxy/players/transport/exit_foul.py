"""Names the way in which a launched program ended."""

import re
import signal
from collections.abc import Callable

from referee.engine.files.errors import printable
from referee.engine.foul import Foul
from referee.proxy.protocol import rules
from referee.proxy.sandbox.messages import Ended

EXIT_SECONDS = 0.25  # Seconds for a bot that has hung up to exit, and so be named as crashed.
LAST_READ_SECONDS = 0.02  # Seconds for a bot to read its last message.

_TAIL_LINES, _TAIL_CHARACTERS = 12, 1500
# What runtimes say when they give up before the referee's own count passes the limit.
_OUT_OF_MEMORY = (
    "java.lang.OutOfMemoryError",
    "JavaScript heap out of memory",
    "\nMemoryError",
    "std::bad_alloc",
)
_REFUSED_WRITE = re.compile(
    "read-only file ?system|permission ?denied|access ?denied|EROFS|EACCES", re.IGNORECASE
)
_WHERE_TO_WRITE = (
    " If it tried to write a file: its own folder is read-only, so use the one that TMPDIR names."
)


def foul_for(ended: Ended, own_paths: Callable[[str], str]) -> Foul:
    """The first line of its message says how. The end of stderr follows."""
    output = own_paths(ended.output)
    if ended.breach:
        rule, phrase = ended.breach
    elif ended.status is None:
        rule, phrase = rules.DISCONNECTED, "closed its connection before the match ended"
    elif ended.status and any(sign in output[-8192:] for sign in _OUT_OF_MEMORY):
        rule, phrase = rules.OUT_OF_MEMORY, f"ran out of memory and {describe(ended.status)}"
    else:
        rule, phrase = rules.CRASHED, f"{describe(ended.status)} before the match ended"
    sentence = f"The bot {printable(phrase)}."
    if not ended.breach and _REFUSED_WRITE.search(output[-8192:]):
        sentence += _WHERE_TO_WRITE
    lines = output.rstrip()[-_TAIL_CHARACTERS:].splitlines()[-_TAIL_LINES:]
    if lines:
        sentence += "\nThe end of its stderr:\n" + printable("\n".join(lines), keep="\n\t")
    return rule.broken(sentence)


def describe(status: int) -> str:
    names = {number.value: number.name for number in signal.Signals}
    if status < 0:
        return f"was killed by signal {names.get(-status, -status)}"
    if status - 128 in names:  # How shells and bubblewrap pass on a death by a signal.
        return f"exited with status {status} (signal {names[status - 128]})"
    return f"exited with status {status}"
