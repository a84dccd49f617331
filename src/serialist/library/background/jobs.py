"""Downloads and checks that run in the background, and can be watched and cancelled."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from serialist.library.context import Context
from serialist.library.download.batch import Options
from serialist.library.download.get import get_works, update_works
from serialist.library.reading import shelf
from serialist.library.url_secrets import taken
from serialist.model.errors import NotFoundError, SerialistError
from serialist.model.fetching import Fetching, Notice
from serialist.model.ids import new_id
from serialist.model.jobs import Job, JobKind
from serialist.model.urls import page_key, typed_url
from serialist.model.works import Progress, Result

log = logging.getLogger(__name__)

# The frontier sets the pace. These only bound the threads, and keep checks from queueing behind long downloads.
THREADS: dict[JobKind, int] = {"add": 8, "check": 16}
KEPT_SECONDS = 900
_GRAVITY = {"abandoned": 1, "unreachable": 2}


class Jobs(Protocol):
    """Every method sees only the jobs of the context's actor."""

    def add(self, context: Context, url: str) -> Job:
        """Follows the work at this address and fetches it. A job that is already doing so is the answer."""

    def check(self, context: Context, work_id: str) -> Job:
        """Looks for new chapters, and fetches those that are lacking."""

    def recent(self, context: Context) -> list[Job]:
        """Those that are active or ended lately, newest first."""

    def cancel(self, context: Context, job_id: str) -> None:
        """Stops a job. What it has fetched is kept."""

    def try_now(self, context: Context, host: str) -> None:
        """Probes an unreachable host at once. Budgets, and a pause that the site asked for, still hold."""


def standing_notice(shown: Notice | None, news: Notice) -> Notice:
    """A retry being sent, or being late, is no reason to take back "no answer" or "unreachable"."""
    if shown is None or news.kind == "recovered":
        return news
    if news.kind == "paused" and shown.kind in _GRAVITY:
        return replace(shown, until=news.until)
    return news if _GRAVITY.get(news.kind, 0) >= _GRAVITY.get(shown.kind, 0) else shown


@dataclass(slots=True)
class _Run:
    job: Job
    cancel: threading.Event = field(default_factory=threading.Event)
    is_scheduled: bool = False


def _check_of(context: Context, work_id: str) -> Job:
    work = shelf.entry(context, work_id).work
    return Job(new_id(), "check", "queued", work.url, context.now(), work.id, work.title)


class LocalJobs:
    """One person's jobs, on threads of this process."""

    def __init__(self, fetcher: Fetching) -> None:
        self._fetcher = fetcher
        self._pools = {kind: ThreadPoolExecutor(size, f"serialist-{kind}") for kind, size in THREADS.items()}
        self._runs: dict[str, _Run] = {}
        self._lock = threading.Lock()
        self._is_closed = False

    def add(self, context: Context, url: str) -> Job:
        return self._start(context, Job(new_id(), "add", "queued", taken(context, typed_url(url)), context.now()))

    def check(self, context: Context, work_id: str) -> Job:
        return self._start(context, _check_of(context, work_id))

    def recent(self, context: Context) -> list[Job]:
        oldest = context.now() - KEPT_SECONDS
        with self._lock:
            self._runs = {key: run for key, run in self._runs.items() if not run.job.ended or run.job.ended > oldest}
            return [run.job for run in reversed(self._runs.values())]

    def cancel(self, context: Context, job_id: str) -> None:
        with self._lock:
            run = self._runs.get(job_id)
            if run is None:
                raise NotFoundError("There is no such job. It may have ended a while ago.")
            run.cancel.set()
            if run.job.state == "queued":
                run.job = replace(run.job, state="cancelled", ended=context.now())

    def try_now(self, context: Context, host: str) -> None:
        self._fetcher.try_now(host)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for run in self._runs.values():
                run.cancel.set()
        for pool in self._pools.values():
            pool.shutdown(cancel_futures=True)

    def check_on_schedule(self, context: Context, work_id: str) -> list[Result]:
        """The follower's check, on its own thread. As a job, it shows on the work's page and never doubles another."""
        run = _Run(_check_of(context, work_id), is_scheduled=True)
        if self._enter(run) is not run:
            return []
        result = self._run(context, run)
        if result and not result.error:
            with self._lock:
                self._runs.pop(run.job.id, None)
        return [result] if result else []

    def _start(self, context: Context, job: Job) -> Job:
        run = self._enter(_Run(job))
        if run.job is job:
            self._pools[job.kind].submit(self._run, context, run)
        return run.job

    def _enter(self, run: _Run) -> _Run:
        """This run, unless an active one is doing the same."""
        job = run.job
        with self._lock:
            for other in (other for other in self._runs.values() if other.job.is_active):
                if page_key(other.job.url) == page_key(job.url) or (job.work and other.job.work == job.work):
                    return other
            if self._is_closed:
                run.cancel.set()
            self._runs[job.id] = run
            return run

    def _change(self, run: _Run, **changes: Any) -> None:
        with self._lock:
            run.job = replace(run.job, **changes)

    def _run(self, context: Context, run: _Run) -> Result | None:
        with self._lock:
            if run.cancel.is_set():
                return None
            run.job = replace(run.job, state="running")
        try:
            result = self._fetch(context, run)
        except SerialistError as error:
            result = Result(run.job.url, error=str(error))
        except Exception:
            log.exception("A background job failed")
            result = Result(run.job.url, error="This is a fault in Serialist. The server's log has the details.")
        with self._lock:
            job, last = replace(run.job.ended_with(result), new=result.new, ended=context.now()), run.job.notice
            if run.cancel.is_set():
                run.job = replace(job, state="cancelled", message="", notice=None)
            else:
                still_holds = replace(last, until=None) if result.error and last and last.kind in _GRAVITY else None
                run.job = replace(job, notice=still_holds)
        return result

    def _fetch(self, context: Context, run: _Run) -> Result:
        def on_notice(notice: Notice) -> None:
            with self._lock:
                if run.job.is_active:
                    run.job = replace(run.job, notice=standing_notice(run.job.notice, notice))

        def on_progress(progress: Progress) -> None:
            answered = {"notice": None} if progress.done > run.job.done else {}
            work, title = progress.work or run.job.work, progress.title or run.job.title
            self._change(run, work=work, title=title, done=progress.done, total=progress.total, **answered)

        job = run.job
        hooks: Options = {
            "on_progress": on_progress,
            "on_notice": on_notice,
            "cancel": run.cancel,
            "fetcher": self._fetcher,
        }
        if job.work is None:
            return get_works(context, [job.url], write=False, **hooks)[0]
        hooks["background"], hooks["screen_is_waiting"] = run.is_scheduled, not run.is_scheduled
        return update_works(context, [job.work], **hooks)[0]
