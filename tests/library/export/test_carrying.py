"""What another program added to a kept EPUB is still there after an update."""

import subprocess
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from serialist.library.export.export import write_book
from serialist.library.export.kept_copies import keep_current
from serialist.library.works import corrections
from serialist.store import works as stored_works
from tests.books.samples import bitmap
from tests.support.other_programs import BOOKMARKS, PACKAGE, add_bookmarks, edit_metadata, entries, names, rewrite
from tests.support.site import Epub
from tests.support.stocked_library import Stock, numbered

JACKET = b'<html xmlns="http://www.w3.org/1999/xhtml"><head><title>J</title></head><body><p>Jacket.</p></body></html>'


@pytest.fixture(params=["today", "with no inventory"])
def kept(request, context):
    """The first release wrote no inventory."""
    stock = Stock(context, numbered(1, 3))
    with context.write() as tx:
        stored_works.change(tx, stock.pk, author="Ann & Bo", description="One.\nTwo.", language="en")
    stock.path = write_book(context, stock.id, None, is_folder=True)
    if request.param != "today":
        rewrite(stock.path, {"META-INF/serialist-entries.json": None})
    return stock


def grown(stock):
    """Two updates, since what was carried over once must be carried again."""
    for _ in range(2):
        stock.add(*numbered(stock.count + 1, stock.count + 1))
        assert keep_current(stock.context, stock.id) == stock.path
    book = Epub(stock.path)
    assert f"Text {stock.count}." in book.text and len(names()) == 1
    return book


def values(book, name):
    return [each.text for each in book.package.findall(f".//{{*}}{name}")]


def add_jacket(path):
    item = '<item id="title" href="../jack%C3%A9t.xhtml" media-type="application/xhtml+xml"/></manifest>'

    def listed(text):
        text = text.replace('id="title"', 'id="t"').replace("</manifest>", item)
        return text.replace('<itemref idref="title"/>', '<itemref idref="title"/><itemref idref="t"/>')

    rewrite(path, {"jackét.xhtml": JACKET, PACKAGE: listed})


def test_bookmarks_metadata_a_cover_styles_and_pages_are_carried_over(kept):
    add_bookmarks(kept.path)
    edit_metadata(kept.path, title="My Title")
    add_jacket(kept.path)
    rewrite(kept.path, {"EPUB/cover.png": bitmap("PNG"), "EPUB/style.css": lambda text: text + "p { color: red }"})
    before, book = entries(kept.path), grown(kept)
    for name in (BOOKMARKS, "EPUB/cover.png", "EPUB/style.css", "jackét.xhtml"):
        assert book.files[name] == before[name]
    assert list(book.documents)[:3] == ["EPUB/cover.xhtml", "jackét.xhtml", "EPUB/title.xhtml"]
    assert [values(book, name) for name in ("title", "creator", "subject", "description")] == [
        ["My Title"],
        ["Ann & Bo"],
        ["sea & salt"],
        ["One. Two."],
    ]
    assert {"Sorted, The", "4", "Tides", "2"} <= set(values(book, "meta")) and "calibre:7" in values(book, "identifier")


def test_a_book_with_additions_is_valid(context, epubcheck):
    stock = Stock(context, numbered(1, 1))
    stock.path = write_book(context, stock.id, None, is_folder=True)
    edit_metadata(stock.path, title="Mine")
    rewrite(stock.path, {"EPUB/cover.png": bitmap("PNG")})
    corrections.correct(context, stock.id, title="Salt", author="Someone", cover=bitmap("JPEG"))
    assert "sea & salt" in values(grown(stock), "subject")
    checked = subprocess.run([*epubcheck, "--failonwarnings", stock.path], capture_output=True, text=True)
    assert checked.returncode == 0, checked.stderr


def test_an_entry_that_was_appended_is_carried_over(kept):
    with zipfile.ZipFile(kept.path, "a") as archive:
        archive.writestr("iTunesMetadata.plist", "mine")
    assert grown(kept).files["iTunesMetadata.plist"] == b"mine"


def test_documents_that_were_only_laid_out_afresh_make_no_duplicate(kept):
    def again(text):
        return ElementTree.tostring(ElementTree.fromstring(text), encoding="unicode")

    edit_metadata(kept.path)
    rewrite(kept.path, {PACKAGE: again, "EPUB/toc.ncx": again, "EPUB/nav.xhtml": lambda text: text.replace('"', "'")})
    assert values(grown(kept), "subject") == ["sea & salt"]


def test_the_readers_later_corrections_still_reach_the_book(kept):
    edit_metadata(kept.path, title="My Title")
    rewrite(kept.path, {"EPUB/cover.png": bitmap("PNG")})
    corrections.correct(kept.context, kept.id, title="Salt", author="Someone", cover=bitmap("JPEG"))
    book = grown(kept)
    assert (values(book, "title"), values(book, "creator")) == (["Salt", "My Title"], ["Someone"])
    assert book.images()[0][1] == bitmap("JPEG") and bitmap("PNG") in book.files.values()


@pytest.mark.parametrize(
    ("entry", "old", "new"),
    [
        ("chapter", "Text 1.", "<mark>Text 1.</mark>"),
        ("EPUB/nav.xhtml", "Chapter 2", "Best bit"),
        (PACKAGE, "<spine", "<"),
    ],
)
def test_a_change_that_cannot_be_carried_over_keeps_both(kept, cli, entry, old, new):
    entry = list(Epub(kept.path).documents)[2] if entry == "chapter" else entry
    rewrite(kept.path, {entry: lambda text: text.replace(old, new).replace('"1.0" enc', "'1.0' enc")})
    before = kept.path.read_bytes()
    kept.add(*numbered(4, 4))
    done = cli("export", "salt", "--json").json
    assert kept.path.read_bytes() == before and kept.path.name in done["warnings"][0]
    assert "Text 4." in Epub(done["files"][0]).text


def test_additions_are_not_given_to_another_work_or_format(kept, cli):
    Stock(kept.context, numbered(7, 7), "Other", "other")
    add_bookmarks(kept.path)
    Path("b.epub").write_bytes(kept.path.read_bytes())
    cli("export", "other", "-o", kept.path)
    cli("export", "salt", "-o", "b.epub", "--format", "txt")
    assert BOOKMARKS not in entries(kept.path)
    assert [BOOKMARKS in entries(name) for name in names() if "earlier" in name] == [True, True]
