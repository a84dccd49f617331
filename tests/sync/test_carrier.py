"""Who is sent what, when the room is short or a device is away."""

import copy
import random

import pytest

from serialist.sync.entries import Entry
from tests.sync.memory import follow, group_of, readers_of, settle
from tests.sync.memory_archive import MemoryArchive


@pytest.fixture
def archives():
    devices = group_of(3, random.Random(1))
    settle(devices, 2)
    devices[0].edit({follow(work): Entry({"title": ""}) for work in (1, 2)})
    settle(devices, 1)
    archives = [MemoryArchive(device) for device in devices]
    turns(archives, 2)
    return archives


def turns(archives, count, **limits):
    return sum(archive.turn(**limits).sent for archive in archives * count)


def bundles(archive):
    return {file: data for file, data in archive.device.folder.contents.items() if "-bundle-" in file}


def test_what_waits_for_an_absent_device_makes_way_for_a_present_one(archives):
    first, second, away = archives
    first.add("1", *range(1, 101))
    for _ in range(30):
        turns([first, second], 1, most_waiting=40_000)
        assert 0 < sum(map(len, bundles(first).values())) <= 80_000
    assert second.lots == first.lots
    turns(archives, 12, most_waiting=40_000)
    assert (away.lots, bundles(first)) == (first.lots, {})


def test_a_transfer_goes_on_where_it_was_cut_off(archives):
    first, second, third = archives
    first.add("1/images", *range(1, 41))
    writes = iter(range(1))
    first.before_write = lambda: next(writes)
    with pytest.raises(StopIteration):
        first.turn(most_waiting=30_000)
    written, first.before_write = bundles(first), lambda: None
    sent = first.turn().sent
    assert (sent < 40, len(written.items() & bundles(first).items()) > 0) == (True, True)
    turns([second, third], 1)
    assert second.lots == third.lots == first.lots


def test_a_deleted_works_files_go_though_their_publisher_is_away(archives):
    away, second, _ = archives
    for work in "12":
        away.add(work, int(work))
    away.turn()
    second.device.edit({follow(1): None})
    second.turn()
    assert (len(bundles(away)), second.lots) == (2, {"2": {2}})


def test_an_eviction_takes_effect_in_the_middle_of_a_turn(archives):
    first, second, lost = archives
    for work in "12":
        first.add(work, int(work))
    first.before_write = lambda: first.device.station.evict(lost.device.id)
    before = dict(first.device.folder.contents)
    first.turn()
    fresh = [data for file, data in first.device.folder.contents.items() if file not in before]
    assert [lost.device.id in readers_of(data) for data in fresh] == [True, False, False, False, False]
    turns([second, first, second], 1)
    assert second.lots == first.lots


def test_a_disk_that_has_lost_its_latest_writes_is_sent_them_again(archives):
    first, second, _ = archives
    earlier = copy.deepcopy((second.lots, second.merged, second.stored_records))
    first.add("1", 1, 2)
    turns(archives, 3)
    second.lots, second.merged, second.stored_records = earlier
    turns(archives, 3)
    assert second.lots == first.lots
