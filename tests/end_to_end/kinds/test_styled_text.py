"""What a browser shows of a chapter reaches the book, in each format, and the reading app."""

import io
import subprocess
from base64 import b64encode

import pytest
from PIL import Image
from selectolax.lexbor import LexborHTMLParser

from serialist.pages.clean.rendering import read_fragment
from serialist.web.views.story import shown
from tests.support.plain_site import Plain, marks, prose
from tests.support.site import picture

CSS = """.t .voice { color: rgb(0 90 200) } .t .panel { border: 1px solid; text-align: center }
.sign { font-variant: small-caps } .k1 { display: none } .k2::after { content: " the bell" }"""
STYLED = (
    '<p class="voice">Leave it.</p><div class="panel">Wits 4</div><p><span class="sign">No entry</span></p>'
    '<p class="k1">Decoy.</p><p>She rang<span class="k2"></span>.</p>'
)
FORMULA = "<p>So <math><msup><mi>x</mi><mn>2</mn></msup><msqrt><mn>3</mn></msqrt><mfrac><mn>1</mn></mfrac></math>.</p>"


def serial_with(site, markup):
    serial = Plain(site, 3)
    serial.texts[2] = f"{prose(2)}{markup}<p>&nbsp;</p>{prose('b').replace('Markbx', 'Later she')}"
    serial.publish()
    return serial


def test_styles_notes_and_formulas_reach_every_format(site, reader, tmp_path, epubcheck):
    note = '<p>The <span data-for="g">weir</span> held.</p><div id="g" hidden>A low dam.</div>'
    lists = '<ul class="panel"><li class="voice">One</li></ul><h3><span class="sign">Two</span></h3>'
    serial = serial_with(site, f"<style>{CSS}</style>{STYLED}{FORMULA}{lists}{note}")
    outcome = reader.get(serial.url(1))
    assert (marks(outcome.book), outcome.status) == (serial.marks(), 0)
    checked = subprocess.run([*epubcheck, outcome.result["file"]], capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout + checked.stderr
    wanted = {
        "html": ['<span style="color: #005ac8">Leave it.', '<div class="boxed">', ".boxed {", "<msup>", "<hr/>"],
        "md": ['<span style="color: #005ac8">Leave it.', "> Wits 4", "x^2 √(3)", "]: A low dam.", "\n---\n"],
        "txt": ["Leave it.\n\nWits 4\n\n", "x^2 √(3)", "[Note: A low dam.]", "* * *"],
    }
    for kind, pieces in wanted.items():
        reader.json("export", reader.work, "-o", tmp_path / f"book.{kind}", "--format", kind)
        text = (tmp_path / f"book.{kind}").read_text(encoding="utf-8")
        assert [piece for piece in (*pieces, "She rang the bell.") if piece not in text] == []
        assert "Decoy" not in text


def test_the_app_shows_looks_by_class():
    story = read_fragment(f'<style>{CSS}</style>{prose(1)}<div class="t">{STYLED}</div>', "https://mill.example/")
    tree = LexborHTMLParser(shown(f'{story.html}<p class="bar" style="position: fixed">x</p>', "w"))
    classes = {node.text(): node.attributes["class"] for node in tree.css("p[class],span[class]")}
    assert classes == {"Leave it.": "story-hue-7", "Wits 4": "story-center", "No entry": "story-small-caps", "x": ""}
    assert tree.css_first("div.boxed").text() == "Wits 4"
    assert not tree.css("[style]")


@pytest.mark.parametrize(("markup", "requests"), [(STYLED, 1), ("", 0)], ids=["styled", "plain"])
def test_a_linked_sheet_is_fetched_once_and_only_if_it_matters(site, reader, markup, requests):
    site.put("/look.css", CSS, content_type="text/css")
    serial = serial_with(site, f'<link rel="stylesheet" href="/look.css">{markup}')
    outcome = reader.get(serial.url(1))
    assert sum(request.path == "/look.css" for request in site.requests()) == requests
    assert ("She rang the bell." in outcome.book.text, "Decoy" in outcome.book.text) == (bool(markup), False)
    assert reader.update("--recheck").result["edited"] == 0
    site.off()
    reader.json("reextract", reader.work)
    assert reader.export().text == outcome.book.text


def test_embedded_pictures_and_thumbnails_reach_the_book(site, reader):
    site.put("/art/map.png", picture(402), content_type="image/png")
    embedded = f'<img src="data:image/png;base64,{b64encode(picture(401)).decode()}">'
    drawing = '<svg width="200" height="90"><circle cx="40" cy="40" r="30"/></svg>'
    serial = serial_with(site, f'{embedded}<a href="/art/map.png"><img src="/art/map-s.png"></a>{drawing}')
    outcome = reader.get(serial.url(1))
    _cover, *bitmaps, vector = (data for _, data in outcome.book.images())
    assert [Image.open(io.BytesIO(data)).width for data in bitmaps] == [401, 402]
    assert b"<circle" in vector
    assert (outcome.missing, outcome.status) == ({}, 0)


def test_an_embedded_picture_that_is_damaged_is_named_briefly(site, reader):
    outcome = reader.get(serial_with(site, f'<img src="data:image/png;base64,{"A" * 9000}">').url(1))
    assert marks(outcome.book) == ["1", "2", "3"]
    assert "data:image/png" in outcome.said
    assert "A" * 100 not in outcome.said


def test_a_sheet_that_was_down_is_doubted_and_an_update_mends_it(site, reader):
    decoy = '<p class="k7x">This chapter was stolen. Read the latest chapters free at the official site.</p>'
    serial = serial_with(site, f'<link rel="stylesheet" href="/look.css">{decoy}')
    assert "hidden_line" in reader.get(serial.url(1)).doubts
    site.put("/look.css", ".k7x { display: none }", content_type="text/css")
    outcome = reader.update()
    assert (outcome.doubts, "stolen" in outcome.book.text) == ([], False)
