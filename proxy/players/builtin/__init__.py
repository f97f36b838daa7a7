"""The built-in bots: real processes that connect over TCP like anyone's."""

import base64
import json
import os
import sys
import zlib
from typing import TYPE_CHECKING, Any

from referee.engine.files.errors import InputError, excerpt, suggest
from referee.proxy import IMPORT_ROOT
from referee.proxy.bot import Bot, Command
from referee.proxy.protocol import dialects
from referee.proxy.protocol.dialects import dialect_for

if TYPE_CHECKING:
    from referee.engine.game import Game

GAME_VARIABLE = "REFEREE_BUILTIN_GAME"

KINDS = {
    "random": "plays at random, within the rules",
    "greedy": "takes what looks best now",
    "cheater": "plays a card that it lacks, or an illegal move (CHEATING)",
    "garbler": "sends broken XML (CONTRACT)",
    "crasher": "exits in mid-turn (CONTRACT)",
    "hasty": "speaks out of order (TIMING)",
    "sleeper": "stops answering (TIMING)",
}
SOUND_SPECS = ("builtin:random", "builtin:greedy")

# Run with -I, so that nothing in the working folder can stand in for one of our modules.
_BOOT = (
    "import sys; sys.path.insert(0, sys.argv[1]); sys.path += sys.argv[3:]; "
    "from referee.proxy.players.builtin.main import main; main(sys.argv[2])"
)


def builtin_bot(kind: str, name: str | None = None) -> Bot:
    kind = kind.strip().lower()
    if kind not in KINDS:
        raise InputError(f"unknown built-in bot '{excerpt(kind)}'; {suggest(kind, KINDS)}")
    libraries = [path for path in sys.path[1:] if os.path.isabs(path)]
    command = Command((sys.executable, "-I", "-c", _BOOT, IMPORT_ROOT, kind, *libraries))
    spec = f"builtin:{kind}"
    return Bot(name or kind, spec, spec, command, connect="tcp", trusted=True)


def briefed(bot: Bot, game: "Game") -> Bot:
    """Tells a built-in bot its game early, so that loading the rules costs it no playing time."""
    briefing = dialect_for(game).briefing()
    told = zlib.compress(json.dumps([game.dialect, briefing]).encode())
    preload = [f"{__name__}.main", f"{dialects.__name__}.{game.dialect}.bot"]
    module = type(game).__module__
    needs_rules = bot.spec == "builtin:greedy" and game.dialect == "board"
    if needs_rules and module.startswith("referee.engine.games."):  # Never a user's code.
        preload.append(module)
    env = ((GAME_VARIABLE, base64.b64encode(told).decode()),)
    return bot._replace(command=bot.command._replace(env=env, preload=tuple(preload)))


def game_from_environment() -> Any:
    """The dialect's name and its briefing."""
    return json.loads(zlib.decompress(base64.b64decode(os.environ[GAME_VARIABLE])))
