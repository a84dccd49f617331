"""Short ways to ask a fetcher, and servers that say what the test site can't."""

import socket
import socketserver
import struct
import threading
from contextlib import contextmanager, suppress
from queue import Queue

from serialist.model.network.fetching import Request
from tests.support.site import Reset


def ask(fetcher, url, typed_url=None, **details):
    return fetcher.submit(Request(url, typed_url or url, **details))


def get(fetcher, url, typed_url=None, **details):
    return ask(fetcher, url, typed_url, **details).result(120)


def get_all(fetcher, urls):
    return [future.result(120) for future in [ask(fetcher, url) for url in urls]]


class Notices:
    def __init__(self):
        self.all = []
        self._unread = Queue()

    def __call__(self, notice):
        self.all.append(notice)
        self._unread.put(notice)

    def next(self, kind):
        while (notice := self._unread.get(timeout=60)).kind != kind:
            pass
        return notice


@contextmanager
def raw_server(respond, tls=None, address=("127.0.0.1", 0)):
    """Yields a port. `respond(head)` gives the pieces to send, and may end with a `Reset`; robots.txt is a 404."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError), tls.wrap_socket(self.request, server_side=True) if tls else self.request as peer:
                head = peer.recv(65536)
                missing = [b"HTTP/1.1 404 No\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"]
                for piece in missing if b"/robots.txt " in head else respond(head):
                    if isinstance(piece, Reset):
                        peer.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                    else:
                        peer.sendall(piece)

    with socketserver.ThreadingTCPServer(address, Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
