"""How long `referee similar` takes on a class, and whether a disguised copy comes first.

Method. Each student starts from one of Referee's Python, Java, JavaScript or C kits and adds 25
functions of their own, about 300 lines. They are drawn at random from a small stock of statements,
so honest students agree on many single lines. In each language one student hands in another's
functions, with every name changed and in another order. The figure is the wall time of the whole
command for 200 students, from an empty cache to the page.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench.measure import report

KITS = Path(__file__).parent.parent / "proxy" / "kits" / "templates"
SOURCES = {"python": "bot.py", "java": "Bot.java", "javascript": "bot.js", "c": "bot.c"}
CLASS, FUNCTIONS, SECONDS = 200, 25, 60

_VALUES = (
    "{a} + {b}",
    "{a} * {n}",
    "{a}[{b}] - {c}",
    "max({a}, {b})",
    "{f}({a}, {n})",
    "-{a}",
    "{n}",
)
_TESTS = "{a} > {b}", "{a} == {n}", "{a}[{b}] < {c}", "{a} % {n} != 0", "{f}({a}) >= {b}"
_HEADS = {
    "python": "def {f}({a}, {b}):",
    "java": "static int {f}(int {a}, int {b}) {{",
    "javascript": "function {f}({a}, {b}) {{",
    "c": "static int {f}(int {a}, int {b}) {{",
}


def own_functions(language: str, author: int, names: int, count: int) -> list[str]:
    """`author` decides what they do, and `names` what things are called."""
    shape, naming = random.Random(author), random.Random(f"names {names}")

    def filled(form: str) -> str:
        words = {
            key: "x" + "".join(naming.choices("abcdefgh", k=naming.randint(1, 9))) for key in "abcf"
        }
        return form.format(n=shape.randint(1, 9), **words)

    def statement() -> str:
        simple = filled(shape.choice(("{a} = ", "{a} += ", "return ")) + shape.choice(_VALUES))
        word, test = shape.choice(("if", "while", "", "")), filled(shape.choice(_TESTS))
        if language == "python":
            return f"    {word} {test}:\n        {simple}" if word else f"    {simple}"
        return f"    {word} ({test}) {{ {simple}; }}" if word else f"    {simple};"

    end = "" if language == "python" else "}\n"
    bodies = ("\n".join(statement() for _ in range(8)) for _ in range(count))
    return [f"{filled(_HEADS[language])}\n{body}\n{end}" for body in bodies]


def write_bot(folder: Path, language: str, functions: list[str]) -> None:
    kit = (KITS / language / "squadron" / SOURCES[language]).read_text(encoding="utf-8")
    folder.mkdir(parents=True)
    (folder / SOURCES[language]).write_text("\n".join([kit, *functions]), encoding="utf-8")


def write_class(folder: Path, students: int, functions: int) -> list[set[str]]:
    """Returns the pairs in which one is a copy."""
    languages = list(SOURCES)
    for number in range(students - len(languages)):
        language = languages[number % len(languages)]
        write_bot(
            folder / f"s{number}", language, own_functions(language, number, number, functions)
        )
    for number, language in enumerate(languages):
        copied = own_functions(language, number, -1, functions)
        write_bot(folder / f"copy-{language}", language, copied[::-1])
    return [{f"s{number}", f"copy-{language}"} for number, language in enumerate(languages)]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        copies, start = write_class(Path(name, "class"), CLASS, FUNCTIONS), time.monotonic()
        done = subprocess.run(
            [sys.executable, "-m", "referee", "similar", "class", "--json"],
            cwd=name,
            env=os.environ | {"REFEREE_CACHE": str(Path(name, "cache"))},
            stdout=subprocess.PIPE,
            check=True,
        )
        seconds = time.monotonic() - start
    pairs = json.loads(done.stdout)["pairs"]
    shares = [pair["share"] for pair in pairs if set(pair["names"]) in copies]
    lowest = min(shares) if len(shares) == len(copies) else 0
    honest = max(pair["share"] for pair in pairs if set(pair["names"]) not in copies)
    report(f"{CLASS} submissions", f"{seconds:.1f} s", f"about {SECONDS} s", seconds <= SECONDS)
    target = f"above the highest honest pair's {honest:.0%}"
    report("The lowest share of a copy", f"{lowest:.0%}", target, lowest > honest)


if __name__ == "__main__":
    main()
