"""One worker process: it runs slices until it is told to stop, and outlives the database's restarts."""

import asyncio
import signal
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from procrastinate.schema import SchemaManager

from serialist.library import server_log
from serialist.library.context import Context
from serialist.library.server.job_dispatch import JobDispatcher, open_dispatcher, prepare_queue
from serialist.worker.queue import QUEUE, make_app, offer

_OFFER_EVERY = 1
_SWEEP_EVERY = 1
_QUEUE_DUE_EVERY = 60
_RETRY_AFTER = 1
_LEAST_REST = 0.2


def run_worker(context: Context, slots: int) -> None:
    address = prepare_queue(context, SchemaManager.get_schema())
    server_log.configure()
    # Procrastinate's own threads for plain functions are fewer than eight on a small machine.
    with open_dispatcher(context) as dispatcher, ThreadPoolExecutor(slots, "slice") as threads:
        asyncio.run(_Runner(address, dispatcher, threads, slots).run())
    server_log.event("worker_stopped")


class _Runner:
    def __init__(self, address: str, dispatcher: JobDispatcher, threads: ThreadPoolExecutor, slots: int) -> None:
        self._address = address
        self._dispatcher = dispatcher
        self._threads = threads
        self._slots = slots
        self._slice_ended = asyncio.Event()

    async def run(self) -> None:
        stop = asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        server_log.event("worker_started", slots=self._slots)
        sessions = asyncio.create_task(_repeat(self._session, _RETRY_AFTER))
        await stop.wait()
        server_log.event("worker_stopping")
        self._dispatcher.stopping.set()
        # Cancelled, procrastinate takes no more entries and waits for the slices under way.
        await _end(sessions)

    async def _session(self) -> None:
        """Lasts until the connection is lost, or the queue forgets this worker because it was stopped for long."""
        app = make_app(self._address, self._dispatcher, self._run_slice)
        async with app.open_async():
            # Not periodic tasks: those wait for a free slot, and stop for as long as the clock is set back.
            chores = [
                asyncio.create_task(_repeat(lambda: offer(app, self._dispatcher), _OFFER_EVERY, self._slice_ended)),
                asyncio.create_task(_repeat(lambda: asyncio.to_thread(self._dispatcher.sweep), _SWEEP_EVERY)),
                asyncio.create_task(_repeat(lambda: asyncio.to_thread(self._dispatcher.queue_due), _QUEUE_DUE_EVERY)),
            ]
            try:
                await app.run_worker_async(
                    queues=[QUEUE],
                    concurrency=self._slots,
                    delete_jobs="always",
                    install_signal_handlers=False,
                    fetch_job_polling_interval=1,
                )
            finally:
                for chore in chores:
                    await _end(chore)

    async def _run_slice(self, origin: str) -> None:
        try:
            await asyncio.get_running_loop().run_in_executor(self._threads, self._dispatcher.run_slice, origin)
        finally:
            self._slice_ended.set()


async def _repeat(chore: Callable[[], Awaitable[None]], every: float, sooner: asyncio.Event | None = None) -> None:
    sooner = sooner or asyncio.Event()
    while True:
        sooner.clear()
        try:
            await chore()
        except Exception as error:
            server_log.fault("chore_failed", error)
        await asyncio.sleep(_LEAST_REST)
        with suppress(TimeoutError):
            async with asyncio.timeout(every):
                await sooner.wait()


async def _end(task: asyncio.Task[None]) -> None:
    """Cancels the task until it ends: a cancellation is lost when clean-up fails on a dead connection."""
    while not task.done():
        task.cancel()
        await asyncio.wait([task], timeout=30)
