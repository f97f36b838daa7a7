"""A ladder that is killed during uploads, builds, trials and ranked matches."""

import csv
import hashlib
import json
import time
from contextlib import suppress
from http.client import HTTPException
from threading import Thread
from typing import NamedTuple
from urllib.error import HTTPError

from bench.ladder_site import Visitor
from bench.soak_parts.audit import Audit
from bench.soak_parts.bots import ENVIRONMENT, c_bot, function_bot
from bench.soak_parts.host import Host

_TEAMS = [f"team{number}" for number in range(6)]
_LADDER = {
    "game": "othello",
    "time": "400ms",
    "memory": "192M",
    "reuse": True,
    "environment": ENVIRONMENT,
    "roster": "roster.csv",
    "uploads": {"per-day": 500},
}
# Uploaded in turn: the file, its code, and the verdict. None leaves that to the fouls of its trial.
_BOTS = [
    ("bot.py", function_bot("sound"), "accepted"),
    ("bot.c", c_bot("reused", "sound"), "accepted"),
    ("bot.py", function_bot("slips"), None),
    ("bot.c", c_bot("reused", "tires"), None),
    ("bot.py", function_bot("sleeps"), "rejected"),
    ("bot.c", c_bot("reused", "detaches"), "accepted"),
    ("bot.c", "This does not compile.\n", "rejected"),
    ("bot.py", function_bot("detaches"), "accepted"),
    ("bot.c", c_bot("reused", "crashes"), "rejected"),
]
_MATCHES_AN_UPLOAD = 15
_IDLE = 5  # Seconds without a match, after which another upload wakes the ladder.


class _Upload(NamedTuple):
    team: str
    file: str
    code: bytes
    verdict: str | None


class _Students:
    """An upload that got no answer is sent again with its key, as `referee submit` does."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self.uploads: list[_Upload] = []
        self.answers: list[int] = []  # The version of each.
        self.refusals: list[int] = []
        self._progress = 0, time.monotonic()

    def add(self) -> None:
        number = len(self.uploads)
        file, code, verdict = _BOTS[number % len(_BOTS)]
        code += f"{'#' if file == 'bot.py' else '//'} {number}\n"
        self.uploads.append(_Upload(_TEAMS[number % len(_TEAMS)], file, code.encode(), verdict))

    def send(self) -> None:
        rows = csv.DictReader((self._host.out / "links.csv").read_text("utf-8-sig").splitlines())
        links = {row["name"]: row["link"] for row in rows}
        with suppress(OSError, HTTPException, ValueError):
            for team, file, code, _ in self.uploads[len(self.answers) :]:
                try:
                    version = Visitor(links[team]).upload(file, code, key=str(len(self.answers)))
                except HTTPError as refusal:
                    self.refusals.append(refusal.code)
                    raise
                self.answers.append(version)

    def keep_busy_until(self, due: float) -> None:
        def is_due() -> bool:
            stored, now = self._host.count("matches"), time.monotonic()
            idle = stored == self._progress[0] and now > self._progress[1] + _IDLE
            if idle or stored != self._progress[0]:
                self._progress = stored, now
            if idle or len(self.uploads) < 3 + stored // _MATCHES_AN_UPLOAD:
                self.add()
            if len(self.answers) < len(self.uploads):
                self.send()
            return stored >= due

        self._host.wait_for(is_due)


def ladder(host: Host, matches: int, kills: int) -> Audit:
    (host.folder / "roster.csv").write_text("\n".join(["name", *_TEAMS]))
    (host.folder / "ladder.yml").write_text(json.dumps(_LADDER))
    students, command = _Students(host), ("ladder", "ladder.yml", "--port", "0")
    for _ in range(kills):
        with host.running(*command):
            if not host.kills_at_start():
                host.wait_for(lambda: "Ctrl-C" in host.said())
                students.keep_busy_until(host.next_kill(matches, kills))
                students.add()
                (sending := Thread(target=students.send)).start()
                time.sleep(host.chance.random() ** 3 * 0.5)  # Half of them come within 60 ms.
                host.process.kill()
                sending.join()
    with host.running(*command):
        host.wait_for(lambda: "Ctrl-C" in host.said())
        students.keep_busy_until(matches)
        host.wait_for(lambda: not host.count("versions WHERE state = 'waiting'"))
        host.process.terminate()
        host.wait_for(lambda: False)
    audit = Audit(host)
    audit.check_all(matches, kills)
    audit.check_reuse("bots that offer it", _TEAMS)
    audit.check_warm_start()
    _check_uploads(host, students, audit)
    return audit


def _check_uploads(host: Host, students: _Students, audit: Audit) -> None:
    query = """SELECT versions.id, teams.name, number, version_files.name, version_files.digest,
            state, EXISTS (SELECT 1 FROM appearances JOIN seats USING (match, seat)
                WHERE version = versions.id AND purpose = 'trial' AND foul_kind NOT NULL)
        FROM versions JOIN teams ON teams.id = team JOIN version_files ON version = versions.id
        ORDER BY versions.id"""
    rows = host.rows(query)
    sent = [
        (upload.team, number, upload.file, hashlib.sha256(upload.code).hexdigest())
        for upload, number in zip(students.uploads, students.answers, strict=False)
    ]
    whole = len(sent) == len(students.uploads) and sent == [row[1:5] for row in rows]
    figure = f"{len(students.uploads)} sent, {len(rows)} stored"
    audit.check("Uploads", figure, "each stored once, as sent", whole)
    audit.none("Uploads refused", students.refusals)
    wrong = [
        (upload.team, number, state)
        for upload, (_, _, number, _, _, state, fouled) in zip(students.uploads, rows, strict=False)
        if state != (upload.verdict or ("rejected" if fouled else "accepted"))
    ]
    audit.none("Uploads misjudged", wrong)
    trials = "ladder_deals JOIN matches USING (deal) WHERE purpose = 'trial' GROUP BY cause"
    audit.none("Trials doubled", host.rows(f"SELECT cause FROM {trials} HAVING count(*) > 2"))
    audit.none("Failures of the server", host.rows("SELECT job, message FROM troubles"))
