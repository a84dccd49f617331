"""A site that wants a secret with every request, and a search for that secret in all that is stored."""

import base64
import re
import sqlite3
import zipfile
import zlib
from contextlib import closing
from dataclasses import replace

import zstandard

from tests.support.site import Response, Serial, picture

SECRET = "Zq7xK2mPw9"


class Locked:
    """`way` is `login`, or a parameter's name. `carries` puts the token in each link; `signs` varies it by page."""

    def __init__(self, site, way="token", *, carries=True, signs=False, theme=None):
        self.site, self.way, self.carries, self.signs, self.secret = site, way, carries, signs, SECRET
        self.serial = Serial(site, 4, theme=theme)
        site.put("/map.png", picture(), content_type="image/png")
        self.serial[2].paragraphs += ['<img src="/map.png" alt="map">', 'As told <a href="/about?x=1">elsewhere</a>.']
        self.serial.publish()
        site.intercept = self._answer

    def full(self, url):
        if self.way == "login":
            return url.replace("://", f"://me:{self.secret}@")
        return f"{url}{'&' if '?' in url else '?'}{self.way}={self._token(url)}"

    def _token(self, url):
        path = re.sub(r"^http://[^/]+|\?.*", "", url)
        return f"{zlib.crc32(path.encode()):08x}{self.secret}" if self.signs else self.secret

    def _answer(self, request):
        request.target = re.sub("^http://[^/]+", "", request.target)
        if request.path == "/robots.txt" or request.host != self.site.host:
            return None
        if self.way == "login":
            expected = "Basic " + base64.b64encode(f"me:{self.secret}".encode()).decode()
            return None if request.headers["Authorization"] == expected else 401
        if request.query.get(self.way) != self._token(request.path):
            return 403
        request.target = re.sub(rf"[?&]{self.way}=\w+", "", asked := request.target)
        page, request.target = self.site._answer(request), asked
        if not (self.carries and page.content_type.startswith("text/html")):
            return page
        html = page.body if isinstance(page.body, str) else page.body.decode()
        link = r'(?<=href=")/[^"#]*|(?<=src=")/[^"#]*'
        html = re.sub(link, lambda found: self.full(found[0]).replace(f"&{self.way}", f"&amp;{self.way}"), html)
        return replace(page, body=html) if isinstance(page, Response) else page


def behind_a_proxy(site, setenv):
    """The site as its own proxy, so that its addresses are the same in every run."""
    setenv("http_proxy", f"http://127.0.0.1:{site.port}")
    setenv("SERIALIST_MIN_GAP", "0")
    site.port = 8080
    return Locked(site)


def tables_holding(home, secret=SECRET):
    def holds(value):
        if isinstance(value, bytes) and value.startswith(b"\x28\xb5\x2f\xfd"):
            value = zstandard.decompress(value)
        return secret.encode() in (value if isinstance(value, bytes) else str(value).encode())

    with closing(sqlite3.connect(home / "library.db")) as database:
        names = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {name for name in names for row in database.execute(f"SELECT * FROM {name}") if any(map(holds, row))}


def unpacked(path):
    if not zipfile.is_zipfile(path):
        return path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist()))
