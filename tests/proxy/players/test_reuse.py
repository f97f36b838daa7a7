"""A kept process, from one match to the next."""

import os
import signal
import time

import pytest

from referee.admin.match.play import bot_seed, play_match
from referee.admin.match.settings import match_settings
from referee.admin.series.pools.local import usable_cores
from referee.engine.registry import find_game
from referee.proxy import procfs
from referee.proxy.intake import BotBuilder
from referee.proxy.players.reuse import shelf as shelves
from referee.proxy.sandbox import choose_tier, messages, run
from tests.engines import fouls
from tests.launching import eventually, marked, usable
from tests.reusing import bot, engine, reports

pytestmark = pytest.mark.skipif(not run.HAS_SUPERVISORS, reason="reuse needs Linux")
both_kinds = pytest.mark.parametrize("kind", [bot, engine])


class Table:
    """The bot under test has White, against an engine that is no trouble."""

    def __init__(self, shelf):
        self.shelf, self.mark = shelf, f"mark{os.urandom(6).hex()}"

    def seat(self, kind, deeds="", tier=None, reuse=True, **limits):
        builder = BotBuilder(tier := tier or choose_tier("auto"))
        self.bots = [builder.prepare(kind(f"{deeds} {self.mark}"), "ada")]
        self.bots.append(builder.prepare(engine(), "rival"))
        settings = match_settings(find_game("chess"), 2, sandbox=tier, **{"time": "30s"} | limits)
        self.settings = settings._replace(reuse=reuse)

    def play(self, seed=1):
        self.log = play_match(self.settings, self.bots, seed)
        (report,) = reports(self.log.stderr[0])
        return report

    def ages(self, count):
        """Which match of its process each of these was. None may have a foul."""
        ages = []
        for _ in range(count):
            ages.append(self.play().match)
            assert fouls(self.log) == [None, None]
        return ages

    def pids(self):
        return [p for p in marked(self.mark) if b"python" in procfs.read(f"/proc/{p}/comm")]


@pytest.fixture
def table():
    table = Table(shelves.Shelf())
    with table.shelf.in_use():
        yield table
    table.shelf.clear()
    assert not marked(table.mark)


@pytest.mark.parametrize("tier", ["bwrap", "landlock", "none"])
@both_kinds
def test_notes_are_found_only_where_reuse_is_allowed(table, kind, tier):
    table.seat(kind, "child", usable(tier), reuse=False)
    assert [table.play().found for _ in range(2)] == [[], []]
    assert not marked(table.mark)
    table.seat(kind, "child", tier)
    assert [table.play().found for _ in range(2)] == [[], ["memory", "scratch", "child"]]


@pytest.mark.parametrize(("deeds", "reuse"), [("child", None), ("child modest", True)])
def test_a_bot_needs_both_its_offer_and_the_operators_word(table, deeds, reuse):
    table.seat(bot, deeds, reuse=reuse)
    assert [table.play().found for _ in range(2)] == [[], []]
    assert "reuse None" in table.log.stderr[0]


def test_each_match_has_its_own_seed_and_its_own_stderr(table):
    table.seat(bot)
    for number, seed in enumerate((5, 6, 5), 1):
        assert table.play(seed).seed == bot_seed(seed, 0)
        first, last = table.log.stderr[0].splitlines(keepends=True)
        assert last == f"end of match {number}, reuse true\n"
        assert table.log.stderr_turns[0] == [(0, len(first)), (3, len(last))]


def test_an_engine_in_both_seats_has_two_processes(table):
    table.seat(engine)
    table.bots[1] = table.bots[0]
    processes = []
    for _ in range(2):
        table.play()
        processes.append({each.process for each in reports("".join(table.log.stderr.values()))})
    assert len(processes[0]) == 2 and processes[0] == processes[1]


@both_kinds
def test_a_foul_ends_the_offenders_process_and_its_log_says_that_it_was_reused(table, kind):
    table.seat(kind, "cheat=2")
    assert (table.play().match, table.play().match) == (1, 2)
    assert fouls(table.log)[0] and not marked(table.mark)
    assert table.log.stderr[0].startswith("[This process was reused, after 1 match.]\n")
    assert table.ages(1) == [1]
    assert reports(table.log.stderr[1])[0].match == 3


@pytest.mark.parametrize("deed", ["quit", "stale", "late"])
@both_kinds
def test_one_that_misbehaves_between_matches_is_replaced_without_a_foul(table, kind, deed):
    table.seat(kind, deed)
    assert table.ages(2) == [1, 1]


def test_one_that_hangs_between_matches_is_soon_kept_no_more(table, monkeypatch):
    monkeypatch.setattr("referee.proxy.players.reuse.loan._MOST_FAILURES", 1)
    table.seat(engine, "hang", startup="1s")
    assert table.ages(1) == [1] and table.pids()
    assert table.ages(1) == [1] and not table.pids()


@pytest.mark.parametrize("victim", ["bot", "supervisor"])
def test_one_that_is_killed_while_it_waits_is_replaced_without_a_foul(table, victim):
    table.seat(engine, tier="none")
    table.play()
    (pid,) = table.pids()
    os.kill(pid if victim == "bot" else procfs.stat(pid).parent, signal.SIGKILL)
    assert table.ages(2) == [1, 2]


def test_a_waiting_bot_and_its_child_get_no_cpu(table):
    table.seat(bot, "child")
    table.play()
    assert eventually(lambda: [procfs.stat(pid).state for pid in table.pids()] == [b"T", b"T"])
    used = procfs.cpu_times(table.pids())
    time.sleep(0.3)  # Long enough for its supervisor to look.
    assert procfs.cpu_times(table.pids()) == used
    assert table.ages(1) == [2]


def test_a_quick_bot_is_seldom_weighed_yet_always_stopped(table, monkeypatch):
    sent, send = [], messages.send
    monkeypatch.setattr(messages, "send", lambda *given: (sent.append(given[1]), send(*given)))
    table.seat(engine, "quiet")
    table.bots[1], pids = table.bots[0], set()
    for seed in range(30):
        assert fouls(play_match(table.settings, table.bots, seed)) == [None, None]
        assert eventually(lambda: [procfs.stat(pid).state for pid in table.pids()] == [b"T", b"T"])
        pids.update(table.pids())
    assert len(pids) == 2 and 2 <= sum(isinstance(each, messages.Keep) for each in sent) < 40
    os.kill(min(pids), signal.SIGKILL)
    for _ in range(2):
        assert fouls(play_match(table.settings, table.bots, 0)) == [None, None]
        table.shelf.settle()
    assert pids.intersection(table.pids()) == {max(pids)}


def test_one_that_wakes_itself_is_ended(table):
    table.seat(engine, "restless")
    table.play()
    assert eventually(lambda: not marked(table.mark))
    assert table.ages(1) == [1]


@pytest.mark.parametrize(
    ("limit", "rule"), [("memory", "out-of-memory"), ("scratch", "out-of-disk")]
)
def test_what_built_up_earlier_is_no_foul_but_a_matchs_own_excess_is(table, limit, rule):
    table.seat(engine, f"{limit}1=12 {limit}2=54 linger2=200", **{limit: "64M"})
    assert table.ages(3) == [1, 2, 1]  # With 66M in its second match, it is past the limit.
    table.seat(engine, f"{limit}1=12 {limit}2=70 linger2=20000", **{limit: "64M"})
    assert table.ages(1) == [1]
    table.play()
    assert fouls(table.log) == [("CONTRACT", rule), None]


def test_one_that_has_grown_by_a_quarter_of_the_limit_is_replaced(table):
    table.seat(engine, "memory1=10 memory2=10", memory="64M")
    assert table.ages(3) == [1, 2, 1]


def test_other_settings_and_other_names_get_other_processes(table):
    table.seat(engine)
    first = table.play()
    table.seat(engine, memory="256M")
    assert table.ages(1) == [1]
    table.seat(engine)
    table.bots[0] = table.bots[0]._replace(name="twin")
    assert table.ages(1) == [1]
    table.seat(engine)
    table.settings = table.settings._replace(position=find_game("chess").start(2, 0).position())
    assert table.play()[:2] == (first.process, 2)


def test_the_shelf_is_bounded(table, monkeypatch):
    monkeypatch.setattr(shelves, "MOST_KEPT", 3)
    table.seat(engine)
    for name in "abcd":
        table.bots[0] = table.bots[0]._replace(name=name)
        table.play()
    assert len(table.pids()) == 2 and table.shelf.crowd() == {"c", "d", "rival"}


@pytest.mark.skipif(usable_cores() < 2, reason="it needs two cores")
def test_a_kept_process_moves_to_the_core_of_its_next_match(table):
    table.seat(bot, "child")
    allowed = os.sched_getaffinity(0)
    try:
        for number, core in enumerate(sorted(allowed)[:2], 1):
            os.sched_setaffinity(0, {core})
            assert table.ages(1) == [number]
            assert [os.sched_getaffinity(pid) for pid in table.pids()] == [{core}, {core}]
    finally:
        os.sched_setaffinity(0, allowed)
