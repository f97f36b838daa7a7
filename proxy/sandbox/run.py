"""Runs a program, such as a build, to its end in the sandbox."""

import contextlib
import os
import sys
from collections.abc import Iterator
from typing import NamedTuple

from referee.engine.files.errors import RefereeError
from referee.engine.files.units import format_duration
from referee.proxy.bot import Command, Limits, Tier
from referee.proxy.sandbox.launch_spec import CannotStart, make_launch_spec
from referee.proxy.sandbox.messages import Ended, LaunchSpec
from referee.proxy.sandbox.plain_process import PlainProcess
from referee.proxy.sandbox.supervisor.shortages import with_cure

# Without supervisors there is no sandbox, and the clock goes by wall time.
HAS_SUPERVISORS = sys.platform == "linux" and os.path.exists("/proc/self/task")


class RunResult(NamedTuple):
    status: int | None  # None exactly when there is a `problem`.
    output: str  # Its stdout and stderr together, capped.
    problem: str | None  # Such as "did not finish within 60s".


def run_confined(command: Command, limits: Limits, tier: Tier, seconds: float) -> RunResult:
    """Runs a program to its end, with no input and no network. It may write to its folder.

    `seconds` go by the fair clock. A failure of the host raises `RefereeError`.
    """
    try:
        spec = make_launch_spec(command, None, limits, tier)
        with blaming_the_host(spec):
            ended = _run(spec, seconds)
    except CannotStart as error:
        return RunResult(None, "", str(error))
    if ended.breach:
        return RunResult(None, ended.output, ended.breach.phrase)
    if ended.status is None:
        return RunResult(None, ended.output, f"did not finish within {format_duration(seconds)}")
    return RunResult(ended.status, ended.output, None)


def _run(spec: LaunchSpec, seconds: float) -> Ended:
    if not HAS_SUPERVISORS:
        return PlainProcess(spec).stop(seconds)
    from referee.proxy.sandbox.supervised_process import SupervisedProcess

    process = SupervisedProcess(spec)
    try:
        process.await_start()
        process.await_end(seconds)
    finally:
        ended = process.stop(0.0)
    return ended


@contextlib.contextmanager
def blaming_the_host(spec: LaunchSpec) -> Iterator[None]:
    if spec.tier != "none" and not HAS_SUPERVISORS:
        raise RefereeError(f"the {spec.tier} sandbox needs Linux")
    try:
        yield
    except OSError as error:
        raise RefereeError(f"cannot start a program: {with_cure(error)}") from error
