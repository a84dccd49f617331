"""`status`."""

import time
from collections import Counter
from typing import TYPE_CHECKING

import click

from serialist.cli import doubts, shell
from serialist.model.text import counted

if TYPE_CHECKING:
    from serialist.library.sites import SiteStatus
    from serialist.library.status import WorkStatus


@click.command()
@shell.common
def status() -> None:
    """Show what is new, what failed and why, and each site's state and pace."""
    from serialist.library import sites
    from serialist.library import status as statuses

    context = shell.library()
    works, origins = statuses.status(context), sites.list_sites(context)

    def for_people() -> None:
        _show_works(works)
        _show_trouble(works)
        _show_sites(origins)

    shell.answer({"works": [*map(_work_document, works)], "sites": [*map(_site_document, origins)]}, for_people)


def _work_document(state: "WorkStatus") -> dict[str, object]:
    gaps = [{"url": gap.url, "reason": gap.reason} for gap in state.missing]
    losses = [{"url": doubt.url, "reason": doubt.message} for doubt in state.doubts if doubt.is_loss]
    return {
        "work": state.work.id,
        "title": state.work.title,
        "unread": state.unread,
        "missing": gaps + losses,
        "doubts": doubts.documents(state.doubts),
        "pace": state.pace,
        "next_check": state.next_check,
        "new": state.new,
        "new_at": state.new_at,
        "failure": state.failure,
        "failures": state.failures,
    }


def _site_document(site: "SiteStatus") -> dict[str, object]:
    return {
        "origin": site.origin,
        "hosts": site.hosts,
        "state": site.state,
        "window": site.window,
        "gap": site.gap,
        "paused_until": site.paused_until,
        "unreachable_since": site.unreachable_since,
        "requests": site.requests,
        "refusals": site.refusals,
        "last_request": site.last_request,
        "history": [{"at": event.at, "kind": event.kind, "message": event.message} for event in site.history],
        "trend": site.trend,
    }


def _show_works(works: "list[WorkStatus]") -> None:
    if not works:
        shell.say("No work is followed. Add one with `serialist get URL`.")
        return
    rows = [
        (
            state.work.title,
            state.unread,
            f"{state.new:,} on {shell.when(state.new_at)}" if state.new else "",
            state.pace,
            _next_check(state.next_check),
        )
        for state in works
    ]
    shell.table(["Work", "Unread", "Last new", "Rhythm", "Next check"], rows)


def _next_check(moment: float | None) -> str:
    return "not followed" if moment is None else "due" if moment <= time.time() else shell.when(moment)


def _show_trouble(works: "list[WorkStatus]") -> None:
    for state in works:
        if state.failure or state.missing or state.doubts:
            shell.say(f"\n{state.work.title}", bold=True)
        if state.failure:
            checks = "check" if state.failures == 1 else f"{state.failures:,} checks"
            shell.say(f"  The last {checks} failed: {state.failure}", fg="red")
        for reason, count in Counter(gap.reason for gap in state.missing).items():
            first = next(gap.url for gap in state.missing if gap.reason == reason)
            shell.say(f"  {counted(count, 'chapter')} missing ({first}{', …' if count > 1 else ''}): {reason}")
        doubts.show("It", state.doubts, state.work.id)


def _site_state(site: "SiteStatus") -> str:
    if site.state == "unreachable":
        return f"unreachable since {shell.when(site.unreachable_since)}"
    return f"paused until {shell.when(site.paused_until)}" if site.state == "paused" else site.state


def _show_sites(sites: "list[SiteStatus]") -> None:
    if sites:
        shell.say("")
        rows = [
            (
                site.origin,
                ", ".join(site.hosts),
                _site_state(site),
                f"{site.window} at once" + (f", {round(site.gap, 2):g} s apart" if site.gap else ""),
                site.requests,
                site.refusals,
            )
            for site in sites
        ]
        shell.table(["Origin", "Hosts", "State", "Pace", "Requests", "Refusals"], rows)
