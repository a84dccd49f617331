"""Serves a labelled site's files as a static host would, with a drawn picture for each of its own."""

import hashlib
import io
import mimetypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from PIL import Image

from evaluation.labels import SiteLabel

_PICTURE_LIST = "pictures.txt"
_NOT_FOUND = b"<!doctype html><title>Page not found</title><h1>404</h1><p>There is no such page."


class SiteFiles:
    def __init__(self, label: SiteLabel, folder: Path) -> None:
        self.label, self.folder = label, folder
        listed = folder / _PICTURE_LIST
        lines = listed.read_text(encoding="utf-8").splitlines() if listed.exists() else []
        self.picture_sizes = {path: (int(w), int(h)) for path, w, h in (line.split("\t") for line in lines)}
        self._aliases = {self._own_name(alias): self._own_name(url) for alias, url in label.same.items()}

    def find(self, url: str) -> Path | None:
        """`/a` may be the file `a`, `a.html` or `a/index.html`."""
        path = unquote(urlsplit(url).path)
        inner = f"{path}/".removeprefix(self.label.mount)
        if not f"{path}/".startswith(self.label.mount) or ".." in inner.split("/") or inner == f"{_PICTURE_LIST}/":
            return None
        stem = inner.strip("/")
        files = [] if path.endswith("/") else [self.folder / stem, self.folder / f"{stem}.html"]
        with suppress(OSError):  # A link may name more than a file system takes.
            return next(filter(Path.is_file, (*files, self.folder / stem / "index.html")), None)
        return None

    def page_name(self, url: str) -> str:
        """The same for every address of one page."""
        name = self._own_name(url)
        return self._aliases.get(name, name)

    def _own_name(self, url: str) -> str:
        parts, file = urlsplit(url), self.find(url)
        name = self.label.mount + file.relative_to(self.folder).as_posix() if file else unquote(parts.path)
        name += f"?{parts.query}" if parts.query else ""
        return f"{name}#{parts.fragment}" if "#" in self.label.start else name

    def picture(self, path: str) -> bytes:
        return _drawn(path, self.picture_sizes[path])


@cache
def _drawn(path: str, size: tuple[int, int]) -> bytes:
    """A PNG whose pattern comes from the path, so that it can be known again in a book."""
    drawn = io.BytesIO()
    pattern = Image.frombytes("1", (16, 16), hashlib.sha256(path.encode()).digest())
    pattern.resize(size).save(drawn, "PNG")
    return drawn.getvalue()


class _Handler(BaseHTTPRequestHandler):
    def __init__(self, site: SiteFiles, *arguments: Any) -> None:
        self._site = site
        with suppress(ConnectionError):
            super().__init__(*arguments)

    def do_GET(self) -> None:
        url, file = urlsplit(self.path), self._site.find(self.path)
        path = unquote(url.path)
        if path in self._site.picture_sizes:
            self._send(200, self._site.picture(path), "Content-Type", "image/png")
        elif file and file.name == "index.html" and path.rpartition("/")[2] not in ("", "index", "index.html"):
            self._send(301, b"", "Location", url._replace(path=f"{url.path}/").geturl())
        else:
            shown = file or self._site.folder / "404.html"
            body = self._with_our_address(shown.read_bytes()) if shown.exists() else _NOT_FOUND
            media_type = mimetypes.guess_type(shown)[0] or "text/plain"
            with suppress(UnicodeDecodeError):
                body.decode()
                media_type += "; charset=utf-8"
            self._send(200 if file else 404, body, "Content-Type", media_type)

    def _with_our_address(self, body: bytes) -> bytes:
        """Points the site's links to itself at this server, in JSON's spelling too."""
        ours = f"http://127.0.0.1:{self.connection.getsockname()[1]}".encode()
        for theirs in map(str.encode, (*self._site.label.origins, *self._site.label.picture_origins)):
            body = body.replace(theirs, ours).replace(theirs.replace(b"/", rb"\/"), ours.replace(b"/", rb"\/"))
        return body

    def _send(self, status: int, body: bytes, header: str, value: str) -> None:
        self.send_response(status)
        self.send_header(header, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        """Keeps requests out of the report."""


@contextmanager
def serving(site: SiteFiles) -> Iterator[str]:
    """Gives the site's address on a free port."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, site)) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
