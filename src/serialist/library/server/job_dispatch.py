"""What a worker does, whatever queue drives it: offer origins, run a slice on one, and clear up after the dead."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from serialist.core.policy.fairness import by_turn, share_out
from serialist.library import server_log
from serialist.library.context import Context
from serialist.library.network.fetchers import open_raw_fetcher
from serialist.library.policy import budgets, revisions, server_config
from serialist.library.policy.leases import Lease
from serialist.library.server.job_slice import Slice
from serialist.library.server.jobs import queue_due_checks, review_waits
from serialist.model.actor import Actor
from serialist.model.errors import InputError, OverLimitError, StorageError
from serialist.model.network.fetching import Fetching
from serialist.store.server import jobs, ledger, locks, pages, queue

_LONGEST_WAIT_IN_A_SLICE = 30
_ENDED_JOBS_KEPT = 7 * 86400


class JobDispatcher:
    def __init__(self, context: Context, raw: Fetching) -> None:
        self.stopping = threading.Event()
        """Once set, slices end as soon as their requests are answered, and no new one starts."""
        self._context = context
        self._raw = raw
        self._settings = server_config.of(context)

    def offers(self) -> dict[str, int]:
        """The origins with work that could start now, each with its rank; the lowest should go first."""
        with self._context.read() as tx:
            now = locks.now(tx)
            demands = sorted(jobs.demands(tx, now), key=lambda each: (each.background, each.since, each.origin))
            if not demands:
                return {}
            running, revision = ledger.live_leases(tx, now), revisions.current(tx, self._context)
        busy = Counter(running)
        room = {}
        for actor in {each.actor for each in demands}:
            limits = revision.governing(revisions.scope_of(actor), self._settings.limits).limits
            room[actor] = limits.max_in_flight_per_subject - busy[actor]
        return share_out([(each.origin, each.actor) for each in demands], room, running)

    def run_slice(self, origin: str) -> None:
        """Runs one slice for whoever is next on this origin. After a `StorageError` it should be tried again."""
        with self._context.read() as tx:
            wanted = sorted(jobs.demands(tx, locks.now(tx), origin), key=lambda each: each.since)
            waiting = by_turn((each.actor for each in wanted), jobs.last_served(tx, origin))
        for actor in waiting:
            if not self.stopping.is_set() and (started := self._start(origin, actor)):
                started.run()
                break

    def _start(self, origin: str, actor: Actor) -> Slice | None:
        context = self._context.acting_as(actor)
        with context.database.write(actor) as tx:
            now = locks.lock_origin(tx, origin)
            if origin in jobs.running_origins(tx):
                return None
            try:
                # Asked first, so that a thousand jobs over budget don't each need a slice to find that out.
                budgets.forecast(tx, context, actor)
                grant = budgets.take_lease(tx, context, actor)
            except OverLimitError as refusal:
                terms = budgets.terms_digest(context, now)
                jobs.postpone(tx, actor, origin, now + refusal.retry_after, str(refusal), terms)
                return None
            entry = jobs.start(tx, actor, origin, grant.id, now)
            if entry is None:
                ledger.drop_lease(tx, grant.id)
                return None
        return Slice(context, self._raw, entry, Lease(context, grant), self.stopping)

    def sweep(self) -> None:
        """Frees the leases and holds that have ended, and their jobs. The policy says how long those stay claimed."""
        with self._context.database.write(self._context.actor) as tx:
            ledger.sweep(tx, locks.now(tx))
            if count := jobs.requeue_orphans(tx):
                server_log.event("jobs_requeued", count=count)

    def queue_due(self) -> None:
        """Ends the waits that have lost their reason, and queues the checks that are due."""
        review_waits(self._context)
        queue_due_checks(self._context)

    def delete_old(self) -> None:
        """Deletes old jobs, and pages that the shared cache no longer serves."""
        with self._context.database.write(self._context.actor, lock="housekeeping") as tx:
            now = locks.now(tx)
            jobs.forget_ended(tx, now - _ENDED_JOBS_KEPT)
            pages.sweep(tx, now - max(self._settings.cache_days * 86400, self._settings.cache_seconds), now)


@contextmanager
def open_dispatcher(context: Context) -> Iterator[JobDispatcher]:
    with suppress(StorageError):  # `queue_due` does it again.
        review_waits(context)
    with open_raw_fetcher(context, max_wait=min(context.settings.max_wait, _LONGEST_WAIT_IN_A_SLICE)) as raw:
        yield JobDispatcher(context, raw)


def prepare_queue(context: Context, schema: str) -> str:
    """Makes sure of the job queue's tables, and returns the address at which it can connect."""
    settings = server_config.of(context)
    with context.database.write(context.actor) as tx:
        if not tx.is_postgresql:
            advice = "On SQLite, `serialist serve` runs the jobs itself; `serialist admin move` moves the library."
            raise InputError(f"Workers need PostgreSQL. {advice}")
        if not queue.has_tables(tx):
            if not settings.create_table:
                raise InputError("The job queue's tables are missing, and create_table is false in server.toml.")
            queue.create_tables(tx, schema)
        return queue.address(tx)
