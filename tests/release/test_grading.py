"""Folders that release 1 graded, and the deals that it gave."""

import re

import pytest

from tests.release.support import assert_as_released, need_sandbox
from tests.support import referee_json


# A trial is stored under the sandbox that it ran in, so each has a folder of its own.
@pytest.mark.parametrize("sandbox", ["none", "bwrap"])
def test_a_regrade_keeps_every_trial_whose_rules_stand(folder, stored, sandbox):
    """Release 1 paid for Ada's admin, which has one answer, and for two copies of the course's
    cases. So the two suites are measured again, and that admin is given other turns."""
    need_sandbox(sandbox)
    flags = ["--out", stored(f"graded-{sandbox}"), "--sandbox", sandbox, "-j", 1]
    book = referee_json("grade", "rubric.yml", "class", *flags, cwd=folder)
    assert_as_released(f"regrade-{sandbox}", book)
    again = referee_json("grade", "rubric.yml", "class", *flags, cwd=folder)
    assert (again["jobs_run"], again["changes"]) == (0, [])


@pytest.mark.parametrize("sandbox", ["none", "auto"])
def test_the_same_seed_gives_a_class_the_same_deals(folder, sandbox):
    need_sandbox(sandbox)
    (folder / "one").mkdir()
    (folder / "class" / "bob").rename(folder / "one" / "bob")  # It fouls, so it is given each log.
    flags = ["--out", "out", "--seed", 7, "--sandbox", sandbox, "-j", 1]
    book = referee_json("grade", "deals.yml", "one", *flags, cwd=folder)
    feedback = folder / "out" / "feedback"
    seeds = {
        log.relative_to(feedback).as_posix(): re.search(r' seed="(\d+)"', log.read_text())[1]
        for log in sorted(feedback.rglob("match-*-log.xml"))
    }
    assert_as_released(f"deals-{sandbox}", {"grades": book["grades"], "seeds": seeds})


def test_a_fest_runs_no_trial_again(folder, stored):
    """Release 1 paid Ada and Bob for their copies of the course's cases."""
    out = stored("fest")
    said = re.compile(r"CHEATING: (\d+)")  # One admin puts the time into each verdict.
    before = said.findall((out / "fest-failures.csv").read_text())
    (out / "fest-failures.csv").unlink()
    document = referee_json("fest", "fest.yml", "class", "--out", out, "-j", 1, cwd=folder)
    assert_as_released("fest", document)
    assert before and said.findall((out / "fest-failures.csv").read_text()) == before
