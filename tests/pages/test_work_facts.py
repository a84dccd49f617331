"""What a work's own page says of it, in many markups, and what the site says of itself around that."""

import json

import pytest

from serialist.model.facts import Facts
from serialist.model.pages import Page, Source
from serialist.pages.read import read_page
from serialist.pages.template.work_names import describe_work

ONE = "A keeper of lamps sets out along the coast to learn why the tides have stopped, and who gains by it."
TWO = "She has nine days, a borrowed mule and no map."
SUMMARY, SLOGAN = f"{ONE}\n{TWO}", "Inkwell is where the best tales of every kind find the readers who will love them."
LIST = "<ul>{}</ul>".format("".join(f'<li><a href="/salt/{n}">Chapter {n}</a> 2020-01-0{n}</li>' for n in range(1, 9)))
CLOUD = " ".join(f'<a href="/tag/{name}">{name}</a>' for name in ("Horror", "Mecha", "Sports", "Completed"))
ALL = Facts(("Fantasy", "Slow Burn"), "ongoing", "Tide Cycle", 2, 123_456, "2021-03-05", "2024-11-20")
MARKUPS = {
    "a definition list": f"""<dl><dt>Rating:</dt><dd>Teen</dd><dt>Additional Tags:</dt>
        <dd><ul><li><a href="/t/1">Fantasy</a></li><li><a href="/t/2">Slow Burn</a></li></ul></dd>
        <dt>Series:</dt><dd>Part 2 of <a href="/s/9">Tide Cycle</a></dd><dt>Status:</dt><dd>In progress</dd>
        <dt>Published:</dt><dd>2021-03-05</dd><dt>Updated:</dt><dd>2024-11-20</dd><dt>Words:</dt><dd>123,456</dd></dl>
        <h3>Summary:</h3><blockquote><p>{ONE}</p><p>{TWO}</p></blockquote>""",
    "a table": f"""<table><tr><th>Genres</th><td>Fantasy, Slow Burn</td></tr><tr><td>Status</td><td>Ongoing</td></tr>
        <tr><td>Series</td><td>Tide Cycle #2</td></tr><tr><td>Word count</td><td>123 456</td></tr>
        <tr><td>First published</td><td>5 March 2021</td></tr><tr><td>Last updated</td><td>20/11/2024</td></tr>
        </table><h2>Synopsis</h2><p>{ONE}</p><p>{TWO}</p><h2>Chapters</h2>""",
    "plain lines": f"""<p>by Ada Quill</p><p>{ONE}</p><p>{TWO}</p><p><b>Tags:</b> Fantasy, Slow Burn<br>
        Status: Ongoing<br>Series: Tide Cycle (book 2)<br>Length: 123,456 words<br>Published: March 5th, 2021<br>
        Updated: Nov 20, 2024</p>""",
    "one line": f"""<div>{ONE}<br>{TWO}</div><div>Book 2 of the Tide Cycle series</div><div>Rated: T - Genre: Fantasy /
        Slow Burn - Words: 123,456 - Status: In-Progress - Published: 2021-03-05 - Updated: 2024-11-20</div>""",
    "badges": f"""<div><span class="label">ONGOING</span> <span>123,456 words</span></div>
        <span class="tags"><a href="/q?1">Fantasy</a><a href="/q?2">Slow Burn</a></span>
        <p>Part 2 of <a href="/s/9">Tide Cycle</a></p><div class="description"><p>{ONE}</p><p>{TWO}</p></div>
        <p>Published <time datetime="2021-03-05T10:00:00Z">long ago</time> · Updated 20 November 2024</p>""",
    "in German": f"""<p>Beschreibung: {ONE}</p><p>{TWO}</p><p>Schlagwörter: Fantasy; Slow Burn</p>
        <p>Status: in Arbeit | Wörter: 123.456 | Reihe: Tide Cycle #2</p>
        <p>Veröffentlicht: 05.03.2021 | Aktualisiert: 20.11.2024</p>""",
}
AROUND = {
    "named": f"""<header><p class="tagline">{SLOGAN}</p><nav><a href="/done">Completed</a></nav></header>{{}}
        <aside class="sidebar"><h3>Tags</h3>{CLOUD}</aside>""",
    "plain": f"""<div><b>Inkwell</b><p>{SLOGAN}</p><a href="/done">Completed</a> | <a href="/on">Ongoing</a></div>
        <div>{{}}</div><div><h3>Tags</h3><p>{CLOUD}</p><h3>About</h3><p>{SLOGAN}</p></div>""",
    "other works": """<div>{}</div><div><h2>You may also like</h2><div><a href="/w/2">Moth Country</a>
        <p>Status: Complete</p><p>Tags: Horror</p><p>Summary: The moths come back to a town that burned them.</p>
        </div></div>""",
    "a cloud above": f"<div>Tags: {CLOUD}</div><div>{{}}</div>",
}


def described(main, around="{}", head=""):
    head = f'<title>Salt Road | Inkwell</title><meta name="description" content="{SLOGAN}">{head}'
    body = around.replace("{}", f"<h1>Salt Road</h1>{main}{LIST}")
    page = read_page(Source("https://ink.example/salt/", f"<html><head>{head}</head><body>{body}".encode()))
    about = describe_work([Page("https://ink.example/salt/1", "chapter", title="Chapter 1", description=SLOGAN)], page)
    return about.description, about.facts


@pytest.mark.parametrize("around", AROUND)
@pytest.mark.parametrize("markup", MARKUPS)
def test_each_markup_gives_the_same_facts(markup, around):
    assert described(MARKUPS[markup], AROUND[around]) == (SUMMARY, ALL)


@pytest.mark.parametrize("around", AROUND)
def test_a_page_that_says_nothing_of_its_work_gives_nothing(around):
    assert described("", AROUND[around]) == (None, Facts())


def test_facts_may_stand_together_in_a_sidebar():
    side = "{}<aside><p>Status: Hiatus</p><p>Genres: Fantasy</p><p>1.2M words</p><p>Words: 12.5k</p></aside>"
    assert described("", side)[1] == Facts(("Fantasy",), "paused", words=12_500)


def test_a_pages_json_and_a_description_of_its_own_are_used():
    book = {"@type": "Book", "description": f"<p>{ONE}</p>", "genre": ["Fantasy"], "datePublished": "2021-03-05T00:00"}
    found = described("", head=f'<script type="application/ld+json">{json.dumps(book)}</script>')
    assert found == (ONE, Facts(("Fantasy",), published="2021-03-05"))
    assert described("", head=f'<meta property="og:description" content="{ONE}">')[0] == ONE
    assert described("", head='<meta property="og:description" content="Read Salt Road online for free!">')[0] is None


def test_prose_is_not_read_for_labels_and_an_ambiguous_date_is_unknown():
    prose = f"{ONE} Her status: complete outcast. The plot, once begun in 1999, runs to a series of 300 words."
    assert described(f"<p>{prose}</p><p>Published: 03/05/2021</p>") == (prose, Facts())


def test_a_date_of_completion_says_that_it_is_complete():
    assert described("<p>Completed: 2024-11-20</p>")[1] == Facts(status="complete", updated="2024-11-20")
