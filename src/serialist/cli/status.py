"""`status`."""

import time
from collections import Counter

import click

from serialist.cli import doubts, shell
from serialist.library.network import site_status
from serialist.library.network.site_status import SiteStatus
from serialist.library.works import status as statuses
from serialist.library.works.status import WorkStatus
from serialist.model.text import counted

_SCREENFUL = 20
_MOST_REASONS = 5


@shell.command()
@click.option("--problems", is_flag=True, help="Only the works that fail, lack chapters or have doubts.")
def status(problems: bool) -> None:
    """Show what needs attention and why, what is new, and each site's state and pace."""
    context = shell.library()
    works, origins = statuses.status(context), site_status.list_sites(context)
    troubled, total = [state for state in works if state.needs_attention], len(works)
    if problems:
        hosts = {state.work.host for state in troubled}
        works, origins = troubled, [site for site in origins if hosts.intersection(site.hosts)]

    def for_people() -> None:
        if troubled:
            shell.say(_headline(troubled, total), bold=True)
            _show_trouble(troubled)
        elif problems:
            shell.say("No work needs attention.")
        if not problems:
            _show_works(works, after_trouble=bool(troubled))
        _show_sites(origins)
        if troubled and not problems and total > _SCREENFUL:
            shell.say(f"\n{_headline(troubled, total)} `serialist status --problems` shows no others.", bold=True)

    shell.answer({"works": [*map(_work_document, works)], "sites": [*map(_site_document, origins)]}, for_people)


def _work_document(state: WorkStatus) -> dict[str, object]:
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
        "failing_since": state.failing_since,
        "needs_attention": state.needs_attention,
    }


def _site_document(site: SiteStatus) -> dict[str, object]:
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


def _headline(troubled: list[WorkStatus], total: int) -> str:
    counts = {
        "failing": sum(state.is_failing for state in troubled),
        "with gaps": sum(bool(state.missing) for state in troubled),
        "with doubts": sum(bool(state.doubts) for state in troubled),
    }
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
    verb = "needs" if len(troubled) == 1 else "need"
    return f"{len(troubled):,} of {counted(total, 'work')} {verb} attention: {kinds}."


def _show_works(works: list[WorkStatus], *, after_trouble: bool) -> None:
    if not works:
        shell.say("No work is followed. Add one with `serialist get URL`.")
        return
    if after_trouble:
        shell.say("")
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


def _show_trouble(works: list[WorkStatus]) -> None:
    for state in works:
        shell.say(f"\n{state.work.title} ({state.work.id})", bold=True)
        if state.is_failing:
            checks = "check" if state.failures == 1 else f"{state.failures:,} checks"
            shell.say(f"  The last {checks} failed: {state.failure}", fg="red")
            since = f"Failing since {shell.when(state.failing_since)}. " if state.failing_since else ""
            shell.say(f"  {since}Next check: {_next_check(state.next_check)}.")
        reasons = Counter(gap.reason for gap in state.missing).most_common()
        for reason, count in reasons[:_MOST_REASONS]:
            first = next(gap.url for gap in state.missing if gap.reason == reason)
            shell.say(f"  {counted(count, 'chapter')} missing ({first}{', …' if count > 1 else ''}): {reason}")
        if others := sum(count for _, count in reasons[_MOST_REASONS:]):
            shell.say(f"  …and {others:,} more. `serialist show {state.work.id}` has them all.")
        doubts.show("It", state.doubts, state.work.id)


def _site_state(site: SiteStatus) -> str:
    if site.state == "unreachable":
        return f"unreachable since {shell.when(site.unreachable_since)}"
    return f"paused until {shell.when(site.paused_until)}" if site.state == "paused" else site.state


def _show_sites(sites: list[SiteStatus]) -> None:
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
