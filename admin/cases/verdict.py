"""What came of one test case."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from referee.admin.cases.reading import CASE, ESAC, Case
from referee.engine.files.errors import InputError, excerpt
from referee.engine.foul import Foul
from referee.proxy.protocol.dialects.base import ResultField

Status = Literal["pass", "fail", "invalid", "skip"]
_Fields = Sequence[ResultField]


class Difference(NamedTuple):
    label: str
    expected: str
    actual: str


class Verdict(NamedTuple):
    file: str
    status: Status
    expected: str | None  # ESAC, CHEATING, CONTRACT, TIMING or CASE.
    actual: str | None
    message: str = ""
    rule: str | None = None  # Of the foul that was called, or "resigned".
    differences: Sequence[Difference] = ()
    warnings: Sequence[str] = ()


def invalid(file: str, error: InputError, expected: str | None = None) -> Verdict:
    return Verdict(file, "invalid", expected, None, str(error))


def skipped(case: Case, why: str) -> Verdict:
    return Verdict(case.file, "skip", case.root, None, why)


def foul_text(foul: Foul) -> str:
    return f"{foul}\nSent: {excerpt(foul.evidence, 400)}" if foul.evidence else str(foul)


def after_foul(case: Case, expected: str, foul: Foul, rule: str | None = None) -> Verdict:
    """The verdict when `foul` was called and `expected`, perhaps with `rule`, was wanted."""
    passed = foul.kind == expected and rule in (None, foul.rule)
    wanted = f"{expected} ({rule})" if rule else "no foul" if expected in (ESAC, CASE) else expected
    rows = [] if passed else [Difference("verdict", wanted, f"{foul.kind} ({foul.rule})")]
    status: Status = "pass" if passed else "fail"
    return Verdict(case.file, status, expected, foul.kind.value, foul_text(foul), foul.rule, rows)


def after_resigning(case: Case) -> Verdict:
    """It is no foul, but a bot could pass every case that way."""
    message = "The bot resigned, which passes no case: it must make a move."
    row = Difference("verdict", "a move", "resigned")
    return Verdict(case.file, "fail", CASE, "RESIGN", message, "resigned", [row])


def after_clean_turn(
    case: Case, expected: str, actual: str, wanted: _Fields, found: _Fields
) -> Verdict:
    """The verdict when no foul was called. With no fields `wanted`, any turn will do."""
    if expected != actual:
        row = Difference("verdict", expected, "no foul")
        message = f"expected a {expected} foul, but none was called"
        return Verdict(case.file, "fail", expected, actual, message, None, [row])
    rows = [Difference(w.label, w.text, f.text) for w, f in zip(wanted, found, strict=False)]
    wrong = [row for row in rows if row.expected != row.actual]
    if not wrong:
        return Verdict(case.file, "pass", expected, actual)
    message = "; ".join(f"{r.label}: expected {r.expected}, not {r.actual}" for r in wrong)
    return Verdict(case.file, "fail", expected, actual, message.replace("\n", " "), None, rows)
