import re
import zipfile
from io import BytesIO
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from serialist.books.cbz import write_cbz
from serialist.books.markdown import write_markdown
from serialist.books.plain_text import write_text
from serialist.books.single_page import write_html
from serialist.model.errors import InputError
from tests.books.samples import Shelf, awkward_book, bitmap, written


def test_html_is_one_file_whose_links_all_lead_somewhere():
    html = written(write_html, awkward_book()).decode()
    ids = re.findall(r' id="([^"]*)"', html)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'href="#([^"]*)"', html)) == set(ids)
    assert re.findall(r'src="(\w+):', html) == ["data"] * 6
    assert "<h2>A &lt;b&gt; &amp; &quot;C&quot;</h2>" in html


def test_markdown_renders_back_to_the_same_prose():
    text = written(write_markdown, awkward_book()).decode()
    html = MarkdownIt("commonmark").enable("table").render(text)
    assert "She read &lt;Skill&gt; <em>twice</em>." in html
    assert "<p>1. Run<br />\n# 海(うみ)" in html
    assert "<h2>Book &lt;One&gt;</h2>" in html and "<td>MP</td>" in html and "a\n  ``` b" in html
    assert html.count('<img src="data:image/') == 5  # This renderer refuses SVG.
    assert re.search(r"(\[\^\w+-n1\]).*\n\1: A rare one\.", text, re.DOTALL)


@pytest.mark.parametrize("html", ["把<strong>《书》</strong>加入", "<em>a</em><em>b</em>", "so <em>“no,”</em> he"])
def test_markdown_emphasis_survives_punctuation_and_neighbours(html):
    shelf = Shelf()
    text = written(write_markdown, shelf.book([shelf.chapter(1, f"<p>{html}</p>")])).decode()
    assert f"<p>{html}</p>" in MarkdownIt("commonmark").render(text)


def test_text_keeps_every_line():
    text = written(write_text, awkward_book()).decode()
    assert "She read <Skill> twice.1\n\n* * *\n\n[Note: A rare one.]\n\n[Author's note: Thanks!" in text
    assert "1. Run\n# 海(うみ)2" in text
    assert "1. one\n\n2. two\n\na\n  ``` b\n\nHP\t9\nMP\t3" in text
    assert "This chapter is locked." in text and "[Image: a.gif]" in text


def test_cbz_holds_the_pages_in_order():
    shelf = Shelf()
    pages = [bitmap("PNG", (10 + number, 10)) for number in range(12)]
    tags = [shelf.picture(f"{12 - number}.png", page) for number, page in enumerate(pages)]
    book = shelf.book([shelf.chapter(1, "".join(tags[:5])), shelf.chapter(2, "".join(tags[5:]))])
    archive = zipfile.ZipFile(BytesIO(written(write_cbz, book)))
    assert [archive.read(name) for name in sorted(archive.namelist())[:-1]] == pages
    marks = ElementTree.fromstring(archive.read("ComicInfo.xml")).iter("Page")
    assert [(mark.get("Image"), mark.get("Bookmark")) for mark in marks] == [("0", "Chapter 1"), ("5", "Chapter 2")]


def test_cbz_of_prose_is_refused():
    shelf = Shelf()
    with pytest.raises(InputError, match="no pictures"):
        written(write_cbz, shelf.book([shelf.chapter(1)]))
