"""Downloads and checks that run in the background, and can be watched and cancelled."""

import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from serialist.library.background.job_run import JobRun
from serialist.library.context import Context
from serialist.library.reading import shelf
from serialist.library.url_secrets import taken
from serialist.model.errors import NotFoundError
from serialist.model.ids import new_id
from serialist.model.jobs import Job, JobKind
from serialist.model.network.fetching import Fetching
from serialist.model.urls import page_key, typed_url
from serialist.model.works import Result

# The frontier sets the pace. These only bound the threads, and keep checks from queueing behind long downloads.
THREADS: dict[JobKind, int] = {"add": 8, "check": 16}
KEPT_SECONDS = 900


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


def _check_of(context: Context, work_id: str) -> Job:
    work = shelf.entry(context, work_id).work
    return Job(new_id(), "check", "queued", work.url, context.now(), work.id, work.title)


class LocalJobs:
    """One person's jobs, on threads of this process."""

    def __init__(self, fetcher: Fetching) -> None:
        self._fetcher = fetcher
        self._pools = {kind: ThreadPoolExecutor(size, f"serialist-{kind}") for kind, size in THREADS.items()}
        self._runs: dict[str, JobRun] = {}
        self._lock = threading.Lock()
        self._is_closed = False

    def add(self, context: Context, url: str) -> Job:
        return self._start(context, Job(new_id(), "add", "queued", taken(context, typed_url(url)), context.now()))

    def check(self, context: Context, work_id: str) -> Job:
        return self._start(context, _check_of(context, work_id))

    def recent(self, context: Context) -> list[Job]:
        with self._lock:
            self._forget_old(context.now())
            return [run.job for run in reversed(self._runs.values())]

    def cancel(self, context: Context, job_id: str) -> None:
        with self._lock:
            run = self._runs.get(job_id)
            if run is None:
                raise NotFoundError("There is no such job. It may have ended a while ago.")
            run.cancel.set()
            if run.job.state == "queued":
                run.change(state="cancelled", ended=context.now())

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
        """Runs the follower's check on this thread. As a job, it shows on the work's page and never doubles another."""
        run = JobRun(_check_of(context, work_id), background=True)
        if self._enter(run) is not run:
            return []
        result = self._run(context, run)
        if result and not result.error:
            with self._lock:
                self._runs.pop(run.job.id, None)
        return [result] if result else []

    def _start(self, context: Context, job: Job) -> Job:
        run = self._enter(JobRun(job))
        if run.job is job:
            self._pools[job.kind].submit(self._run, context, run)
        return run.job

    def _enter(self, run: JobRun) -> JobRun:
        """This run, unless an active one is doing the same."""
        job = run.job
        with self._lock:
            self._forget_old(job.created)
            for other in (other for other in self._runs.values() if other.job.is_active):
                if page_key(other.job.url) == page_key(job.url) or (job.work and other.job.work == job.work):
                    return other
            if self._is_closed:
                run.cancel.set()
            self._runs[job.id] = run
            return run

    def _run(self, context: Context, run: JobRun) -> Result | None:
        with self._lock:
            if run.cancel.is_set():
                return None
            run.change(state="running")
        result = run.download(context, self._fetcher, screen_is_waiting=run.job.kind == "check" and not run.background)
        run.end(result, context.now())
        return result

    def _forget_old(self, now: float) -> None:
        self._runs = {key: run for key, run in self._runs.items() if (run.job.ended or now) > now - KEPT_SECONDS}
