"""Removing a work can be undone for 30 days, on every device."""

from dataclasses import replace

import pytest

from serialist.library.sync.disk import LibraryDisk
from serialist.library.works import trash
from serialist.model.intent import Note
from serialist.store import works
from tests.support.site import Serial
from tests.support.synced_libraries import Library, form_group, rounds

DAY = 86_400
NOTE = "The ferryman lies."


@pytest.fixture
def devices(tmp_path, cli, monkeypatch, home):
    monkeypatch.setenv("SERIALIST_MIN_GAP", "0")
    return [Library(tmp_path / name, cli, monkeypatch) for name in ("laptop", "tablet")]


@pytest.fixture
def laptop(devices):
    return devices[0]


@pytest.fixture
def serial(site):
    return Serial(site, 4)


@pytest.fixture
def work(laptop, serial):
    work = laptop("get", serial.url(1), "-o", "book.epub")["works"][0]["work"]
    laptop("capture", serial.url(3), "--title", serial[3].title, "--note", NOTE, "--rating", "4")
    laptop("chapter", "rename", work, 2, "My Own Title")
    laptop("queue", work)
    return work


@pytest.fixture
def group(devices, work):
    form_group(devices, "shared")
    devices[1].run("update")
    return devices


def seen(device, work):
    return [device(*command) for command in (["show", work], ["list"], ["queue"], ["captures"], ["search", "ferryman"])]


def listed_after(device, *days):
    """Looks in the trash on each of these days, and counts what it holds on the last."""
    with device.open() as context:
        return [len(trash.contents(replace(context, now=lambda d=d: context.now() + d * DAY))) for d in days][-1]


def is_stored(device, work):
    with device.open() as context, context.read() as tx:
        return works.by_id(tx, work, hidden_too=True) is not None


def test_a_removed_work_is_nowhere_but_in_the_trash_and_comes_back_whole(laptop, work, serial, site):
    before = seen(laptop, work)
    laptop("remove", work, "--yes")
    assert [laptop(*each) for each in (["list"], ["queue"], ["captures"], ["search", "ferryman"])] == [[]] * 4
    assert laptop("trash") == [{"work": work, "title": serial.title}]
    assert f"trash restore {work}" in laptop.run("show", serial.title).err
    asked = len(site.requests())
    assert (laptop("update")["works"], len(site.requests())) == ([], asked)
    laptop("trash", "restore", serial.title)
    assert (seen(laptop, work), laptop("trash")) == (before, [])


@pytest.mark.parametrize("way", ["get", "follow", "capture"])
def test_taking_it_up_again_restores_it(laptop, work, serial, way):
    laptop("remove", work, "--yes")
    laptop(way, serial.url(2), *{"get": ["-o", "book.epub"], "capture": ["--title", "Two"]}.get(way, []))
    assert ([note["text"] for note in laptop("show", work)["notes"]], laptop("trash")) == ([NOTE], [])


def test_a_work_that_was_only_read_on_its_site_can_be_restored(laptop):
    for number in (1, 2, 3):
        laptop("capture", f"https://a.example/salt/{number}", "--title", f"Chapter {number} - Salt", "--note", NOTE)
    laptop("capture", "https://a.example/iron/1", "--title", "Chapter 1 - Iron")
    laptop("rules", "suggest", "a.example", "--accept")
    before = laptop("show", "Salt")
    laptop("remove", "Salt", "--yes")
    assert [each["title"] for each in laptop("list")] == ["Iron"]
    laptop("trash", "restore", "https://a.example/salt/2")
    assert laptop("show", "Salt") == before


def test_it_is_deleted_after_30_days_and_leaves_nothing(laptop, work):
    laptop("remove", work, "--yes")
    assert (listed_after(laptop, 29.9), listed_after(laptop, 30.1)) == (1, 0)
    listed_after(laptop, 37, 44.1)
    assert (laptop("trash"), is_stored(laptop, work), laptop.run("trash", "restore", work).status) == ([], False, 2)
    listed_after(laptop, 75, 83, 420, 428)
    assert [record.works for record in laptop.intent()] == [()]


def test_a_clock_that_ran_fast_for_some_days_deletes_nothing(laptop, work):
    before = seen(laptop, work)
    laptop("remove", work, "--yes")
    listed_after(laptop, 365, 366, 371, 6, 365, 7)
    laptop("trash", "restore", work)
    assert seen(laptop, work) == before


def test_deleting_asks_first(laptop, work):
    laptop("remove", work, "--yes")
    assert (laptop.run("trash", "empty").status, laptop.run("remove", work, "--forever").status) == (2, 2)
    assert laptop("remove", work, "--forever", "--yes") == {"removed": [work]}
    assert (laptop("trash", "empty"), is_stored(laptop, work)) == ({"deleted": []}, False)


def test_one_device_removes_and_another_restores(group, work):
    laptop, tablet = group
    before = seen(laptop, work)
    assert "all synced devices" in laptop.run("remove", work).err
    assert "all synced devices" in laptop.run("remove", work, "--yes").err
    rounds(group, 1)
    assert (tablet("list"), len(tablet("trash"))) == ([], 1)
    tablet("trash", "restore", work)
    rounds(group, 2)
    assert (seen(laptop, work), laptop("trash")) == (before, [])
    assert tablet("show", work)["notes"] == before[0]["notes"]


def test_a_device_that_joins_later_can_restore_or_delete_it(devices, work):
    laptop, tablet = devices
    laptop("remove", work, "--yes")
    form_group(devices, "shared")
    assert tablet("trash") == laptop("trash")
    tablet("trash", "empty", "--yes")
    rounds(devices, 2)
    assert not any(isinstance(record, Note) for record in laptop.intent())
    assert (laptop("list"), laptop("captures"), is_stored(laptop, work)) == ([], [], False)


def test_a_restore_outlasts_the_end_of_the_30_days_on_another_device(group, work):
    laptop, tablet = group
    laptop("remove", work, "--yes")
    rounds(group, 2)
    tablet("trash", "restore", work)
    listed_after(laptop, 31, 39)
    rounds(group, 3)
    for device in group:
        assert device("trash") == []
        assert NOTE in [record.text for record in device.intent() if isinstance(record, Note)]
    assert tablet("list")[0]["chapters"] == 4


@pytest.mark.parametrize("way", ["forever", "empty"])
def test_what_is_deleted_leaves_every_archive_and_the_replica(group, work, serial, way):
    laptop = group[0]
    laptop("remove", work, "--yes", *["--forever"] * (way == "forever"))
    laptop("trash", "empty", "--yes")
    rounds(group, 2)
    laptop("sync", "compact")
    rounds(group, 4)
    for device in group:
        with device.open() as context, context.read() as tx:
            replica = b"".join(sheet.snapshot for sheet in LibraryDisk(tx).sheets())
        assert not is_stored(device, work)
        assert not any(text.encode() in replica for text in ("ferryman", serial.title, "My Own", serial.url(3)))
