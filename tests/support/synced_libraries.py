"""Real libraries, driven through the command line, and a real server for their mailbox."""

import socket
import threading
from contextlib import contextmanager

import uvicorn

from serialist.library.auth.passwords import OnePassword
from serialist.library.opening import open_context
from serialist.library.sync import exchange, wiring
from serialist.store import intent
from serialist.web.app import create_app


class Library:
    def __init__(self, home, cli, monkeypatch):
        self.home, self._cli, self._monkeypatch = home, cli, monkeypatch

    def run(self, *arguments):
        self._monkeypatch.setenv("SERIALIST_HOME", str(self.home))
        return self._cli(*arguments)

    def __call__(self, *arguments):
        finished = self.run(*arguments, "--json")
        assert finished.status == 0, finished.err
        return finished.json

    def open(self, **settings):
        return open_context(self.home, settings)

    def intent(self):
        with self.open() as context, context.read() as tx:
            return set(intent.everything(tx))

    def join(self, place, inviter):
        return self("sync", "join", place, inviter("sync", "invite")["invite"])["device"]


def rounds(libraries, count):
    for _ in range(count):
        for library in libraries:
            library("sync")


def exchange_changes(libraries):
    """One round in which the archive lags behind."""
    for library in libraries:
        with library.open() as context, wiring.open_station(context) as station:
            exchange.exchange(context, station)


def form_group(libraries, place):
    libraries[0]("sync", "init", place)
    for library in libraries[1:]:
        library.join(place, libraries[0])
    rounds(libraries, 2)


@contextmanager
def serving(context):
    """Gives the server's address."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        app = create_app(context, OnePassword(context), jobs=None)
        server = uvicorn.Server(uvicorn.Config(app, log_level="critical", lifespan="off"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
