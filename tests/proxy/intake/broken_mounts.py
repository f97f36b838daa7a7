"""Run in a mount namespace of its own: breaks a private cache, and prints what became of a bot."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from referee.proxy.intake import BotBuilder, NoVerdict

tier, work, cache = sys.argv[1], Path(sys.argv[2]), os.environ["REFEREE_CACHE"]
ROOMY = "size=64m,nr_inodes=9999,exec,rw"


def mount(*words):
    subprocess.run(["mount", *words, cache], check=True)


def outcome(step):
    try:
        return step().failure or "built"
    except NoVerdict as error:
        return f"no verdict: {error.message}"


mount("-t", "tmpfs", "-o", ROOMY, "none")
results = {}
for fault in sys.argv[3:]:
    shutil.rmtree(Path(cache, "v2"), ignore_errors=True)
    builder = BotBuilder(tier)
    stage, _, options = fault.partition(":")
    submission = builder.receive(work) if stage == "build" else None
    mount("-o", f"remount,{options}")
    broken = outcome(lambda: builder.build(submission or builder.receive(work)))  # noqa: B023
    mount("-o", f"remount,{ROOMY}")
    results[fault] = broken, outcome(lambda: builder.prepare_folder(work))  # noqa: B023
print(json.dumps(results))
