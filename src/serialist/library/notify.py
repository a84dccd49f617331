"""Telling the reader of new chapters, through Apprise."""

from collections.abc import Iterable

from serialist.library.context import Context
from serialist.model.errors import InputError
from serialist.model.text import counted, printable
from serialist.model.works import Result

_MOST_LISTED = 20


def announce(context: Context, results: Iterable[Result]) -> str | None:
    """Sends one message for a whole run, if it found anything. Returns a warning if that did not work."""
    news = [result for result in results if result.new]
    if not news or not context.settings.notify or context.shared:
        return None
    lines = [f"{' '.join(printable(result.title).split())}: {result.new:,} new" for result in news[:_MOST_LISTED]]
    if len(news) > _MOST_LISTED:
        lines.append(f"and {counted(len(news) - _MOST_LISTED, 'more work')}")
    return _send(context, counted(sum(result.new for result in news), "new chapter"), "\n".join(lines))


def send_test(context: Context) -> None:
    if not context.settings.notify:
        raise InputError("No notification is set up. Add Apprise URLs to the `notify` setting.")
    if trouble := _send(context, "Serialist", "New chapters will be announced here."):
        raise InputError(trouble)


def _send(context: Context, title: str, body: str) -> str | None:
    """The URLs hold tokens, so a warning names them only by their place in the setting."""
    try:
        import apprise
    except ImportError:
        return "No notification was sent: that needs the `notify` extra. Install Serialist with `[notify]`."
    troubles = []
    for number, url in enumerate(context.settings.notify, 1):
        service = apprise.Apprise()
        if not service.add(url):
            troubles.append(f"number {number} is not an Apprise URL")
        elif not service.notify(title=title, body=body, body_format=apprise.NotifyFormat.TEXT):
            troubles.append(f"number {number} could not be reached, or refused")
    return f"A notification was not sent. In the `notify` setting, {'; '.join(troubles)}." if troubles else None
