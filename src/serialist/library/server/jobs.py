"""Downloads and checks on a shared server, which wait in the database for a worker."""

from collections.abc import Sequence

from serialist.library.catalogue import lookup
from serialist.library.context import Context
from serialist.library.policy import budgets
from serialist.library.url_secrets import taken
from serialist.library.works import schedule, trash
from serialist.model.errors import NotFoundError, OverLimitError
from serialist.model.ids import id_from, new_id
from serialist.model.jobs import Job, JobKind
from serialist.model.text import storable
from serialist.model.urls import host_of, page_key, typed_url
from serialist.model.works import Work
from serialist.store import trash as removals
from serialist.store import works
from serialist.store.server import accounts, jobs, ledger, locks
from serialist.store.transaction import Tx

_SHOWN_FOR = 3600
_MOST_SHOWN = 200
_REST_AFTER_CANCEL = 86400
_REST_AFTER_FAILURE = 900


def _origin(host: str) -> str:
    return host.removeprefix("www.")


def _queue(tx: Tx, kind: JobKind, url: str, work: Work | None, *, background: bool = False) -> Job:
    now = locks.lock_tenant(tx, tx.actor.tenant)
    work_id = work.id if work else None
    key = id_from(kind, work_id or page_key(url))
    if job := jobs.active(tx, tx.actor, key, work_id):
        return job
    job = Job(new_id(), kind, "queued", url, now, work_id, work.title if work else "")
    jobs.add(tx, tx.actor, job, _origin(host_of(url)), key, background)
    return job


class SharedJobs:
    """Over a limit, `add` and `check` raise OverLimitError, but the job is queued and runs when there is room."""

    def add(self, context: Context, url: str, kind: JobKind = "add") -> Job:
        return self._start(context, kind, taken(context, typed_url(storable(url))), None)

    def check(self, context: Context, work_id: str, kind: JobKind = "check") -> Job:
        with context.read() as tx:
            work = lookup.resolve(tx, work_id)
        return self._start(context, kind, work.contents_url or work.url, work)

    def check_all(self, context: Context, works: Sequence[Work]) -> None:
        with context.database.write(context.actor) as tx:
            for work in works:
                _queue(tx, "check", work.contents_url or work.url, work)

    def _start(self, context: Context, kind: JobKind, url: str, work: Work | None) -> Job:
        with context.database.write(context.actor) as tx:
            job = _queue(tx, kind, url, work)
            try:
                if job.state == "queued":
                    budgets.forecast(tx, context, context.actor)
            except OverLimitError as error:
                refusal = error
            else:
                return job
        refusal.args = (f"{refusal} The job is queued, and will run by itself.",)
        raise refusal

    def recent(self, context: Context) -> list[Job]:
        with context.read() as tx:
            return jobs.recent(tx, context.actor, locks.now(tx) - _SHOWN_FOR, _MOST_SHOWN)

    def cancel(self, context: Context, job_id: str) -> None:
        with context.database.write(context.actor) as tx:
            if jobs.find(tx, context.actor, storable(job_id)) is None:
                raise NotFoundError("There is no such job.")
            jobs.cancel(tx, context.actor.user, job_id, locks.now(tx))

    def try_now(self, context: Context, host: str) -> None:
        """Makes the actor's jobs that wait for this host due, and has the worker that runs one probe it."""
        host = storable(host)
        held_up = {host_of(job.url) for job in self.recent(context) if job.notice and job.notice.host == host}
        with context.database.write(context.actor) as tx:
            jobs.want_probe(tx, host)
            for each in {host, *held_up}:
                jobs.wake(tx, locks.now(tx), context.actor, _origin(each))


def review_waits(context: Context) -> None:
    """Ends the waits that no longer have a reason: server.toml has changed, or the clock was wrong."""
    with context.database.write(context.actor, lock="housekeeping") as tx:
        now = locks.now(tx)
        jobs.wake_refused(tx, now, budgets.terms_digest(context, now))
        jobs.set_back(tx, now)
        ledger.set_back(tx, now)


def queue_due_checks(context: Context) -> None:
    """Queues a check of each followed work that is due. A project's works are spread over its users' budgets."""
    with context.read() as tx:
        members = accounts.members(tx)
    for actors in members.values():
        with context.database.read(actors[0]) as tx:
            now = locks.now(tx)
            # Otherwise one user would pay for the rest of another's download, or a cancelled one would start again.
            taken, origins = jobs.spoken_for(tx, tx.actor.project, now - _REST_AFTER_CANCEL, now - _REST_AFTER_FAILURE)
            free = [each for each in schedule.due(tx, context.now()) if each.work not in taken]
            due = [works.by_id(tx, each.work, hidden_too=True) for each in free if _origin(each.host) not in origins]
            removed = {(each.reader, each.work) for each in removals.of_project(tx)}
        if removed:
            trash.tidy(context.acting_as(actors[0]))
        for work in filter(None, due):
            if not (payers := [actor for actor in actors if (actor.user, work.id) not in removed]):
                continue
            payer = payers[int(id_from(work.id), 16) % len(payers)]
            with context.database.write(payer) as tx:
                _queue(tx, "check", work.contents_url or work.url, work, background=True)
