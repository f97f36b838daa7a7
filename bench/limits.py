"""Every stated limit, just inside and far past, through the command.

Each run has 1 GiB of address space and a minute of CPU time. Input inside a limit must be taken.
Input past it must be refused with a message that names the limit, with no traceback, and within
3 s of CPU time. The figures are the CPU time and the peak resident memory of the command. Words
on the command line choose the limits to try. `--full` adds the ones that take long.
"""

import argparse
import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from bench.limit_inputs import LIMITS, Limit
from bench.measure import report

ADDRESS_SPACE = 1024**3
CPU_CAP, QUICK = 60, 3.0


class Run(NamedTuple):
    status: int
    output: str
    cpu: float
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.cpu:.1f} s and {self.mebibytes:.0f} MiB"


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_CAP, CPU_CAP))


def attempt(limit: Limit, size: int) -> Run:
    with tempfile.TemporaryDirectory(prefix="referee-limits-") as name:
        # In a child, as the memory that it takes would count toward the command's peak.
        if not (maker := os.fork()):
            try:
                limit.make(Path(name), size)
                os._exit(0)
            finally:
                os._exit(1)
        if os.waitpid(maker, 0)[1]:
            raise RuntimeError(f"cannot make the input for {limit.name}")
        process = subprocess.Popen(
            [str(Path(sys.executable).with_name("referee")), *limit.command.split()],
            cwd=name,
            env=os.environ | {"REFEREE_CACHE": f"{name}/cache"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            preexec_fn=cap,
        )
        with process:
            assert process.stdout
            output = " ".join(process.stdout.read().decode(errors="replace").split())
            _, status, usage = os.wait4(process.pid, 0)
    cpu = usage.ru_utime + usage.ru_stime
    return Run(os.waitstatus_to_exitcode(status), output, cpu, usage.ru_maxrss / 1024)


def try_limit(limit: Limit) -> None:
    inside, past = attempt(limit, limit.inside), attempt(limit, limit.past)
    taken = inside.status == 0 and not re.search(limit.refusal, inside.output)
    refused = past.status == limit.status and bool(re.search(limit.refusal, past.output))
    refused &= "Traceback" not in past.output and past.cpu <= QUICK
    figure = f"{limit.inside:,} in {inside}; {limit.past:,} in {past}"
    report(limit.name, figure, "taken; refused", taken and refused)
    for run, is_right in ((inside, taken), (past, refused)):
        if not is_right:
            print(f"    status {run.status}: {run.output[-400:]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--full", action="store_true")
    asked = parser.parse_args()
    named = [limit for limit in LIMITS if any(word in limit.name for word in asked.words)]
    chosen = named if asked.words else [limit for limit in LIMITS if asked.full or not limit.slow]
    for limit in chosen:
        try_limit(limit)


if __name__ == "__main__":
    main()
