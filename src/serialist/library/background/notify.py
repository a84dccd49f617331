"""Telling the reader of new chapters, and of works that keep failing, through Apprise."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from filelock import FileLock, Timeout

from serialist.core.trouble import Failing, to_tell
from serialist.library.context import Context
from serialist.model.errors import InputError
from serialist.model.text import counted, one_line, printable
from serialist.model.works import Result
from serialist.store import checks

_MOST_LISTED = 20
_MOST_TITLES_A_LINE = 5
_LONGEST_LINE = 400


class _Delivery(NamedTuple):
    is_sent: bool
    """At least one service took it."""
    warning: str | None


def announce_run(context: Context, results: Iterable[Result]) -> list[str]:
    """All that is sent at the end of a run of checks. Returns a warning for what did not work."""
    return list(dict.fromkeys(filter(None, (announce(context, results), announce_failing(context), *mail(context)))))


def mail(context: Context) -> list[str]:
    """Mails what is new to the reader's e-reader, if they have asked for that. Returns any warnings."""
    if not context.settings.send_new:
        return []
    from serialist.library.export.mailing import send_new  # Heavy: the book writers.

    return send_new(context)


def announce(context: Context, results: Iterable[Result]) -> str | None:
    """Sends one message for a whole run, if it found anything. Returns a warning if that did not work."""
    news = [result for result in results if result.new]
    if not news or not context.settings.notify or context.shared:
        return None
    lines = [f"{printable(one_line(result.title))}: {result.new:,} new" for result in news[:_MOST_LISTED]]
    if len(news) > _MOST_LISTED:
        lines.append(f"and {counted(len(news) - _MOST_LISTED, 'more work')}")
    return _send(context, counted(sum(result.new for result in news), "new chapter"), "\n".join(lines)).warning


def announce_failing(context: Context) -> str | None:
    """Sends one message about the works that keep failing, unless the reader has had it. Returns any warning."""
    if not context.settings.notify or context.shared:
        return None
    try:
        with FileLock(context.home / "notify.lock", timeout=0):
            with context.read() as tx:
                failing = to_tell(checks.failing(tx), context.now())
            if not failing:
                return None
            title = "A work keeps failing" if len(failing) == 1 else f"{len(failing):,} works keep failing"
            delivery = _send(context, title, _failures_in_words(failing))
            if delivery.is_sent:
                with context.write() as tx:
                    checks.mark_told(tx, failing, context.now())
            return delivery.warning
    except Timeout:
        return None  # Another process is sending this very message.


def send_test(context: Context) -> None:
    if not context.settings.notify:
        raise InputError("No notification is set up. Add Apprise URLs to the `notify` setting.")
    if warning := _send(
        context, "Serialist", "New chapters, and works that keep failing, will be announced here."
    ).warning:
        raise InputError(warning)


def _failures_in_words(failing: Sequence[Failing]) -> str:
    """A line for each site and cause, the one with most works first."""
    by_cause: dict[tuple[str, str], list[Failing]] = defaultdict(list)
    for work in failing:
        by_cause[work.host, work.reason].append(work)
    groups = sorted(by_cause.values(), key=len, reverse=True)
    lines = []
    for group in groups[:_MOST_LISTED]:
        names = ", ".join(work.title[:60] for work in group[:_MOST_TITLES_A_LINE])
        more = f" and {len(group) - _MOST_TITLES_A_LINE:,} more" if group[_MOST_TITLES_A_LINE:] else ""
        lines.append(printable(one_line(f"{names}{more} ({group[0].host}): {group[0].reason[:_LONGEST_LINE]}")))
    if rest := sum(map(len, groups[_MOST_LISTED:])):
        lines.append(f"and {counted(rest, 'more work')}")
    return "\n".join(
        [*lines, "What is stored is safe, and checks go on. `serialist status --problems` has the details."]
    )


def _send(context: Context, title: str, body: str) -> _Delivery:
    """Sends to every service. The URLs hold tokens, so a warning names them only by their place in the setting."""
    try:
        import apprise  # Optional: the `notify` extra.
    except ImportError:
        return _Delivery(
            False, "No notification was sent: that needs the `notify` extra. Install Serialist with `[notify]`."
        )
    troubles = []
    for number, url in enumerate(context.settings.notify, 1):
        service = apprise.Apprise()
        if not service.add(url):
            troubles.append(f"number {number} is not an Apprise URL")
        elif not service.notify(title=title, body=body, body_format=apprise.NotifyFormat.TEXT):
            troubles.append(f"number {number} could not be reached, or refused")
    warning = f"A notification was not sent. In the `notify` setting, {'; '.join(troubles)}." if troubles else None
    return _Delivery(len(troubles) < len(context.settings.notify), warning)
