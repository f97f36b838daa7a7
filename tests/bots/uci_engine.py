"""A scripted UCI engine, which copies what it hears to stderr.

Its arguments are its answers to `go`, by ply: a move, or one of the misdeeds below. Flags that
start with `--` change how it starts.
"""

import sys
import time

OPTIONS = """Welcome to the scripted engine
id name Scripted
option name Hash type spin default 16 min 1 max 64
option name Skill Level type spin default 20 min 0 max 20
option name Ponder type check default false
option name Clear Hash type button
option name Style type combo default Calm var Calm var Very Wild
option name VariantPath type string default <empty>
"""
MISDEEDS = {
    "silent": "",
    "babble": "I resign, <maybe>\n",
    "bare": "bestmove\n",
    "unflushed": "bestmove e2e4",
    "endless": "info string " + "x" * 200_000,
}


def say(text):
    if "--prefixed" in flags:
        text = "".join(f"hm... {line}" for line in text.splitlines(keepends=True))
    sys.stdout.buffer.write(text.replace("\n", "\r\n" if "--crlf" in flags else "\n").encode())
    sys.stdout.flush()


def flood(seconds):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        say("info depth 1 score cp 0 pv e2e4 string bestmove a1a1\n" * 1000)


def go(answer):
    if answer == "crash":
        sys.exit("out of ideas")
    if answer == "flood":
        flood(5)
    if "--chatty" in flags:
        flood(0.02)
        say("\n  debug: thinking\n")
    if "--slow" in flags:
        time.sleep(0.1)
    if "--musing" in flags:
        say("so far the bestmove a1a1\n")
    say(MISDEEDS.get(answer, f"bestmove {answer} ponder a1a1\n"))


flags = [word for word in sys.argv[1:] if word.startswith("--")]
answers = [word for word in sys.argv[1:] if word not in flags]
variants, ply = "var chess var racingkings", 0
for line in sys.stdin:
    sys.stderr.write(line)
    sys.stderr.flush()
    command = line.split()[0]
    if command == "uci" and "--mute" not in flags:
        say(OPTIONS)
        if "--fairy" in flags:
            say("option name UCI_Chess960 type check default false\n")
            say(f"option name UCI_Variant type combo default chess {variants}\n")
        say("uciok\n")
    elif line.startswith("setoption name VariantPath"):
        variants += " var tube"
    elif command == "isready":
        time.sleep(0.5 * ("--drowsy" in flags))
        say("readyok\n")
    elif command == "position":
        ply = len(line.partition(" moves ")[2].split())
    elif command == "go":
        go(answers[ply])
    elif command == "quit":
        break
