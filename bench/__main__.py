"""Runs every benchmark, back to back. Arguments such as `--full` are passed on to each."""

import subprocess
import sys
from pathlib import Path

failed = []
for script in sorted(Path(__file__).parent.glob("[!_]*.py")):
    if 'if __name__ == "__main__"' in script.read_text(encoding="utf-8"):
        print(f"\n== {script.stem}", flush=True)
        if subprocess.run([sys.executable, "-m", f"bench.{script.stem}", *sys.argv[1:]]).returncode:
            failed.append(script.stem)
sys.exit(f"These did not run to the end: {', '.join(failed)}" if failed else 0)
