"""`watch`."""

import signal
import threading
import time

import click

from serialist.cli import doubts, shell
from serialist.cli.get import result_document
from serialist.library.background import notify
from serialist.model.text import counted
from serialist.model.works import Result, other_gaps, other_warnings


def _report(result: Result, earlier: Result | None) -> None:
    start = f"{shell.when(time.time())}  {result.title or result.url}"
    changes = {"new": result.new, "edited": result.edited, "gone from the site, and kept": result.removed}
    if words := ", ".join(f"{counted(count, 'chapter')} {what}" for what, count in changes.items() if count):
        shell.say(f"{start}: {words}", err=shell.wants_json())
    missing = [f"missing {gap.url}: {gap.reason}" for gap in other_gaps(result)[-3:] if words]
    for trouble in filter(None, (result.error, *missing, *other_warnings(result))):
        shell.warn(f"{start}: {trouble}")
    if earlier is None or earlier.doubts != result.doubts:
        doubts.show(start, result.doubts, result.work, err=True)


def _document(result: Result) -> dict[str, object]:
    """As for `update`, but a check that failed is named only under `error`."""
    missing = [{"url": gap.url, "reason": gap.reason} for gap in result.missing]
    return result_document(result) | {
        "missing": missing,
        "bad_input": result.bad_input,
        "interrupted": result.interrupted,
    }


@shell.command()
@shell.setting("books_folder", metavar="FOLDER", help="Keep an EPUB of each work here.")
@click.option("--once", is_flag=True, help="Check what is due now, then stop. For cron.")
@click.option("--test-notify", is_flag=True, help="Send a test notification, then stop.")
def watch(once: bool, test_notify: bool) -> None:
    """Keep checking followed works, each at its own rhythm, until Ctrl-C."""
    from serialist.library.background import watch as watching  # Heavy: the downloader.

    context, stop = shell.library(), threading.Event()
    if test_notify:
        notify.send_test(context)
        shell.answer({"sent": True}, "Sent.")
        return
    latest: dict[str, Result] = {}

    def on_result(result: Result) -> None:
        _report(result, latest.get(result.url))
        latest[result.url] = result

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
    shell.answer({"works": [_document(result) for result in latest.values()]}, lambda: None)
    if once and any(result.error or result.missing for result in latest.values()):
        shell.finish(shell.INCOMPLETE)
