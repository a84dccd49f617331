"""Ends a download: notes the check, keeps its doubts, and says what the work has and lacks."""

from collections.abc import Container
from dataclasses import replace

from serialist.core.discovery.search import Search
from serialist.library.archive.writer import Writer
from serialist.library.context import Context
from serialist.library.works.schedule import record_check
from serialist.model.works import Gap, Result, Work
from serialist.store import doubts, works
from serialist.store.archive import saving


def with_changes(result: Result, writer: Writer, work: Work, unasked: Container[str]) -> Result:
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


def recorded(
    context: Context, work: Work, result: Result, search: Search, writer: Writer | None, *, is_void: bool
) -> Result:
    """`is_void` keeps the former checkpoint, as the site may be somebody else's by now."""
    checkpoint, now = search.state.checkpoint, context.now()
    published = [entry.published for entry in writer.stored.entries[-30:] if entry.published] if writer else []
    with context.write(durable=False) as tx:
        works.change(tx, work.pk, checked_at=now, **({} if is_void else {"trail": checkpoint.to_json()}))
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
