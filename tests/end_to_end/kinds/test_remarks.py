"""Notes, ratings and the place stay on their chapters, whatever happens to the addresses."""

from dataclasses import replace

import pytest

from serialist.library.reading import overview, places, shelf
from tests.support.living_site import Living
from tests.support.synced_libraries import Library, form_group, rounds

both_ways = pytest.mark.parametrize("way", ["list", "chain"])


@pytest.fixture
def devices(tmp_path, cli, monkeypatch, reader):
    return [Library(tmp_path / name, cli, monkeypatch) for name in ("laptop", "tablet")]


def counted(site, way):
    serial = Living(site, 8, way)
    serial.counts_positions = True
    return serial


def fetch(device, serial):
    return device.run("get", serial.url(1), "-o", f"{device.home.name}.epub", "--json").json["works"][0]["work"]


def read(device, serial, number, *flags):
    device("capture", serial.url(number), "--title", f"Chapter {number} - The Salt Road", *flags)


def update(device):
    assert device.run("update").status in (0, 3)  # A deleted chapter that it never had is a hole.


def remarks(device, work="Salt"):
    """The place's chapter, each note's, and each rated one's stars."""
    with device.open() as context:
        entry = shelf.entry(context, work)
        said, (chapters, _) = overview.remarks(context, entry.work), shelf.chapter_list(context, work)
    notes = {each.note.text: each.chapter_title for each in said.notes}
    return entry.position.title, notes, {each.title: said.stars[each.id] for each in chapters if each.id in said.stars}


@both_ways
def test_they_follow_their_chapters_through_each_shift(site, devices, way):
    serial, laptop = counted(site, way), devices[0]
    work = fetch(laptop, serial)
    read(laptop, serial, 3, "--note", "Gone soon.", "--rating", "2")
    read(laptop, serial, 6, "--note", "The ferryman lies.", "--rating", "5")
    serial.delete(3)
    serial.add(2)
    update(laptop)
    notes = {"Gone soon.": "Chapter 3", "The ferryman lies.": "Chapter 6"}
    assert remarks(laptop) == ("Chapter 6", notes, {"Chapter 3": 2, "Chapter 6": 5})
    shown = laptop("show", work)
    assert (shown["position"], shown["notes"][1]["url"]) == (serial.url(6), serial.url(6))
    read(laptop, serial, 7, "--rating", "1")
    serial.insert(1, "Aside")
    update(laptop)
    assert remarks(laptop) == ("Chapter 7", notes, {"Chapter 3": 2, "Chapter 6": 5, "Chapter 7": 1})
    assert [hit["title"] for hit in laptop("search", "ferryman lies")] == ["Chapter 6"]


def test_a_note_on_a_deleted_chapter_is_not_its_successors(site, devices):
    serial, laptop = counted(site, "list"), devices[0]
    work = fetch(laptop, serial)
    serial.delete(3)
    update(laptop)
    with laptop.open() as context:
        note = places.add_note(context, shelf.open_chapter(context, work, "Chapter 3").chapter, "Missed.")
        places.move(context, shelf.open_chapter(context, work, "Chapter 3").chapter)
        places.edit_note(context, note.id, "Much missed.")
    assert remarks(laptop)[:2] == ("Chapter 3", {"Much missed.": "Chapter 3"})


def test_what_was_read_on_the_site_before_or_after_the_archive_saw_it(site, devices):
    serial, laptop = counted(site, "list"), devices[0]
    read(laptop, serial, 5, "--note", "Before the download.")
    fetch(laptop, serial)
    serial.delete(2)
    read(laptop, serial, 7, "--note", "Before the update.")
    update(laptop)
    notes = {"Before the download.": "Chapter 5", "Before the update.": "Chapter 7"}
    assert remarks(laptop)[:2] == ("Chapter 7", notes)


def test_an_imported_position_follows_too(site, devices, tmp_path):
    serial, laptop = counted(site, "list"), devices[0]
    fetch(laptop, serial)
    (tmp_path / "read.csv").write_text(f"url,title,time\n{serial.url(5)},Chapter 5,2031-01-01\n")
    laptop("import", tmp_path / "read.csv")
    serial.delete(2)
    update(laptop)
    assert remarks(laptop)[0] == "Chapter 5"


def test_devices_that_see_the_shift_at_different_times_agree(site, devices):
    serial, (laptop, tablet) = counted(site, "list"), devices
    fetch(laptop, serial), fetch(tablet, serial)
    form_group(devices, "shared")
    read(laptop, serial, 4, "--note", "Early.")
    serial.delete(2)
    update(laptop)
    read(laptop, serial, 6, "--note", "Late.")
    expected = ("Chapter 6", {"Early.": "Chapter 4", "Late.": "Chapter 6"}, {})
    rounds(devices, 1)
    assert remarks(tablet) == expected
    update(tablet)
    rounds(devices, 2)
    assert remarks(laptop) == remarks(tablet) == expected


@pytest.mark.parametrize("change", ["shift", "slug"])
def test_a_device_that_never_saw_the_old_addresses_finds_the_chapter(site, devices, change):
    serial, (laptop, tablet) = counted(site, "list"), devices
    fetch(laptop, serial)
    read(laptop, serial, 4, "--note", "Early.")
    if change == "shift":
        serial.delete(2)
    else:
        serial.title = "Salt and Iron"
    serial[4].text += "<p>And so it went on, for many days.</p>"
    update(laptop)
    form_group(devices, "shared")
    update(tablet)
    assert remarks(tablet)[:2] == ("Chapter 4", {"Early.": "Chapter 4"})


def test_a_place_that_a_fast_clock_dated_can_be_moved_back(site, devices):
    from serialist.library.captures.recording import capture

    serial, laptop = Living(site, 6, "list"), devices[0]
    fetch(laptop, serial)
    with laptop.open() as context:
        capture(replace(context, now=lambda: context.now() + 3600), serial.url(5), "Chapter 5")
        places.move(context, serial.url(3))
    assert remarks(laptop)[0] == "Chapter 3"
    read(laptop, serial, 2)
    assert remarks(laptop)[0] == "Chapter 2"
