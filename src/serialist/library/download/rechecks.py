"""The stored chapters that a download compares with the site unasked."""

from serialist.core.chapters import rechecks
from serialist.core.discovery import rows
from serialist.core.discovery.checkpoint import Checkpoint
from serialist.core.discovery.search import Search
from serialist.library.archive.stored_work import has_no_address
from serialist.library.archive.writer import Writer
from serialist.store.archive import Entry


def is_rotation_due(checkpoint: Checkpoint, now: float) -> bool:
    """The first turn comes one wait after the work's first check."""
    checkpoint.rotated_at = min(checkpoint.rotated_at or now, now)
    is_due = now - checkpoint.rotated_at >= rechecks.ROTATION_SECONDS
    return is_due and checkpoint.is_settled and checkpoint.way != "thread"


def chosen(search: Search, writer: Writer, *, has_news: bool, rotates_at: float | None) -> list[Entry]:
    case, plan = search.case, search.plan
    assert plan is not None
    living = [e for e in writer.confirmed() if e.key in plan.ground.book.by_key and not has_no_address(e)]
    entries: list[Entry] = []
    if has_news:
        texts = ((entry, case.evidence.known[entry.key].text) for entry in living)
        changed = rows.changed(case, plan)
        words = {entry: text.words for entry, text in texts if text}
        entries += [entry for entry in living if entry.key in plan.lost][-rechecks.MOST_DROPPED :]
        entries += rechecks.after_news(words, {entry for entry in living if entry.key in changed})
    if rotates_at is not None:
        last = next((entry for entry in living if entry.id == case.checkpoint.rotated), None)
        entries += (turn := rechecks.in_rotation(living, last))
        case.checkpoint.rotated, case.checkpoint.rotated_at = turn[-1].id if turn else "", rotates_at
    return entries
