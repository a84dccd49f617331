"""What one work's download knows as it goes: its search, its stored chapters, and how far it has come."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from serialist.core.discovery.checkpoint import Checkpoint
from serialist.core.discovery.events import DownloadOptions
from serialist.core.discovery.search import Search
from serialist.library.archive.writer import Writer
from serialist.library.context import Context
from serialist.library.download.page_source import PageSource
from serialist.library.download.rechecks import Rechecks
from serialist.library.download.work_lock import WorkLock
from serialist.library.download.work_names import WorkNames
from serialist.model.errors import NotFoundError
from serialist.model.works import Gap, Progress, Result, Work
from serialist.pages.template.template import Template
from serialist.store import doubts, works
from serialist.store.archive import saving


@dataclass
class Download:
    context: Context
    url: str
    work: Work | None
    site: PageSource
    options: DownloadOptions
    on_progress: Callable[[Progress], None] | None
    running: set[int]
    """The rows of the works that this call's downloads are busy with."""
    lock: WorkLock
    result: Result | None = None
    has_changed: bool = False
    is_over: bool = False
    search: Search = field(init=False)
    names: WorkNames = field(init=False)
    opened: Writer | None = None
    """The writer. None while a check has found nothing to do, and so has loaded no chapter."""
    is_named: bool = False
    has_started: bool = False
    is_proven: bool = False
    """The site is known to have the stored work still. Nothing is changed before that."""
    has_moved: bool = False
    has_shifted: bool = False
    rechecks: Rechecks = field(default_factory=Rechecks)
    gaps: list[Gap] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    compared: int = 0

    def start_search(self) -> Search:
        """Begins the search, or begins it again, from the work's checkpoint if the library has the work."""
        work, now = self.work, self.context.now()
        options = replace(self.options, contents_url=self.site.overrides(self.url).contents_url)
        if work is None:
            self.search = Search(self.url, Checkpoint(), options, now)
        else:
            checkpoint = self.load_checkpoint(work)
            with self.context.read() as tx:
                lacks_something = saving.lacks_something(tx, work.pk)
                has_doubts = bool(checkpoint.doubted_runs and doubts.of_work(tx, work.pk))
            if options.background:
                self.rechecks.rotate_if_due(checkpoint, now)
            self.search = Search(
                work.contents_url or self.url if checkpoint.way == "thread" else self.url,
                checkpoint,
                options,
                now,
                title=work.title,
                stored=lambda: self.writer().known(),
                has_work=lacks_something or bool(self.rechecks.rotates_at) or self.has_moved,
                has_doubts=has_doubts,
            )
        if self.opened:
            self.opened.begin_again(self.search.state.checkpoint)
        self.names, self.has_started = WorkNames(self.search), True
        return self.search

    def load_checkpoint(self, work: Work) -> Checkpoint:
        with self.context.read() as tx:
            template, stored = works.learned(tx, work.pk)
        self.running.add(work.pk)
        checkpoint = Checkpoint.from_json(stored)
        self.site.template = Template.from_json(template) if template else None
        self.site.scripts.needed_for.update(checkpoint.scripted)
        return checkpoint

    def writer(self) -> Writer:
        """The work's `Writer`, which loads the stored chapters on first use."""
        if self.opened is None:
            assert self.work is not None
            self.opened = Writer(self.context, self.work, self.site, self.search.state.checkpoint)
        return self.opened

    def store_final_plan(self) -> None:
        """Gives the chapters their final order, and the work the names that its pages agree on."""
        assert self.work is not None
        if self.search.plan:
            self.writer().follow(self.search, is_final=True)
        if self.is_named:
            with self.context.write() as tx:
                self.work = self.names.rename(tx, self.work)

    def commit(self) -> None:
        if self.opened and not self.is_over:
            with suppress(NotFoundError):
                self.opened.stored.commit()

    def end(self) -> None:
        """Lets go of the work, and of the pages that were read, so that a long update doesn't grow."""
        self.lock.release()
        self.is_over, self.opened = True, None
        if self.has_started:
            del self.search, self.names

    def report_progress(self) -> None:
        if self.on_progress and self.work and self.opened:
            stored, is_listed = self.opened.stored, self.search.state.checkpoint.way not in ("chain", "thread")
            done = min(self.compared, stored.stored) if self.options.recheck else stored.stored
            total = len(stored.entries) if is_listed or self.options.recheck else None
            self.on_progress(Progress(self.url, self.work.id, self.work.title, done, total))
