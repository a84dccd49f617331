"""Chapters, versions, covers and images reach the other devices, through a folder or a mailbox."""

import io
import random
from dataclasses import replace
from threading import Event

import pytest
from filelock import FileLock
from PIL import Image

from serialist.library.background.auto_sync import Syncer
from serialist.library.download.get import get_works
from serialist.library.reading import shelf
from serialist.library.sync import devices, exchange, hosting
from serialist.library.works import corrections, schedule
from serialist.model.intent import Note
from serialist.store.archive import blobs
from serialist.store.tables import works as tables
from serialist.sync.archive import sending
from tests.library.sync.test_libraries import URL, notes, put
from tests.support.living_site import Living
from tests.support.plain_site import marks
from tests.support.site import Epub, Serial, markers_in, picture
from tests.support.synced_libraries import form_group, rounds, serving
from tests.sync.memory import readers_of


def get(library, url):
    return library("get", url)["works"][0]["work"]


def book(library, work):
    path = library.home / "exported.epub"
    path.unlink(missing_ok=True)
    assert library.run("export", work, "-o", path).status in (0, 3)
    return Epub(path)


def pictures(epub):
    return [data for _, data in epub.images()]


def bundles(folder):
    return sorted(folder.glob("*-bundle-*"))


def noise(seed, side):
    stream = io.BytesIO()
    Image.frombytes("RGB", (side, side), random.Random(seed).randbytes(3 * side * side)).save(stream, "PNG")
    return stream.getvalue()


def illustrated(site, count, side=200):
    serial = Serial(site, count)
    for chapter in serial.chapters:
        url = site.put(f"/art/{chapter.number}.png", noise(chapter.number, side), content_type="image/png")
        chapter.paragraphs.insert(2, f'<img src="{url}" alt="A map" width="600" height="600">')
    serial.publish()
    return serial


def test_a_second_device_reads_searches_and_exports_a_work_whose_site_is_gone(library, place, site, tmp_path):
    a, b = library("a"), library("b")
    serial = illustrated(site, 6)
    work = get(a, serial.url(2))
    old, new = serial.edit(3)
    a("update", "--recheck")
    with a.open() as context:
        corrections.correct(context, work, cover=picture())
    site.off()
    form_group([a, b], place)
    kept = [path for name in ("shared", "host") for path in (tmp_path / name).glob("*") if path.is_file()]
    assert not any(word.encode() in path.read_bytes() for path in kept for word in (new, serial.slug, work))
    theirs, ours = book(a, work), book(b, work)
    assert (markers_in(ours.text), pictures(ours)) == (serial.markers(), pictures(theirs))
    assert b("show", work) == a("show", work)
    assert serial.url(3) in b.run("search", new, "--json").out
    assert old in b.run("diff", work, "3").out
    with b.open() as context:
        assert shelf.cover(context, work) == picture()
    assert b("check")["damaged"] == []
    assert a("sync")["archive_outgoing"] == 0


@pytest.mark.parametrize("way", ["list", "chain"])
def test_an_update_goes_on_from_where_the_other_device_ended(pair, site, folder, way):
    a, b = pair
    serial = Living(site, 8, way)
    work = get(a, serial.url(2))
    rounds(pair, 1)
    site.log.clear()
    assert b("update")["works"][0]["new"] == 0
    assert {each.path for each in site.requests()} <= {"/robots.txt", serial.path(), serial.path(serial[8])}
    serial.add()
    assert b("update")["works"][0]["new"] == 1
    assert (b("sync")["archive_sent"], a("sync")["archive_received"]) == (1, 1)
    assert marks(book(a, work)) == list("123456789")
    rounds(pair, 3)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    rounds(pair, 1)
    assert (bundles(folder), {path: path.read_bytes() for path in folder.iterdir()}) == ([], before)


def test_a_later_joiner_is_sent_it_once_and_an_evicted_device_nothing(pair, library, site, folder):
    a, b = pair
    c, serial = library("c"), Living(site, 4, "list")
    work = get(a, serial.url(2))
    rounds(pair, 2)
    assert bundles(folder) == []
    c.join(folder, a)
    sent = sum(each("sync")["archive_sent"] for each in [a, b, c] * 5)
    assert (sent, marks(book(c, work)), bundles(folder)) == (4, list("1234"), [])
    evicted = c("sync", "status")["device"]
    before = set(folder.iterdir())
    a("sync", "evict", evicted)
    serial.add()
    a("update")
    rounds(pair, 1)
    fresh = [path for path in set(folder.iterdir()) - before if "-farewell-" not in path.name]
    assert set(bundles(folder)) & set(fresh)
    assert not any(evicted in readers_of(path.read_bytes()) for path in fresh)
    assert marks(book(b, work)) == list("12345")


def test_it_goes_in_batches_under_the_mailboxs_cap_and_notes_pass_it(library, host, site):
    small = replace(host, settings=replace(host.settings, mailbox_megabytes=1))
    a, b = pair = [library("a"), library("b")]
    with serving(small) as server:
        form_group(pair, server)
        work = get(a, illustrated(site, 6, side=290).url(1))
        assert a("sync")["archive_outgoing"] == 12
        put(a, Note("n", URL, random.Random(1).randbytes(800_000).hex(), 1.0))
        a("sync")
        assert b("sync")["archive_incoming"] > 0
        assert len(notes(b)) == 1
        a("sync", "compact")
        assert [each.run("sync").status for each in pair * 10][-2:] == [0, 0]
        assert len(pictures(book(b, work))) == len(pictures(book(a, work))) >= 6
        assert sum(hosting.owned(host).values()) < 10_000


def test_what_can_never_fit_is_named_and_the_rest_arrives(library, host, site):
    a, b = pair = [library("a"), library("b")]
    with serving(replace(host, settings=replace(host.settings, mailbox_megabytes=1))) as server:
        form_group(pair, server)
        serial = illustrated(site, 3)
        site.put("/art/2.png", noise(2, 620), content_type="image/png")
        work = get(a, serial.url(1))
        finished = [each.run("sync") for each in pair * 3][-2]
        assert (finished.status, "mailbox_megabytes" in finished.err) == (3, True)
        assert len(pictures(book(b, work))) == len(pictures(book(a, work))) - 1


def test_a_device_may_take_no_images_and_change_its_mind(pair, site, folder):
    a, b = pair
    (b.home / "config.toml").write_text("sync_images = false")
    b("sync")
    serial = illustrated(site, 3)
    work = get(a, serial.url(1))
    assert a("sync")["archive_sent"] == 3
    rounds([b, a], 1)
    b("update")
    assert (len(site.requests("/art/1.png")), bundles(folder)) == (1, [])
    assert markers_in(book(b, work).text) == serial.markers()
    assert len(pictures(book(b, work))) == len(pictures(book(a, work))) - 3
    (b.home / "config.toml").unlink()
    rounds([b, a, b], 1)
    assert pictures(book(b, work)) == pictures(book(a, work))


def test_half_a_work_is_said_to_be_half_and_a_spoilt_bundle_is_sent_again(pair, site, folder, monkeypatch):
    a, b = pair
    monkeypatch.setattr(sending, "_TEXT_BYTES", 1)
    work = get(a, Living(site, 5, "list").url(1))
    a("sync")
    spoilt = max(bundles(folder), key=lambda path: path.stat().st_mtime_ns)
    spoilt.write_bytes(spoilt.read_bytes()[:-30])
    finished = b.run("sync", "--json")
    assert (finished.status, spoilt.name in finished.err, finished.json["archive_incoming"]) == (3, True, 1)
    assert [each["state"] for each in b("show", work)["chapters"]].count("missing") == 1
    assert "1 to come" in b.run("sync", "status").out
    assert a("sync")["archive_sent"] == 1
    b("sync")
    assert b("show", work) == a("show", work)


def test_a_text_that_is_damaged_here_is_not_passed_on(pair, site):
    a, b = pair
    work = get(a, Living(site, 3, "list").url(1))
    with a.open() as context, context.write() as tx:
        tx.sql.execute(tables.versions.update().where(tables.versions.c.chapter_pk == 2).values(html=blobs.pack(b"x")))
    finished = a.run("sync")
    assert (finished.status, "serialist check" in finished.err) == (3, True)
    b("sync")
    assert [each["state"] for each in b("show", work)["chapters"]] == ["stored", "missing", "stored"]
    a("check")
    rounds(pair, 1)
    assert marks(book(b, work)) == list("123")


def test_an_unfinished_download_sends_nothing_provisional(pair, site):
    a, b = pair
    serial, cancel = Living(site, 30, "list"), Event()
    with a.open() as context:
        [result] = get_works(
            context, [serial.url(1)], write=False, cancel=cancel, on_progress=lambda now: now.done > 5 and cancel.set()
        )
    assert result.interrupted and result.chapters
    rounds(pair, 2)
    assert b("show", result.work)["chapters"] == []
    a("update")
    rounds(pair, 1)
    assert len(marks(book(b, result.work))) == 30


def test_a_work_in_the_trash_is_sent_and_a_deleted_one_is_not(pair, site, folder):
    a, b = pair
    trashed, deleted = (get(a, Living(site, 3, "list", host=f"{name}.localhost").url(1)) for name in "td")
    a("sync")
    a("remove", trashed, "--yes")
    a("remove", deleted, "--forever", "--yes")
    assert (a("sync")["archive_outgoing"], len(bundles(folder))) == (3, 2)
    assert (b("sync")["archive_received"], b("list")) == (3, [])
    b("trash", "restore", trashed)
    assert marks(book(b, trashed)) == list("123")


def test_a_download_here_is_not_disturbed(pair, site):
    a, b = pair
    work = get(a, Living(site, 3, "list").url(1))
    a("sync")
    with FileLock(b.home / "locks" / "1"):
        assert b("sync")["archive_incoming"] == 3
    b("sync")
    assert marks(book(b, work)) == list("123")


def test_the_schedule_leaves_the_site_alone_only_while_another_device_has_the_work(library, site, folder):
    a, b = library("a"), library("b")
    fetched = get(a, Living(site, 3, "list").url(1))
    a("follow", Living(site, 3, "list", host="other.localhost").contents_url)
    (followed,) = {each["work"] for each in a("list")} - {fetched}
    a("sync", "init", folder)
    b.join(folder, a)
    due = []
    for _ in range(2):
        rounds([a, b], 1)
        with b.open() as context, context.read() as tx:
            due.append([each.work for each in schedule.due(tx, context.now())])
    assert due == [[], [followed]]


def test_chapters_that_come_from_another_device_are_announced_and_kept_in_books(pair, site, tmp_path):
    a, b = pair
    serial, told = Living(site, 3, "list"), site.put("/told", "ok")
    get(a, serial.url(1))
    with b.open(
        notify=told.replace("http://stories.localhost", "json://127.0.0.1"), books_folder=tmp_path / "books"
    ) as context:
        for _ in range(2):
            a("sync")
            Syncer(context, pytest.fail).look()
            serial.add()
            a("update")
    assert [b"1 new chapter" in each.body for each in site.requests() if each.path == "/told"] == [True]
    assert marks(Epub(*(tmp_path / "books").glob("*.epub"))) == list("1234")


def test_a_further_sources_copy_travels_with_its_work(pair, site):
    a, b = pair
    first, second = Living(site, 4, "list"), Living(site, 6, "list", host="mirror.localhost")
    get(b, Living(site, 2, "list", host="other.localhost", title="Brine", prefix="B").url(1))
    work = get(a, first.url(1))
    a("source", "add", work, second.url(3))
    a("update")
    rounds(pair, 2)
    assert (len(b("list")), marks(book(b, work))) == (2, list("123456"))
    site.log.clear()
    assert b("update", work)["works"][0]["new"] == 0
    assert not [each for each in site.requests() if "/chapter/" in each.path]
    first.add(3)
    b("update", work)
    rounds([b, a], 2)
    assert marks(book(a, work)) == marks(book(b, work)) == list("1234567")


def test_it_works_on_each_database(any_context, library, site, folder, monkeypatch):
    monkeypatch.delenv("SERIALIST_DATABASE_URL", raising=False)
    a, serial = library("a"), illustrated(site, 3)
    work = get(a, serial.url(1))
    a("sync", "init", folder)
    devices.join(any_context, str(folder), a("sync", "invite")["invite"])
    for turn in range(4):
        if turn == 2:
            serial.edit(2)
            a("update", "--recheck")
        a("sync")
        exchange.sync(any_context)
    assert serial.markers()[9] in shelf.open_chapter(any_context, work, "2").html
    c = library("c")
    a("sync", "leave", "--yes")
    devices.evict(any_context, next(each.id for each in exchange.status(any_context).devices if each.heard))
    c("sync", "join", folder, devices.invite(any_context)[0])
    for _ in range(2):
        exchange.sync(any_context)
        c("sync")
    assert book(c, work).text == book(a, work).text
