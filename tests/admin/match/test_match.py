from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.admin.cases.judging import judge_script
from referee.admin.cases.reading import read_case
from referee.admin.match.log_xml import read_log, write_log
from referee.admin.match.replay import verify_log
from referee.engine.files.errors import RefereeError
from referee.engine.files.text import Source
from referee.proxy.protocol.rules import CRASHED, TIMEOUT
from tests.players import CONNECT_FOUR, local_log, local_match

SHORT = {"battles": 2, "battle-turns": 12}
DEAD = CRASHED.broken("It exited.")


def places(log):
    return [(player.rank, player.outcome) for player in log.result.players]


def lapse(number, what):
    return {"lapses": {number: what}}


def test_a_foul_removes_the_player_and_the_others_play_on():
    match, bots = local_match("squadron", [lapse(2, b"<PASS/>"), {}, lapse(6, DEAD), {}], 1, SHORT)
    players = match.run().result.players
    assert [players[0].rank, players[2].rank] == [4, 3]  # The later the foul, the higher.
    assert [player.foul and player.foul.rule for player in players] == [
        "unknown-message",
        None,
        "crashed",
        None,
    ]
    assert match.turns == 24
    assert bots[0].heard[-2].startswith("<CONTRACT msg=")
    assert bots[0].heard[-2].endswith('rule="unknown-message"/>')
    assert all(bot.closed and bot.heard[-1].startswith("<TEND") for bot in bots)


@pytest.mark.parametrize("game", ["squadron", CONNECT_FOUR])
@pytest.mark.parametrize("second", [lapse(0, DEAD), lapse(1, DEAD), lapse(1, b"<FALSE/>")])
def test_two_dead_bots_both_lose(game, second):
    log = local_log(game, [lapse(0, TIMEOUT.broken("Nothing came.")), second])
    assert places(log) == [(1, "defeat"), (1, "defeat")]
    assert log.result.players[0].foul[:3] == ("TIMING", "startup-timeout", 0)


def test_resigning_loses_without_a_foul():
    log = local_log(CONNECT_FOUR, [lapse(3, b"<RESIGN/>"), {}])
    assert places(log) == [(2, "defeat"), (1, "victory")]
    assert (log.result.turns, log.result.players[0].foul) == (2, None)


def test_equal_scores_draw():
    free = {"battles": 1, "battle-turns": 1, "fighter-card": 0, "bomber-card": 0}
    free |= {"fighter-squadron": 0, "bomber-squadron": 0}
    assert places(local_log("squadron", options=free)) == [(1, "draw"), (1, "draw")]


def test_a_game_clock_runs_down_and_gains_its_increment():
    match, bots = local_match(CONNECT_FOUR, [{"seconds": 3.0}, {}], time="60s+1s")
    log = match.run()
    times = [line.split('time="')[1].split('"')[0] for line in bots[0].heard if "time=" in line]
    assert times[:3] == ["57", "55", "53"]  # The 3 s that it spent on START count too.
    assert 'time="57" increment="1"' in bots[0].heard[2]
    assert verify_log(read_log(write_log(log), "log", CONNECT_FOUR)) is None


def test_last_holds_the_moves_since_the_seats_previous_turn():
    first = {"lapses": {0: b"<REGISTER name='a' legal='true'/>", 2: b"<MOVE text='1'/>"}}
    match, bots = local_match(CONNECT_FOUR, [first, lapse(2, b"<MOVE text='7'/>")])
    match.run()
    assert bots[0].heard[1] == '<START game="connect-four" seat="0" seats="2" position="//////"/>'
    assert (
        bots[0].heard[3] == '<TURN position="x//////o" last="1 7" time="5" moves="1 2 3 4 5 6 7"/>'
    )


def test_only_bots_that_ask_get_events():
    match, bots = local_match("squadron", [{"events": True}, {}], 1, SHORT)
    match.run()
    assert sum('<EVENT type="play"' in line for line in bots[0].heard) == match.turns
    assert not any("EVENT" in line or "TABLE" in line for line in bots[1].heard)


def test_a_game_that_raises_is_our_failure(tmp_path):
    source = Path(CONNECT_FOUR).read_text().replace("+= DISCS[self.to_move()]", "+= 1 / 0")
    (tmp_path / "broken.py").write_text(source)
    match, bots = local_match(str(tmp_path / "broken.py"))
    with pytest.raises(RefereeError, match="ZeroDivisionError"):
        match.run()
    assert all(bot.closed for bot in bots)


WORDS = ["RET", "END", "LIST", "SQUADRON", "ATTACK", "VICTORY", "FALSE", "TRUE", "EXCHANGE", "RAW"]
WORDS += [
    "MOVE text='9'",
    "MOVE text='&#9;é'",
    "TURN-GET-CARDS-FROM-STACK no='٣'",
    "TURN",
    "OPTION",
]
WORDS += ["TURN-GET-A-CARD-FROM-DECK", "AIRCRAFT NAME='I-16' TAG='1'", "KEEPEM TAG='9'", "POSITION"]
ELEMENTS = st.recursive(
    st.sampled_from(["", "", "x", "<!--\r\n-->"]),
    lambda inner: st.builds(
        lambda word, parts: f"<{word}>{''.join(parts)}</{word.split()[0]}>",
        st.sampled_from(WORDS),
        st.lists(inner, max_size=3),
    ),
)
RUBBISH = st.one_of(
    ELEMENTS.map(str.encode).filter(bool),
    st.binary(min_size=1, max_size=30),
    st.sampled_from([DEAD, b"<RET>", b"<RET>" + b"x" * 70_000, b" " * 70_000, b"]]>"]),
)


@settings(max_examples=250)
@given(st.sampled_from(["squadron", CONNECT_FOUR]), st.integers(0, 5), RUBBISH)
def test_any_bytes_give_a_foul_whose_case_and_log_repeat_it(game, when, rubbish):
    options = SHORT | {"exchange": when % 2} if game == "squadron" else {}
    log = local_log(game, [lapse(when, rubbish), {}], options=options)
    assert log.result.players[1].foul is None
    stored = read_log(write_log(log), "log", CONNECT_FOUR)
    assert verify_log(stored) is None
    assert stored.result == log.result
    if foul := log.result.players[0].foul:
        verdict = judge_script(read_case(Source("case", stored.cases[0]), CONNECT_FOUR))
        assert (verdict.status, verdict.actual, verdict.rule) == ("pass", foul.kind, foul.rule)


def test_a_listed_move_with_a_space_is_the_games_failure_and_no_foul():
    match, _ = local_match(CONNECT_FOUR)
    match.state.moves = lambda: ["1", "drop 2"]
    with pytest.raises(RefereeError, match="a space in it, 'drop 2'"):
        match.run()


@settings(max_examples=60)
@given(
    st.sampled_from([("squadron", 3), ("chess", 2), ("tron", 3), ("2048", 1), (CONNECT_FOUR, 2)]),
    st.lists(
        st.tuples(st.integers(0, 9), st.sampled_from([b"<RESIGN/>", DEAD])), min_size=3, max_size=3
    ),
)
def test_a_match_is_the_same_whether_or_not_it_is_watched(table, lapses):
    game, seats = table
    bots = [lapse(*each) | {"events": True, "seconds": 0.0123456} for each in lapses[:seats]]
    options = SHORT if game == "squadron" else {}
    seen = []
    for observers in ([], [lambda event: None]):
        match, channels = local_match(game, bots, options=options, time="10s+1s")
        seen.append((write_log(match.run(observers)), [bot.heard for bot in channels]))
    assert seen[0] == seen[1]
