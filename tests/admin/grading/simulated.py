"""Checks that are given made-up results, so that no match need be played."""

from referee.admin.classlist.handin import Handin
from referee.admin.grading.rubric import load_rubric, read_course
from referee.admin.grading.work import BOT, Work
from referee.proxy.intake import Submission
from referee.proxy.players.builtin import builtin_bot
from tests.admin.grading.classroom import write_rubric

_USUAL = {"seat": 0, "outcome": "draw", "scores": [], "turns": 1, "reason": ""}
_USUAL |= {"foul": None, "case": None, "opponent_foul": None}


def check(kind, **keys):
    usual = {"name": kind, "kind": kind, "points": 10}
    return usual | {key.replace("_", "-"): value for key, value in keys.items()}


def loaded(folder, *checks, **top):
    return load_rubric(read_course(write_rubric(folder, *checks, **top))).checks


def sound_work(trusted=True):
    submission = Submission("a", "a", "digest", None)
    return Work(Handin("a", {}), submission, {BOT: builtin_bot("random")._replace(trusted=trusted)})


def mark_for(subject, result_of):
    """The mark, and the matches played, when match n, from 0, has the outcome or the fields
    `result_of(n)`."""
    steps = subject.judge(sound_work(), 1)
    jobs, played = next(steps), 0
    try:
        while True:
            made = [result_of(played + n) for n in range(len(jobs))]
            played += len(jobs)
            jobs = steps.send([_USUAL | ({"outcome": r} if type(r) is str else r) for r in made])
    except StopIteration as end:
        return end.value, played
