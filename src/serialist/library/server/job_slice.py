"""One turn of one job: the ordinary download, under a lease, until it ends or others should have a go."""

import threading
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

from serialist.library import server_log
from serialist.library.context import Context
from serialist.library.download.get import get_works, update_works
from serialist.library.policy import budgets, server_config
from serialist.library.policy.leases import Lease
from serialist.library.policy.metered_fetcher import MeteredFetcher
from serialist.model.errors import FencedError, InputError, OverLimitError, StorageError
from serialist.model.fetching import Fetching, Notice
from serialist.model.works import Progress, Result
from serialist.store.server import jobs, locks
from serialist.store.server.jobs import QueuedJob
from serialist.store.transaction import Tx

MOST_SETBACKS = 5
"""Turns in a row that may end in a dead worker or a busy site, with no chapter gained."""
_TICK = 1
_GRACE = 15
_BUSY_SITE_WAIT = 60


class Slice:
    def __init__(
        self, context: Context, raw: Fetching, entry: QueuedJob, lease: Lease, stopping: threading.Event
    ) -> None:
        self._context = context.guarded(self._fence)
        self._entry = entry
        self._job = entry.job
        self._lease = lease
        self._stopping = stopping
        self._fetcher = MeteredFetcher(context, raw, lease=lease, resumed=entry.job.work is not None)
        self._notice: Notice | None = None
        self._done_at_first: int | None = None
        self._has_gained = False
        self._cancel = threading.Event()
        self._over = threading.Event()

    def run(self) -> None:
        """If the turn can't be recorded, the sweep finds the job without a lease and queues it again."""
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
            server_log.event("slice_cut_short", job=self._job.id, reason=getattr(error, "reason", type(error).__name__))
        finally:
            self._lease.release()

    def _fence(self, tx: Tx) -> None:
        self._lease.check(tx)
        if not jobs.runs_under(tx, self._job.id, self._lease.grant.id):
            raise FencedError("job_ended")

    def _download(self) -> Result:
        job = self._job
        if self._entry.setbacks > MOST_SETBACKS:
            return Result(job.url, error="Its worker stopped each time. Try again, and tell the server's operator.")
        run: dict[str, Any] = {"fetcher": self._fetcher, "cancel": self._cancel, "background": self._entry.background}
        run |= {"on_progress": self._progressed, "on_notice": self._noticed}
        try:
            if job.work and (job.kind == "check" or job.done):
                return update_works(self._context, [job.work], **run)[0]
            return get_works(self._context, [job.url], write=False, **run)[0]
        except InputError as error:
            return Result(job.url, error=str(error), bad_input=True)
        except (FencedError, StorageError):
            raise
        except Exception as error:
            server_log.fault("slice_failed", error, job=job.id)
            return Result(job.url, error="This is a fault in Serialist. The server's log has the details.")

    def _progressed(self, progress: Progress) -> None:
        if self._done_at_first is None:
            self._done_at_first = progress.done
        self._has_gained = progress.done > self._done_at_first
        work, title = progress.work or self._job.work, progress.title or self._job.title
        self._job = replace(self._job, work=work, title=title, done=progress.done, total=progress.total)

    def _noticed(self, notice: Notice) -> None:
        self._notice = None if notice.kind in ("sent", "recovered") else notice

    def _watch(self) -> None:
        turn_ends = time.monotonic() + server_config.of(self._context).slice_seconds
        give_up_at = float("inf")
        saved = self._job
        while not self._over.wait(_TICK):
            now = time.monotonic()
            if self._stopping.is_set():
                self._fetcher.pause()
                give_up_at = min(give_up_at, now + _GRACE)
            job = replace(self._job, notice=self._notice)
            with suppress(StorageError), self._context.database.write(self._context.actor, durable=False) as tx:
                lease = self._lease.grant.id
                if not (jobs.runs_under(tx, job.id, lease) if job == saved else jobs.save(tx, job, lease)):
                    give_up_at = now
                saved = job
                # A turn that gained nothing would only be repeated from its start.
                if now >= turn_ends and self._has_gained and jobs.any_due(tx, locks.now(tx)):
                    self._fetcher.pause()
            if now >= give_up_at:
                self._cancel.set()

    def _record(self, result: Result) -> None:
        setbacks = 0 if self._has_gained else self._entry.setbacks
        job = replace(self._job, work=result.work or self._job.work, title=result.title or self._job.title)
        job = replace(job, new=job.new + result.new, notice=None)
        refusal, gave_up = self._fetcher.refusal, self._fetcher.gave_up
        wait: float = 0
        is_over_limit = False
        if result.interrupted and isinstance(refusal, OverLimitError):
            is_over_limit = True
            job, wait = replace(job, state="queued", message=str(refusal)), refusal.retry_after
        elif result.interrupted:
            job, wait = replace(job, state="queued", message=""), 1 if refusal else 0
        elif gave_up and (result.error or result.missing) and setbacks < MOST_SETBACKS:
            job, setbacks = replace(job, state="queued", message=gave_up.reason), setbacks + 1
            wait = max(_BUSY_SITE_WAIT, (gave_up.retry_at or 0) - time.time())
        else:
            job = job.ended_with(result)
        with self._context.database.write(self._context.actor) as tx:
            self._fence(tx)
            now = locks.now(tx)
            job = job if job.is_active else replace(job, ended=now)
            terms = budgets.terms_digest(self._context, now) if is_over_limit else None
            jobs.save(tx, job, self._lease.grant.id, due=now + wait, setbacks=setbacks, refused_under=terms)
        actor = self._context.actor
        server_log.event(
            "slice_ended", job=job.id, tenant=actor.tenant, user=actor.user, state=job.state, new=result.new
        )
