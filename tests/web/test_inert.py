"""Script and markup in anything that a site or a reader wrote."""

from html import escape

import feedparser
from defusedxml.ElementTree import fromstring
from selectolax.lexbor import LexborHTMLParser

from serialist.library.captures import recording
from serialist.library.download.get import update_works
from serialist.library.reading import places
from serialist.library.works import corrections
from serialist.web.views import story
from tests.support.site import Serial

MARKUP = "\"'></title></textarea>]]><script>pwned()</script><img src=x onerror=pwned()><b id=pwned>{{7*7}}"
BODY = (
    '<span onclick="pwned()" style="position:fixed">here</span> <a href="javascript:pwned()">link</a>'
    '<script>pwned()</script><svg onload="pwned()"></svg><iframe src="/pwned"></iframe>'
    '<form action="/pwned"><input name="csrf"></form><meta http-equiv="refresh" content="0;url=/pwned">'
)


def live_parts(tree):
    for node in tree.css("*"):
        for name, value in node.attributes.items():
            is_address = name in ("href", "src", "action", "id") and "pwned" in (value or "").partition("&find=")[0]
            if name.startswith("on") or name == "style" or (is_address and not value.startswith("http")):
                yield node.html
        if node.tag in ("iframe", "object", "style") or (node.tag == "script" and node.text()):
            yield node.html


def test_it_stays_text_on_every_page_and_in_every_feed(app, site):
    serial = Serial(site, 2)
    serial[1].title += MARKUP
    serial[1].paragraphs[0] += BODY + escape(MARKUP)
    serial.publish()
    path = app.shelve(serial)
    serial[1].paragraphs[1] += escape(MARKUP)
    serial.publish()
    update_works(app.context, recheck=True, fetcher=app.fetcher)
    corrections.correct(app.context, path[7:], title=MARKUP, author=f"{MARKUP}\x08")
    places.add_note(app.context, serial.url(1), MARKUP)
    places.move(app.context, serial.url(1))
    places.enqueue(app.context, path[7:])
    for number in (1, 2, 3):
        recording.capture(app.context, f"https://ink.example/s/a/{number}?q={MARKUP}", f"Chapter {number} - {MARKUP}")
    app.post("/connect/passwords", name=MARKUP)

    chapter = app.chapter(path, 1)
    pages = ["/", path, f"{path}/edit", chapter, f"{chapter}/versions", f"{chapter}/mend", "/queue", "/connect"]
    pages += ["/search?q=pwned", "/captures/ink.example", "/captures/ink.example/teach"]
    answers = [app.get(address, follow_redirects=True) for address in pages]
    answers += [
        app.get(address, params={"q": MARKUP, "title": MARKUP, "note": MARKUP}) for address in ("/search", "/capture")
    ]
    answers += [
        app.post("/works", url=MARKUP),
        app.post("/import", files={"files": ("a.csv", f"url\n{MARKUP}")}, hosts=MARKUP),
    ]
    for answer in answers:
        assert "pwned" in answer.text, answer.url
        assert list(live_parts(LexborHTMLParser(answer.text))) == [], answer.url
    assert app.page(path).css_first("h1").text() == MARKUP

    for address in ("/opds/all", "/opds/search?q=pwned", "/feed.atom"):
        document = app.get(address).content
        assert not fromstring(document).findall(".//{*}script")
        entry = feedparser.parse(document).entries[0]
        assert (entry.title_detail.type, entry.author) == ("text/plain", MARKUP)
        assert entry.title.startswith(MARKUP)


def test_a_chapter_is_cleaned_again_when_it_is_shown():
    notes = '<a role="doc-noteref" href="#toast">1</a><aside role="doc-footnote" id="toast">Note</aside>'
    tree = LexborHTMLParser(
        story.shown(f'{BODY}{notes}<img src="https://ads.example/a.png"><a href="/logout">x</a>', "w")
    )
    assert list(live_parts(tree)) == []
    assert not tree.css("form, input, meta, svg")
    assert [node.attributes["href"] for node in tree.css("a[href]")] == ["#story-toast"]
    assert tree.css_first("#story-toast").attributes["role"] == "doc-footnote"
    assert tree.css_first("img").attributes["src"].startswith("/works/w/images/")
