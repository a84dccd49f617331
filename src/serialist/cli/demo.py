"""`serialist demo`."""

import click

from serialist.cli import shell
from serialist.cli.get import report
from serialist.cli.progress import Display
from serialist.model.exports import destination


@shell.command()
@click.option("-o", "--output", metavar="PATH", help="The EPUB, or its folder (default: the current one).")
def demo(output: str | None) -> None:
    """Try Serialist offline: serve a small site on this computer, and get its book from a middle chapter.

    Your own library is not touched.
    """
    from serialist.demo.run import run_demo  # Heavy: the downloader.

    target, is_folder = destination(output)
    with Display() as display:
        results = run_demo(
            target, is_folder, lambda url: shell.say(f"serialist get {url}", err=True), display.callbacks()
        )
    report(results)
