"""Fuzzes the page reader: `python -m fuzz.page_reader CORPUS_FOLDER -max_total_time=1200`. Needs atheris.

An empty folder is seeded with the test sites' pages. A slow input is a failure, like a crash.
"""

import sys
import time
from pathlib import Path
from xml.etree import ElementTree

_MOST_SECONDS = 3
"""Of this process's CPU. Each of an input's readings should leave for the helper after half a second."""
_URL = "https://tales.example/weir/chapter-2"


def check(data: bytes) -> None:
    """Any bytes are refused by name, or give well-formed XHTML whose notes and images are all accounted for."""
    from serialist.model.pages import Source
    from serialist.pages.clean.inert import inert_copy
    from serialist.pages.feeds import read_feed, read_sitemap
    from serialist.pages.parse.limits import UnreadablePageError
    from serialist.pages.read import read_page
    from serialist.pages.template.template import Template

    source = Source(_URL, data)
    try:
        read_sitemap(source)
        if b"<rss" in data or b"<feed" in data:
            read_feed(source)
        pages = [read_page(source), read_page(source, template=Template("body", ("",), "h1"))]
        inert_copy(source)
    except UnreadablePageError:
        return
    for page in pages:
        root = ElementTree.fromstring(f"<body>{page.html}</body>")
        assert tuple(image.get("src") for image in root.iter("img")) == page.images
        notes = {f"#{aside.get('id')}" for aside in root.iter("aside")}
        assert all(link.get("href") in notes for link in root.iter("a") if link.get("role"))
        f"{page.title}{page.work_title}{page.author}{page.text}{page.listings}".encode()


def swollen(data: bytes) -> bytes:
    """One input in 32 has a piece repeated, up to the largest page that is first tried in this process."""
    from serialist.pages.parse.cost import SMALL_BYTES, SMALL_TAGS

    if len(data) < 5 or data[-1] >= 8:
        return data
    start = int.from_bytes(data[-3:-1]) % (len(data) - 4)
    piece = data[start : start + 1 + data[-4]]
    times = min((SMALL_BYTES - len(data)) // len(piece), (SMALL_TAGS - data.count(b"<")) // (piece.count(b"<") or 0.01))
    return data[:start] + piece * int(times) + data[start:]


def check_in_time(data: bytes) -> None:
    started = time.process_time()
    check(swollen(data))
    assert (seconds := time.process_time() - started) < _MOST_SECONDS, f"It took {seconds:.1f} s."


def seed(corpus: Path) -> None:
    from tests.support.site import Serial, Site, markup

    corpus.mkdir(parents=True, exist_ok=True)
    with Site() as site:
        for name, theme in vars(markup).items():
            if isinstance(theme, markup.Markup):
                for number, (_, page) in enumerate(theme.pages(Serial(site, 3, theme=theme, paragraphs=3))):
                    if callable(page):
                        body = page(None).body
                        (corpus / f"{name}-{number}").write_bytes(body)
                        (corpus / f"{name}-swollen").write_bytes(body + bytes([40, number, len(name), 0]))


def main() -> None:
    import atheris

    with atheris.instrument_imports(include=["serialist"]):
        import serialist.pages.read  # noqa: F401
    if not any(Path(sys.argv[1]).glob("*")):
        seed(Path(sys.argv[1]))
    atheris.Setup([sys.argv[0], "-timeout=60", "-rss_limit_mb=1000", "-max_len=20000", *sys.argv[1:]], check_in_time)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
