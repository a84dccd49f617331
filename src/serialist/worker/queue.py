"""The tasks on procrastinate's two queues: a slice for each origin with work due, and the periodic chores.

Procrastinate slows down sharply with many jobs behind one lock, and a job scheduled for later blocks its lock. So a
slice's entry carries nothing but an origin and holds no lock: the work is in our own table, which runs one job on an
origin at a time. An entry too many finds nothing to do, and ends.
"""

import asyncio
from concurrent.futures import Executor
from contextlib import suppress

from procrastinate import App, PsycopgConnector, RetryStrategy
from procrastinate.exceptions import AlreadyEnqueued
from procrastinate.jobs import Status

from serialist.library.server.job_dispatch import JobDispatcher
from serialist.model.errors import StorageError

SLICES, CHORES = "serialist", "chores"
_SLICE, _OFFER = "turn", "offer"  # The names are stored with each entry.
_RETRY = RetryStrategy(max_attempts=5, linear_wait=1, retry_exceptions=[StorageError])


def _new_app(address: str) -> App:
    options = {"prepare_threshold": None}  # A pooler may give each transaction another connection.
    connector = PsycopgConnector(conninfo=address, min_size=1, max_size=2, timeout=5, kwargs=options)
    # A worker that starts makes up for the hour's clean-up, if no other has done it.
    return App(connector=connector, periodic_defaults={"max_delay": 3600})


def slices_app(address: str, dispatcher: JobDispatcher, threads: Executor) -> App:
    app = _new_app(address)

    @app.task(name=_SLICE, queue=SLICES, retry=_RETRY)
    async def run_slice(origin: str) -> None:
        await asyncio.get_running_loop().run_in_executor(threads, dispatcher.run_slice, origin)
        with suppress(AlreadyEnqueued):
            await app.configure_task(_OFFER, queue=CHORES, queueing_lock=_OFFER).defer_async(timestamp=0)

    return app


def chores_app(address: str, dispatcher: JobDispatcher) -> App:
    """The chores have a queue of their own, so that they never wait for a slice to end."""
    app = _new_app(address)

    @app.periodic(cron="* * * * * *")
    @app.task(name=_OFFER, queue=CHORES, queueing_lock=_OFFER)
    async def offer(timestamp: int) -> None:
        """Queues an entry for each origin that has work due and no entry waiting."""
        await asyncio.to_thread(dispatcher.sweep)
        if offers := await asyncio.to_thread(dispatcher.offers):
            waiting = await app.job_manager.list_jobs_async(queue=SLICES, status="todo")
            queued = {entry.task_kwargs.get("origin") for entry in waiting if not entry.attempts}
            for origin in sorted((each for each in offers if each not in queued), key=offers.__getitem__):
                await app.configure_task(_SLICE, queue=SLICES, priority=-offers[origin]).defer_async(origin=origin)

    @app.periodic(cron="* * * * *")
    @app.task(name="queue_due", queue=CHORES, queueing_lock="queue_due")
    async def queue_due(timestamp: int) -> None:
        """Retries the slices of workers that have stalled, and queues the checks that are due."""
        for entry in await app.job_manager.get_stalled_jobs():
            if entry.queueing_lock:  # A chore, whose next is on its way.
                await app.job_manager.finish_job(entry, Status.FAILED, delete_job=True)
            else:
                await app.job_manager.retry_job(entry)
        await asyncio.to_thread(dispatcher.queue_due)

    @app.periodic(cron="0 * * * *")
    @app.task(name="clean_up", queue=CHORES, queueing_lock="clean_up")
    def clean_up(timestamp: int) -> None:
        dispatcher.delete_old()

    return app
