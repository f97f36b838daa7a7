"""python -m fuzz TARGET [libFuzzer flags, such as -max_total_time=600]. Needs `atheris`."""

import sys
import tempfile
from pathlib import Path

import atheris  # type: ignore[import-not-found, import-untyped, unused-ignore]

with atheris.instrument_imports(include=["referee", "zipfile", "tarfile"]):
    from fuzz.targets import TARGETS

if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
    sys.exit(f"{__doc__}\nTargets: {', '.join(TARGETS)}")
target = TARGETS[sys.argv[1]]
corpus = Path(tempfile.gettempdir(), f"referee-fuzz-{sys.argv[1]}")
corpus.mkdir(exist_ok=True)
for number, seed in enumerate(target.seeds()):
    (corpus / f"seed-{number}").write_bytes(seed)
flags = [f"-artifact_prefix={corpus}-", "-rss_limit_mb=1500", "-timeout=60", *sys.argv[2:]]
atheris.Setup([sys.argv[0], str(corpus), *flags], target.run)
atheris.Fuzz()
