import subprocess
import sys
from contextlib import ExitStack

import pytest

from referee.proxy.sandbox.supervisor.descendants import Descendants
from tests.launching import eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")


def test_a_new_process_is_seen_at_once_and_one_that_has_gone_is_forgotten():
    descendants = Descendants(spared=())
    with ExitStack() as running:
        for _ in range(3):
            descendants.refresh()
            child = running.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE))
            descendants.refresh()
            assert child.pid in descendants.pids
    assert eventually(lambda: descendants.refresh() or child.pid not in descendants.pids)
