"""A scripted stand-in for a model's server, on loopback, with llama.cpp's answers."""

import json
import queue
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

OVERFLOW = 400, {"error": {"code": 400, "type": "exceed_context_size_error", "message": "try increasing it"}}
CUT_OFF = 200, {"choices": [{"finish_reason": "length", "message": {"content": '{"work": "Ni'}}]}


def answering(work="", chapter="", url_work="", url_sequence=""):
    content = json.dumps({"work": work, "chapter": chapter, "url_work": url_work, "url_sequence": url_sequence})
    return 200, {"choices": [{"finish_reason": "stop", "message": {"content": content}}]}


class ScriptedModel:
    """Gives `replies` in turn, and then the last one again. While `gate` is closed, it holds each reply back."""

    def __init__(self):
        self.replies = [answering()]
        self.requests = []
        self.arrivals = queue.Queue()
        self.gate = threading.Event()
        self.gate.set()
        script = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                script.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                status, body = script.replies.pop(0) if len(script.replies) > 1 else script.replies[0]
                script.arrivals.put(self.path)
                script.gate.wait(60)
                data = body if isinstance(body, bytes) else json.dumps(body).encode()
                try:
                    self.send_response(status)
                    self.send_header("Content-Length", str(len(data)))
                    self.end_headers()
                    self.wfile.write(data)
                except ConnectionError:
                    pass  # the attempt was cancelled

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def wait_for_request(self):
        return self.arrivals.get(timeout=60)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.gate.set()
        self._server.shutdown()
        self._server.server_close()
