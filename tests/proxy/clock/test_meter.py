import os
import subprocess
import sys

import pytest

from referee.proxy.clock.meter import Meter

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")

# It obeys each line, and answers it.
PROGRAM = """
import subprocess, sys, threading, time
for line in sys.stdin:
    if line == "threads\\n":
        for _ in range(5):
            threading.Thread(target=time.sleep, args=(60,), daemon=True).start()
    elif line == "work\\n":
        end = time.process_time() + 0.02
        while time.process_time() < end:
            pass
    elif line == "child\\n":
        child = subprocess.Popen(["cat"], stdin=subprocess.PIPE)
    print(flush=True)
"""


def open_files_of(pid):
    links = (os.path.realpath(f"/proc/self/fd/{name}") for name in os.listdir("/proc/self/fd"))
    return sum(link.startswith(f"/proc/{pid}/") for link in links)


def test_files_that_are_kept_open_are_few_and_give_fresh_readings():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", PROGRAM], bufsize=0, **pipes) as program:
        meter = Meter(open_files=9)
        meter.pids = (program.pid,)

        def after(order):
            program.stdin.write(f"{order}\n".encode())
            program.stdout.readline()
            return meter.measure()

        after("nothing"), after("nothing")
        assert open_files_of(program.pid) == 3
        assert after("work").cpu >= 0.02
        after("child")
        assert len(meter.known) == 2
        after("threads"), after("nothing")
        assert open_files_of(program.pid) == 9
        meter.close()
        assert open_files_of(program.pid) == 0
        meter.measure()
    assert meter.measure().ended >= 1
    assert open_files_of(program.pid) == 0
