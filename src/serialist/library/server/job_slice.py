"""One slice of one job: the ordinary download, under a lease, until it ends or others should have a go."""

import threading
import time
from contextlib import suppress
from dataclasses import replace

from serialist.library import server_log
from serialist.library.background.job_run import JobRun
from serialist.library.context import Context
from serialist.library.policy import budgets, server_config
from serialist.library.policy.leases import Lease
from serialist.library.policy.metered_fetcher import MeteredFetcher
from serialist.model.errors import FencedError, OverLimitError, StorageError
from serialist.model.network.fetching import Fetching
from serialist.model.urls import host_of
from serialist.model.works import Result
from serialist.store.server import jobs, locks
from serialist.store.server.jobs import QueuedJob
from serialist.store.transaction import Tx

MOST_SETBACKS = 5
"""Slices in a row that may end in a dead worker or a busy site, with no chapter gained."""
_TICK = 1
_GRACE = 15
_BUSY_SITE_WAIT = 60


class Slice:
    def __init__(
        self, context: Context, raw: Fetching, entry: QueuedJob, lease: Lease, stopping: threading.Event
    ) -> None:
        self._context = context.guarded(self._fence)
        self._run = JobRun(entry.job, background=entry.background)
        self._setbacks = entry.setbacks
        self._lease = lease
        self._stopping = stopping
        self._fetcher = MeteredFetcher(context, raw, lease=lease, resumed=entry.job.work is not None)
        self._over = threading.Event()

    def run(self) -> None:
        """Downloads, and records the outcome. If that fails, the sweep finds the job with no lease and requeues it."""
        watcher = threading.Thread(target=self._watch, name="slice", daemon=True)
        watcher.start()
        try:
            try:
                result = self._download()
            finally:
                self._over.set()
                watcher.join()
                self._fetcher.close()
                self._lease.finish_settling()
            self._record(result)
        except (FencedError, StorageError) as error:
            reason = getattr(error, "reason", type(error).__name__)
            server_log.event("slice_cut_short", job=self._run.job.id, reason=reason)
            if isinstance(error, StorageError):
                raise
        finally:
            self._lease.release()

    def _fence(self, tx: Tx) -> None:
        self._lease.check(tx)
        if not jobs.runs_under(tx, self._run.job.id, self._lease.grant.id):
            raise FencedError("job_ended")

    def _download(self) -> Result:
        if self._setbacks > MOST_SETBACKS:
            advice = "Try again, and tell the server's operator."
            return Result(self._run.job.url, error=f"Its worker stopped each time. {advice}")
        with self._context.database.write(self._context.actor, durable=False) as tx:
            asked = self._take_probes(tx)
        for host in asked:
            self._fetcher.try_now(host)
        return self._run.download(self._context, self._fetcher, raising=(FencedError, StorageError))

    def _take_probes(self, tx: Tx) -> list[str]:
        job = self._run.job
        return jobs.take_probes(tx, {host_of(job.url), *([job.notice.host] if job.notice else [])})

    def _watch(self) -> None:
        """Saves the progress, and passes on a cancellation, a "try now", a shutdown or the slice's end."""
        slice_ends = time.monotonic() + server_config.of(self._context).slice_seconds
        give_up_at = float("inf")
        saved = self._run.job
        while not self._over.wait(_TICK):
            now = time.monotonic()
            if self._stopping.is_set():
                self._fetcher.pause()
                give_up_at = min(give_up_at, now + _GRACE)
            job, asked = self._run.job, []
            with suppress(StorageError), self._context.database.write(self._context.actor, durable=False) as tx:
                lease = self._lease.grant.id
                if not (jobs.runs_under(tx, job.id, lease) if job == saved else jobs.save(tx, job, lease)):
                    give_up_at = now
                saved = job
                asked = self._take_probes(tx)
                # A slice that gained nothing would only be repeated from its start.
                if now >= slice_ends and self._run.has_gained and jobs.any_due(tx, locks.now(tx)):
                    self._fetcher.pause()
            for host in asked:
                self._fetcher.try_now(host)
            if now >= give_up_at:
                self._run.cancel.set()

    def _record(self, result: Result) -> None:
        job, setbacks = self._run.job, 0 if self._run.has_gained else self._setbacks
        refusal, gave_up = self._fetcher.refusal, self._fetcher.gave_up
        wait: float = 0
        terms = None
        with self._context.database.write(self._context.actor) as tx:
            self._fence(tx)
            now = locks.now(tx)
            if result.interrupted and isinstance(refusal, OverLimitError):
                job, wait = replace(job.queued_after(result, str(refusal)), notice=None), refusal.retry_after
                terms = budgets.terms_digest(self._context, now)
            elif result.interrupted:
                job, wait = job.queued_after(result), 1 if refusal else 0
            elif gave_up and (result.error or result.missing) and setbacks < MOST_SETBACKS:
                job, setbacks = job.queued_after(result, gave_up.reason), setbacks + 1
                wait = max(_BUSY_SITE_WAIT, (gave_up.retry_at or 0) - time.time())
            else:
                job = job.ended_with(result, now)
            jobs.save(tx, job, self._lease.grant.id, due=now + wait, setbacks=setbacks, refused_under=terms)
        actor = self._context.actor
        server_log.event(
            "slice_ended", job=job.id, tenant=actor.tenant, user=actor.user, state=job.state, new=result.new
        )
