import random
import re

import pytest

from fuzz.page_reader import check
from serialist.model.pages import Source
from serialist.pages.clean.inert import inert_copy
from serialist.pages.parse.document import Document
from serialist.pages.parse.limits import UnreadablePageError
from serialist.pages.read import read_page
from tests.pages.samples import SITE, items, plain, prose, themed

REFUSED = {
    "a PDF": lambda: b"%PDF-1.7 <p>",
    "an image": lambda: b"\x89PNG\r\n",
    "nested in each other": lambda: b"<div>" * 100_000,
    "links": lambda: b'<a href="/1">1</a>' * 1_000_000,
    "200,000 elements": lambda: b"<p>" + b"".join(b"<b id=%d>" % n for n in range(2000)) + b"<p>x" * 2000,
    "attributes": lambda: b"<p " + b" ".join(b"a%d" % n for n in range(100_000)) + b">",
    "attributes on one": lambda: b"<p x='1>0' " + b" ".join(b"a%d" % n for n in range(30_000)) + b">",
    "far more attributes": lambda: b"<svg><style>" + (b"<i " + b" ".join(b"a%d" % n for n in range(1900)) + b">") * 20,
    "and comments": lambda: b"b<!--x-->" * 250_000,
    "characters of text": lambda: b"<p>" + b"It rained. " * 700_000,
}


def test_a_large_script_is_neither_markup_nor_worth_any_memory():
    data = (
        f'<script>if (a<b {"c " * 60_000}) x()</script><script type="application/ld+json">[{"{}," * 600_000}0]</script>'
    )
    assert read_page(themed(2, prose(), head=data)).text == plain()
    assert Document("http://a.example/", data).data == []


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_their_cause(cause):
    with pytest.raises(UnreadablePageError, match=cause):
        read_page(Source(SITE, REFUSED[cause]()))


def test_a_style_rule_that_would_backtrack_for_ever():
    head = f"<style>x {'div ' * 12}{{display: none}}</style>"
    assert read_page(themed(2, "<div>" * 200 + prose(), head=head)).text == plain()


def test_deep_nesting_within_the_limit_loses_nothing():
    assert read_page(themed(2, "<div>" * 3000 + prose())).text == plain()


TAGS = (
    "p div b i a li ul ol dl dt dd table tr td th h1 h2 ruby rt pre blockquote select option svg math img br aside "
    "sup span"
)
ATTRIBUTES = [
    *(
        "",
        'href="#n"',
        'id="n"',
        'href="http://[x"',
        'href="/weir/chapter-3"',
        'title="a \x01 note"',
        "hidden",
        'src="%zz"',
    ),
    *(
        'class="comments"',
        'class="author-note"',
        'class="post" data-author="a"',
        'class="comic"',
        'colspan="0"',
        "rel=next",
    ),
]
TEXTS = ["1", "Next", "&", "<", "]]>", "\x00", "&#xFFFE;", "&#xD800;", "Chapter 2", "<!--", "第一章", prose(1, 1)]


@pytest.mark.parametrize("seed", range(5))
def test_damaged_pages_give_well_formed_xhtml(seed):
    chance = random.Random(seed)
    for _ in range(40):
        page = bytearray(themed(2, prose(1, 3), f"<ul>{items(range(4))}</ul>").body)
        for _ in range(chance.randrange(60)):
            tag, place = chance.choice(TAGS.split()), chance.randrange(len(page))
            piece = chance.choice([f"<{tag} {chance.choice(ATTRIBUTES)}>", f"</{tag}>", chance.choice(TEXTS)])
            page[place : place + chance.randrange(4)] = piece.encode() + chance.randbytes(chance.randrange(8) // 7)
        check(bytes(page))


def test_the_inert_copy_has_selectors_and_nothing_that_runs_or_loads():
    risky = (
        '<img src="//x.example/a.png" onerror="x()"><script>x()</script><iframe src="//x.example"></iframe><p '
        'style="color:red">'
    )
    copy = inert_copy(themed(2, prose() + risky))
    assert '<div data-body="div.leaf"' in copy
    assert re.search(r'<span data-next="[^"]+">Next</span>', copy)
    assert not any(word in copy for word in ("x.example", "x()", "href", "style", "<script", "<iframe"))
