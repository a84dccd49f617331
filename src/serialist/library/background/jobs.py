"""Downloads and checks that run in the background, and can be watched and cancelled."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from typing import Protocol

from serialist.library.background.job_run import JobRun
from serialist.library.context import Context
from serialist.library.reading import shelf
from serialist.library.url_secrets import taken
from serialist.model.errors import NotFoundError, StorageError
from serialist.model.ids import new_id
from serialist.model.jobs import Job, JobKind
from serialist.model.network.fetching import Fetching
from serialist.model.urls import typed_url
from serialist.model.works import Result, Work
from serialist.store.web import waiting_addresses

# The frontier sets the pace. These only bound the threads, and keep checks from queueing behind long downloads.
THREADS = {"add": 8, "check": 16, "all": 16}
KEPT_SECONDS = 900


class Jobs(Protocol):
    """Every method sees only the jobs of the context's actor."""

    def add(self, context: Context, url: str, kind: JobKind = "add") -> Job:
        """Follows the work at this address and fetches it. A job that is already doing so is the answer."""

    def check(self, context: Context, work_id: str, kind: JobKind = "check") -> Job:
        """Looks for new chapters, and fetches those that are lacking."""

    def check_all(self, context: Context, works: Sequence[Work]) -> None:
        """The same for many works, which never holds up a single one's check."""

    def recent(self, context: Context) -> list[Job]:
        """Those that are active or ended lately, newest first."""

    def cancel(self, context: Context, job_id: str) -> None:
        """Stops a job. What it has fetched is kept."""

    def try_now(self, context: Context, host: str) -> None:
        """Probes an unreachable host at once. Budgets, and a pause that the site asked for, still hold."""


def _check_of(context: Context, work: Work | str, kind: JobKind = "check") -> Job:
    work = shelf.entry(context, work).work if isinstance(work, str) else work
    return Job(new_id(), kind, "queued", work.url, context.now(), work.id, work.title)


class LocalJobs:
    """One person's jobs, on threads of this process."""

    def __init__(self, fetcher: Fetching) -> None:
        self._fetcher = fetcher
        self._pools = {kind: ThreadPoolExecutor(size, f"serialist-{kind}") for kind, size in THREADS.items()}
        self._runs: dict[str, JobRun] = {}
        self._lock = threading.Lock()
        self._is_closed = False

    def add(self, context: Context, url: str, kind: JobKind = "add") -> Job:
        job = Job(new_id(), kind, "queued", taken(context, typed_url(url)), context.now())
        with context.database.write(context.actor) as tx:
            waiting_addresses.add(tx, job.url, job.created)
        return self._start(context, job, "add")

    def resume(self, context: Context) -> None:
        """Takes up the addresses that an outage or a restart has left waiting, unless they were tried lately."""
        with context.read() as tx:
            waiting = waiting_addresses.everything(tx)
        tried = {job.url for job in self.recent(context)} if waiting else set()
        for url in (url for url in waiting if url not in tried):
            self._start(context, Job(new_id(), "add", "queued", url, context.now()), "add")

    def check(self, context: Context, work_id: str, kind: JobKind = "check") -> Job:
        return self._start(context, _check_of(context, work_id, kind), "check")

    def check_all(self, context: Context, works: Sequence[Work]) -> None:
        # Sites take turns, so that a slow one doesn't fill every thread.
        turns: defaultdict[str, Iterator[int]] = defaultdict(count)
        for work in sorted(works, key=lambda work: next(turns[work.host])):
            self._start(context, _check_of(context, work), "all")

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
            if run.job.state in ("queued", "failed"):
                run.change(state="cancelled", message="", notice=None, question=None, ended=context.now())
        self._stop_waiting(context, run.job)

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

    def _start(self, context: Context, job: Job, pool: str) -> Job:
        run = self._enter(JobRun(job))
        if run.job is job:
            self._pools[pool].submit(self._run, context, run)
        return run.job

    def _enter(self, run: JobRun) -> JobRun:
        """This run, unless an active one is doing the same."""
        job = run.job
        with self._lock:
            self._forget_old(job.created)
            for other in (other for other in self._runs.values() if other.job.is_active):
                is_same = other.job.work == job.work if job.work and other.job.work else other.key == run.key
                if is_same and not other.cancel.is_set() and job.kind in ("add", "check", other.job.kind):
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
        result = run.download(context, self._fetcher, screen_is_waiting=not (run.job.is_add or run.background))
        is_put_off = self._is_closed or (result.error and run.has_met_trouble and not result.bad_input)
        if result.work or not is_put_off:
            self._stop_waiting(context, run.job)
        run.end(result, context.now())
        return result

    def _stop_waiting(self, context: Context, job: Job) -> None:
        if job.is_add:
            with suppress(StorageError), context.database.write(context.actor) as tx:
                waiting_addresses.drop(tx, job.url)

    def _forget_old(self, now: float) -> None:
        self._runs = {key: run for key, run in self._runs.items() if (run.job.ended or now) > now - KEPT_SECONDS}
