"""Chooses the stored chapters that a download compares with the site unasked."""

from dataclasses import dataclass, field

from serialist.core.chapters import rechecks
from serialist.core.discovery.checkpoint import Checkpoint
from serialist.core.discovery.events import Want
from serialist.core.discovery.recheck import changed_rows
from serialist.core.discovery.search import Search
from serialist.library.archive.stored_work import has_no_address
from serialist.library.archive.writer import Writer
from serialist.store.archive.saving import StoredChapter


@dataclass(slots=True)
class Rechecks:
    has_news: bool = False
    rotates_at: float | None = None
    """Set if this check is also the work's turn in the rotation."""
    unchanged: set[StoredChapter] = field(default_factory=set)
    """The chapters that need no second look in this run."""
    urls: set[str] = field(default_factory=set)
    """Those that were chosen. Nobody asked for them, so a failure to read one is no trouble."""
    _has_chosen: bool = False

    def rotate_if_due(self, checkpoint: Checkpoint, now: float) -> None:
        """Sets `rotates_at` if old chapters are due a recheck, first one interval after the first scheduled check."""
        checkpoint.rotated_at = min(checkpoint.rotated_at or now, now)
        is_due = now - checkpoint.rotated_at >= rechecks.ROTATION_SECONDS
        self.rotates_at = now if is_due and checkpoint.is_settled and checkpoint.way != "thread" else None

    def wants(self, search: Search, writer: Writer) -> list[Want]:
        """The pages to fetch again for comparison. They are chosen once, so later calls return none."""
        if self._has_chosen or search.state.options.recheck or not (self.has_news or self.rotates_at):
            return []
        self._has_chosen = True
        # One that is not held is about to be fetched anyway.
        chosen = (entry for entry in self._chosen(search, writer) if entry.key in search.state.evidence.held)
        wants = search.compare(entry.url for entry in chosen if entry not in self.unchanged)
        self.urls = {want.url for want in wants}
        return wants

    def _chosen(self, search: Search, writer: Writer) -> list[StoredChapter]:
        state, plan = search.state, search.plan
        assert plan is not None
        living = [
            each for each in writer.confirmed() if each.key in plan.ground.book.by_key and not has_no_address(each)
        ]
        entries: list[StoredChapter] = []
        if self.has_news:
            texts = ((entry, state.evidence.known[entry.key].text) for entry in living)
            words, changed = {entry: text.words for entry, text in texts if text}, changed_rows.changed(state, plan)
            entries += [entry for entry in living if entry.key in plan.lost][-rechecks.MOST_DROPPED :]
            entries += rechecks.after_news(words, {entry for entry in living if entry.key in changed})
        if self.rotates_at:
            last = next((entry for entry in living if entry.id == state.checkpoint.rotated), None)
            entries += (turn := rechecks.in_rotation(living, last))
            state.checkpoint.rotated, state.checkpoint.rotated_at = turn[-1].id if turn else "", self.rotates_at
        return entries
