"""The tasks on procrastinate's queue: a slice for each origin with work due, and the hourly clean-up.

Procrastinate slows down sharply with many jobs behind one lock, and a job scheduled for later blocks its lock. So
entries carry nothing but an origin and are always due: the work, and when to retry it, is in our own table. They hold
no lock either, since that table runs one job on an origin at a time. A dead worker's entry therefore blocks nothing.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

import procrastinate
from procrastinate.exceptions import AlreadyEnqueued
from procrastinate.jobs import Status

from serialist.library.server.job_dispatch import JobDispatcher

QUEUE = "serialist"
_SLICE = "turn"  # The name is stored with each entry.


def make_app(address: str, dispatcher: JobDispatcher, run_slice: Callable[[str], Awaitable[None]]) -> procrastinate.App:
    options = {"prepare_threshold": None}  # A pooler may give each transaction another connection.
    connector = procrastinate.PsycopgConnector(conninfo=address, min_size=1, max_size=3, timeout=5, kwargs=options)
    # A worker that starts makes up for the hour's clean-up, if no other has done it.
    app = procrastinate.App(connector=connector, periodic_defaults={"max_delay": 3600})
    app.task(name=_SLICE, queue=QUEUE)(run_slice)

    @app.periodic(cron="0 * * * *")
    @app.task(name="clean_up", queue=QUEUE, queueing_lock="/clean-up", priority=1)
    async def clean_up(timestamp: int) -> None:
        for entry in await app.job_manager.get_stalled_jobs(queue=QUEUE):
            await app.job_manager.finish_job(entry, Status.FAILED, delete_job=True)
        await asyncio.to_thread(dispatcher.delete_old)

    return app


async def offer(app: procrastinate.App, dispatcher: JobDispatcher) -> None:
    """Queues an entry for each origin that has work due and no entry waiting."""
    if not (offers := await asyncio.to_thread(dispatcher.offers)):
        return
    queued = {entry.queueing_lock for entry in await app.job_manager.list_jobs_async(queue=QUEUE, status="todo")}
    for origin in sorted(offers.keys() - queued, key=offers.__getitem__):
        with suppress(AlreadyEnqueued):
            await app.configure_task(_SLICE, queueing_lock=origin, priority=-offers[origin]).defer_async(origin=origin)
