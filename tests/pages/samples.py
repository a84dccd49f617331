"""Small pages to read, made of generated prose."""

import random

from serialist.model.pages import Source
from serialist.pages.read import read_page

SITE = "https://tales.example"
_WHO = ["The miller", "Odile", "A thin dog", "The toll keeper", "Her cousin", "Nobody in the village", "The surveyor"]
_DID = ["measured", "forgot", "painted", "followed", "dreamed of", "argued about", "buried", "borrowed"]
_WHAT = ["the weir", "a cracked bell", "the north field", "seven geese", "the orchard wall", "an unsent parcel"]
_WHEN = ["at dusk", "all winter", "before the frost", "on market day", "against advice", "for the second time"]


def sentences(seed, count=8):
    chance = random.Random(seed)
    return [
        " ".join(" ".join(map(chance.choice, (_WHO, _DID, _WHAT, _WHEN))) + "." for _ in range(3)) for _ in range(count)
    ]


def prose(seed=1, count=8):
    return "".join(f"<p>{line}</p>" for line in sentences(seed, count))


def plain(seed=1, count=8):
    return "\n\n".join(sentences(seed, count))


def source(body, path="/weir/chapter-2", title="Chapter 2 | Tales", head="", attributes=""):
    markup = f"<!doctype html><html><head><title>{title}</title>{head}</head><body {attributes}>{body}</body></html>"
    return Source(SITE + path, markup.encode(), "text/html; charset=utf-8")


def read(body, *args, **options):
    return read_page(source(body, *args, **options))


def themed(number, story, after="", head=""):
    """A chapter in a site's template."""
    body = f"""<header><a href="/">Tales</a><nav><a href="/about">About</a> <a href="/weir/">Contents</a></nav></header>
    <div class="wrap"><h1>Chapter {number}: Stage {number}</h1><div class="leaf">{story}</div>{after}
    <div><a href="/weir/chapter-{number - 1}">Previous</a> <a href="/weir/chapter-{number + 1}">Next</a></div></div>
    <footer>Tales is kept by volunteers.</footer>"""
    return source(body, f"/weir/chapter-{number}", f"Chapter {number}: Stage {number} | The Weir | Tales", head)


def items(numbers, row='<li><a href="/weir/chapter-{0}">Chapter {0}</a></li>'):
    return "".join(row.format(number) for number in numbers)


def chapter_urls(numbers):
    return [f"{SITE}/weir/chapter-{number}" for number in numbers]


def urls(page):
    return [link.url for link in page.chapters]
