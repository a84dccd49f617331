"""Ends a download: notes the check, keeps its doubts, and says what the work has and lacks."""

from collections.abc import Container, Sequence
from dataclasses import replace

from serialist.core.discovery.events import SearchError
from serialist.core.discovery.search import NotASerialError
from serialist.core.discovery.several_works import SeveralWorksError
from serialist.library.archive import relocation
from serialist.library.archive.writer import Writer
from serialist.library.catalogue.grouping import regroup
from serialist.library.download.download import Download
from serialist.library.download.runner import Interrupted
from serialist.library.download.scripts import NEEDS_SCRIPTS, Scripts
from serialist.library.reading import chapter_marks
from serialist.library.works.schedule import record_check
from serialist.model.intent import Follow
from serialist.model.urls import host_of
from serialist.model.works import Gap, Question, Result, Work
from serialist.store import doubts, intent, works
from serialist.store.archive import saving

_SCRIPTS_MAY_SETTLE = ("alone", "unproven_start", "unproven_end", "text_by_script", "text_cut_short", "no_story")


def conclude(download: Download, problem: Exception | None) -> None:
    """Stores what is left, and makes the result."""
    download.site.release()
    is_interrupted = isinstance(problem, Interrupted)
    error = str(problem) if problem and not is_interrupted else None
    bad_input = isinstance(problem, SearchError) and problem.bad_input
    download.result = Result(download.url, error=error, bad_input=bad_input, interrupted=is_interrupted)
    if isinstance(problem, SeveralWorksError):
        download.result = replace(download.result, question=Question(problem.works, problem.unread))
    elif download.site.has_met_gate:
        download.result = replace(download.result, question=Question())
    if download.work and isinstance(problem, NotASerialError):
        _withdraw(download, download.work)
    elif download.work and download.has_started:
        download.running.discard(download.work.pk)
        download.result = _record(download, download.work, download.result, [str(problem)] * is_interrupted)
    elif download.work and is_interrupted:
        download.result = replace(download.result, work=download.work.id, title=download.work.title, error=str(problem))
    download.result, download.opened = _with_advice(download.result, download.site.scripts), None


def _with_advice(result: Result, scripts: Scripts) -> Result:
    """Names the lack of a browser or of a script, if that may be why something is missing or in doubt."""
    lost = [(url, reason) for url, reason in scripts.visit.lost.items() if reason]
    if lost and (result.error or result.missing or result.doubts):
        warning = f"The pages use the script {lost[0][0]}, which could not be fetched. {lost[0][1]}"
        return replace(result, warnings=(*result.warnings, warning))
    if scripts.no_browser is None:
        return result
    advice = f"{NEEDS_SCRIPTS} {scripts.no_browser}"
    if result.error:
        is_said = scripts.no_browser in result.error
        return (
            result
            if is_said
            else replace(result, error=f"{result.error} {advice}", bad_input=not scripts.is_missed and result.bad_input)
        )
    if scripts.is_missed and any(doubt.is_loss or doubt.code in _SCRIPTS_MAY_SETTLE for doubt in result.doubts):
        return replace(result, missing=(*result.missing, Gap(result.url, advice)))
    return (
        replace(result, warnings=(*result.warnings, advice))
        if any(d.code == "alone" for d in result.doubts)
        else result
    )


def _withdraw(download: Download, work: Work) -> None:
    with download.context.write() as tx:
        intent.drop(tx, *intent.find(tx, Follow, id=work.id))
        works.delete(tx, work.pk)
        regroup(tx, [work.host])


def _record(download: Download, work: Work, result: Result, notes: Sequence[str]) -> Result:
    checkpoint, writer = download.search.state.checkpoint, download.opened
    checkpoint.scripted = sorted(download.site.scripts.needed_for)
    result = replace(result, missing=tuple(download.gaps), warnings=(*download.warnings, *download.site.warnings))
    is_void = bool(result.error or result.interrupted) and not download.is_proven
    if writer and not is_void:
        if result.interrupted and checkpoint.way and not checkpoint.is_settled:
            checkpoint.listed_at = checkpoint.listed_at or download.context.now()
        writer.save()
        result = _with_changes(result, writer, work, download.rechecks.urls)
        download.has_changed = writer.stored.has_changed or download.has_moved
    if writer and download.has_changed and not work.is_source:
        work = work if result.interrupted else relocation.absorb_twin(download.context, work, busy=download.running)
        hosts = {work.host, host_of(download.url), *(host_of(each.url) for each in writer.stored.entries[-1:])}
        with download.context.write(durable=False) as tx:
            regroup(tx, sorted(hosts))
            chapter_marks.settle(tx, work.pk)
    result = replace(result, warnings=(*result.warnings, *notes), interruption="".join(notes))
    return _recorded(download, work, result, is_void=is_void)


def _with_changes(result: Result, writer: Writer, work: Work, unasked: Container[str]) -> Result:
    """Adds what the run has stored. Trouble with chapters that nobody asked to compare is left out."""
    saver = writer.saver
    return replace(
        result,
        new=saver.new,
        edited=saver.edited,
        removed=len(saver.removed),
        missing=(*result.missing, *(gap for gap in saver.unchecked if gap.url not in unasked)),
        warnings=(*result.warnings, *saver.remarks(work.id, unasked)),
    )


def _recorded(download: Download, work: Work, result: Result, *, is_void: bool) -> Result:
    """Saves the check and completes the result. `is_void` keeps the old checkpoint: the site may be another's now."""
    context, search, writer = download.context, download.search, download.opened
    checkpoint, now = search.state.checkpoint, context.now()
    published = [entry.published for entry in writer.stored.entries[-30:] if entry.published] if writer else []
    with context.write(durable=False) as tx:
        checked_at = work.checked_at if result.interrupted else now
        works.change(tx, work.pk, checked_at=checked_at, **({} if is_void else {"trail": checkpoint.to_json()}))
        if not (result.interrupted or result.error):
            download.names.refresh(tx, work)
            if writer:
                works.end_backlog(tx, work.pk, now)
        if not result.interrupted:
            record_check(tx, work.pk, now=now, new_chapters=result.new, failure=result.error, published_times=published)
        if search.doubts is not None:
            standing = doubts.replace(tx, work.pk, search.doubts)
        else:
            standing = doubts.of_work(tx, work.pk) if checkpoint.doubted_runs else []
        stored, gaps = saving.tally(tx, work.pk)
    losses = (Gap(doubt.url, doubt.message) for doubt in standing if doubt.is_loss)
    return replace(
        result,
        work=work.id,
        title=work.title,
        chapters=stored,
        missing=tuple(dict.fromkeys((*gaps, *losses, *result.missing))),
        warnings=(*(doubt.message for doubt in standing), *result.warnings),
        doubts=tuple(standing),
    )
