"""What `serve` runs behind the app: log-ins, jobs, the follower and sync, as the kind of deployment has them."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from functools import partial

from serialist.library import server_log
from serialist.library.auth.passwords import Accounts, OnePassword
from serialist.library.background.jobs import Jobs, LocalJobs
from serialist.library.background.watch import watch
from serialist.library.context import Context
from serialist.library.network.fetchers import open_fetcher
from serialist.library.server.accounts import SharedAccounts
from serialist.library.server.in_process_worker import run_jobs
from serialist.library.server.jobs import SharedJobs, review_waits
from serialist.model.errors import SerialistError

_log = logging.getLogger(__name__)
_STOP_SECONDS = 5
_RESTART_SECONDS = 60


def open_services(
    context: Context, warn: Callable[[str], None], *, exposed: bool = False
) -> AbstractContextManager[tuple[Accounts, Jobs]]:
    """Starts the background work, and stops it at the end. `exposed` says that other machines can reach the app."""
    return _shared(context) if context.shared else _personal(context, warn, exposed)


@contextmanager
def _personal(context: Context, warn: Callable[[str], None], exposed: bool) -> Iterator[tuple[Accounts, Jobs]]:
    def follow(stop: threading.Event) -> None:
        while not stop.is_set():
            try:
                watch(context, stop, jobs=jobs, on_warning=warn)
            except SerialistError as error:
                warn(str(error))
            except Exception:
                _log.exception("The follower failed, and will start again")
            stop.wait(_RESTART_SECONDS)

    with open_fetcher(context) as fetcher:
        jobs = LocalJobs(fetcher)
        with _in_thread(follow, _STOP_SECONDS), closing(jobs):
            yield OnePassword(context, exposed=exposed), jobs


@contextmanager
def _shared(context: Context) -> Iterator[tuple[Accounts, Jobs]]:
    server_log.configure()
    review_waits(context)
    on_sqlite = context.database.path is not None
    with _in_thread(partial(run_jobs, context)) if on_sqlite else nullcontext():
        yield SharedAccounts(context), SharedJobs()


@contextmanager
def _in_thread(work: Callable[[threading.Event], None], longest_stop: float | None = None) -> Iterator[None]:
    """Runs `work` meanwhile. It is given an event, which is set when it should end."""
    stop = threading.Event()
    thread = threading.Thread(target=work, args=(stop,), name="serialist-background", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(longest_stop)
