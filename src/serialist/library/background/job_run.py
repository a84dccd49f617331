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
from serialist.model.urls import page_key
from serialist.model.works import Progress, Result


class JobRun:
    """`job` is kept up to date as the download goes, for any thread to read."""

    def __init__(self, job: Job, *, background: bool = False) -> None:
        self.job = job
        self.key = page_key(job.url)
        self.background = background
        """The schedule asked for it, and no reader is waiting."""
        self.cancel = threading.Event()
        self.has_gained = False
        """It has stored a chapter."""
        self.has_met_trouble = False
        """The site has been unreachable, silent or failing."""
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
            if job.work and (not job.is_add or job.done):
                recheck, same_work = job.kind == "recheck", job.kind == "same_work"
                results = update_works(context, [job.work], recheck=recheck, same_work=same_work, **options)
                return next(iter(results), Result(job.url))  # A work that is removed meanwhile has no result.
            return get_works(context, [job.url], write=False, one_page=job.kind == "add_page", **options)[0]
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
        self.has_met_trouble |= notice.kind in ("unreachable", "abandoned", "paused")
        with self._lock:
            if self.job.is_active:
                self.change(notice=standing_notice(self.job.notice, notice))

    def _progressed(self, progress: Progress) -> None:
        if self._done_at_first is None:
            self._done_at_first = progress.done
        # Comparing chapters can't be resumed, so it gains nothing until it ends.
        self.has_gained = progress.done > self._done_at_first and self.job.kind not in ("recheck", "same_work")
        if progress.done > self.job.done:
            self.change(notice=None)
        work, title = progress.work or self.job.work, progress.title or self.job.title
        self.change(work=work, title=title, done=progress.done, total=progress.total)
