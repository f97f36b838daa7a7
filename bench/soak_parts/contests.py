"""Three contests, in each of which a third of the bots or more misbehave."""

import json
import subprocess
import time
from collections.abc import Sequence

from bench.soak_parts.audit import Audit
from bench.soak_parts.bots import ENVIRONMENT, c_bot, function_bot
from bench.soak_parts.host import Host

_FLAWS = "crashes", "cheats", "sleeps", "forks", "hogs", "detaches"
_OF_REUSE = "tires", "quits", "dozes", "babbles", "leaks"


def programs(host: Host, matches: int, kills: int) -> Audit:
    names = [*_FLAWS, "debugs", "draws-twice", "floods", "chatters", *_sound(20)]
    _submit(host, names, "squadron")
    options = {"battles": 1, "battle-turns": 20}
    return _play(host, matches, kills, game="squadron", options=options, memory="48M")


def reuse(host: Host, matches: int, kills: int) -> Audit:
    offering = [*_FLAWS, *_OF_REUSE, "declines", *_sound(4)]
    _submit(host, offering, "reused")
    engines = {f"uci-{flaw}": flaw for flaw in ("crashes", "cheats", *_OF_REUSE, *_sound(3))}
    (installed := host.folder / "engines").mkdir()
    for name, flaw in engines.items():
        source = c_bot("reused", flaw).encode()
        subprocess.run(["cc", "-xc", "-", "-o", installed / name], input=source, check=True)
    players = ["bots/*", *(f"{name}=uci:{installed / name} uci" for name in engines)]
    settings = {"players": players, "reuse": True, "startup": "2s", "memory": "48M"}
    audit = _play(host, matches, kills, game="chess", **settings)
    audit.check_reuse("engines", list(engines))
    audit.check_reuse("bots that offer it", offering)
    audit.none("Reused after a foul, or without an offer", list(audit.saying("overstays")))
    return audit


def functions(host: Host, matches: int, kills: int) -> Audit:
    for name in (*_FLAWS, "raises", "forgets", *_sound(16)):
        (folder := host.folder / "bots" / name).mkdir(parents=True)
        (folder / "bot.py").write_text(function_bot(name))
        (folder / "bot.yml").write_text("call: bot:choose_move")  # Spares a trial at each start.
    # Time enough to reach the other limits first.
    settings = {"environment": ENVIRONMENT, "memory": "192M", "time": "1s"}
    audit = _play(host, matches, kills, game="othello", **settings)
    audit.check_warm_start()
    return audit


def _sound(count: int) -> list[str]:
    return [f"sound{number}" for number in range(count)]


def _submit(host: Host, names: Sequence[str], kind: str) -> None:
    (host.folder / "bots").mkdir()
    for name in names:
        (host.folder / "bots" / f"{name}.c").write_text(c_bot(kind, name))


def _play(host: Host, matches: int, kills: int, **settings: object) -> Audit:
    usual = {"players": "bots", "rounds": 12, "budget": matches, "time": "400ms"}
    (host.folder / "contest.yml").write_text(json.dumps(usual | settings))
    for _ in range(kills):
        with host.running("run", "contest.yml"):
            if not host.kills_at_start():
                host.wait_for_matches(host.next_kill(matches, kills))
                time.sleep(host.chance.uniform(0, 0.03))
    with host.running("run", "contest.yml"):
        host.wait_for(lambda: False)
    audit = Audit(host)
    audit.check_all(matches, kills)
    audit.none("Matches beyond the budget", sorted(row[0] for row in host.matches())[matches:])
    return audit
