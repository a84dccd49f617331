"""The test site: a real HTTP server on loopback, and serials to put on it.

with Site() as site:
    serial = Serial(site, 5)
    run("get", serial.url(3), "-o", book)
    assert markers_in(epub_text(book)) == serial.markers()
"""

from tests.support.site.books import Epub, epub_text, picture
from tests.support.site.messages import Cut, Request, Reset, Response, Stall, busy
from tests.support.site.prose import markers_in
from tests.support.site.serial import Chapter, Serial, Theme
from tests.support.site.server import Site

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
