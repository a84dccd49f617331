"""`serialist demo`."""

import os
from pathlib import Path

import click

from serialist.cli import shell
from serialist.cli.get import report


@click.command()
@shell.common
@click.option("-o", "--output", metavar="PATH", help="The EPUB, or its folder (default: the current one).")
def demo(output: str | None) -> None:
    """Try Serialist offline: serve a small site on this computer, and get its book from a middle chapter.

    Your own library is not touched.
    """
    from serialist.cli.progress import Display
    from serialist.demo.run import run_demo

    target = Path(output).expanduser() if output else None
    is_folder = bool(output and target and (output.endswith(("/", os.sep)) or target.is_dir()))
    with Display() as display:
        results = run_demo(
            target, is_folder, lambda url: shell.say(f"serialist get {url}", err=True), display.callbacks()
        )
    report(results)
