"""On SQLite there are no workers, so the web app's own process runs the jobs."""

import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor

from serialist.library import server_log
from serialist.library.context import Context
from serialist.library.server.job_dispatch import open_dispatcher

_SLOTS = 8
_TICK = 0.25
_HOUSEKEEPING = 60


def run_jobs(context: Context, stop: threading.Event) -> None:
    with open_dispatcher(context) as dispatcher, ThreadPoolExecutor(_SLOTS, "slice") as pool:
        slices: dict[str, Future[None]] = {}
        housekeeping_at = 0.0
        while not stop.wait(_TICK):
            try:
                for origin in [origin for origin, each in slices.items() if each.done()]:
                    slices.pop(origin).result()
                dispatcher.sweep()
                offers = dispatcher.offers()
                for origin in sorted(offers, key=offers.__getitem__):
                    if origin not in slices and len(slices) < _SLOTS:
                        slices[origin] = pool.submit(dispatcher.run_slice, origin)
                if time.monotonic() >= housekeeping_at:
                    housekeeping_at = time.monotonic() + _HOUSEKEEPING
                    dispatcher.queue_due()
                    dispatcher.delete_old()
            except Exception as error:
                server_log.fault("dispatch_failed", error)
        dispatcher.stopping.set()
