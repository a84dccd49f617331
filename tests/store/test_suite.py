"""The one store suite. Every test runs on SQLite and on PostgreSQL."""

from dataclasses import replace

import pytest
from sqlalchemy import func, select

from serialist.library.catalogue import overrides
from serialist.library.download.get import get_works, update_works
from serialist.library.reading import places, shelf
from serialist.library.sync import apply_remote
from serialist.library.works import corrections, following, reextract, trash, versions
from serialist.library.works.hand_over import hand_over
from serialist.model.actor import OWNER
from serialist.model.errors import InputError, NotFoundError
from serialist.model.intent import Capture, Correction, Follow, Note, Place, Put, Queue, Rating, SiteRecord
from serialist.model.pages import Overrides
from serialist.store import intent
from serialist.store.tables.works import blobs
from tests.support.site import Serial, markers_in

URL = "https://a.example/salt/1"
RECORDS = [
    Follow("w", URL, "Salt", True, 1.5),
    Correction("w", title="盐路"),
    Capture("c", URL, "One", 1_700_000_000.25),
    Note("n", URL, "'; DROP TABLE notes; --", 3),
    Rating("r", URL, 5, 4),
    Place("p", URL + "?" + "é" * 3000, 7, "phone", 5),
    SiteRecord("s", "a.example", "example", "{}", 6),
    Queue(("w", "v")),
]


@pytest.fixture
def library(any_context):
    return any_context


def got(library, serial):
    [result] = get_works(library, [serial.url(2)], write=False)
    assert (result.error, result.missing) == (None, ())
    return result.work


def text(library, work, number):
    return markers_in(shelf.open_chapter(library, work, str(number)).html)


def test_every_kind_of_intent_comes_back_as_written_and_can_be_dropped(library):
    with library.write() as tx:
        intent.put(tx, *RECORDS, *RECORDS)
        assert intent.put_new(tx, [RECORDS[2]]) == []
    with library.write() as tx:
        assert intent.everything(tx) == RECORDS
        intent.drop(tx, *RECORDS)
        assert intent.everything(tx) == []


def test_a_project_shares_its_works_but_not_its_readers_own_records(library):
    with library.write() as tx:
        intent.put(tx, *RECORDS)
    with library.acting_as(replace(OWNER, user="other")).read() as tx:
        assert [type(record) for record in intent.everything(tx)] == [Follow, Correction, SiteRecord]
    with library.acting_as(replace(OWNER, project="other")).read() as tx:
        assert intent.everything(tx) == []


def test_the_position_sets_the_unread_count_and_may_go_back(library, site):
    serial = Serial(site, 5)
    work = got(library, serial)
    assert shelf.entry(library, work).unread == 5
    for number, unread in ((4, 1), (2, 3)):
        places.move(library, serial.url(number), paragraph=3)
        [entry] = shelf.shelf(library)
        assert (entry.position.url, entry.position.paragraph, entry.unread) == (serial.url(number), 3, unread)


def test_a_device_that_missed_a_move_does_not_drag_the_position_back(library, site):
    serial = Serial(site, 5)
    work = got(library, serial)
    places.move(library, serial.url(4))
    with library.write() as tx:
        intent.apply(tx, [Put(Place("stale", serial.url(2), 0, "tablet", library.now() + 999))])
    assert shelf.entry(library, work).position.url == serial.url(4)
    places.move(library, serial.url(1))
    assert shelf.entry(library, work).position.url == serial.url(1)


def test_one_work_followed_under_two_ids_becomes_one(library, site):
    serial = Serial(site, 3)
    work = got(library, serial)
    with library.write() as tx:
        changes = [Put(Follow("0" * 16, serial.url(3), "Theirs", True, 1))]
        intent.apply(tx, changes)
        apply_remote.refresh(tx, changes)
    [entry] = shelf.shelf(library)
    assert (entry.work.id, entry.chapters) == ("0" * 16, 3)
    assert shelf.entry(library, work).work == entry.work


def test_an_edit_keeps_the_old_version_and_a_revert_outlasts_a_recheck(library, site):
    serial = Serial(site, 3)
    work, original = got(library, serial), serial[2].markers
    old, new = serial.edit(2)
    assert update_works(library, recheck=True)[0].edited == 1
    lines = versions.diff(library, work, "2").lines
    assert [(line[0], *markers_in(line)) for line in lines if line[0] in "+-"] == [("-", old), ("+", new)]
    versions.revert(library, work, "2")
    site.etags = False
    assert update_works(library, recheck=True)[0].edited == 0
    assert text(library, work, 2) == original
    versions.revert(library, work, "2", 2)
    assert text(library, work, 2) == serial[2].markers


def test_overrides_mend_the_archive_offline(library, site):
    serial = Serial(site, 3)
    work = got(library, serial)
    site.off()
    overrides.save(library, serial.host, Overrides(drop=(".chapter-text p:first-child",)))
    assert reextract.reextract(library)[0].edited == 3
    assert text(library, work, 1) == serial[1].markers[1:]
    overrides.save(library, serial.host, Overrides())
    reextract.reextract(library)
    assert text(library, work, 1) == serial[1].markers


def test_corrections_survive_an_update_and_can_be_taken_back(library, site):
    serial = Serial(site, 3)
    work = got(library, serial)
    corrections.correct(library, work, title="  My\nName ", author="Someone")
    serial.add()
    assert update_works(library)[0].title == "My Name"
    assert corrections.correct(library, work, title="").title == serial.title
    with pytest.raises(InputError, match="not a picture"):
        corrections.correct(library, work, cover=b"<html>")


def test_removing_takes_one_works_archive_notes_and_queue_entry(library, site):
    doomed, kept = Serial(site, 3), Serial(site, 4, seed=1)
    ids = [got(library, doomed), got(library, kept)]
    places.set_queue(library, ids)
    for serial in (doomed, kept):
        places.add_note(library, serial.url(1), serial.title)
    with pytest.raises(NotFoundError):
        trash.remove(library, [ids[0], "no such work"])
    trash.remove(library, [doomed.url(3)], forever=True)
    assert [work.id for work in places.queue(library)] == ids[1:]
    with library.read() as tx:
        assert [note.text for note in intent.find(tx, Note)] == [kept.title]
        assert tx.sql.scalar(select(func.count()).select_from(blobs)) == 4


def test_two_follows_of_one_work_end_as_one_work(library, site):
    serial = Serial(site, 4)
    for number in (1, 3):
        following.follow(library, serial.url(number))
    update_works(library)
    [entry] = shelf.shelf(library)
    assert (entry.work.title, entry.chapters) == (serial.title, 4)


def test_a_page_handed_over_fills_its_gap(library, site):
    serial = Serial(site, 3)
    html = site.page(serial.url(3)).body
    site.put(serial.url(3), "", status=403)
    [result] = get_works(library, [serial.url(1)], write=False)
    assert [gap.url for gap in result.missing] == [serial.url(3)]
    assert hand_over(library, serial.url(3), html if isinstance(html, str) else html.decode()).new == 1
    assert text(library, result.work, 3) == serial[3].markers
