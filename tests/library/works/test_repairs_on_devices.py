"""Repairs between devices, each of which fetches for itself."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from random import Random

import pytest
from sqlalchemy import create_engine

from serialist.library.sync.records import key_of
from serialist.library.works import repairs
from serialist.model.actor import OWNER
from serialist.store import schema
from serialist.store.tables import metadata
from serialist.store.transaction import Tx
from tests.library.works.test_repairs import REPAIRED, Counted, repair
from tests.library.works.views import listing, numbers_in
from tests.support.site import Serial
from tests.support.synced_libraries import Library, exchange_changes, form_group, rounds


@pytest.fixture
def devices(tmp_path, cli, monkeypatch):
    return [Library(tmp_path / name, cli, monkeypatch) for name in ("laptop", "tablet")]


@pytest.fixture
def group(devices):
    form_group(devices, "shared")
    return devices


def fetch(device, serial):
    return device.run("get", serial.url(1), "-o", f"{device.home.name}.epub", "--json").json["works"][0]["work"]


def test_a_sync_repairs_the_other_devices_kept_book(group, serial):
    laptop, tablet = group
    work, _ = fetch(laptop, serial), fetch(tablet, serial)
    repair(laptop, work)
    rounds(group, 1)
    assert (listing(tablet("show", work), serial), numbers_in("tablet.epub", serial)) == (REPAIRED, [6, 1, 5, 3, 4])
    tablet("chapter", "unhide", work, 3)
    rounds(group, 2)
    assert numbers_in("laptop.epub", serial) == [6, 1, 2, 5, 3, 4]
    tablet("remove", work, "--forever", "--yes")
    rounds(group, 2)
    assert [record.kind for record in laptop.intent() | tablet.intent()] == [f"deleted:{work}"]


def test_a_repair_waits_for_its_chapter(group, serial):
    laptop, tablet = group
    work = fetch(tablet, serial)
    serial.add(2)
    fetch(laptop, serial)
    laptop("chapter", "hide", work, 7)
    laptop("chapter", "move", work, 1, "--after", 8)
    exchange_changes(group)
    assert listing(tablet("show", work), serial) == [1, 2, 3, 4, 5, 6]
    tablet("update")
    assert numbers_in("tablet.epub", serial) == [2, 3, 4, 5, 6, 8, 1]


@pytest.mark.parametrize("change", ["slugs", "slugs and texts", "positions"])
def test_a_device_that_fetches_after_the_addresses_changed_finds_the_chapters(group, site, change):
    laptop, tablet = group
    serial = Serial(site, 6, theme=Counted() if change == "positions" else None)
    work = fetch(laptop, serial)
    repair(laptop, work)
    for chapter in serial.chapters[1:]:
        chapter.slug += "-revised"
        if "texts" in change:
            serial.edit(chapter.number)
    serial.insert(1)
    exchange_changes(group)
    tablet("update")
    assert listing(tablet("show", work), serial) == [6, 1, 1.5, -2, "Mine", 3, 4]


def test_hiding_a_repeat_never_hides_the_original(group, serial):
    laptop, tablet = group
    work = fetch(tablet, serial)
    [repeat] = serial.add()
    repeat.paragraphs = serial[6].paragraphs
    serial.publish()
    fetch(laptop, serial)
    laptop("chapter", "hide", work, 7)
    exchange_changes(group)
    assert [each["hidden"] for each in tablet("show", work)["chapters"]] == [False] * 6
    rounds(group, 1)
    assert [each["hidden"] for each in tablet("show", work)["chapters"]] == [False] * 6 + [True]


def test_repairs_survive_two_ids_becoming_one(devices, serial):
    laptop, tablet = devices
    tablet("follow", serial.url(4))
    tablet("update")
    assert tablet("list")[0]["work"] != fetch(laptop, serial)
    laptop("chapter", "hide", serial.title, 1)
    tablet("chapter", "hide", serial.title, 2)
    form_group(devices, "shared")
    rounds(devices, 2)
    assert [listing(device("show", serial.title), serial) for device in devices] == [[-1, -2, 3, 4, 5, 6]] * 2


def test_repairs_made_at_once_all_stand_unless_they_disagree(group, serial):
    laptop, tablet = group
    work, _ = fetch(laptop, serial), fetch(tablet, serial)
    for device, hidden, title, moved in ((laptop, 1, "Earlier", (5, 6)), (tablet, 2, "Later", (4, 0))):
        device("chapter", "hide", work, hidden)
        device("chapter", "rename", work, 3, title)
        device("chapter", "move", work, moved[0], "--after", moved[1])
    rounds(group, 2)
    assert [listing(device("show", work), serial) for device in group] == [[4, -1, -2, "Later", 6, 5]] * 2


def test_a_repair_stands_over_one_that_it_saw_from_a_fast_clock(group, serial):
    laptop, tablet = group
    work, _ = fetch(laptop, serial), fetch(tablet, serial)
    with laptop.open() as context:
        repairs.move(replace(context, now=lambda: context.now() + 86_400), work, ["6"], "0")
    rounds(group, 1)
    tablet("chapter", "move", work, 4, "--after", 0)
    assert listing(tablet("show", work), serial) == [3, 6, 1, 2, 4, 5]


def test_random_repairs_on_two_devices_converge(group, serial):
    random = Random(13)
    [work] = {fetch(device, serial) for device in group}
    for step in range(8):
        for device in group * 3:
            one, other = random.sample(range(1, 7), 2)
            choices = [("hide", one), ("unhide", one), ("rename", one, f"T{step}{other}"), ("rename", one, "--reset")]
            choices += [("move", one, "--after", other), ("move", one, "--after", 0), ("move", one, "--reset")]
            verb, *rest = random.choice(choices)
            assert device.run("chapter", verb, work, *rest).status in (0, 2)
        rounds(group, 2)
        first, second = (device("show", work)["chapters"] for device in group)
        assert first == second and sorted(each["url"] for each in first) == serial.urls()
        assert numbers_in("laptop.epub", serial) == numbers_in("tablet.epub", serial)


def test_repairs_travel_as_a_kind_of_record_that_the_first_release_keeps(devices, serial):
    laptop = devices[0]
    repair(laptop, fetch(laptop, serial))
    assert {key_of(record).kind for record in laptop.intent()} == {"follow", "site"}


def take_back_to(revision, path, monkeypatch):
    """Copies the rows into the tables and columns that this revision had."""
    newer = path.rename(path.with_name("newer.db"))
    engine = create_engine(f"sqlite:///{path}")
    with monkeypatch.context() as earlier, engine.begin() as connection:
        earlier.setattr(schema, "HEAD", revision)
        schema.migrate(Tx(connection, OWNER))
    engine.dispose()
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("ATTACH ? AS newer", [str(newer)])
        for (table,) in database.execute("SELECT name FROM main.sqlite_schema WHERE type = 'table'").fetchall():
            if table in metadata.tables:
                names = ", ".join(f'"{row[1]}"' for row in database.execute(f"PRAGMA main.table_info({table})"))
                database.execute(f"INSERT INTO main.{table} ({names}) SELECT {names} FROM newer.{table}")


def test_an_upgrade_applies_the_repairs_that_were_synced_before_it(devices, serial, monkeypatch):
    laptop = devices[0]
    work = fetch(laptop, serial)
    unrepaired = (laptop.home.parent / "laptop.epub").read_bytes()
    laptop("chapter", "hide", work, 2)
    (laptop.home.parent / "laptop.epub").write_bytes(unrepaired)
    take_back_to("0002", laptop.home / "library.db", monkeypatch)
    laptop("update")
    assert numbers_in("laptop.epub", serial) == [1, 3, 4, 5, 6]
