"""`play --show-output` and `--debug`, and each bot's output in the log."""

import json
import os
import re
import select
import subprocess
import sys
import zipfile
from contextlib import contextmanager

import pytest

from referee.admin.match.log_xml import load_log, read_log, write_log
from referee.proxy.players.transport import output
from referee.proxy.sandbox import run
from referee.proxy.sandbox.messages import CappedOutput
from tests.launching import eventually
from tests.players import CONNECT_FOUR
from tests.support import REFEREE, ROOT, referee

PROGRAM = """\
import re, sys
print("loading", file=sys.stderr)
print("<REGISTER name='x'/>")
asked = 0
for line in sys.stdin:
    if line.startswith("<START"):
        print("<TRUE/>")
    if line.startswith("<TURN"):
        asked += 1
        {step}
        print("<MOVE text='%s'/>" % re.search('moves="([^ "]+)', line)[1])
"""
FUNCTION = """\
asked = 0
def choose_move(state, turn):
    global asked
    asked += 1
    {step}
    return turn.moves[0]
"""


def bot(folder, step, template=PROGRAM):
    folder.mkdir(parents=True)
    (folder / "bot.py").write_text(template.format(step=step))


def play(folder, *words, game="othello", **options):
    return referee("play", game, *words, "--seed", 1, "--log", "m.xml", cwd=folder, **options)


@pytest.mark.parametrize("template", [PROGRAM, FUNCTION], ids=["program", "function"])
def test_each_line_is_shown_as_text_and_logged_with_its_turn(tmp_path, template):
    step = r"import sys; print(f'\x1b[2Jé {asked}', file=sys.stderr)"
    bot(tmp_path / "ada", step, template)
    done = play(tmp_path, "ada", "builtin:random", "--show-output", "--json")
    log = load_log(tmp_path / "m.xml")
    turns = [each.turn for each in log.answers if (each.seat, each.moment) == (0, "turn")]
    lines = [rf"\x1b[2Jé {asked}" for asked in range(1, len(turns) + 1)]
    assert json.loads(done.stdout)["turns"] > 20
    assert re.findall(r"(?m)^\[ada\] (?!loading)(.*)", done.stderr) == lines
    start = [(0, "loading\n")] if template is PROGRAM else []
    assert log.output_by_turn(0) == start + [
        (t, f"{x}\n") for t, x in zip(turns, lines, strict=True)
    ]
    assert log.intact and log.output_by_turn(1) == []
    without = write_log(log._replace(stderr={}))
    assert "é".encode() not in without and read_log(without, "log").output_by_turn(0) == []


@pytest.mark.parametrize("supervised", [True, False])
def test_a_flood_is_shown_up_to_a_limit_and_the_bot_plays_on(tmp_path, monkeypatch, supervised):
    monkeypatch.setattr(run, "HAS_SUPERVISORS", supervised and run.HAS_SUPERVISORS)
    bot(tmp_path / "ada", r"sys.stderr.write('x' * 3_000_000 if asked == 2 else f'[{asked}]\n')")
    done = play(tmp_path, "ada", "builtin:random", "--show-output", "--sandbox", "none")
    assert "fouled" not in done.stdout and "[ada] [1]\n" in done.stderr
    assert len(done.stderr) < 1_200_000 and done.stderr.count("no more is shown") == 1
    log = load_log(tmp_path / "m.xml")
    assert len(log.stderr[0]) < 66_000 and "bytes cut" in log.stderr[0]
    if supervised:
        assert dict(log.output_by_turn(0))[5] == "[3]\n"


def test_short_lines_have_a_limit_too_and_an_unfinished_line_is_shown_at_the_end():
    shown = []
    live = output.LiveOutput(shown.append, str)
    for data in ("é".encode()[:1], "é".encode()[1:] + b"\r\na\rb", b""):
        live.add(data)
    assert shown == ["é", r"a\rb"]
    live.add(b"\n" * 50_000)
    live.add(b"more\n")
    assert len(shown) == output.LIVE_LINES + 1 and "no more" in shown[-1]


def test_pieces_join_up_across_a_cut_and_a_split_character():
    whole = CappedOutput()
    whole.add("é".encode() * 50_000)
    pieces = whole.pieces([1, 3, 40_000, 50_000, 99_998])
    assert "".join(pieces) == whole.text() and "\ufffd" not in whole.text()
    assert (pieces[0], pieces[1], pieces[3], pieces[5]) == ("", "é", "", "é")


def test_a_released_log_has_no_turns_for_its_stderr():
    logs = [load_log(path) for path in (ROOT / "tests/fixtures/logs-v1").glob("squadron*.xml")]
    assert logs and all(log.intact and not log.debugged for log in logs)
    assert logs[0]._replace(stderr={0: "old"}).output_by_turn(0) == []


def test_a_traceback_names_the_students_own_files(tmp_path):
    package = tmp_path / "ada" / "wrapper" / "agent"
    package.mkdir(parents=True)
    (package / "__init__.py").write_text("")
    (package / "search.py").write_text("def best():\n    return 1 / 0\n")
    step = "from .search import best; best()"
    (package / "__main__.py").write_text(PROGRAM.format(step=step))
    done = play(tmp_path, "ada", "builtin:random", "--show-output")
    for text in (done.stdout, done.stderr, load_log(tmp_path / "m.xml").stderr[0]):
        files = re.findall(r'File "(.*?)"', text)
        assert files == [f"ada/wrapper/agent/{name}.py" for name in ("__main__", "search")]


def test_an_archives_paths_start_inside_it(tmp_path):
    with zipfile.ZipFile(tmp_path / "ada.zip", "w") as archive:
        archive.writestr("bot.py", PROGRAM.format(step="breakpoint; 1 / 0"))
    assert 'File "bot.py", line 10' in play(tmp_path, "ada.zip", "builtin:random").stdout


class Terminal:
    def __init__(self, descriptor):
        self.descriptor, self.unread = descriptor, ""

    def type(self, keys):
        os.write(self.descriptor, keys.encode())

    def until(self, wanted):
        while wanted not in self.unread:
            assert select.select([self.descriptor], [], [], 60)[0], self.unread
            self.unread += os.read(self.descriptor, 4096).decode(errors="replace")
        before, _, self.unread = self.unread.partition(wanted)
        return before


@contextmanager
def at_terminal(folder, *words):
    """The command has the pseudo-terminal as its controlling terminal, and stdout is a pipe."""
    ours, theirs = os.openpty()
    login = "import os, sys; out = os.dup(1); os.login_tty(os.dup(0)); os.dup2(out, 1); "
    command = [sys.executable, "-c", f"{login}os.execv(sys.argv[1], sys.argv[1:])", REFEREE]
    streams = {"stdin": theirs, "stdout": subprocess.PIPE, "stderr": theirs}
    with subprocess.Popen([*command, "play", *words], cwd=folder, **streams) as process:
        try:
            yield Terminal(ours), process
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


@pytest.mark.parametrize("template", [PROGRAM, FUNCTION], ids=["program", "function"])
def test_a_breakpoint_works_in_the_students_own_file_while_others_stay_timed(tmp_path, template):
    bot(tmp_path / "ada", "if asked == 2: breakpoint()", template)
    bot(tmp_path / "bob", "if asked == 3: import time; time.sleep(20)")
    words = "ada", "bob", "--debug", "ada", "--time", "0.5s+0s", "--json", "--log", "m.xml"
    with at_terminal(tmp_path, CONNECT_FOUR, *words) as (terminal, process):
        assert f"> {tmp_path / 'ada' / 'bot.py'}(" in terminal.until("(Pdb) ")
        terminal.type("!import time; time.sleep(0.7); _ = open('note', 'w').close()\n")
        terminal.until("(Pdb) ")
        terminal.type("p asked * 111\n")
        assert "222" in terminal.until("(Pdb) ")
        terminal.type("c\n")
        terminal.until("This was a debug match: ada had")
        result = json.load(process.stdout)
    ada, bob = result["players"]
    assert (ada["foul"], bob["foul"]["rule"], result["debugged"]) == (None, "timeout", [0])
    assert sorted(os.listdir(tmp_path / "ada")) == ["bot.py", "note"]
    assert load_log(tmp_path / "m.xml", CONNECT_FOUR).debugged == (0,)
    referee("verify", "m.xml", "--game", CONNECT_FOUR, cwd=tmp_path)
    log = tmp_path / "m.xml"
    log.write_text(log.read_text().replace(' debugged="0"', ""))
    referee("verify", "m.xml", "--game", CONNECT_FOUR, cwd=tmp_path, status=1)


def test_ctrl_c_at_a_breakpoint_ends_the_bot_and_mends_the_terminal(tmp_path):
    import termios

    bot(tmp_path / "ada", "import readline; breakpoint()", FUNCTION)
    words = "othello", "ada", "builtin:random", "--debug", "ada/", "--wait-for-debugger"
    with at_terminal(tmp_path, *words) as (terminal, process):
        pid = re.search(r"process (\d+)", terminal.until("press Enter."))[1]
        terminal.type("\n")
        terminal.until("(Pdb) ")
        assert not termios.tcgetattr(terminal.descriptor)[3] & termios.ECHO
        terminal.type("\x03")
        assert process.wait(60) == 130
        assert termios.tcgetattr(terminal.descriptor)[3] & termios.ECHO
    eventually(lambda: not os.path.exists(f"/proc/{pid}"))


def test_a_slow_start_under_debug_costs_nobody_a_foul(tmp_path):
    bot(tmp_path / "ada", "pass", "import pdb; pdb.set_trace()\n" + PROGRAM)
    bot(tmp_path / "bob", "pass", FUNCTION)
    words = "ada", "bob", "--debug", "ada", "--startup", "1s"
    done = play(tmp_path, *words, input="!import time; time.sleep(1.5)\nc\n")
    assert "(Pdb)" in done.stderr and "fouled" not in done.stdout


def test_a_breakpoint_without_debug_points_to_the_flag(tmp_path):
    bot(tmp_path / "ada", "breakpoint()", FUNCTION)
    assert "--debug" in play(tmp_path, "ada", "builtin:random").stdout


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        (("--debug", "gredy"), "did you mean"),
        (("--debug", "greedy"), "is built in"),
        (("--wait-for-debugger",), "needs --debug"),
    ],
)
def test_a_wrong_debug_flag_is_explained(tmp_path, words, problem):
    assert problem in play(tmp_path, "builtin:greedy", "builtin:random", *words, status=2).stderr


def test_a_debugged_bot_is_lent_our_debuggers_and_no_other_package(tmp_path, monkeypatch):
    (tmp_path / "installed").mkdir()
    for name in ("pydevd_pycharm", "our_library"):
        (tmp_path / "installed" / f"{name}.py").write_text(f"print('imported {name}')")
    monkeypatch.syspath_prepend(tmp_path / "installed")
    bot(tmp_path / "ada", "import pydevd_pycharm, our_library", FUNCTION)
    done = play(tmp_path, "ada", "builtin:random", "--debug", "ada")
    assert re.findall(r"(?m)^imported (\w+)", done.stderr) == ["pydevd_pycharm"]
