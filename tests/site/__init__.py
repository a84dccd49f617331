"""The test site: a real HTTP server on loopback, and serials to put on it.

with Site() as site:
    serial = Serial(site, 5)
    run("get", serial.url(3), "-o", book)
    assert markers_in(epub_text(book)) == serial.markers()
"""

from tests.site.books import Epub, epub_text, picture
from tests.site.messages import Cut, Request, Reset, Response, Stall, busy
from tests.site.prose import markers_in
from tests.site.serial import Chapter, Serial, Theme
from tests.site.server import Site

__all__ = [
    "Chapter",
    "Cut",
    "Epub",
    "Request",
    "Reset",
    "Response",
    "Serial",
    "Site",
    "Stall",
    "Theme",
    "busy",
    "epub_text",
    "markers_in",
    "picture",
]
