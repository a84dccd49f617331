"""The cost of reading a 62 KB chapter with and without a template, and of reading or refusing outsized pages."""

import sys
import time
from contextlib import suppress

from benchmarks.figures import RUNS, measure, show
from serialist.model.pages import Source
from serialist.pages.learning import learn_template
from serialist.pages.parse.limits import UnreadablePageError
from serialist.pages.read import read_page
from tests.pages.samples import SITE, items, prose, themed

CAPS = 30, 600
OUTSIZED = {
    "100,000 nested elements": lambda: b"<div>" * 100_000,
    "a million links": lambda: b'<a href="/1">1</a>' * 1_000_000,
    "2,000 unclosed tags, 2,000 paragraphs": lambda: (
        b"<p>" + b"".join(b"<b id=%d>" % n for n in range(2000)) + b"<p>x" * 2000
    ),
    "9,000 nested elements": lambda: b"<div>Deeper and deeper it goes, and it goes on." * 9000,
    "45,000 chapter links": lambda: f"<ul>{items(range(45_000))}</ul>".encode(),
    "190,000 paragraphs": lambda: b"<p>A line of prose.</p>" * 190_000,
}


def chapter(number):
    """About 18 KB of story in a template with 120 links, 30 comments, a style sheet and a script."""
    menu = items(range(120), '<li class="menu-item"><a href="/shelf/{0}/" title="Shelf {0}">Shelf number {0}</a></li>')
    comments = items(
        range(30), '<li class="comment"><b>Reader {0}</b>' + prose(number, 2) + '<a href="#c{0}">Reply</a></li>'
    )
    head = (
        f"<style>{items(range(300), '.c{0} {{ margin: {0}px; color: #333 }}')}</style><script>"
        f"{'var a = 1; ' * 1000}</script>"
    )
    return themed(number, prose(number, 115), f'<ol id="comments">{comments}</ol><aside><ul>{menu}</ul></aside>', head)


def cpu_ms(sources, layout):
    start = time.process_time()
    for source in sources:
        assert read_page(source, template=layout).fits_template == (layout is not None)
    return 1000 * (time.process_time() - start) / len(sources)


def read_outsized(name):
    outcome = "refused"
    with suppress(UnreadablePageError):
        outcome = f"read as {read_page(Source(SITE, OUTSIZED[name]())).kind}"
    print(outcome, end="")


def main():
    sources = [chapter(number) for number in range(2, 302)]
    template, size = learn_template(sources[:4]), f"{len(sources[0].body) / 1000:.0f} KB"
    show(f"A chapter of {size}, with a template", (cpu_ms(sources[at::5], template) for at in range(5)), "ms")
    show("The same with none", (cpu_ms(sources[at:50:5], None) for at in range(5)), "ms")
    for name in OUTSIZED:
        costs = [measure(__file__, name, caps=CAPS) for _ in range(RUNS)]
        assert not any(each.status for each in costs), name
        print(f"{name}: {' or '.join(sorted({each.output.decode() for each in costs}))}")
        show("  CPU, with starting Python", (each.cpu for each in costs), "s")
        show("  memory", (each.megabytes for each in costs), "MB", 300)


if __name__ == "__main__":
    read_outsized(sys.argv[1]) if sys.argv[1:] else main()
