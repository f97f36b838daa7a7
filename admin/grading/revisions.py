"""The rules of ours that a stored trial rests on. A trial is run again once they have changed.

The operator's own files are no concern here: they are part of a trial's key.
"""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from referee.admin.match.settings import digest
from referee.engine import games
from referee.engine.game import GameSpec
from referee.engine.registry import make_game
from referee.proxy.intake.names import is_junk
from referee.proxy.protocol import dialects
from referee.proxy.protocol.rules import ENDINGS, TIMEOUT

# By a job's label. Raise one with any change that can alter such a trial's result, as in the clock,
# the sandbox or the judging of cases. Changes to a game or a dialect are noticed without that.
# A label that is not listed is at 1.
REVISIONS = {"start": 2, "match": 2, "player": 2, "probe": 2, "tester": 2, "suite": 2}

_HOSTS_PART = re.compile("|".join(rule.name for rule in (TIMEOUT, *ENDINGS)))
_IDLE = "had used 0s of CPU time, and the host had delayed it by 0s."


def rules_digest(label: str, game: GameSpec | None) -> str:
    return digest(REVISIONS.get(label, 1), game and _code_digest(game))


def is_unproven(result: Mapping[str, Any]) -> bool:
    """For a result of version 1.0, which called timeouts and crashes without clearing the host."""
    text = json.dumps(result)
    return bool(_HOSTS_PART.search(text)) and (_IDLE not in text or "startup-timeout" in text)


@lru_cache(maxsize=64)
def _code_digest(spec: GameSpec) -> str:
    """Of our code for this game: its dialect, and any built-in game that it is or extends."""
    game, found = make_game(spec), hashlib.sha256()
    prefix = f"{games.__name__}."
    modules = [each.__module__ for each in type(game).__mro__]
    ours = {name.removeprefix(prefix).split(".")[0] for name in modules if name.startswith(prefix)}
    places = [Path(games.__file__).with_name(name) for name in sorted(ours)]
    for place in (*places, Path(dialects.__file__).with_name(game.dialect)):
        for path in _files(place if place.is_dir() else place.with_suffix(".py")):
            found.update(path.read_bytes())
    return found.hexdigest()


def _files(place: Path) -> Iterator[Path]:
    if place.is_file():
        yield place
    elif place.is_dir():
        for path in sorted(place.iterdir()):
            if not is_junk(path.name):
                yield from _files(path)
