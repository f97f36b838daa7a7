"""For bench.limits: each stated limit, and how to make an input of any size for it."""

import gzip
import os
import string
import tarfile
import zipfile
from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path
from typing import NamedTuple

KIB, MIB, GIB = 1024, 1024**2, 1024**3
ROOT = Path(__file__).parents[1]

Maker = Callable[[Path, int], object]


class Limit(NamedTuple):
    name: str
    command: str  # It runs in the folder that `make` has filled.
    make: Maker
    inside: int
    past: int
    refusal: str  # A pattern for the message.
    status: int = 2  # A foul is a result, with status 0.
    slow: bool = False


def text(name: str, content: Callable[[int], str], beside: Mapping[str, str] = {}) -> Maker:
    def make(folder: Path, size: int) -> None:
        for path, words in {**beside, name: content(size)}.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(words, encoding="utf-8")

    return make


def filled(
    name: str, head: str, item: str, tail: str = "", beside: Mapping[str, str] = {}
) -> Maker:
    """A file of `size` bytes, nearly all copies of `item`, in which `@` is a running number."""

    def content(size: int) -> str:
        room, items = size - len(head) - len(tail), []
        for number in count():
            piece = item.replace("@", str(number))
            if (room := room - len(piece)) < 0:
                break
            items.append(piece)
        return head + "".join(items) + tail

    def make(folder: Path, size: int) -> None:
        text(name, content, beside)(folder, size if size < GIB else KIB)
        if size >= GIB:
            os.truncate(folder / name, size)  # A hole, which takes no disk.

    return make


def aliases(levels: int) -> str:
    """Each level holds the one before it ten times."""
    rows = [f"&a{n + 1} [{', '.join([f'*a{n}'] * 10)}]" for n in range(levels)]
    return f"Symbols:\n  Notes: {{a: [{', '.join(['&a0 [x]', *rows])}]}}"


def speaker(message: Callable[[int], str]) -> Maker:
    return text("bot/said", message, {"bot/run.sh": "cat said; echo '<TRUE/><RESIGN/>'; cat >&2"})


def engine(folder: Path, size: int) -> None:
    line = f"head -c {size - 1} /dev/zero | tr '\\0' x; echo"
    answers = "echo uciok; echo readyok; echo bestmove a1a1; cat >&2"
    (folder / "engine").write_text(f"#!/bin/sh\n{line}\n{answers}\n")
    (folder / "engine").chmod(0o755)


def hog(name: str, script: str, inside: int, past: int, rule: str) -> Limit:
    def content(size: int) -> str:
        return f"{script.replace('SIZE', str(size))}\nsleep 1\n{RESIGNER}"

    command = "play chess hog.sh run.sh --memory 64M"
    return Limit(f"bot: {name}", command, text("hog.sh", content, PLAYER), inside, past, rule, 0)


def zeros(folder: Path, size: int) -> None:
    script, data = tarfile.TarInfo("run.sh"), tarfile.TarInfo("zeros")
    script.size, data.size = len(RESIGNER), size
    head = script.tobuf() + RESIGNER.encode().ljust(512, b"\0") + data.tobuf()
    body = gzip.compress(bytes(MIB)) * (size // MIB)
    (folder / "bot.tgz").write_bytes(gzip.compress(head) + body + gzip.compress(bytes(KIB)))


def many_files(folder: Path, size: int) -> None:
    with zipfile.ZipFile(folder / "bot.zip", "w") as archive:
        archive.writestr("run.sh", RESIGNER)
        for number in range(size - 1):
            archive.writestr(f"data/{number}", "")


def nested_archives(folder: Path, depth: int) -> None:
    name, data = "run.sh", RESIGNER.encode()
    for _ in range(depth):
        with zipfile.ZipFile(folder / "bot.zip", "w") as archive:
            archive.writestr(name, data)
        name, data = "bot.zip", (folder / "bot.zip").read_bytes()


def ancestors(folder: Path, size: int) -> None:
    for number in range(size):
        parent = f"v{number + 1}.yml" if number + 1 < size else "chess"
        (folder / f"v{number or ''}.yml").write_text(f"extends: {parent}\n")


def long_log(folder: Path, size: int) -> None:
    log = min((ROOT / "tests/fixtures/logs-v1").glob("*squadron*")).read_text(encoding="utf-8")
    head = log.rpartition("</MATCH>")[0]
    filled("log.xml", head, f'<STDERR seat="0">{"x" * 60_000}</STDERR>\n', "</MATCH>")(folder, size)


def hexwar(
    name: str, old: str, new: Callable[[int], str], inside: int, past: int, says: str = ""
) -> Limit:
    """The example's rules, with `old` replaced."""
    rules = text("r.yml", lambda size: ARCHERS.replace(old, new(size), 1))
    refusal = f"error.*{says or inside}"
    return Limit(f"hexwar: {name}", f"moves r.yml {SETUP}", rules, inside, past, refusal)


def variant(name: str, content: Callable[[int], str], inside: int, past: int) -> Limit:
    file = text("v.yml", lambda size: f"extends: chess\n{content(size)}\n")
    return Limit(f"chess: {name}", "moves v.yml", file, inside, past, f"error.*{inside}")


def scenario(name: str, content: Callable[[int], str], inside: int, past: int, says: str) -> Limit:
    """For the limits that are met in play."""
    file = text("t.scm", content, PLAYER)
    command = "play chess run.sh run.sh --triggers t.scm"
    return Limit(f"triggers: {name}", command, file, inside, past, says, status=3)


def board(side: int) -> str:
    start = "/".join([f"k{side - 1}", *[str(side)] * (side - 2), f"K{side - 1}"])
    return f"board: {{files: {side}, ranks: {side}}}\ncastling: false\nstart: {start} w - - 0 1"


def kinds(size: int) -> str:
    """There are no more keys than the letters and `*`."""
    keys = [key for key in string.ascii_uppercase + "*" if key not in "KQRBNP"][: size - 6]
    return "pieces:\n" + "".join(f"  '{key}': {{betza: W}}\n" for key in keys)


def deck(size: int) -> str:
    rows = (f"- {{name: A{n}, category: fighter, nation: Japan}}\n" for n in range(size))
    return "aircraft:\n" + "".join(rows)


def looping(action: str) -> Callable[[int], str]:
    loop = f"(define (loop n) (if (> n 0) (begin {action} (loop (- n 1)))))"
    return lambda size: f"{loop} (add-trigger (lambda () #t) (lambda () (loop {size})))"


RESIGNER = "echo '<REGISTER name=\"bot\"/><TRUE/><RESIGN/>'; cat >&2\n"
ARCHERS = (ROOT / "examples/hexwar/archers.yml").read_text(encoding="utf-8")
STEP = "A(0.)"
SETUP = "-o setup=j10=C,i10=R"
CASE = '<CHEATING game="chess"><POSITION text="k7/8/8/8/8/8/8/KQ6 w - - 0 1"/><MOVE text="a1a3"/>'
CONTEST = "game: chess\nplayers: {a: run.sh, b: run.sh}\nrounds: 1\n"
PLAYER = {"run.sh": RESIGNER}
RUBRIC = "game: chess\nchecks: [{name: Starts, kind: starts, points: 5}]\n"
CLASS = {"rubric.yml": RUBRIC, "class/ada/run.sh": RESIGNER}
GRADE = "grade rubric.yml class --dry-run"
TRIGGER = "(add-trigger (lambda () #f) (lambda () 0))"
SMALL = 256 * KIB
TOO_BIG = "larger than the limit"

# fmt: off
LIMITS = [
    Limit("message: bytes", "play chess bot bot",
          speaker(lambda size: f'<REGISTER name="a" x="{"x" * (size - 25)}"/>'),
          64 * KIB, 100 * MIB, "too-large", status=0),
    Limit("message: depth", "play chess bot bot",
          speaker(lambda size: '<REGISTER name="a">' + "<a>" * (size - 1) + "</a>" * (size - 1)
                  + "</REGISTER>"),
          16, 1_000_000, "too-large", status=0),
    Limit("engine: line", "play chess uci:./engine uci:./engine", engine,
          64 * KIB, GIB, "too-large", status=0),
    hog("MiB of memory, of 64", "dd if=/dev/zero bs=SIZEM count=1 | sleep 9 &",
        60, 400, "out-of-memory"),
    hog("processes", "n=1; while [ $((n += 1)) -lt SIZE ]; do sleep 9 & done",
        64, 200, "too-many-processes"),
    hog("MiB of scratch", "head -c SIZEM /dev/zero > $TMPDIR/f", 63, 300, "out-of-disk"),
    Limit("case: bytes", "test c.xml", filled("c.xml", CASE, "<!--@-->", "</CHEATING>"),
          MIB, 10 * GIB, TOO_BIG, status=1),
    Limit("log: bytes", "verify log.xml", long_log, 128 * MIB, 10 * GIB, TOO_BIG, slow=True),
    Limit("archive: bytes", "play chess bot.tgz bot.tgz", zeros,
          199 * MIB, 10 * GIB, "limit of 200 MiB", status=0, slow=True),
    Limit("archive: files", "play chess bot.zip builtin:random", many_files,
          20_000, 99_000, "20,?000 files", status=0, slow=True),
    Limit("archive: depth", "play chess bot.zip bot.zip", nested_archives,
          3, 500, "did-not-start", status=0),
    Limit("bot.yml: bytes", "play chess bot bot",
          filled("bot/bot.yml", "run: sh run.sh\n", "# @\n", beside={"bot/run.sh": RESIGNER}),
          16 * KIB, 4 * MIB, "limit of 16 KiB", status=0),
    Limit("deck: bytes", "rules squadron -o deck=d.yml", filled("d.yml", deck(3), "# @\n"),
          SMALL, 10 * GIB, TOO_BIG),
    Limit("deck: aircraft", "rules squadron -o deck=d.yml", text("d.yml", deck),
          200, 5000, "3 to 200"),
    Limit("hexwar: bytes", f"moves r.yml {SETUP}", filled("r.yml", ARCHERS, "# @\n"),
          SMALL, 10 * GIB, TOO_BIG),
    hexwar("levels of aliases", "Symbols:", aliases, 4, 30, "aliases"),
    hexwar("hit points", "H: 3", lambda size: f"H: {size}", 9, 10**12),
    hexwar("vectors", STEP, lambda size: "'\n      - v: '".join([STEP] * size), 100, 10_000),
    hexwar("segments", STEP, lambda size: "FF(0)>" * (size - 1) + "FF(0.)", 8, 30_000),
    hexwar("cells", STEP, lambda size: "A" + "(0)" * (size - 1) + "(0.)", 16, 60_000),
    hexwar("repeated cells", STEP, lambda size: "A" + "(0)*" * size + "(0.)", 2, 15),
    hexwar("segments that turn six ways", STEP, lambda size: "A(0)>" * size + "DF(0.)>DF(0)",
           3, 6, "1,?000"),
    Limit("chess: bytes", "moves v.yml", filled("v.yml", "extends: chess\n", "# @\n"),
          SMALL, 10 * GIB, TOO_BIG),
    Limit("chess: files that extend", "moves v.yml", ancestors, 15, 2000, "more than 16"),
    variant("files and ranks", board, 26, 20_000),
    variant("kinds of piece", kinds, 26, 27),
    variant("legs", lambda size: f"pieces: {{N: {{moves: [{{chain: [{'K,' * size}]}}]}}}}",
            8, 30_000),
    variant("moves a turn", lambda size: f"turn: {{moves: {size}}}", 8, 10**12),
    Limit("chess: seats", "moves v.yml",
          text("v.yml", lambda size: f"extends: chess\nturn: {{seats-per-side: {size // 2}}}"),
          6, 10**12, "error.*3"),
    Limit("triggers: bytes", "triggers t.scm", filled("t.scm", "", "(define a@ 1)\n", TRIGGER),
          SMALL, 10 * GIB, TOO_BIG),
    Limit("triggers: nesting", "triggers t.scm",
          text("t.scm", lambda size: "(+ 1 " * size + "1" + ")" * size), 200, 40_000, "error.*200"),
    Limit("triggers: bits", "triggers t.scm",
          text("t.scm", lambda size: f"(define a {'9' * (size * 3 // 10 - 1)})"),
          64, 800_000, "error.*64"),
    scenario("depth of calls",
             lambda size: f"(define (f n) (if (> n 1) (+ 1 (f (- n 1))) 0)) (f {size})",
             200, 10**9, "200"),
    scenario("live", lambda size: f"(define (ten) {TRIGGER * 10})" + "(ten)" * (size // 10),
             1000, 400_000, "1,?000"),
    scenario("steps, as levels of a binary tree of calls",
             lambda size: f"(define (f n) (if (> n 0) (+ (f (- n 1)) (f (- n 1))) 0)) (f {size})",
             11, 100, "100,?000"),
    scenario("events", looping('(add-message "a")'), 100, 10**9, "error.*100"),
    Limit("contest: bytes", "run c.yml --dry-run",
          filled("c.yml", CONTEST, "# @\n", beside=PLAYER),
          SMALL, 10 * GIB, TOO_BIG),
    Limit("contest: depth", "run c.yml --dry-run",
          text("c.yml", lambda size: f"{CONTEST}seeding: {'[' * size}{']' * size}", PLAYER),
          1, 100_000, "nested more than"),
    Limit("openings: bytes", "run c.yml --dry-run",
          filled("o.epd", "", "k7/8/8/8/8/8/8/KQ6 w - - 0 1@\n",
                 beside=PLAYER | {"c.yml": CONTEST + "openings: o.epd"}),
          256 * MIB, 10 * GIB, TOO_BIG, slow=True),
    Limit("rubric: bytes", GRADE, filled("rubric.yml", RUBRIC, "# @\n", beside=CLASS),
          SMALL, 10 * GIB, TOO_BIG),
    Limit("roster: bytes", f"{GRADE} --roster r.csv",
          filled("r.csv", "name,id,notes\nada,a,\n", f"student @,@,{'x' * 500}\n", beside=CLASS),
          8 * MIB, 10 * GIB, TOO_BIG, slow=True),
]
# fmt: on
