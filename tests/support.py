"""Helpers for tests in every package."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests import in_process

ROOT = Path(__file__).resolve().parent.parent
REFEREE = str(Path(sys.executable).with_name("referee"))
REFERENCE_DATA = Path(os.environ.get("REFEREE_REFERENCE_DATA", ROOT.parent / "shared" / "data"))


def reference(path):
    """A file of other people's reference data, which is kept outside the project."""
    if not (REFERENCE_DATA / path).exists():
        pytest.skip(f"no reference data at {path}")
    return REFERENCE_DATA / path


def referee(*arguments, status=0, process=False, **options):
    """Runs the command, which must exit with `status` and show no traceback.

    It runs in this process, which saves starting Python, unless `process` is set or `options`
    (those of `subprocess.run`) need a process.
    """
    command = [REFEREE, *map(str, arguments)]
    if process or not in_process.can_run(options):
        done = subprocess.run(command, capture_output=True, text=True, timeout=280, **options)
    else:
        done = in_process.run(command, **options)
    assert done.returncode == status, done.stdout + done.stderr
    assert status == 0 or "Traceback" not in done.stderr, done.stderr
    return done


def referee_json(*arguments, **options):
    return json.loads(referee(*arguments, "--json", **options).stdout)
