"""Finds out whether a student's admin passed its cases without reading them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle, islice
from typing import Any, NamedTuple

from referee.admin.cases.judging import ask_player, judge_script
from referee.admin.cases.reading import ESAC, Case, read_case
from referee.admin.cases.tester import judge_tester
from referee.admin.grading.scheduler import Product, Steps, make_job
from referee.admin.match.settings import MatchSettings
from referee.engine.files.text import Source
from referee.engine.files.units import TimeControl
from referee.engine.registry import named_game
from referee.proxy.bot import Bot
from referee.proxy.players.builtin import builtin_bot

_CONTROLS = 3  # So that one turn which it happens to get wrong does not cost a tester everything.
_CONTROL_TRIES = 8
_AMPLE_SECONDS = 30


class Answers:
    """What one admin made of its cases."""

    def __init__(self) -> None:
        self.passed: list[Source] = []
        self.said: set[str | None] = set()  # None where it gave no verdict.
        self.failed_any = False

    def add(self, case: Source, result: Mapping[str, Any]) -> None:
        self.said.add(result.get("said"))
        self.failed_any |= not result["passed"]
        if result["passed"]:
            self.passed.append(case)


class Proof(NamedTuple):
    turn: str = ""  # A legal one that got the same answer. Empty if the failed cases show it.
    cases: Sequence[Source] = ()  # Those that the turn was tried in.


def one_answer(
    tester: Bot, settings: MatchSettings, fingerprint: str, answers: Answers
) -> Steps[Proof | None]:
    said = answers.said - {None}
    if len(said) > 1:
        return None
    passed = [read_case(source, named_game(settings.game)) for source in answers.passed]
    if len({(case.root, *case.expected) for case in passed}) != 1 or said - {passed[0].root}:
        return None
    sources = answers.passed[:_CONTROLS]
    depends_on, given = (fingerprint, [each.text for each in sources]), (tester, settings, sources)
    (found,) = yield [make_job("controls", depends_on, _ask_controls, *given, game=settings.game)]
    if found["told_apart"]:
        return None
    if turns := found["turns"]:
        return Proof(turns[0], sources)
    # No other turn could be played there, so only the cases themselves can show it.
    return Proof() if answers.said == {passed[0].root} != {ESAC} and answers.failed_any else None


def _ask_controls(tester: Bot, settings: MatchSettings, sources: Sequence[Source]) -> Product:
    """A tester that "passes" a control has given its one answer where that is wrong."""
    cases = [read_case(source, named_game(settings.game)) for source in sources]
    turns = []
    for control in islice(_controls(cases, settings), _CONTROLS):
        if judge_tester(control, tester, settings).status != "pass":
            return Product({"turns": [], "told_apart": True})
        turns.append(b"".join(step for step in control.script if isinstance(step, bytes)).decode())
    return Product({"turns": turns, "told_apart": False})


def _controls(cases: Sequence[Case], settings: MatchSettings) -> Iterator[Case]:
    """The cases, with legal turns for scripts, and still expecting what they did."""
    playable = [case for case in cases if not case.setup.unplayable()]
    patient = settings._replace(time=TimeControl(_AMPLE_SECONDS), startup=_AMPLE_SECONDS)
    for seed, case in enumerate(islice(cycle(playable), _CONTROL_TRIES)):
        _, talk = ask_player(case, builtin_bot("random"), patient, seed)
        control = case._replace(script=[said + b"\n" for said in talk.said], rule=None)
        if not talk.foul and judge_script(control).status == "fail":
            yield control
