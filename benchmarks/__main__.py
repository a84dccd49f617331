"""Runs every benchmark in turn: `python -m benchmarks`. Each also runs alone, as `python -m benchmarks.NAME`."""

import subprocess
import sys
from pathlib import Path

# Alone, these go ten times as far, which takes over an hour more.
SHORTENED = {
    "site_history": ["--runs", "100"],
    "sync_simulation": ["--runs", "100"],
    "sync_size": ["--edits", "100000"],
}

names = ["speed", *sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py") if path.stem != "figures")]
failed = []
for name in names:
    print(f"\n== {name}", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *SHORTENED.get(name, ())], check=False).returncode:
        failed.append(name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
