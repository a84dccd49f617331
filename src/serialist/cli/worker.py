"""`worker`."""

from importlib.util import find_spec

import click

from serialist.cli import shell
from serialist.model.errors import InputError


@shell.command()
@click.option("--slots", type=click.IntRange(1, 64), default=8, show_default=True, help="Jobs to run at once.")
def worker(slots: int) -> None:
    """Run a shared server's jobs. Start any number, on any machines; SIGTERM stops one gracefully."""
    if find_spec("procrastinate") is None:
        raise InputError("Workers need the `server` extra. Install Serialist with `[server]`.")
    from serialist.worker.runner import run_worker  # Heavy: procrastinate.

    run_worker(shell.library(), slots)
