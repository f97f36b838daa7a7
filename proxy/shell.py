"""Commands that we print for people to paste."""

import shlex
import sys


def shell_line(*words: str) -> str:
    """Quoted for this system's shell: to Windows, a single quote is part of the word."""
    if sys.platform == "win32":
        from subprocess import list2cmdline

        return list2cmdline(words)
    return shlex.join(words)
