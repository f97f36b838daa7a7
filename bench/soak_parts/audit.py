"""Compares what is stored with what the bots said that they did."""

import json
import os
import re
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bench.measure import report
from bench.soak_parts.host import REFEREE, Host
from referee.admin.contest.logs import find_logs

_SAID = re.compile(r"^soak (\w+) (\S+)$", re.MULTILINE)
_MOST_DESCRIPTORS = 128  # A worker holds some for each process that it keeps.


class Seat(NamedTuple):
    match: str
    name: str
    called: str | None  # The rule of its foul.
    said: dict[str, str]


class Audit:
    def __init__(self, host: Host) -> None:
        self.passed, self._host = True, host
        self.seats: list[Seat] = []
        self._seatings: set[tuple[object, ...]] = set()
        for found in find_logs(host.out, superseded=True):
            log = found.read()
            self._seatings.add((log.result.seed, *(player.name for player in log.result.players)))
            for at, player in enumerate(log.result.players):
                said = dict(_SAID.findall(log.stderr.get(at, "")))
                self.seats.append(
                    Seat(found.name, player.name, player.foul and player.foul.rule, said)
                )

    def check(self, what: str, figure: str, target: str, met: bool) -> None:
        report(f"  {what}", figure, target, met)
        self.passed &= met

    def none(self, what: str, found: Sequence[object]) -> None:
        self.check(what, " ".join(map(str, [len(found), *found[:3]])), "0", not found)

    def saying(self, key: str) -> Iterator[tuple[str, str]]:
        """Each bot's name, and what it said in one match."""
        return ((seat.name, seat.said[key]) for seat in self.seats if key in seat.said)

    def check_all(self, matches: int, kills: int) -> None:
        """At least so many `matches`. A contest's own check adds that there are no more."""
        host, stored = self._host, self._host.matches()
        self.check("Kills", str(host.kills), str(kills), host.kills == kills)
        replay = subprocess.run([REFEREE, "verify", host.out, "--json"], capture_output=True)
        counts = len(stored), len(self._seatings), json.loads(replay.stdout)["verified"]
        figure = "{} stored, {} distinct, {} verified".format(*counts)
        self.check("Matches", figure, f"{matches} each", set(counts) == {max(matches, counts[0])})
        self.none("Lost or changed after a kill", sorted(row[0] for row in host.seen - stored))
        self.none("Damage", [row for row in host.rows("PRAGMA integrity_check") if row != ("ok",)])
        fouls = Counter(seat.called for seat in self.seats if seat.called)
        self.check("Fouls", str(dict(fouls.most_common())), "some", bool(fouls))
        wrong = [seat for seat in self.seats if seat.called != seat.said.get("breaks")]
        self.none("Wrong verdicts", wrong)
        files = os.listdir(host.folder / "tmp")
        left = f"{host.left_running} processes, {len(files)} temporary files {files[:3] or ''}"
        self.check("Left behind", left.rstrip(), "none", not host.left_running and not files)
        most, target = host.descriptors, f"under {_MOST_DESCRIPTORS}"
        self.check("Most descriptors in a process", str(most), target, 0 < most < _MOST_DESCRIPTORS)

    def check_reuse(self, kind: str, names: Sequence[str]) -> None:
        ages = [int(age) for name, age in self.saying("match") if name in names]
        reused = sum(age > 1 for age in ages)
        figure = f"{reused} of {len(ages)} seats, one for {max(ages, default=0)} matches"
        self.check(f"Reused processes of {kind}", figure, "some", reused > 0)

    def check_warm_start(self) -> None:
        starts = [warm == "1" for _, warm in self.saying("warm")]
        figure = f"{sum(starts)} of {len(starts)} seats"
        self.check("Warm starts", figure, "most", sum(starts) > len(starts) / 2)
        draws = Counter([*self.saying("random"), *self.saying("numpy")])
        self.none("Random numbers that a bot drew twice", [d for d in draws if draws[d] > 1])
