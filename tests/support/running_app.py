"""The app on a real socket, in this process."""

import socket
import threading
import time
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

import httpx
import uvicorn
from selectolax.lexbor import LexborHTMLParser

from serialist.library.auth.passwords import OnePassword
from serialist.library.background.jobs import LocalJobs
from serialist.library.context import Context
from serialist.library.download.get import get_works
from serialist.library.network.fetchers import open_fetcher
from serialist.library.reading import shelf
from serialist.library.server.accounts import SharedAccounts
from serialist.library.server.jobs import SharedJobs
from serialist.model.network.fetching import Failure
from serialist.web.app import create_app

TOKEN = "t" * 43


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


class Offline:
    """Generated addresses must lead nowhere."""

    def submit(self, request):
        future = Future()
        future.set_result(Failure("does_not_exist", "No such name."))
        return future

    def try_now(self, host):
        pass


@dataclass
class App:
    context: Context
    jobs: LocalJobs
    fetcher: object
    url: str
    client: httpx.Client

    def get(self, path, **options):
        return self.client.get(path, **options)

    def page(self, path):
        response = self.get(path, follow_redirects=True)
        assert response.status_code == 200, response.text
        return LexborHTMLParser(response.text)

    def post(self, path, files=None, headers=None, **fields):
        return self.client.post(path, data={"csrf": TOKEN, **fields}, files=files, headers=headers)

    def shelve(self, serial):
        """Downloads a serial, and returns the path of its work."""
        (result,) = get_works(self.context, [serial.url(1)], write=False, fetcher=self.fetcher)
        assert result.error is None
        return f"/works/{result.work}"

    def chapter(self, work_path, number):
        return f"{work_path}/chapters/{shelf.open_chapter(self.context, work_path[7:], str(number)).chapter.id}"

    def position(self, work_path):
        position = shelf.entry(self.context, work_path[7:]).position
        return position and (position.url, position.paragraph)


@contextmanager
def serving(context, fetcher=None, port=0):
    with ExitStack() as stack:
        if context.shared:
            accounts, jobs = SharedAccounts(context), SharedJobs()
        else:
            fetcher = fetcher or stack.enter_context(open_fetcher(context))
            accounts, jobs = OnePassword(context), stack.enter_context(closing(LocalJobs(fetcher)))
        listener = stack.enter_context(socket.create_server(("127.0.0.1", port)))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        app = create_app(context, accounts, jobs, ["books.example"])
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=5))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        try:
            with httpx.Client(base_url=url, cookies={"serialist_csrf": TOKEN}, timeout=60, verify=False) as client:
                yield App(context, jobs, fetcher, url, client)
        finally:
            server.should_exit = True
            thread.join()
