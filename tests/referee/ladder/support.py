"""The real `referee ladder`, as a process on a loopback port of the test's own."""

import csv
import json
import re
import socket
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from referee.proxy.sandbox import choose_tier
from tests.support import REFEREE

needs_sandbox = pytest.mark.skipif(choose_tier("auto") == "none", reason="no sandbox works here")

SETTINGS = {
    "game": "othello",
    "time": "5s",
    "roster": "roster.csv",
    "references": {"easy": "builtin:random"},
    "uploads": {"per-day": 500, "max-size": "2M"},
}
GOOD = "def choose_move(state):\n    return state.moves()[0]\n"
BROKEN = "def choose_move(state)\n"


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def write_ladder(folder, teams=("red", "blue"), roster=None, **settings):
    roster = roster or "name,team\n" + "".join(f"{team} one,{team}\n" for team in teams)
    (folder / "roster.csv").write_text(roster)
    settings = SETTINGS | {key.replace("_", "-"): value for key, value in settings.items()}
    (folder / "ladder.yml").write_text(json.dumps(settings, indent=1))
    return folder / "ladder.yml"


def links_in(out):
    rows = csv.DictReader((out / "links.csv").read_text("utf-8-sig").splitlines())
    return {row["name"]: row["link"] for row in rows}


def fetch(url, body=None, headers=(), handlers=()):
    """The status, the body and the headers."""
    try:
        opener = build_opener(ProxyHandler({}), *handlers)
        reply = opener.open(Request(url, body, dict(headers)), timeout=60)
    except HTTPError as refusal:
        reply = refusal
    with reply:
        return reply.status, reply.read(), reply.headers


def api(link, path, body=None):
    url, token = link.rsplit("/in/", 1)
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/octet-stream"}
    status, data, _ = fetch(f"{url}/api/{path}", body, headers)
    return status, json.loads(data)


class Server:
    """It may be started again, on the same port and folder."""

    def __init__(self, folder, *words, out=None, program=(REFEREE,)):
        self.folder, self.out, self.port = folder, out or folder / "out", free_port()
        words = words or ("ladder.yml",)
        self.command = [*program, "ladder", *words, "--out", self.out, "--port", str(self.port)]
        self.url, self.process = f"http://127.0.0.1:{self.port}", None

    def launch(self, **options):
        self._before = len(self.said())
        with (self.folder / "said.txt").open("a") as said:
            self.process = subprocess.Popen(
                self.command, cwd=self.folder, stdout=said, stderr=said, **options
            )

    def start(self, **options):
        self.launch(**options)
        until(lambda: "Ctrl-C" in self.said()[self._before :] or self.process.poll() is not None)
        assert self.process.poll() is None, self.said()
        self.links = links_in(self.out)
        return self

    def said(self):
        return file.read_text() if (file := self.folder / "said.txt").exists() else ""

    def kill(self):
        self.process.kill()
        self.process.wait()

    def rows(self, query, *values):
        with closing(sqlite3.connect(f"file:{self.out}/results.db?mode=ro", uri=True)) as sql:
            return sql.execute(query, values).fetchall()

    def count(self, table):
        return self.rows(f"SELECT count(*) FROM {table}")[0][0]

    def descendants(self):
        """The ids of the processes that it has now, however deep."""
        children = {}
        for stat in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError):
                parent = int(stat.read_text().rpartition(")")[2].split()[1])
                children.setdefault(parent, []).append(int(stat.parent.name))
        found = list(children.get(self.process.pid, ()))
        for pid in found:
            found += children.get(pid, ())
        return found

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            try:
                self.process.wait(60)
            finally:
                self.kill()


def identity(pid):
    """Tells a live process from a later one with its number. None once it has ended."""
    with suppress(OSError):
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return None if fields[0] == "Z" else (pid, fields[19])


def program_of(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/comm").read_text().strip()


def still_running(identities):
    return [each for each in identities if each and identity(each[0]) == each]


def block_of(page, language):
    (block,) = re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text())
    return block
