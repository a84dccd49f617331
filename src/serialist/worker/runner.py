"""One worker process: it runs slices until it is told to stop, and outlives the database's restarts."""

import asyncio
import signal
import time
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor

from procrastinate import App
from procrastinate.schema import SchemaManager

from serialist.library import server_log
from serialist.library.context import Context
from serialist.library.server.job_dispatch import JobDispatcher, open_dispatcher, prepare_queue
from serialist.worker.queue import CHORES, SLICES, chores_app, slices_app

_CHORES_AT_ONCE = 3
_CLOCK_JUMP = 5


def run_worker(context: Context, slots: int) -> None:
    address = prepare_queue(context, SchemaManager.get_schema())
    server_log.configure()
    # Procrastinate's own threads for plain functions are fewer than eight on a small machine.
    with open_dispatcher(context) as dispatcher, ThreadPoolExecutor(slots, "slice") as threads:
        asyncio.run(_run(address, dispatcher, threads, slots))
    server_log.event("worker_stopped")


async def _run(address: str, dispatcher: JobDispatcher, threads: Executor, slots: int) -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    server_log.event("worker_started", slots=slots)
    slices = asyncio.create_task(_work(lambda: slices_app(address, dispatcher, threads), SLICES, slots))
    while not stop.is_set():
        # Procrastinate's timetable stands still while a clock that was set back catches up, unless it starts anew.
        chores = asyncio.create_task(_work(lambda: chores_app(address, dispatcher), CHORES, _CHORES_AT_ONCE))
        skew = time.time() - time.monotonic()
        while not stop.is_set() and abs(time.time() - time.monotonic() - skew) < _CLOCK_JUMP:
            await asyncio.sleep(0.2)
        if stop.is_set():
            dispatcher.stopping.set()
            server_log.event("worker_stopping")
        await _end(chores)
    # Cancelled, procrastinate takes no more entries and waits for the slices under way.
    await _end(slices)


async def _work(make_app: Callable[[], App], queue: str, at_once: int) -> None:
    """Runs the queue's entries. It starts again when the connection is lost, or the queue has forgotten this worker."""
    while True:
        try:
            async with make_app().open_async() as app:
                await app.run_worker_async(
                    queues=[queue],
                    concurrency=at_once,
                    delete_jobs="always",
                    install_signal_handlers=False,
                    fetch_job_polling_interval=1,
                )
        except Exception as error:
            server_log.fault("queue_lost", error)
        await asyncio.sleep(1)


async def _end(task: asyncio.Task[None]) -> None:
    """Cancels the task until it ends: a cancellation is lost when clean-up fails on a dead connection."""
    while not task.done():
        task.cancel()
        await asyncio.wait([task], timeout=30)
