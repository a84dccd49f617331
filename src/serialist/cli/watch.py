"""`watch`."""

import signal
import threading
import time
from dataclasses import asdict

import click

from serialist.cli import shell
from serialist.model.text import counted
from serialist.model.works import Result


def _report(result: Result) -> None:
    start = f"{shell.when(time.time())}  {result.title or result.url}"
    changes = {"new": result.new, "edited": result.edited, "gone from the site, and kept": result.removed}
    if words := ", ".join(f"{counted(count, 'chapter')} {what}" for what, count in changes.items() if count):
        shell.say(f"{start}: {words}", err=shell.wants_json())
    missing = [f"missing {gap.url}: {gap.reason}" for gap in result.missing[-3:] if words]
    for trouble in filter(None, (result.error, *missing, *result.warnings)):
        shell.warn(f"{start}: {trouble}")


@click.command()
@shell.common
@shell.setting("books_folder", metavar="FOLDER", help="Keep an EPUB of each work here.")
@click.option("--once", is_flag=True, help="Check what is due now, then stop. For cron.")
@click.option("--test-notify", is_flag=True, help="Send a test notification, then stop.")
def watch(once: bool, test_notify: bool) -> None:
    """Keep checking followed works, each at its own rhythm, until Ctrl-C."""
    from serialist.library import notify
    from serialist.library import watch as watching

    context, stop = shell.library(), threading.Event()
    if test_notify:
        notify.send_test(context)
        shell.answer({"sent": True}, "Sent.")
        return
    latest: dict[str, Result] = {}

    def on_result(result: Result) -> None:
        latest[result.url] = result
        _report(result)

    if not once:
        shell.say("Watching for new chapters. `serialist status` shows the next checks; Ctrl-C stops.", err=True)
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        watching.watch(context, stop, on_result=on_result, on_warning=shell.warn, once=once)
    except KeyboardInterrupt:
        if once:
            raise
    finally:
        signal.signal(signal.SIGTERM, earlier)
    shell.answer({"works": [asdict(result) for result in latest.values()]}, lambda: None)
    if once and any(result.error or result.missing for result in latest.values()):
        shell.finish(shell.INCOMPLETE)
