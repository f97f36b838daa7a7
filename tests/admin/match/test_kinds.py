"""Matches of simultaneous, solo, unwritable, observed and unlisted games."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from random import Random

import numpy
import pytest
from hypothesis import Phase, given, settings, strategies
from lxml import etree

import referee
from referee.admin.cases.judging import judge_script
from referee.admin.cases.reading import read_case
from referee.admin.match.log_xml import read_log, write_log
from referee.admin.match.match import Match
from referee.admin.match.replay import transcript, verify_log
from referee.admin.match.settings import match_settings
from referee.engine.files.errors import InputError, RefereeError
from referee.engine.files.text import Source
from referee.engine.kinds import can_be_lost, default_measure
from referee.engine.registry import find_game
from referee.proxy.players.player import ProxyPlayer
from referee.proxy.players.transport.remote import SocketChannel
from referee.proxy.protocol.message import element
from referee.proxy.protocol.rules import TIMEOUT
from tests.players import CONNECT_FOUR, LocalBot
from tests.support import ROOT
from tests.test_schema import ADMIN, CASES

AUCTION, CLIMB = (str(ROOT / "tests/games" / name) for name in ("auction.py", "climb.py"))
FIRST_TURN = 2  # A bot's messages before it are REGISTER and the answer to START.
RESIGN, RUBBISH = b"<RESIGN/>", b"<MOVE text='?'/>"


class Bot(LocalBot):
    """Bids too, and notes on `timeline` what it is sent and when it is read."""

    def __init__(self, game, seat, timeline, **options):
        super().__init__(game, **{"seed": seat, "events": True} | options)
        self._seat, self._timeline = seat, timeline

    def send(self, data):
        self._timeline.append((self._seat, data))
        if b' moves=""' not in data:
            super().send(data)
            return
        self.heard.append(data.decode().strip())
        value = json.loads(etree.fromstring(data).get("observation"))["value"]
        self._outbox.append(
            element("MOVE", text=json.dumps({"bid": self._chance.randint(0, value)}))
        )

    def read(self):
        self._timeline.append((self._seat, None))
        return super().read()

    def got(self, tag):
        return [dict(node.attrib) for node in map(etree.fromstring, self.heard) if node.tag == tag]


def play(name, bots, seed=1, options=None, timeline=None, **given):
    game, timeline = find_game(name, options), [] if timeline is None else timeline
    channels = [Bot(game, seat, timeline, **bot) for seat, bot in enumerate(bots)]
    players = [ProxyPlayer(f"p{seat}", channel) for seat, channel in enumerate(channels)]
    return Match(match_settings(game, len(bots), **given), players, seed).run(), channels


def saying(*answers):
    texts = [element("MOVE", text=a).encode() if isinstance(a, str) else a for a in answers]
    return {"lapses": dict(enumerate(texts, FIRST_TURN))}


def places(log):
    return [(player.rank, player.outcome) for player in log.result.players]


def stored(log):
    return read_log(write_log(log), "log", log.settings.game.plugin)


def edited(tmp_path, game, old, new):
    with open(game) as file:
        text = file.read()
    assert old in text
    (tmp_path / "game.py").write_text(text.replace(old, new))
    return str(tmp_path / "game.py")


@settings(max_examples=60, derandomize=True, deadline=None, database=None, phases=[Phase.generate])
@given(
    strategies.sampled_from([("dilemma", 2), ("tron", 2), ("tron", 4), (AUCTION, 3)]),
    strategies.integers(0, 99),
    strategies.data(),
)
def test_no_message_depends_on_a_choice_that_is_pending(table, seed, data):
    name, seats = table
    options = {"size": 6} if name == "tron" else {"rounds": 3}
    bots, timeline = [{"seed": seed + seat} for seat in range(seats)], []
    log, _ = play(name, bots, seed, options, timeline, time="9s+1s")
    asked = [answer.turn for answer in log.answers]
    pending = [at for at, turn in enumerate(asked) if turn and asked.count(turn) > 1]
    at = data.draw(strategies.sampled_from(pending))
    seat = log.answers[at].seat
    moves = {"dilemma": ["cooperate", "defect"], "tron": ["up", "down", "left", "right"]}
    choices = [element("MOVE", text=move).encode() for move in moves.get(name, ['{"bid": 0}'])]
    other = data.draw(strategies.sampled_from([*choices, RESIGN, RUBBISH, TIMEOUT.broken("Late.")]))
    bots[seat]["lapses"] = {sum(answer.seat == seat for answer in log.answers[:at]): other}
    play(name, bots, seed, options, changed := [], time="9s+1s")
    reads = [index for index, (_, sent) in enumerate(timeline) if sent is None]
    all_chosen = reads[max(i for i, turn in enumerate(asked) if turn == asked[at])] + 1
    assert changed[:all_chosen] == timeline[:all_chosen]


def test_last_starts_with_the_seats_own_move_and_the_end_has_the_view_and_scores():
    bots = saying("cooperate", "cooperate"), saying("defect", "cooperate")
    log, (first, second) = play("dilemma", bots, options={"rounds": 2})
    assert [turn["last"] for turn in first.got("TURN")] == ["", "cooperate defect"]
    assert [turn["last"] for turn in second.got("TURN")] == ["", "defect cooperate"]
    (end,) = first.got("TEND")
    assert end["scores"] == "3 8" and end["position"] != first.got("TURN")[-1]["position"]
    assert log.result.turns == 2 and verify_log(stored(log)) is None


def test_offenders_in_one_step_rank_equally_and_the_others_step_is_played():
    late = saying(TIMEOUT.broken("Late."))
    log, bots = play(AUCTION, [saying(RUBBISH), {}, late, {}])
    assert [rank for rank, _ in places(log)][::2] == [3, 3]
    assert log.result.turns == 6 and len(bots[1].got("TURN") + bots[3].got("TURN")) == 9
    assert "scores" not in bots[0].got("TEND")[0] and "scores" in bots[1].got("TEND")[0]
    assert verify_log(stored(log)) is None


def test_when_all_leave_in_one_step_nobody_wins_and_the_result_says_who_resigned():
    assert places(play("dilemma", [saying(RUBBISH)] * 2)[0]) == [(1, "defeat")] * 2
    log, _ = play("dilemma", [saying(RUBBISH), saying(RESIGN)])
    assert places(log) == [(2, "defeat"), (1, "defeat")]
    assert [player.resigned for player in stored(log).result.players] == [False, True]


def test_a_step_that_a_removal_spoils_is_asked_again(tmp_path):
    cheaper = "self.bidders.remove(seat); self.values = [0] * 3"
    game = edited(tmp_path, AUCTION, "self.bidders.remove(seat)", cheaper)
    log, bots = play(game, [saying(RUBBISH), saying('{"bid": 5}'), {}], options={"rounds": 1})
    assert [turn["observation"] for turn in bots[1].got("TURN")][1] == '{"value":0}'
    assert log.result.turns == 2 and set(log.cases) == {0} and verify_log(stored(log)) is None


@pytest.mark.parametrize("mutant", ["forgets-moves", "refuses-legal-moves", "bad-move-text"])
def test_cases_of_a_simultaneous_game_expose_faulty_admins(mutant):
    step = '<MOVE text="defect"/><MOVE text="cooperate"/><POSITION text="1 5 0 dc"/>'
    root, body = ("CONTRACT", '<MOVE text="?"/>') if mutant == "bad-move-text" else ("ESAC", step)
    case = read_case(Source("case", element(root, body, game="builtin:dilemma")))
    assert (judge_script(case).status, judge_script(case, mutant).status) == ("pass", "fail")


def test_partners_in_a_step_are_each_offered_the_clock_as_it_stood(tmp_path):
    sides = "    def sides(self, seats): return [0, 0, 1, 1]\n    def start"
    game = edited(tmp_path, AUCTION, "    def start", sides)
    _, bots = play(game, [{"seconds": 2.0}, {}, {}, {}], time="20s+0s")
    assert [bot.got("TURN")[0]["time"] for bot in bots] == ["18", "18", "20", "20"]


def test_remote_bots_are_asked_at_once_and_each_on_its_own_clock():
    """Seat 0 answers only once seat 1 has its question. Seat 2 never does."""
    game, pairs = find_game("tron"), [socket.socketpair() for _ in range(3)]
    players = [ProxyPlayer(f"p{at}", SocketChannel(near)) for at, (near, _) in enumerate(pairs)]
    match = Match(match_settings(game, 3, time="1s"), players, 1)
    wires = [far.makefile("rwb", buffering=0) for _, far in pairs]
    for wire, (_, far) in zip(wires, pairs, strict=True):
        far.settimeout(30)
        wire.write(b"<REGISTER name='a'/><TRUE/>")
    with ThreadPoolExecutor(1) as pool:
        log = pool.submit(match.run)
        for wire in reversed(wires):
            next(line for line in wire if line.startswith(b"<TURN"))
        wires[0].write(b"<MOVE text='up'/>" + RESIGN)
        wires[1].write(b"<MOVE text='up'/>" * 2)
        fouls = [player.foul and player.foul.rule for player in log.result().result.players]
    for wire, (_, far) in zip(wires, pairs, strict=True):
        wire.close()
        far.close()
    assert fouls == [None, None, "timeout"]
    assert log.result().turn_times(0)[0].wall < log.result().turn_times(2)[0].wall
    assert verify_log(stored(log.result())) is None


def test_a_seat_is_told_its_observation_and_only_what_the_game_reveals():
    log, bots = play(AUCTION, [{}, {}, {}], seed=4)
    deal = Random(4)
    for bot in bots:
        assert json.loads(bot.got("START")[0]["observation"]) == {"value": deal.randrange(100)}
        assert "observation" in bot.got("TEND")[0]
    for seat, bot in enumerate(bots):
        said = [etree.fromstring(a.said[0]).get("text") for a in log.answers if a.seat == seat]
        told = [move for turn in bot.got("TURN") for move in json.loads(turn["last-json"])]
        assert {move for move in told if "bid" in move} <= set(said)
        assert told[0] == said[FIRST_TURN] and {"keep", "return"} & set(told)
        events = [event for event in bot.got("EVENT") if event["type"] == "move"]
        assert sum("bid" not in event["text"] for event in events) == 3
        assert {event["seat"] for event in events if "bid" in event["text"]} == {str(seat)}
        for line in bot.heard:
            ADMIN.assertValid(etree.fromstring(line))


@pytest.mark.parametrize("position", [None, "after 3 random steps"])
def test_a_foul_without_a_position_is_a_case_of_the_seed_and_the_moves(position):
    greedy_bid = {"lapses": {4: b"""<MOVE text='{"bid": 100}'/>"""}}
    bots = [saying(RUBBISH), {}, {}, saying('{"bid": 0}') | greedy_bid]
    log, _ = play(AUCTION, bots, 2**100, {"rounds": 9}, position=position)
    assert set(log.cases) == {0, 3} and '<REMOVED seat="0"/>' in log.cases[3]
    for seat, text in log.cases.items():
        CASES.assertValid(etree.fromstring(text))
        verdict = judge_script(read_case(Source("case", text), AUCTION))
        assert verdict.status == "pass"
        assert log.result.players[seat].foul.message in verdict.message  # It has the seat's limit.
    assert verify_log(stored(log)) is None


@pytest.mark.parametrize("removed", [(0, 0), (0, 1), (3,)])
def test_a_history_cannot_remove_a_seat_that_a_match_would_not(removed):
    history = element("HISTORY", "".join(element("REMOVED", seat=s) for s in removed), seed=1)
    text = element("CASE", f"{history}<LEGAL/>", game="auction", seats=3)
    with pytest.raises(InputError, match=f"seat {removed[-1]} cannot be removed"):
        read_case(Source("case", text), AUCTION)


def test_a_random_opening_is_told_as_moves_and_any_other_position_is_refused():
    _, (bot,) = play(CLIMB, [{}], position="after 2 random steps")
    first = bot.got("TURN")[0]
    assert bot.got("START")[0]["position"] == "height 0" and len(first["last"].split()) == 2
    assert first["position"] == f"height {sum(map(int, first['last'].split()))}"
    assert play(CLIMB, [{}], position="after 99 random steps")[0].result.turns > 0
    with pytest.raises(InputError, match="no position that reads back"):
        play(CLIMB, [{}], position="height 3")


@pytest.mark.parametrize(
    ("ending", "outcome"), [("won", "victory"), ("lost", "defeat"), ("over", "draw")]
)
def test_a_solo_game_is_won_only_if_it_says_so(ending, outcome):
    log, _ = play(CLIMB, [{}], options={"ending": ending})
    assert places(log) == [(1, outcome)] and verify_log(stored(log)) is None
    assert places(play(CLIMB, [saying(RESIGN)], options={"ending": ending})[0]) == [(1, "defeat")]


def as_a_team(tmp_path):
    team = "(referee.SoloGame):\n    seats, sides = (2,), lambda self, seats: [0, 0]"
    return edited(tmp_path, CLIMB, "(referee.SoloGame):", team)


@pytest.mark.parametrize(
    ("ending", "outcome"), [("won", "victory"), ("lost", "defeat"), ("over", "draw")]
)
def test_a_cooperative_game_is_won_only_if_it_says_so(tmp_path, ending, outcome):
    log, _ = play(as_a_team(tmp_path), [{}, {}], options={"ending": ending})
    assert places(log) == [(1, outcome)] * 2
    winners = [player._replace(outcome="victory") for player in log.result.players]
    as_released = log._replace(result=log.result._replace(players=winners), revision=1)
    assert verify_log(as_released) is None


@pytest.mark.parametrize("verdict", ["victory", "defeat"])
def test_a_scenario_gives_a_team_its_verdict(tmp_path, verdict):
    text = f"(add-trigger (lambda () (if-elapsed '>= 4)) (lambda () (action-{verdict})))"
    log, _ = play(as_a_team(tmp_path), [saying(*"3333"), {}], triggers=Source("s.scm", text))
    assert places(log) == [(1, verdict)] * 2


def test_a_solo_game_is_measured_by_score():
    game = find_game(CLIMB)
    assert (default_measure(game, 1), can_be_lost(game, 1)) == ("score", False)
    assert default_measure(find_game(CONNECT_FOUR), 2) == "wins"


@pytest.mark.parametrize("verdict", ["victory", "defeat", "draw"])
@pytest.mark.parametrize("turn", [2, 4])
def test_a_scenario_gives_a_solo_verdict_even_on_the_last_move(verdict, turn):
    text = f"(add-trigger (lambda () (if-elapsed '>= {turn})) (lambda () (action-{verdict})))"
    log, _ = play(CLIMB, [saying(*"3333")], triggers=Source("s.scm", text))
    assert (log.result.turns, places(log)) == (turn, [(1, verdict)])


def test_triggers_see_the_census_of_a_simultaneous_game():
    text = "(add-trigger (lambda () (if-score 'this '> 0)) (lambda () (action-victory)))"
    log, _ = play(AUCTION, [{}, {}], options={"rounds": 50}, triggers=Source("s.scm", text))
    assert sorted((p.score > 0, p.outcome) for p in log.result.players) == [
        (False, "defeat"),
        (True, "victory"),
    ]


def test_logs_of_the_first_revision_keep_their_solo_victory_and_their_free_start():
    folder = ROOT / "tests/fixtures/logs-v1"
    log = read_log((folder / "solo.xml").read_bytes(), "solo", str(folder / "solo.py"))
    assert places(log) == [(1, "victory")] and verify_log(log) is None
    assert "the replay gives draw" in verify_log(log._replace(revision=2))
    assert 'time="10" increment' in next(line for line in transcript(log, "") if "<TURN" in line)


def test_logs_of_the_second_revision_verify():
    log = read_log((ROOT / "tests/fixtures/logs-v1/revision-2.xml").read_bytes(), "log")
    assert log.revision == 2 and verify_log(log) is None


@pytest.mark.parametrize(
    ("score", "expected"),
    [
        ("numpy.int64(7)", 7),
        ("numpy.float32(0.5)", 0.5),
        ("numpy.array(3)", 3.0),
        ("numpy.bool_(True)", 1.0),
        ("fractions.Fraction(1, 4)", 0.25),
    ],
)
def test_any_kind_of_number_is_a_score(tmp_path, score, expected):
    new = f"import fractions, numpy; return {score}"
    log, _ = play(edited(tmp_path, CLIMB, "return self.height\n", new + "\n"), [{}])
    assert repr(log.result.players[0].score) == repr(expected)


@pytest.mark.parametrize(
    "score",
    ["float('nan')", "-1e999", "'12'", "[1]", "1j", "10**400", "__import__('numpy').ones(1)"],
)
def test_a_score_that_is_no_finite_number_is_the_games_failure(tmp_path, score):
    game = edited(tmp_path, CLIMB, "return self.height\n", f"return {score}\n")
    with pytest.raises(RefereeError, match=r"game\.py:30: the game's score\(\) gave .*finite"):
        play(game, [{}])


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("return self.height\n", "self.height\n", r"game\.py:30: .*None; it must be a finite"),
        ("def score", "def points", r"Ladder has no score\(seat\)"),
    ],
)
def test_a_scored_game_without_a_score_fails_but_excuses_no_foul(tmp_path, old, new, says):
    game = edited(tmp_path, CLIMB, old, new)
    with pytest.raises(RefereeError, match=says):
        play(game, [{}])
    assert play(game, [saying(RUBBISH)])[0].result.players[0].foul


@pytest.mark.parametrize(
    "ending", ["referee.Outcome('', [1, 2])", "referee.Outcome('', 0)", "True"]
)
def test_a_misshapen_outcome_is_the_games_failure(tmp_path, ending):
    game = edited(tmp_path, CLIMB, "return self.ending", f"return {ending}")
    with pytest.raises(RefereeError, match=r"game\.py:33: .*(groups of sides|an Outcome)"):
        play(game, [{}])


def test_an_observation_may_be_numpy_but_must_be_json(tmp_path):
    old, start = ": self.values[seat]}", ": self.values[seat], 'more': "
    _, bots = play(edited(tmp_path, AUCTION, old, start + "__import__('numpy').eye(1)}"), [{}, {}])
    assert json.loads(bots[0].got("START")[0]["observation"])["more"] == [[1.0]]
    (tmp_path / "2").mkdir()
    with pytest.raises(RefereeError, match=r"game\.py:\d+: the game's observation.* must be JSON"):
        play(edited(tmp_path / "2", AUCTION, old, start + "{1}}"), [{}, {}])


def test_a_member_that_hides_one_of_ours_is_named(tmp_path):
    game = edited(
        tmp_path,
        CLIMB,
        "self.height, self.ending = 0,",
        "self.score = self.height = 0; self.ending =",
    )
    with pytest.raises(RefereeError, match=r"Ladder\.score hides the method score\(seat\)"):
        play(game, [{}])


def test_a_game_whose_view_fails_at_the_end_still_ends(tmp_path):
    game = edited(tmp_path, CLIMB, "{self.height}", "{range(10)[self.height]}")
    _, (bot,) = play(game, [{}])
    assert set(bot.got("TEND")[0]) == {"msg", "scores"}


def test_a_small_seed_fits_numpy():
    seeds = {referee.small_seed(2**128 - less) for less in range(1, 50)}
    assert len(seeds) == 49 and all(map(numpy.random.RandomState, seeds))
