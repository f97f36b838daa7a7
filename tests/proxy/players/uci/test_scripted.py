import pytest

from referee.admin.cases.judging import judge_script
from referee.admin.cases.reading import read_case
from referee.admin.match.log_xml import read_log, write_log
from referee.admin.match.replay import verify_log
from referee.engine.files.text import Source
from referee.proxy.players.player import GameNotOffered, UnfitPlayer
from referee.proxy.players.uci.command import read_command
from referee.proxy.players.uci.player import go_for_turn, go_on_clock, go_tail
from tests.engines import FOOLS_MATE, fouls, heard, play, scripted

ENGINE = scripted()


def clocks(log, seat):
    """The numbers of each `go wtime … btime … winc … binc …`."""
    return [[int(word) for word in go.split()[2::2]] for go in heard(log, seat, "go wtime")]


def test_an_engine_gets_its_options_the_whole_history_and_a_safe_movetime():
    wishes = "hash=32 Skill_Level=3 'Style=very wild' Ponder=FALSE ClearHash= depth=4"
    log = play("chess", f"{ENGINE} {wishes}", ENGINE, time="2s")
    assert log.result.reason == "checkmate"
    assert heard(log, 0)[:12] == [
        "uci",
        "setoption name Hash value 32",
        "setoption name Skill Level value 3",
        "setoption name Style value Very Wild",
        "setoption name Ponder value false",
        "setoption name Clear Hash",
        "ucinewgame",
        "isready",
        "position startpos",
        "go depth 4 movetime 1800",
        "position startpos moves f2f3 e7e5",
        "go depth 4 movetime 1800",
    ]
    assert verify_log(read_log(write_log(log), "log")) is None


def test_banners_debug_lines_info_floods_and_crlf_are_no_foul():
    log = play("chess", scripted(f"--chatty --crlf {FOOLS_MATE}"), ENGINE)
    assert (log.result.reason, fouls(log)) == ("checkmate", [None, None])


@pytest.mark.parametrize("flags", ["--prefixed", "--musing", "--prefixed --musing --chatty"])
def test_unknown_words_before_a_command_are_skipped_and_the_real_answer_counts(flags):
    log = play("chess", scripted(f"{flags} {FOOLS_MATE} Hash=8"), ENGINE)
    assert (log.result.reason, fouls(log)) == ("checkmate", [None, None])


@pytest.mark.parametrize(
    ("answer", "kind", "rule", "words"),
    [
        ("e2e5", "CHEATING", "illegal-move", "e2e5"),
        ("banana", "CONTRACT", "bad-move-text", "banana"),
        ("'(none)'", "CONTRACT", "bad-move-text", "(none)"),
        ("0000", "CONTRACT", "bad-move-text", "0000"),
        ("bare", "CONTRACT", "bad-move-text", "''"),
        ("babble", "CONTRACT", "unknown-message", "I resign, <maybe>"),
        ("crash", "CONTRACT", "crashed", "out of ideas"),
        ("endless", "CONTRACT", "too-large", "64 KiB"),
        ("silent", "TIMING", "timeout", "yet to say 'bestmove'"),
        ("unflushed", "TIMING", "timeout", "without a newline"),
        ("flood", "TIMING", "timeout", "yet to say 'bestmove'"),
    ],
)
def test_a_foul_is_classed_logged_and_repeated_by_its_case(answer, kind, rule, words):
    time = "200ms" if kind == "TIMING" or answer == "babble" else "10s"
    log = play("chess", scripted(answer), "builtin:random", time=time)
    assert fouls(log) == [(kind, rule), None]
    assert words in log.result.players[0].foul.message
    assert verify_log(read_log(write_log(log), "log")) is None
    verdict = judge_script(read_case(Source("case", log.cases[0]), None))
    assert (verdict.status, verdict.rule) == ("pass", rule)


def test_a_slow_isready_is_on_the_start_up_allowance_and_not_on_the_clock():
    log = play("chess", scripted(f"--drowsy {FOOLS_MATE}"), ENGINE, time="400ms+0s")
    assert fouls(log) == [None, None]
    assert clocks(log, 0)[0] == [400, 400, 0, 0]


def test_an_engine_that_never_starts_does_not_use_up_its_opponents_allowance():
    log = play("chess", scripted("--mute"), ENGINE, startup="1s")
    assert fouls(log) == [("TIMING", "startup-timeout"), None]
    assert "yet to say 'uciok'" in log.result.players[0].foul.message
    assert judge_script(read_case(Source("case", log.cases[0]), None)).status == "pass"


def test_a_game_clock_gives_both_sides_time_and_adds_the_increment():
    log = play("chess", scripted(f"--slow {FOOLS_MATE} nodes=9"), ENGINE, time="10s+2s")
    white, black = (log.turn_times(seat)[0].charged for seat in (0, 1))
    assert white > 0.05
    assert clocks(log, 0)[0] == [10_000, 10_000, 2000, 2000, 9]
    left = [12_000 - 1000 * white, 12_000 - 1000 * black, 2000, 2000, 9]
    assert clocks(log, 0)[1] == pytest.approx(left, abs=1.01)
    assert clocks(log, 1)[0] == pytest.approx([left[0], 10_000, 2000, 2000], abs=1.01)


@pytest.mark.parametrize(
    ("preset", "time", "go"),
    [
        ("bullet", None, "go wtime 120000 btime 120000 winc 0 binc 0"),
        ("blitz", None, "go wtime 300000 btime 300000 winc 1000 binc 1000"),
        ("rapid", None, "go wtime 600000 btime 600000 winc 5000 binc 5000"),
        ("classical", None, "go wtime 3600000 btime 3600000 winc 30000 binc 30000"),
        ("classical", "9s+1s", "go wtime 9000 btime 9000 winc 1000 binc 1000"),
        ("blitz", "5s", "go movetime 4750"),
    ],
)
def test_a_preset_sets_the_clock_unless_a_time_is_given(preset, time, go):
    options = {"clock": preset, "max-plies": 1}
    log = play("chess", ENGINE, "builtin:random", options=options, time=time)
    assert heard(log, 0, "go")[0] == go


def test_partners_share_a_clock_and_hear_each_others_moves():
    log = play("chess/doubles", scripted(f"--slow {FOOLS_MATE}"), ENGINE, ENGINE, ENGINE)
    spent = log.turn_times(0)[0].charged
    assert spent > 0.05
    assert clocks(log, 2)[0][0] == pytest.approx(120_000 - 1000 * spent, abs=1.01)
    assert heard(log, 3, "position") == ["position startpos moves f2f3 e7e5 g2g4"]
    assert [player.outcome for player in log.result.players] == ["defeat", "victory"] * 2


def test_a_pair_loses_when_its_one_clock_runs_out():
    slow = scripted("--slow " + "g1f3 g8f6 b1c3 b8c6 f3g1 f6g8 c3b1 c6b8 " * 2)
    quick = slow.replace("--slow", "")
    log = play("chess/doubles", slow, quick, slow, quick, time="250ms+0s")
    assert ("TIMING", "timeout") in fouls(log)[::2]
    assert [player.outcome for player in log.result.players] == ["defeat", "victory"] * 2


def test_chess960_and_variants_are_announced_and_start_from_a_fen():
    fairy = scripted(f"--fairy {FOOLS_MATE}")
    log = play("chess/chess960", fairy, fairy, options={"start": 518})
    assert "setoption name UCI_Chess960 value true" in heard(log, 0)
    assert heard(log, 0, "position")[0].startswith("position fen rnbqkbnr/pppppppp/")
    fairy = scripted("--fairy h2h3")
    log = play("chess/racingkings", fairy, "builtin:random", options={"max-plies": 1})
    assert heard(log, 0, "setoption") == ["setoption name UCI_Variant value racingkings"]


def test_an_option_may_teach_the_engine_the_variant_that_the_operator_names():
    fairy = scripted("--fairy e2e4 UCI_Variant=tube VariantPath=tube.ini")
    log = play("chess/cylinder", fairy, "builtin:random", options={"max-plies": 1})
    assert heard(log, 0)[:4] == [
        "uci",
        "setoption name VariantPath value tube.ini",
        "uci",
        "setoption name UCI_Variant value tube",
    ]


@pytest.mark.parametrize(
    ("game", "words", "problem"),
    [
        ("squadron", "", "UCI is for chess"),
        ("chess/cylinder", "--fairy", "add UCI_Variant=NAME"),
        ("chess/chess960", "", "no UCI_Chess960"),
        ("chess/racingkings", "", "no UCI_Variant"),
        ("chess/duck", "--fairy", "'duck' is not among"),
    ],
)
def test_a_game_that_is_not_offered_is_refused(game, words, problem):
    with pytest.raises(GameNotOffered, match=f"p0 cannot play {game}: .*{problem}"):
        play(game, scripted(words), "builtin:random")


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        ("Hsah=1", "no option 'Hsah'; did you mean 'Hash'"),
        ("Depth=1", "did you mean 'depth'"),
        ("Hash=65", "from 1 to 64"),
        ("Hash=lots", "from 1 to 64"),
        ("Ponder=maybe", "true, false"),
        ("Style=Clam", "did you mean 'Calm'"),
        ("UCI_Chess960=true", "follows from the game"),
        ("depth=0", "whole number from 1"),
        ("movetime=1s", "of milliseconds"),
        ("Skill Level=3", "as in Skill_Level=3"),
        ("'VariantPath=a\nquit'", "control character"),
    ],
)
def test_a_wrong_setting_is_the_operators_error(words, problem):
    with pytest.raises(UnfitPlayer, match=f"the engine p0: .*{problem}"):
        play("chess", scripted(words), "builtin:random")


@pytest.mark.parametrize(
    ("argv", "kept", "options"),
    [
        ("fish --net=big Hash=1", "fish --net=big", {"Hash": "1"}),
        ("fish mode=fast -- Hash=1", "fish mode=fast", {"Hash": "1"}),
        ("fish mode=fast --", "fish mode=fast", {}),
        ("env A=1 fish Book=/a=b", "env A=1 fish", {"Book": "/a=b"}),
        ("python3 /a=b/fish.py", "python3 /a=b/fish.py", {}),
    ],
)
def test_only_trailing_words_are_settings(argv, kept, options):
    assert read_command(argv.split())[:2] == (tuple(kept.split()), options)


def test_the_search_always_has_some_time_and_never_all_of_it():
    times = [go_for_turn(seconds, {}) for seconds in (0.001, 0.04, 0.1, 1, 60)]
    assert times == [f"go movetime {each}" for each in (1, 20, 70, 900, 59750)]
    assert go_for_turn(1, {"movetime": 50}) == "go movetime 50"
    assert go_for_turn(1, {"movetime": 5000}) == "go movetime 900"
    assert go_on_clock(0, 0.0004, go_tail(0, {})) == "go wtime 1 btime 1 winc 0 binc 0"
