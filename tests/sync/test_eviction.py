"""An evicted device is no reader of anything that is written afterwards, whatever stage it had reached."""

import random

import pytest

from serialist.model.sync import DetachedError
from tests.sync.memory import Device, group_of, note, readers_of, settle, words


def written_for(device, before):
    contents = device.folder.contents
    fresh = [file for file, data in contents.items() if before.get(file) != data]
    return {file.split("-")[1] for file in fresh if device.id in readers_of(contents[file])}


def applicant(group, seed=7):
    joiner = Device(group[0].folder, random.Random(seed))
    joiner.join(group[0].invite())
    joiner.sync()
    return joiner


@pytest.mark.parametrize("syncs", range(1, 9))
def test_a_device_evicted_at_any_stage_of_joining_reads_nothing_more(syncs):
    group = group_of(3, random.Random(1))
    joiner = applicant(group)
    for device in (group * 3)[:syncs]:
        device.sync()
    at = (syncs - 1) % 3
    group = group[at:] + group[:at]
    group[0].station.evict(joiner.id)
    for turn, device in enumerate(group * 8):
        before = dict(joiner.folder.contents)
        device.edit({note(0, turn): words("private")})
        device.sync()
        assert written_for(joiner, before) <= {"farewell"}
    assert [len(device.status.devices) for device in group] == [3, 3, 3]
    with pytest.raises(DetachedError, match="evicted"):
        joiner.sync()
    assert joiner.library == {}


def test_it_is_told_at_once_though_a_member_sleeps():
    first, _ = group = group_of(2, random.Random(1))
    joiner = applicant(group)
    first.sync()
    first.station.evict(joiner.id)
    first.sync()
    with pytest.raises(DetachedError, match="evicted"):
        joiner.sync()


def test_a_fellow_newcomer_learns_of_it_from_its_checkpoint():
    group = group_of(2, random.Random(1))
    evicted, welcome = applicant(group), applicant(group, 8)
    group[0].sync()
    group[0].station.evict(evicted.id)
    contents = welcome.folder.contents
    while not any("-checkpoint-" in file for file in contents):
        settle(group, 1)
    for file in [file for file in contents if "-report-" in file]:
        del contents[file]
    before = dict(contents)
    welcome.edit({note(0): words("private")})
    assert welcome.sync().sent == 1
    assert written_for(evicted, before) <= {"farewell"}
