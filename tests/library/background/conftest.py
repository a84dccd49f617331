import json
import socketserver
import threading
from http.server import BaseHTTPRequestHandler

import pytest


@pytest.fixture
def inbox():
    """A notification service: its Apprise URL, and the messages that it got."""
    messages = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            messages.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200 if self.path == "/token" else 403)
            self.end_headers()

        def log_message(self, *_):
            pass

    with socketserver.TCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"json://127.0.0.1:{server.server_address[1]}/token", messages
        server.shutdown()
