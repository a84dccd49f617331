"""Every edition syncs with KOReader, and its catalogue's client gets what it needs."""

import hashlib
import io
import re
import subprocess
import threading
import zipfile
from pathlib import Path

import pytest

from serialist.library.export import assemble
from serialist.library.reading import places
from serialist.library.works import corrections
from serialist.store.tables.web import editions
from tests.support.site import Serial, markers_in, picture
from tests.support.stocked_library import Stock, numbered
from tests.web.test_koreader import ACCOUNT, partial_md5, pull, push, text_at


@pytest.fixture
def serial(app, site, cli):
    app.client.post("/users/create", json=ACCOUNT)
    serial = Serial(site, 5)
    serial.home = "/works/" + cli("get", serial.url(1), "-o", "kept.epub", "--json").json["works"][0]["work"]
    return serial


def digest(name):
    return partial_md5(Path(name).read_bytes())


def test_the_newer_pointer_form_moves_the_place(app, serial):
    push(app, document=digest("kept.epub"), progress="/body[1]/DocFragment[5]/body[1]/p[3]/text()[1].0")
    assert app.position(serial.home) == (serial.url(3), 2)


@pytest.mark.parametrize("is_from_the_first_release", [False, True])
def test_an_earlier_digest_holds_for_the_old_copy_and_for_a_file_that_replaced_it(
    app, serial, cli, is_from_the_first_release
):
    if is_from_the_first_release:
        with app.context.write() as tx:
            tx.sql.execute(editions.delete())
    old, third, fourth = digest("kept.epub"), serial.url(3), serial.url(4)
    serial.insert(1)
    serial.add(2)
    cli("update")
    push(app, document=old, progress="/body/DocFragment[5]/body/p[2].0", percentage=0.43)
    assert app.position(serial.home) == (third, 1)

    push(app, document=old, progress="/body/DocFragment[7]/body/p[2].0", percentage=0.53)
    assert app.position(serial.home) == (fourth, 1)
    push(app, document=old, progress="/body/DocFragment[10]/body/p[1].0")
    assert app.position(serial.home) == (serial.urls()[-1], 0)
    places.move(app.context, third, 2)
    assert (
        markers_in(text_at(Path("kept.epub").read_bytes(), pull(app, old)["progress"]))
        == serial.chapters[3].markers[2:3]
    )


@pytest.mark.parametrize(("kind", "wrappers"), [("epub", ""), ("kepub", "/div/div")])
def test_an_export_of_the_unread_syncs_both_ways(app, serial, cli, kind, wrappers):
    cli("mark-read", serial.title, "--to", "2")
    [file] = cli("export", "--all", "--unread", "--eink", "--format", kind, "-o", "device/", "--json").json["files"]
    push(app, document=digest(file), progress=f"/body/DocFragment[4]/body{wrappers}/p[2]/text().0")
    assert app.position(serial.home) == (serial.url(4), 1)
    places.move(app.context, serial.url(5), 3)
    assert markers_in(text_at(Path(file).read_bytes(), pull(app, digest(file))["progress"])) == serial[5].markers[3:4]


def test_an_export_that_the_first_release_kept_no_record_of_syncs_once_it_is_imported(app, serial, cli):
    cli("export", serial.title, "--chapters", "3-", "-o", "part.epub")
    with app.context.write() as tx:
        tx.sql.execute(editions.delete())
    cli("import", "part.epub")
    push(app, document=digest("part.epub"), progress="/body/DocFragment[4]/body/p[2].0")
    assert app.position(serial.home) == (serial.url(4), 1)


def test_forty_editions_all_stay_known_and_share_one_list(app, cli):
    app.client.post("/users/create", json=ACCOUNT)
    stock, digests = Stock(app.context, numbered(1, 1)), []
    for number in range(2, 42):
        stock.add(f"<p>Text {number}.</p>")
        digests.append(partial_md5(app.get(f"/works/{stock.id}/book.epub").content))
    push(app, document=digests[0], progress="/body/DocFragment[4]/body/p.0")
    assert app.position(f"/works/{stock.id}") == (stock.url(2), 0)
    with app.context.read() as tx:
        assert sum(isinstance(row.spine, list) for row in tx.sql.execute(editions.select())) == 1


def test_the_catalogue_names_a_book_as_koreader_reads_it_and_gives_each_edition_a_link(app):
    def link():
        return re.search(r'href="([^"]*book\.epub)"', app.get("/opds/new").text)[1]

    app.client.post("/users/create", json=ACCOUNT)
    stock = Stock(app.context, numbered(1, 2))
    corrections.correct(app.context, stock.id, title="Été: 100%?")
    first = link()
    assert (
        re.search('filename="([^"]+)"', app.client.head(first).headers["content-disposition"])[1]
        == "%C3%89t%C3%A9 - 100%25.epub"
    )
    assert app.get(first).content == app.get(f"/opds/works/{stock.id}/book.epub").content
    named = hashlib.md5("Unknown Author - Été_ 100%_.epub".encode()).hexdigest()
    push(app, document=named, progress="/body/DocFragment[4]/body/p.0")
    assert app.position(f"/works/{stock.id}") == (stock.url(2), 0)
    stock.add("<p>More.</p>")
    assert link() != first and app.get(first).status_code == 200


@pytest.mark.parametrize("kind", ["epub", "cbz"])
def test_a_slow_book_begins_before_it_is_written(app, monkeypatch, kind):
    stock, go_on, seen = Stock(app.context), threading.Event(), []
    stock.add(*(stock.image(f"{n}.png", picture(300, 200 + n)) for n in range(3)))
    read = assemble.StoredArchive.image

    def slowly(archive, image_id):
        seen.append(image_id)
        assert len(seen) < 3 or go_on.wait(30)
        return read(archive, image_id)

    monkeypatch.setattr(assemble.StoredArchive, "image", slowly)
    assert app.client.head(f"/opds/works/{stock.id}/book.{kind}").status_code == 200 and not seen
    with app.client.stream("GET", f"/opds/works/{stock.id}/book.{kind}") as answer:
        chunks = answer.iter_bytes()
        start = next(chunks)
        go_on.set()
        assert zipfile.ZipFile(io.BytesIO(start + b"".join(chunks))).testzip() is None


def test_a_kepub_is_valid_keeps_its_text_and_leaves_the_kept_book_alone(cli, site, epubcheck):
    serial = Serial(site, 2)
    serial[1].paragraphs += [
        "<ruby>灯<rp>(</rp><rt>ひ</rt><rp>)</rp></ruby>。 A &amp; B. <em>Two! Three.</em>",
        "<math><mi>x</mi></math>",
    ]
    serial.publish()
    cli("get", serial.url(1))
    for _ in range(2):
        [file] = cli("export", serial.title, "--format", "kepub", "--json").json["files"]
    assert sorted(path.name for path in Path().glob("*.epub")) == [f"{serial.title}.epub", f"{serial.title}.kepub.epub"]
    texts = [
        "".join(book.read(name).decode() for name in book.namelist() if re.match(r"EPUB/c\w{16}", name))
        for book in map(zipfile.ZipFile, (f"{serial.title}.epub", file))
    ]
    assert re.sub("<.*?>", "", texts[0]) == re.sub("<.*?>", "", texts[1]) and '">Three.</span></em>' in texts[1]
    checked = subprocess.run([*epubcheck, "--failonwarnings", file], capture_output=True, text=True, check=False)
    assert checked.returncode == 0, checked.stderr


def test_a_format_that_is_not_written_is_refused_before_anything_is_fetched(cli, site):
    serial = Serial(site, 2)
    run = cli("get", serial.url(1), "-o", "book.azw3")
    assert (run.status, site.log) == (2, []) and "serialist send" in run.err
    cli("get", serial.url(1))
    assert cli("export", serial.title, "-o", "book.PDF").status == 2 and not list(Path().glob("book.*"))
