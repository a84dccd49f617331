import re
import subprocess
import zipfile
from dataclasses import replace
from io import BytesIO
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from serialist.books.book import Style
from serialist.books.epub import chapter_name, write_edition
from serialist.books.epub_reuse import has_identifier
from serialist.books.zipstream import ZipStream, pack
from tests.books.samples import SITE, Shelf, awkward_book, bitmap, epub


def entry(data, name):
    return zipfile.ZipFile(BytesIO(data)).read(f"EPUB/{name}").decode()


def chapter_text(book, number):
    return entry(epub(book), f"{chapter_name(book.chapters[number])}.xhtml")


def test_epubcheck_has_nothing_to_say(tmp_path, epubcheck):
    path = tmp_path / "book.epub"
    path.write_bytes(epub(awkward_book(title="塩の道 <1>", right_to_left=True)))
    checked = subprocess.run([*epubcheck, "--failonwarnings", path], capture_output=True, text=True)
    assert checked.returncode == 0, checked.stderr


def test_volumes_nest_and_gaps_are_shown():
    book = awkward_book()
    toc = ElementTree.fromstring(entry(epub(book), "nav.xhtml")).find(".//{*}ol")
    assert [[link.text for link in item.findall(".//{*}a")] for item in toc] == [
        ["Untitled"],
        ["Book <One>", 'A <b> & "C"', "Chapter 2 [missing]"],
        ["Book Two", "Chapter 3"],
        ["Chapter 4"],
    ]
    assert f'This chapter is locked.</p><p><a href="{SITE}/2">' in chapter_text(book, 2)


def test_links_turn_inward_or_are_mended():
    book = awkward_book()
    assert re.findall(r"<a( [^>]*)?>", chapter_text(book, 3)) == [
        f' href="{chapter_name(book.chapters[1])}.xhtml"',
        "",
        ' href="https://other.example/a%20b%7C%5Bc%5D?d=1&amp;e=%25#f%23g"',
        "",
    ]


def test_footnotes_pop_up_and_author_notes_can_go():
    book = awkward_book()
    assert (
        chapter_text(book, 1).count('epub:type="noteref"') == chapter_text(book, 1).count('epub:type="footnote"') == 2
    )
    bare = chapter_text(replace(book, style=Style(author_notes=False)), 1)
    assert "Thanks" not in bare and "#n2" not in bare
    assert "A rare one" in bare and "Run" in bare


def test_bad_images_are_named_and_the_rest_embedded():
    book = awkward_book()
    assert {(left.url.removeprefix(SITE), left.reason) for left in write_edition(book, BytesIO()).omissions} == {
        ("/cut.png", "the image is damaged"),
        ("/page.png", "the file is not an image that can be used"),
        ("/lost.png", "the image could not be fetched"),
    }
    assert re.findall(r'src="i\w+\.(\w+)"', chapter_text(book, 4)) == ["jpg", "png", "png", "gif", "jpg", "svg"]
    assert write_edition(replace(book, style=Style(images=False)), BytesIO()).omissions == []


def test_direction_follows_the_language():
    data = epub(awkward_book(language="ar"))
    assert 'page-progression-direction="rtl"' in entry(data, "package.opf")
    assert 'dir="rtl"' in entry(data, "title.xhtml")


def test_a_rewrite_reads_only_what_changed_and_keeps_names():
    shelf = Shelf()
    chapters = [shelf.chapter(1, f"<p>{shelf.picture('a.png', bitmap('PNG'))}</p>"), shelf.chapter(3)]
    first = epub(shelf.book(chapters))
    chapters.insert(1, shelf.chapter(2))
    shelf.reads.clear()
    second = epub(shelf.book(chapters), first)
    assert shelf.reads == [f"{SITE}/2"]
    assert second == epub(shelf.book(chapters))
    assert set(zipfile.ZipFile(BytesIO(first)).namelist()) < set(zipfile.ZipFile(BytesIO(second)).namelist())


EDITION = st.tuples(
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), st.booleans()), min_size=1, unique_by=lambda c: c[0]),
    st.sampled_from([None, b"junk", bitmap("PNG"), bitmap("WEBP")]),
    st.builds(Style, st.booleans(), st.booleans(), st.booleans()),
    st.sampled_from(["en", "he"]),
)


def edition(chapters, picture, style, language):
    shelf = Shelf()
    if picture:
        shelf.picture("a", picture)
    html = '<p><a href="{0}/{1}">see</a><img src="{0}/a"/></p><aside class="author-note">Hi</aside>'
    listed = [shelf.chapter(n, html.format(SITE, to), gap="Gone" if gap else None) for n, to, gap in chapters]
    return shelf.book(listed, "道", style=style, language=language)


@settings(derandomize=True, max_examples=120, deadline=None)
@given(EDITION, EDITION, st.sets(st.integers(0, 3)), st.integers(0, 20_000))
def test_reuse_never_changes_the_result_even_from_a_damaged_file(old, new, unchanged, damaged_at):
    previous = bytearray(epub(edition(*old)))
    if damaged_at < len(previous):
        previous[damaged_at] ^= 1
    book = edition(*(old[field] if field in unchanged else new[field] for field in range(4)))
    assert epub(book, bytes(previous)) == epub(book)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.text(st.characters()))
def test_any_title_gives_well_formed_xml(text):
    shelf = Shelf()
    book = shelf.book([shelf.chapter(1, title=text, volume=text)], f"道{text}", author=text, description=text)
    archive = zipfile.ZipFile(BytesIO(epub(book)))
    documents = [name for name in archive.namelist() if name.endswith(("xhtml", "opf", "ncx", "svg"))]
    assert len([ElementTree.fromstring(archive.read(name)) for name in documents]) == 7


def test_a_book_is_still_ours_after_a_reader_rewrote_it(tmp_path):
    book, path = awkward_book(), tmp_path / "a.epub"
    with zipfile.ZipFile(BytesIO(epub(book))) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name))
    assert has_identifier(path, book.identifier)
    assert not has_identifier(path, "urn:uuid:other")
    assert epub(book, path.read_bytes()) == epub(book)


@pytest.mark.parametrize("count", [1, 65_536])
def test_the_zip_holds_any_number_of_entries(count):
    out = BytesIO()
    stream, packed = ZipStream(out), pack("a", b"x")
    for _ in range(count - 1):
        stream.add_packed(packed)
    stream.add("last", b"end")
    stream.finish()
    archive = zipfile.ZipFile(out)
    assert (len(archive.infolist()), archive.read("last")) == (count, b"end")
