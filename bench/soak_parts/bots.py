"""The source of each kind of bot, with a given flaw. Any other name makes a sound bot."""

import sys
from pathlib import Path

# Function bots import NumPy, which this Python has.
ENVIRONMENT = {"tools": {"python3": sys.executable}}


def c_bot(kind: str, flaw: str) -> str:
    return f'#define FLAW "{flaw}"\n{_text("flaws.h")}{_text(f"{kind}_bot.c")}'


def function_bot(flaw: str) -> str:
    return f"FLAW = {flaw!r}\n{_text('function_bot.py.txt')}"


def _text(name: str) -> str:
    return Path(__file__).with_name(name).read_text()
