"""The state of one work's download."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from serialist.core.discovery.checkpoint import Checkpoint
from serialist.library.archive.intake import Intake
from serialist.library.archive.stored_work import StoredWork
from serialist.library.context import Context
from serialist.library.download.page_source import PageSource
from serialist.model.errors import SerialistError
from serialist.model.works import Gap, Progress, Work
from serialist.store import works


class WorkError(SerialistError):
    """This work can't be fetched or checked now. Others in the same call go on."""

    def __init__(self, message: str, *, bad_input: bool = False) -> None:
        super().__init__(message)
        self.bad_input = bad_input


@dataclass(frozen=True, slots=True)
class DownloadOptions:
    is_insistent: bool = False
    """Try everything that is missing, as `get` does."""
    recheck: bool = False
    one_page: bool = False
    """Take a page that leads to no other as a whole work."""
    is_preview: bool = False
    """Fetch only what is needed to know the chapters."""
    background: bool = False


@dataclass
class Run:
    context: Context
    url: str
    work: Work
    visitor: PageSource
    trail: Checkpoint
    wishes: DownloadOptions
    on_progress: Callable[[Progress], None] | None = None
    gaps: list[Gap] = field(default_factory=list)
    """What is missing, apart from chapters."""
    warnings: list[str] = field(default_factory=list)
    is_partial: bool = False
    """Some page that names chapters could not be read, so the next run must look in full."""
    walked: set[str] = field(default_factory=set)
    """The links that this run has followed."""

    @cached_property
    def holdings(self) -> StoredWork:
        with self.context.read() as tx:
            return StoredWork(self.context, self.work.pk, tx)

    @cached_property
    def intake(self) -> Intake:
        return Intake(self.visitor, self.holdings, self.work.title)

    @property
    def has_begun(self) -> bool:
        """False while a check has found nothing to do, and so has loaded no chapter."""
        return "holdings" in vars(self)

    def report(self, done: int | None = None, total: int | None = None) -> None:
        if self.on_progress:
            if done is None:
                done = self.holdings.stored
                total = None if self.trail.way in ("chain", "thread") else len(self.holdings.entries)
            self.on_progress(Progress(self.url, self.work.id, self.work.title, done, total))

    def save(self) -> None:
        self.trail.needs_browser = self.visitor.needs_browser
        self.holdings.commit(lambda tx: works.change(tx, self.work.pk, trail=self.trail.to_json()))
