"""Runs one job's download. One person's threads and a shared server's workers both do it with this."""

import threading
from dataclasses import replace
from typing import Any

from serialist.library import server_log
from serialist.library.context import Context
from serialist.library.download.batch import Options
from serialist.library.download.get import get_works, update_works
from serialist.model.errors import SerialistError
from serialist.model.jobs import Job, standing_notice
from serialist.model.network.fetching import Fetching, Notice
from serialist.model.works import Progress, Result


class JobRun:
    """`job` is kept up to date as the download goes, for any thread to read."""

    def __init__(self, job: Job, *, background: bool = False) -> None:
        self.job = job
        self.background = background
        """The schedule asked for it, and no reader is waiting."""
        self.cancel = threading.Event()
        self.has_gained = False
        """It has stored a chapter."""
        self._done_at_first: int | None = None
        self._lock = threading.RLock()

    def download(
        self,
        context: Context,
        fetcher: Fetching,
        *,
        screen_is_waiting: bool = False,
        raising: tuple[type[Exception], ...] = (),
    ) -> Result:
        """Fetches the work, or checks it if it is stored. Any error but those in `raising` becomes the result's."""
        job = self.job
        options = Options(
            fetcher=fetcher,
            on_progress=self._progressed,
            on_notice=self._noticed,
            cancel=self.cancel,
            background=self.background,
            screen_is_waiting=screen_is_waiting,
        )
        try:
            if job.work and (job.kind == "check" or job.done):
                # A work that is removed meanwhile has no result.
                return next(iter(update_works(context, [job.work], **options)), Result(job.url))
            return get_works(context, [job.url], write=False, **options)[0]
        except raising:
            raise
        except SerialistError as error:
            reason = str(error)
        except Exception as error:
            server_log.fault("job_failed", error, job=job.id)
            reason = "This is a fault in Serialist. Its log has the details."
        return Result(job.url, job.work, job.title, error=reason)

    def change(self, **changes: Any) -> None:
        with self._lock:
            self.job = replace(self.job, **changes)

    def end(self, result: Result, now: float) -> None:
        with self._lock:
            self.job = self.job.ended_with(result, now)
            if self.cancel.is_set():
                self.change(state="cancelled", message="", notice=None)

    def _noticed(self, notice: Notice) -> None:
        with self._lock:
            if self.job.is_active:
                self.change(notice=standing_notice(self.job.notice, notice))

    def _progressed(self, progress: Progress) -> None:
        if self._done_at_first is None:
            self._done_at_first = progress.done
        self.has_gained = progress.done > self._done_at_first
        if progress.done > self.job.done:
            self.change(notice=None)
        work, title = progress.work or self.job.work, progress.title or self.job.title
        self.change(work=work, title=title, done=progress.done, total=progress.total)
