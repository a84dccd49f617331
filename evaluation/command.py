"""Runs the Serialist that is being scored, as a user would."""

import json
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from evaluation.labels import EvaluationError

_PATIENCE = 300


class Answer(NamedTuple):
    status: int | None
    """None if it ran out of time."""
    document: Any
    """None if it printed no JSON."""
    complaint: str


def run(command: Sequence[str], home: Path, *arguments: str | Path) -> Answer:
    """Uses the library in `home`, and none of the user's own settings or proxies."""
    kept = {k: v for k, v in os.environ.items() if not (k.startswith("SERIALIST_") or k.lower().endswith("_proxy"))}
    try:
        done = subprocess.run(
            [*command, *arguments, "--json"],
            env=kept | {"SERIALIST_HOME": str(home)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PATIENCE,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return Answer(None, None, f"It took over {_PATIENCE} s.")
    except OSError as error:
        raise EvaluationError(f"Can't run {command[0]}: {error.strerror}.") from None
    complaint = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    try:
        return Answer(done.returncode, json.loads(done.stdout), complaint)
    except ValueError:
        return Answer(done.returncode, None, complaint)
