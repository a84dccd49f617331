"""Fuzzes the page reader: `python -m fuzz.page_reader CORPUS_FOLDER -max_total_time=300`. Needs atheris."""

import sys
from xml.etree import ElementTree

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
    read_sitemap(source)
    if b"<rss" in data or b"<feed" in data:
        read_feed(source)
    try:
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


def main() -> None:
    import atheris

    with atheris.instrument_imports(include=["serialist"]):
        import serialist.pages.read  # noqa: F401
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
