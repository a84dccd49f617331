"""A threaded HTTP/1.1 server on loopback whose pages and faults can be changed while it runs."""

import contextlib
import hashlib
import selectors
import socket
import struct
import threading
import time
from collections import deque
from http.server import BaseHTTPRequestHandler
from urllib.parse import unquote, urlsplit

from tests.support.site.messages import Cut, Request, Reset, Response, Stall

NOT_FOUND = Response("<!doctype html><title>404 Not Found</title><h1>Not Found</h1>", 404)


class Site:
    """Wherever a method takes `where`, a whole URL means that host alone, and a path means every host.

    A page whose address has no query also answers requests that add one, as real servers do.
    """

    def __init__(self, host="stories.localhost", *, delay=0.0, etags=True):
        self.host = host
        self.delay = delay
        self.etags = etags
        self.log: list[Request] = []
        self.intercept = None
        """Called with each request first. It may return a response or a fault, or None to serve as usual."""
        self.fallback = None
        """Called with each request that matches no page, in place of the 404."""
        self._pages = {}
        self._faults = {}
        self._changed = threading.Condition()
        self._in_flight = 0
        self._released = threading.Event()
        self._connections = set()
        self._acceptor = None
        self._sockets = {"127.0.0.1": _bound("127.0.0.1", 0)}
        self.port = self._sockets["127.0.0.1"].getsockname()[1]
        self.on()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def url(self, path="/", host=None):
        return f"http://{host or self.host}:{self.port}{path}"

    def put(self, where, page, **details):
        """Serves text, bytes, a `Response`, or a function from a `Request` to any of those. Returns the URL."""
        self._pages[_key(where)] = Response(page, **details) if isinstance(page, str | bytes) else page
        return self.url(where) if where.startswith("/") else where

    def page(self, where):
        return self._pages[_key(where)]

    def remove(self, where):
        self._pages.pop(_key(where), None)

    def redirect(self, where, to, status=301):
        return self.put(where, "", status=status, headers={"Location": to})

    def robots(self, text, host=None, status=200):
        where = self.url("/robots.txt", host) if host else "/robots.txt"
        self.put(where, text, status=status, content_type="text/plain")

    def fail(self, where, *faults):
        """The next requests meet these in turn: a status, `Response`, `Reset`, `Cut` or `Stall`."""
        self._faults[_key(where)] = deque(faults)

    def release(self):
        """Ends every stall and delay that is under way."""
        released, self._released = self._released, threading.Event()
        released.set()

    def requests(self, where=None):
        """The requests for one page; with no page named, all but those for robots.txt."""
        if where is None:
            return [request for request in self.log if request.path != "/robots.txt"]
        return [request for request in self.log if _key(where) in _keys(request)]

    @property
    def peak(self):
        """The most requests that were in flight at once."""
        return max((request.concurrent for request in self.log), default=0)

    def wait_for(self, condition, timeout=60):
        """Blocks until `condition()` holds. It is tried whenever a request arrives or ends."""
        with self._changed:
            assert self._changed.wait_for(condition, timeout), "the site never saw what the test waited for"

    def listen_on(self, address):
        """Also serves on another loopback address, such as 127.0.3.7, which is another origin to a client."""
        assert address.startswith("127.")
        if address not in self._sockets:
            self._stop_accepting()
            self._sockets[address] = _bound(address, self.port)
            self.on()

    def on(self):
        if self._acceptor is None:
            for listener in self._sockets.values():
                listener.listen(256)
            woken, self._waker = socket.socketpair()
            self._acceptor = threading.Thread(target=self._accept, args=(woken,), daemon=True)
            self._acceptor.start()

    def off(self):
        """Refuses connections. The port stays bound, so that nobody else is given it."""
        self.close()
        self._sockets = {address: _bound(address, self.port) for address in self._sockets}

    def close(self):
        self._stop_accepting()
        for listener in self._sockets.values():
            listener.close()
        for connection in list(self._connections):
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        self.release()

    def _stop_accepting(self):
        if self._acceptor is not None:
            self._waker.close()
            self._acceptor.join()
            self._acceptor = None

    def _accept(self, woken):
        with woken, selectors.DefaultSelector() as selector:
            for watched in (woken, *self._sockets.values()):
                selector.register(watched, selectors.EVENT_READ)
            while woken not in (ready := [key.fileobj for key, _ in selector.select()]):
                with contextlib.suppress(ConnectionError):
                    connection, address = ready[0].accept()
                    self._connections.add(connection)
                    threading.Thread(target=self._converse, args=(connection, address), daemon=True).start()

    def _converse(self, connection, address):
        with connection, contextlib.suppress(OSError):
            _Handler(connection, address, self)
        self._connections.discard(connection)

    def _begin(self, request):
        """Logs the request, and takes its scripted fault, if it has one."""
        with self._changed:
            self._in_flight += 1
            request.concurrent = self._in_flight
            self.log.append(request)
            self._changed.notify_all()
            return next((self._faults[key].popleft() for key in _keys(request) if self._faults.get(key)), None)

    def _finish(self, request):
        with self._changed:
            if request.finished is None:
                self._in_flight -= 1
                request.finished = time.monotonic()
                self._changed.notify_all()

    def _answer(self, request):
        page = next((page for key in _keys(request) if (page := self._pages.get(key))), self.fallback)
        if callable(page):
            page = page(request)
        return Response(page) if isinstance(page, str | bytes) else page or NOT_FOUND


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        host = urlsplit(f"//{self.headers.get('Host', '')}").hostname or ""
        request = Request(self.command, host, self.path, self.headers, sent, time.monotonic())
        # Taken before the request shows in the log, so that a release that follows is never missed.
        released = self.server._released
        fault = self.server._begin(request)
        try:
            self._serve(request, fault, released)
        finally:
            self.server._finish(request)

    do_HEAD = do_POST = do_PUT = do_DELETE = do_GET  # noqa: N815

    def _serve(self, request, fault, released):
        site = self.server
        if fault is None and site.intercept:
            fault = site.intercept(request)
        if isinstance(fault, int):
            fault = Response(f"<h1>Error {fault}</h1>", fault)
        if isinstance(fault, Reset):
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.close_connection = True
            return
        if isinstance(fault, Stall) and not fault.mid_body:
            released.wait(fault.seconds)
        response = fault if isinstance(fault, Response) else site._answer(request)
        released.wait(site.delay + response.delay)
        head, body = self._encode(request, response)
        if isinstance(fault, Cut) or (isinstance(fault, Stall) and fault.mid_body):
            self.wfile.write(head + body[: len(body) // 2])
            if isinstance(fault, Cut):
                self.close_connection = True
                return
            released.wait(fault.seconds)
            head, body = b"", body[len(body) // 2 :]
        # The request ends before its last byte leaves, or a prompt client would seem to overlap with itself.
        site._finish(request)
        self.wfile.write(head + body)

    def _encode(self, request, response):
        body = response.body.encode() if isinstance(response.body, str) else response.body
        headers = {"Content-Type": response.content_type, "Content-Length": str(len(body))}
        request.status = response.status
        if self.server.etags and response.status == 200:
            headers["ETag"] = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
            if request.headers.get("If-None-Match") == headers["ETag"]:
                request.status = 304
        reason = self.responses.get(request.status, ("Status",))[0]
        lines = "".join(f"{name}: {value}\r\n" for name, value in (headers | response.headers).items() if value)
        head = f"HTTP/1.1 {request.status} {reason}\r\n{lines}\r\n".encode()
        return head, b"" if request.status == 304 or request.method == "HEAD" else body

    def log_message(self, *_):
        pass


def _bound(address, port):
    bound = socket.socket()
    bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    bound.bind((address, port))
    return bound


def _key(where):
    parts = urlsplit(where)
    return parts.hostname, unquote((parts.path or "/") + (f"?{parts.query}" if parts.query else ""))


def _keys(request):
    targets = unquote(request.target), unquote(request.path.partition(";")[0])
    return [(host, target) for target in targets for host in (request.host, None)]
