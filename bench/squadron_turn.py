"""The admin's CPU for one Squadron turn, against the least that asyncio and lxml could do.

Ours: whole wars between two `builtin:random` processes over TCP, with the clock, the rules and
the log (written out) all on. The floor: an asyncio loop that makes the same two round trips with
two echo processes, and parses each answer with lxml. Both count only the admin's own CPU time.
Everything is pinned to one core, the two are run in turn, and the medians of five are compared.
"""

import asyncio
import statistics
import subprocess
import sys
import time

from lxml import etree

from bench.measure import pinned, report
from referee.admin.match.log_xml import write_log
from referee.admin.match.play import play_match
from referee.admin.match.settings import match_settings
from referee.engine.registry import find_game
from referee.proxy.players.builtin import builtin_bot

TURNS = 4000
PROMPT = b'<TURN><TRUE/><STACK><KEEPEM TAG="6"/></STACK><LIST></LIST><LIST></LIST></TURN>\n'
ECHO = """
import socket, sys
line = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
for asked in line.makefile("rb"):
    draw = b"<TURN-GET-A-CARD-FROM-DECK/>\\n"
    done = b'<RET><AIRCRAFT NAME="I-16" TAG="1"/><LIST/></RET>\\n'
    line.sendall(draw if asked.startswith(b"<TURN") else done)
"""

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]


async def floor() -> float:
    callers: asyncio.Queue[Streams] = asyncio.Queue()
    server = await asyncio.start_server(lambda *both: callers.put_nowait(both), "127.0.0.1", 0)
    port = str(server.sockets[0].getsockname()[1])
    echoes = [subprocess.Popen([sys.executable, "-c", ECHO, port]) for _ in range(2)]
    seats = [await callers.get() for _ in echoes]
    started = time.process_time()
    for turn in range(TURNS):
        reader, writer = seats[turn % 2]
        for line in (PROMPT, b"<OKAY/>\n"):
            writer.write(line)
            etree.fromstring(await reader.readline())
    spent = time.process_time() - started
    server.close()
    for _, writer in seats:
        writer.close()
        await writer.wait_closed()
    for echo in echoes:
        echo.wait()
    return spent / TURNS


def ours(seed: int) -> float:
    settings = match_settings(find_game("squadron", {"target": 10**6, "battles": 30}), 2)
    started = time.process_time()
    log = play_match(settings, [builtin_bot("random")] * 2, seed)
    write_log(log)
    return (time.process_time() - started) / log.result.turns


def main() -> None:
    with pinned():
        pairs = [(ours(seed), asyncio.run(floor())) for seed in range(5)]
    turn, least = (statistics.median(column) for column in zip(*pairs, strict=True))
    figure = f"{turn * 1e6:.0f} µs, {turn / least:.2f} times the floor's {least * 1e6:.0f} µs"
    report("Admin CPU for a Squadron turn", figure, "at most 3 times", turn <= 3 * least)


if __name__ == "__main__":
    main()
