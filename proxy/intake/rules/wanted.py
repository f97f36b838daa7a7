"""Tells from a program's own files whether it uses the rules. One that does not is shown none."""

import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from referee.proxy.bot import Bot, Command
from referee.proxy.intake.contents import contents

RULES_VARIABLE = "REFEREE_RULES"

_IMPORTS = (b"import referee", b"from referee", b"('referee'", b'("referee"')
_IMPORT_IN_A_LIST = re.compile(rb"(?m)^import [\w., ]{1,80}\breferee\b")


class Wants(NamedTuple):
    python: bool  # `import referee`.
    program: bool  # `REFEREE_RULES`.


def wants_of(bot: Bot) -> Wants:
    if bot.speaks == "uci":
        return Wants(False, False)
    if bot.share_rules:  # A course's own library may use them for the bot.
        return Wants(True, True)
    found = _search(bot.command, bot.digest)
    return found._replace(python=True) if bot.function else found


@lru_cache(maxsize=4096)
def _search(command: Command, digest: str) -> Wants:
    python = program = False
    for name, data in contents(command):
        if data is None:
            return Wants(True, True)  # What was not read may ask for them.
        program = program or RULES_VARIABLE.encode() in data
        if not python and Path(name).suffix in (".py", ".sh", "") and b"referee" in data:
            python = any(words in data for words in _IMPORTS) or bool(
                _IMPORT_IN_A_LIST.search(data)
            )
    return Wants(python, program)
