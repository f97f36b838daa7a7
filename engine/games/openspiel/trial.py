"""Tries parameters in another process first, since on bad ones OpenSpiel may abort or never end."""

import json
import os
import re
import subprocess
import sys
from functools import lru_cache
from random import Random

from referee.engine.files.errors import InputError, RefereeError, excerpt
from referee.engine.games.openspiel.library import Parameters, pyspiel
from referee.engine.games.openspiel.state import OpenSpielState

CPU_SECONDS = 5
MEMORY = 2 * 1024**3
_CPU_SECONDS_OF_PLAY = 1
_WALL_SECONDS = 120
_KILLED = -9  # At the limit of CPU time.
_STARTED = b"started"  # On stdout. A failure before it is the host's.
_CAUSE = "\0"  # On stderr, between OpenSpiel's noise and an exception's words.
_PLACE_IN_SOURCE = re.compile(r"\S+\.(cc|c|h):\d+:? ?")


def try_parameters(name: str, parameters: Parameters) -> None:
    if problem := _problem(json.dumps([name, parameters])):
        given = ", ".join(f"{key}={excerpt(str(value), 40)}" for key, value in parameters.items())
        raise InputError(f"OpenSpiel cannot play {name} with {given}: {problem}")


@lru_cache(maxsize=64)
def _problem(request: str) -> str | None:
    command = [sys.executable, "-P", "-m", __name__]
    try:
        done = subprocess.run(
            command, input=request.encode(), capture_output=True, timeout=_WALL_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise RefereeError(f"could not try OpenSpiel's parameters: {error}") from error
    if done.returncode == 0:
        return None
    stderr = done.stderr.decode(errors="replace")
    if not done.stdout.startswith(_STARTED):
        raise RefereeError(f"could not try OpenSpiel's parameters: {excerpt(stderr[-300:], 300)}")
    words = " ".join(_PLACE_IN_SOURCE.sub("", stderr.rpartition(_CAUSE)[2][:2000]).split())
    slow = done.returncode == _KILLED
    return excerpt(words, 300) or (f"it took more than {CPU_SECONDS} s" if slow else "it crashed")


def _play(name: str, parameters: Parameters) -> None:
    state, chance = OpenSpielState(pyspiel().load_game(name, parameters), 0), Random(0)
    if state.outcome():
        raise ValueError("the game is over before the first move")
    while (seats := state.seats_to_move()) and os.times().user < _CPU_SECONDS_OF_PLAY:
        for seat in seats:
            state.picture(seat)
        state.play_step({seat: chance.choice(state.moves_for(seat)) for seat in seats})
    state.picture()
    state.score(0)


def _main() -> None:
    name, parameters = json.load(sys.stdin)
    pyspiel()
    if sys.platform == "linux":
        import resource

        limits = {
            resource.RLIMIT_CPU: CPU_SECONDS,
            resource.RLIMIT_AS: MEMORY,
            resource.RLIMIT_CORE: 0,
        }
        for limit, most in limits.items():
            hard = resource.getrlimit(limit)[1]
            most = most if hard == resource.RLIM_INFINITY else min(most, hard)
            resource.setrlimit(limit, (most, most))
    os.write(1, _STARTED)
    try:
        _play(name, parameters)
    except Exception as error:
        too_large = f"it needs more than {MEMORY >> 30} GiB"
        sys.exit(f"{_CAUSE}{too_large if isinstance(error, MemoryError) else error}")


if __name__ == "__main__":
    _main()
