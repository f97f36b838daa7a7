"""Plays chess as a bot, or with `uci` as an engine, and tries to leave notes for its next match.

On stderr it says what it finds as each match begins. Its other arguments are `DEED=NUMBER`,
where a deed such as `memory2` is for that match of the process.
"""

import ctypes
import os
import random
import re
import signal
import socket
import sys
import time

FOOLS_MATE = ["f2f3", "e7e5", "g2g4", "d8h4"]
MIB = 1024 * 1024
SEED = os.environ["REFEREE_BOT_" + "SEED"]  # An engine that spells it out is not reused.

deeds = {name: int(number or 1) for name, _, number in (w.partition("=") for w in sys.argv[1:])}
token, matches, hoard, child = os.urandom(4).hex(), 0, [], None
note = os.path.join(os.environ["TMPDIR"], "note")


def say(text):
    os.write(1, f"{text}\n".encode())


def begin(seed):
    global matches, child
    matches += 1
    if "quiet" in deeds:
        return
    found = [word for word, there in find_notes().items() if there]
    print(f"process {token} match {matches} seed {seed} found {found}", file=sys.stderr, flush=True)
    random.seed(seed)
    with open(note, "ab") as file:
        file.write(b"x")
    if "child" in deeds and not child:
        child, theirs = socket.socketpair()
        if not os.fork():
            child.close()
            while theirs.recv(1):
                theirs.send(b"!")
            os._exit(0)


def find_notes():
    in_child = child and child.send(b"?") and child.recv(1)
    return {"memory": matches > 1, "scratch": os.path.exists(note), "child": in_child}


def move(ply, legal):
    if ply < 2:
        first_turn()
    if deeds.get("cheat") == matches:
        return "a1a1" if legal else "a1a5"
    if ply > 1:
        time.sleep(deeds.get(f"linger{matches}", 0) / 1000)
    return random.choice(legal) if "random" in deeds else FOOLS_MATE[ply]


def first_turn():
    hoard.append(b"x" * MIB * deeds.get(f"memory{matches}", 0))
    with open(note, "ab") as file:
        file.write(b"x" * MIB * deeds.get(f"scratch{matches}", 0))
    if "restless" in deeds and matches == 1:
        undo_stops()


def undo_stops():
    """Has a timer send it SIGCONT, upon which it works a little."""
    libc, timer = ctypes.CDLL(None), ctypes.c_void_p()
    signal.signal(signal.SIGCONT, lambda *_: sum(range(100_000)))
    libc.timer_create(1, (ctypes.c_int * 16)(0, 0, signal.SIGCONT), ctypes.byref(timer))
    libc.timer_settime(timer, 0, (ctypes.c_long * 4)(0, 10**7, 0, 3 * 10**8), None)


def misbehave_between_matches():
    if "quit" in deeds:
        sys.exit(1)
    if "hang" in deeds:
        time.sleep(30)
    if "stale" in deeds:
        say("bestmove a1a1" if "uci" in deeds else '<MOVE text="a1a1"/>')


def as_engine():
    for line in sys.stdin:
        command = line.split()[0]
        if command == "uci":
            say("uciok")
        elif command == "ucinewgame":
            if matches:
                misbehave_between_matches()
            begin(SEED)
        elif command == "isready":
            say("readyok")
        elif command == "position":
            ply = len(line.partition(" moves ")[2].split())
        elif command == "go":
            late = "\nbestmove a1a1" * ("late" in deeds and ply > 1)
            say(f"bestmove {move(ply, ())}\ninfo string done{late}")
        elif command == "quit":
            break


def as_bot():
    def register(seed):
        begin(seed)
        say(f'<REGISTER name="notes" reuse="{"modest" not in deeds}"/>')

    register(SEED)
    for line in sys.stdin:
        given = dict(re.findall(r' (\w+)="([^"]*)"', line))
        if line.startswith("<START"):
            ply = int(given["seat"])
            say("<TRUE/>")
        elif line.startswith("<TURN"):
            say(f'<MOVE text="{move(ply, given["moves"].split())}"/>')
            ply += 2
        elif line.startswith("<TEND"):
            print(f"end of match {matches}, reuse {given.get('reuse')}", file=sys.stderr)
            if "late" in deeds:
                say('<MOVE text="a1a1"/>')
        elif line.startswith("<AGAIN"):
            misbehave_between_matches()
            register(given["seed"])


as_engine() if "uci" in deeds else as_bot()
