from hypothesis import given
from hypothesis import strategies as st

from referee.admin.cases.judging import judge_script
from referee.admin.cases.reading import read_case
from referee.admin.match.events import Moved
from referee.admin.match.match import Match
from referee.admin.match.replay import verify_log
from referee.admin.match.settings import match_settings
from referee.engine.files.text import Source
from referee.engine.games.chess.game import USUAL_START
from referee.engine.registry import find_game
from referee.proxy.bot import Bot, Command
from referee.proxy.players.script import ScriptedChannel
from referee.proxy.players.uci.player import launch_engine
from referee.proxy.protocol.rules import TIMEOUT

WORDS = "uciok readyok bestmove info option name type spin combo var UCI_Variant chess e2e4 e2e5"
PIECES = [*WORDS.encode().split(), b" ", b"\n", b"\r", b"\xef\xbb\xbf", b"\xc2\x85", b'<"&', b"]]>"]
OUTPUT = st.lists(st.sampled_from(PIECES) | st.binary(max_size=3), max_size=30).map(b"".join)
READY = b"uciok\nreadyok\n"


def log_of(chunks, observers=()):
    game = find_game("chess", {"max-plies": 1})
    settings, bot = match_settings(game, 2), Bot("e", "", "", Command(("e",)))
    channels = [ScriptedChannel([*chunks, TIMEOUT.broken("Late.")]), ScriptedChannel([READY])]
    players = [launch_engine(bot, game, settings.time, lambda _, c=c: c) for c in channels]
    return Match(settings, players, 0).run(observers)


@given(st.sampled_from([b"", READY, READY + b"bestmove "]), OUTPUT)
def test_any_output_gets_one_verdict_however_it_is_cut_and_its_case_agrees(start, rest):
    output = start + rest
    log = log_of([output])
    assert log_of(bytes([byte]) for byte in output).result == log.result
    assert verify_log(log) is None
    for case in log.cases.values():
        assert judge_script(read_case(Source("case", case), None)).status == "pass"


def test_an_observer_sees_the_position_that_an_engine_does_without():
    events, output = [], [READY, b"bestmove e2e4\n"]
    assert log_of(output, [events.append]).result == log_of(output).result
    (moved,) = (event for event in events if isinstance(event, Moved))
    assert moved.answer.conversation.lines[0].position == USUAL_START


def test_a_line_may_be_just_under_the_limit():
    longest = b"info " + b"x" * (64 * 1024 - 6)
    assert log_of([READY, longest + b"\nbestmove e2e4\n"]).result.turns == 1
    assert log_of([READY, longest + b"xx\n"]).result.players[0].foul.rule == "too-large"
