"""What the ladder's benchmark needs of a site: to start it, to visit it, and to age its store."""

import csv
import json
import re
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.cookiejar import CookieJar
from pathlib import Path
from typing import Any, NamedTuple
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

# The tables that hold a match, and the columns in which a copy differs from the original.
_NUMBERED = {
    "deals": ("id", "number"),
    "ladder_deals": ("deal",),
    "matches": ("id", "deal"),
    "seats": ("match",),
    "appearances": ("match",),
}


class Site(NamedTuple):
    out: Path
    links: dict[str, str]

    def rows(self, query: str) -> list[Any]:
        with closing(sqlite3.connect(f"file:{self.out}/results.db?mode=ro", uri=True)) as sql:
            return sql.execute(query).fetchall()

    def count(self, table: str) -> int:
        return int(self.rows(f"SELECT count(*) FROM {table}")[0][0])


@contextmanager
def running(file: Path, out: Path) -> Iterator[Site]:
    command = [sys.executable, "-m", "referee", "ladder", str(file), "--out", str(out)]
    with subprocess.Popen([*command, "--port", "0"], stdout=subprocess.PIPE) as process:
        try:
            if not (process.stdout and process.stdout.readline()):
                raise SystemExit("the ladder did not start")
            rows = csv.DictReader((out / "links.csv").read_text().splitlines())
            yield Site(out, {row["name"]: row["link"] for row in rows})
        finally:
            process.terminate()


class Visitor:
    """One person, signed in. Any answer but a success raises."""

    def __init__(self, link: str) -> None:
        self._url, self._token = link.rsplit("/in/", 1)
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
        self._opener.open(link).close()

    def page(self, path: str) -> str:
        with self._opener.open(self._url + path, timeout=120) as reply:
            return str(reply.read().decode())

    def seconds_for(self, path: str) -> float:
        started = time.perf_counter()
        self.page(path)
        return time.perf_counter() - started

    def link_to(self, pattern: str, on: str) -> str | None:
        found = re.search(f'href="({pattern})"', self.page(on))
        return found[1] if found else None

    def upload(self, name: str, data: bytes, key: str = "") -> int:
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/zip"}
        query = f"name={name}&key={key}" if key else f"name={name}"
        request = Request(f"{self._url}/api/uploads?{query}", data, headers)
        with self._opener.open(request, timeout=120) as reply:
            return int(json.load(reply)["version"])


def copy_matches(out: Path, total: int) -> None:
    """Adds copies of the ranked deals, with no logs, until about `total` matches are stored."""
    with closing(sqlite3.connect(out / "results.db")) as sql, sql:
        while (stored := sql.execute("SELECT count(*) FROM matches").fetchone()[0]) < total:
            (shift,) = sql.execute("SELECT max(id) FROM matches").fetchone()
            sql.execute("DROP TABLE IF EXISTS temp.chosen")
            query = """CREATE TEMP TABLE chosen AS SELECT id FROM matches WHERE deal IN (
                SELECT deal FROM ladder_deals WHERE purpose = 'ranked' ORDER BY deal DESC LIMIT ?
            )"""
            sql.execute(query, ((total - stored + 1) // 2,))
            for table, shifted in _NUMBERED.items():
                names = [row[1] for row in sql.execute(f"PRAGMA table_info({table})")]
                values = (f"{name} + {shift}" if name in shifted else name for name in names)
                copies = f"SELECT {', '.join(values)} FROM {table} WHERE {shifted[0]} IN chosen"
                if not sql.execute(f"INSERT INTO {table} {copies}").rowcount:
                    raise SystemExit("no ranked match was played, so there is none to copy")
