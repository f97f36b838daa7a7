import shlex
import sys

import pytest

from tests.support import ROOT, referee, referee_json

SHORT = ("-o", "battles=1", "-o", "battle-turns=20", "--seed", 1)
CONNECT_FOUR = ROOT / "examples" / "connect_four.py"
WON_BY_FIRST_SEAT = "xxx/ooo/////"
QUITTER = """echo '<REGISTER name="bot"/><TRUE/>'
[ $((REFEREE_BOT_SEED % {one_in})) = 0 ] && echo '<RESIGN/>' || echo '<MOVE text="1"/>'
cat >/dev/null
"""


def test_the_better_bot_is_found_and_the_answer_ignores_the_number_of_jobs(tmp_path):
    (tmp_path / "new.sh").write_text(QUITTER.format(one_in=5))
    (tmp_path / "old.sh").write_text(QUITTER.format(one_in=1))
    flags = "--seed", 1, "--margin", 200, "--sandbox", "none"
    one, two = (
        referee_json("compare", CONNECT_FOUR, "new.sh", "old.sh", *flags, "-j", jobs, cwd=tmp_path)
        for jobs in (1, 2)
    )
    assert one["losses"] and not one["fouls"]
    assert one == two
    assert one["verdict"] == "better"
    assert one["matches"] == 2 * one["deals"] == one["wins"] + one["draws"] + one["losses"]


def test_the_cap_ends_it_undecided_at_a_whole_deal_and_fouls_are_counted():
    bots = ("builtin:cheater", "builtin:random")
    shown = referee("compare", "squadron", *bots, *SHORT, "--max-matches", 3, "-j", 1).stdout
    assert "Undecided between cheater and random" in shown
    assert "0 won, 0 drawn, 2 lost" in shown
    assert "cheater: CHEATING (card-not-held) in 2 matches" in shown


def test_openings_are_played_from_both_seats_and_repetition_is_pointed_out(tmp_path):
    (tmp_path / "starts.txt").write_text(f"# One move from the end.\n{WON_BY_FIRST_SEAT}\n")
    bots = ("builtin:greedy", "builtin:greedy")
    flags = ("--openings", tmp_path / "starts.txt", "--margin", 400, "-j", 1)
    done = referee("compare", CONNECT_FOUR, *bots, *flags)
    assert "equal to within 400 Elo" in done.stdout
    assert "2 won, 0 drawn, 2 lost" in done.stdout
    assert "every deal went the same way" in done.stderr


def test_a_bot_outside_the_sandbox_never_sees_a_hidden_deal_twice(tmp_path):
    seen, plain = tmp_path / "hands.txt", (ROOT / "tests" / "bots" / "plain.py").read_text()
    note = f"print(*sorted(c.get('NAME', c.tag) for c in hand), file=open({str(seen)!r}, 'a'))"
    (tmp_path / "spy.py").write_text(plain.replace("list(message)", f"list(message); {note}"))
    spy = shlex.join([sys.executable, "-S", str(tmp_path / "spy.py")])
    flags = ("--sandbox", "none", "--max-matches", 2, "-j", 1)
    referee("compare", "squadron", f"a={spy}", f"b={spy}", *SHORT, *flags)
    assert len(set(seen.read_text().splitlines())) == 4


def test_a_game_that_keeps_failing_gives_no_verdict(tmp_path):
    start = "        return Grid(position or"
    broken = CONNECT_FOUR.read_text().replace(start, f"        assert not seed, 'broken'\n{start}")
    (tmp_path / "broken.py").write_text(broken)
    (tmp_path / "bot.sh").write_text(QUITTER.format(one_in=1))
    bots = (tmp_path / "bot.sh", tmp_path / "bot.sh")
    done = referee("compare", tmp_path / "broken.py", *bots, "-j", 1, status=3)
    assert "no bot's fault" in done.stderr
    assert "broken" in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--max-matches", 1), "one deal takes 2 matches"),
        (("--openings", "starts.txt", "--position", "x"), "not both"),
    ],
)
def test_flags_that_cannot_work_are_refused(flags, message):
    bots = ("builtin:random", "builtin:random")
    assert message in referee("compare", "squadron", *bots, *flags, status=2).stderr
