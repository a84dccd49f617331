"""The demo's web site."""

import threading
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from importlib.resources import files
from socketserver import ThreadingTCPServer

import jinja2

from serialist.model.errors import SerialistError

_CONTENTS = "/the-tide-clock/"


@contextmanager
def serve_demo() -> Iterator[str]:
    """Serves the story on a free loopback port, and gives the URL of its middle chapter."""
    pages, middle = _render()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body = pages.get(self.path, b"")
            self.send_response(200 if body else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            """The terminal is for the download's progress."""

    try:
        # Not HTTPServer, whose look-up of its own name can hang on a machine with no network.
        server = ThreadingTCPServer(("127.0.0.1", 0), Handler)
    except OSError as error:
        raise SerialistError(f"The demo can't listen on this computer's loopback address: {error.strerror}.") from None
    server.daemon_threads = True
    with server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}{middle}"
        finally:
            server.shutdown()


def _render() -> tuple[dict[str, bytes], str]:
    folder = files("serialist.demo")
    story = tomllib.loads((folder / "story.toml").read_text(encoding="utf-8"))
    template = jinja2.Template((folder / "page.html").read_text(encoding="utf-8"), autoescape=True)
    chapters = [
        {
            "title": f"Chapter {number}: {chapter['name']}",
            "path": f"{_CONTENTS}chapter-{number}",
            "paragraphs": chapter["text"].strip().split("\n\n"),
        }
        for number, chapter in enumerate(story["chapters"], 1)
    ]
    view = story | {"chapters": chapters, "contents": _CONTENTS}
    pages = {_CONTENTS: template.render(view).encode()}
    for previous, chapter, following in zip([None, *chapters], chapters, [*chapters[1:], None], strict=False):
        pages[chapter["path"]] = template.render(view, chapter=chapter, previous=previous, next=following).encode()
    return pages, chapters[len(chapters) // 2]["path"]
