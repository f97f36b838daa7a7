"""`referee submit`, against a real ladder and against servers that misbehave."""

import io
import json
import os
import socket
import subprocess
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from referee.admin.submit import run
from referee.admin.submit.packing import pack
from referee.proxy.intake.errors import Refusal
from tests.admin.grading.classroom import write
from tests.referee.ladder.support import BROKEN, GOOD, Server, needs_sandbox, until, write_ladder
from tests.support import REFEREE, referee

SECRET = "0123456789abcdef" * 2
ME = 200, {"team": "red", "max_size": 1000, "refusal": None}
JUNK = {".git/HEAD": "x", "env/pyvenv.cfg": "", "env/big.py": "x", "__pycache__/a.pyc": ""}


@pytest.fixture(scope="module")
def ladder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ladder")
    write_ladder(folder, ("red", "blue", "green"), references={})
    with Server(folder, "ladder.yml", "--jobs", "1") as server:
        yield server.start()


def submit(path, link, status=0):
    done = referee("submit", path, "--to", link, "--json", status=status)
    assert link[-32:] not in done.stdout + done.stderr
    return json.loads(done.stdout) if status < 2 else done.stderr


@contextmanager
def answering(*answers):
    """A server that gives these answers in turn. None hangs up. Gives a link, and the requests."""
    left, asked = list(answers), []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers["Content-Length"] or 0))
            asked.append(self.path)
            if answer := left.pop(0) if left else None:
                status, body = answer
                self.send_response(status)
                self.send_header("Location", "/elsewhere")
                self.end_headers()
                self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/in/{SECRET}", asked
        server.shutdown()


@pytest.fixture
def bot(tmp_path):
    (tmp_path / "bot.py").write_text(GOOD)
    return tmp_path / "bot.py"


@needs_sandbox
def test_a_folder_a_zip_a_file_and_a_notebook_get_their_verdicts(ladder, tmp_path):
    cell = {"cell_type": "code", "source": GOOD, "metadata": {}, "outputs": []}
    notebook = json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
    write(tmp_path / "my bot", {"bot.py": GOOD, **JUNK})
    write(tmp_path, {"bröken & co.py": BROKEN, "bot.ipynb": notebook})
    with zipfile.ZipFile(tmp_path / "bot.zip", "w") as archive:
        archive.writestr("top/bot.py", GOOD)
    for number, name in enumerate(("my bot", "bot.zip", "bot.ipynb"), 1):
        verdict = submit(tmp_path / name, ladder.links["red one"])
        assert list(verdict) == ["accepted", "version", "message"]
        assert (verdict["accepted"], verdict["version"]) == (True, number)
    verdict = submit(tmp_path / "bröken & co.py", ladder.links["red one"], 1)
    assert (verdict["accepted"], verdict["version"]) == (False, 4)
    assert "SyntaxError" in verdict["message"]


@needs_sandbox
def test_refusals_have_no_version_and_a_bad_link_is_status_2(ladder, bot, tmp_path):
    link = ladder.links["blue one"]
    (tmp_path / "weights.bin").write_bytes(os.urandom(3 << 20))
    verdict = submit(tmp_path, link, 1)
    assert verdict["version"] is None and "largest file is weights.bin" in verdict["message"]
    assert "staff" in submit(bot, ladder.links["staff"], 1)["message"]
    assert "does not know this link" in submit(bot, link[:-32] + SECRET, 2)
    assert "no ladder answers" in submit(bot, link.replace("/in/", "/other/in/"), 2)
    assert "no such file" in submit(link, link, 2)


@pytest.mark.parametrize("link", ["", SECRET, f"ftp://127.0.0.1/in/{SECRET}", "http://127.0.0.1/"])
def test_what_is_no_link_is_refused_unquoted(link, bot):
    said = referee("submit", bot, "--to", link, status=2).stderr
    assert "your personal link" in said and SECRET not in said


def test_a_link_at_which_nothing_listens_is_bad(bot):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        link = f"http://127.0.0.1:{held.getsockname()[1]}/in/{SECRET}"
        assert "nothing answers" in submit(bot, link, 2)


@pytest.mark.parametrize("answer", [(200, b"<html>"), (200, {}), (200, []), (302, b""), (404, {})])
def test_another_site_is_no_ladder_and_its_redirect_is_not_followed(answer, bot):
    with answering(answer) as (link, asked):
        assert "no ladder answers" in submit(bot, link, 2)
    assert asked == ["/api/me"]


def test_the_servers_text_stays_text(bot):
    message = f"\x1b[2J[bold]{SECRET}\r\nnext"
    verdict = 200, {"done": True, "accepted": False, "message": message}
    with answering((200, ME[1] | {"team": "\x07"}), (202, {"version": 3}), verdict) as (link, _):
        done = referee("submit", bot, "--to", link, status=1)
    assert done.stdout == "Version 3 is not accepted.\n\\x1b[2J[bold]…\\r\nnext\n"
    assert "\x07" not in done.stderr


def test_an_upload_whose_answer_is_lost_is_sent_again_under_its_key(bot):
    verdict = 200, {"done": True, "accepted": True, "message": "fine"}
    answers = ME, None, (502, b"<html>"), (202, {"version": 1}), None, verdict
    with answering(*answers) as (link, asked):
        assert submit(bot, link) == {"accepted": True, "version": 1, "message": "fine"}
    assert len(set(asked[1:4])) == 1 and "key=" in asked[1]


def test_a_site_that_stays_down_is_no_verdict(bot, monkeypatch):
    monkeypatch.setattr(run, "PATIENCE", 0)
    with answering(ME, (202, {"version": 7})) as (link, _):
        assert "Version 7 is stored" in submit(bot, link, 3)


@needs_sandbox
def test_it_waits_through_a_restart(ladder, tmp_path):
    (tmp_path / "bot.py").write_text(f"import time\ntime.sleep(1)\n{GOOD}")
    command = [REFEREE, "submit", tmp_path, "--to", ladder.links["green one"], "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as client:
        until(lambda: ladder.count("versions JOIN teams ON team = teams.id AND name = 'green'"))
        ladder.kill()
        assert any(b"Trying again" in line for line in client.stderr)
        ladder.start()
        verdict = json.loads(client.communicate()[0])
    assert (client.returncode, verdict["version"]) == (0, 1)


def test_junk_is_left_out_of_a_folder_and_of_a_zip_that_it_makes_too_large(tmp_path):
    write(tmp_path / "bot", {"bot.py": GOOD, "data/book.txt": "d3", **JUNK})
    with zipfile.ZipFile(tmp_path / "bot.zip", "w") as archive:
        archive.writestr("bot.py", GOOD)
        archive.writestr("data/book.txt", "d3")
        archive.writestr(".git/objects", os.urandom(5000))
    notes = []
    folder, zipped = (pack(tmp_path / name, 1000, notes) for name in ("bot", "bot.zip"))
    assert folder == zipped and notes == ["left out .git, __pycache__, env", "left out .git"]
    assert zipfile.ZipFile(io.BytesIO(folder.data)).namelist() == ["bot.py", "data/book.txt"]
    write(tmp_path / "only junk", JUNK)
    with pytest.raises(Refusal, match="empty"):
        pack(tmp_path / "only junk", 1000, [])
