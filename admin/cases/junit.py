"""JUnit XML, as CI systems read it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from referee.proxy.protocol.message import element, escape


class Test(NamedTuple):
    name: str
    problem: Literal["failure", "error", "skipped"] | None = None
    message: str = ""


def junit_xml(suite: str, tests: Sequence[Test]) -> str:
    problems = [test.problem for test in tests]
    cases = "".join(f"\n{_case(suite, test)}" for test in tests)
    counts = {
        "tests": len(tests),
        "failures": problems.count("failure"),
        "errors": problems.count("error"),
        "skipped": problems.count("skipped"),
    }
    inner = element("testsuite", cases + "\n", name=suite, **counts)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{element("testsuites", inner, **counts)}\n'


def _case(suite: str, test: Test) -> str:
    headline = test.message.partition("\n")[0]
    detail = element(test.problem, escape(test.message), message=headline) if test.problem else ""
    return element("testcase", detail, classname=suite, name=test.name)
