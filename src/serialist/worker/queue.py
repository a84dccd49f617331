"""Keeps one queue entry for each origin with work due.

Procrastinate slows down sharply with many jobs behind one lock, and a job scheduled for later blocks its lock. So
entries carry nothing but an origin, are always due, and can be dropped at any time: the work is in our own table.
"""

import asyncio
from contextlib import suppress

import procrastinate
from procrastinate.exceptions import AlreadyEnqueued
from procrastinate.jobs import Status

from serialist.library import server_log
from serialist.library.server.job_dispatch import JobDispatcher

TASK = "turn"
QUEUE = "serialist"
_PATIENCE = 4
"""Sweeps for which an entry may have no lease, since a turn has none as it begins and ends."""


class Dispatcher:
    def __init__(self, app: procrastinate.App, dispatcher: JobDispatcher) -> None:
        self._app = app
        self._dispatcher = dispatcher
        self._idle_sweeps: dict[int, int] = {}

    async def offer(self) -> None:
        offers = await asyncio.to_thread(self._dispatcher.offers)
        if not offers:
            return
        queued = {entry.lock for entry in await self._app.job_manager.list_jobs_async(queue=QUEUE)}
        for origin in sorted(offers.keys() - queued, key=offers.__getitem__):
            entry = self._app.configure_task(TASK, lock=origin, queueing_lock=origin, priority=-offers[origin])
            with suppress(AlreadyEnqueued):
                await entry.defer_async(origin=origin)

    async def sweep(self) -> None:
        """Drops each entry that holds its origin's lock with no lease at work behind it."""
        freed = await asyncio.to_thread(self._dispatcher.sweep)
        taken = await self._app.job_manager.list_jobs_async(queue=QUEUE, status="doing")
        running = await asyncio.to_thread(self._dispatcher.running_origins) if taken else set()
        idle = {entry.id: entry.lock for entry in taken if entry.id is not None and entry.lock not in running}
        self._idle_sweeps = {each: self._idle_sweeps.get(each, 0) + 1 for each in idle}
        for entry_id in (each for each in idle if idle[each] in freed or self._idle_sweeps[each] > _PATIENCE):
            # Another worker's sweep may be first.
            with suppress(procrastinate.exceptions.ConnectorException):
                await self._app.job_manager.finish_job_by_id_async(entry_id, Status.FAILED, delete_job=True)
                server_log.event("stalled_entry_dropped", entry=entry_id)
