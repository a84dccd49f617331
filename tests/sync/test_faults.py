import copy
import random

import pytest

from serialist.model.errors import InputError
from serialist.model.sync import DetachedError
from serialist.sync import files
from serialist.sync.files import Name, Unreadable, lock, unlock
from serialist.sync.invitations import read_invitation
from serialist.sync.keys import Keys
from serialist.sync.messages import Farewell, Parcel
from serialist.sync.status import has_piled_up
from tests.sync.memory import GROUP, Device, group_of, note, settle, words

ALICE, BOB, EVE = (Keys(bytes([seed]) * 32) for seed in range(3))
NAME = Name(GROUP, "farewell", ALICE.station, BOB.station)


@pytest.fixture
def pair():
    return group_of(2, random.Random(1))


def parcel_of(device):
    return max((file for file in device.folder.contents if f"-parcel-{device.id}" in file), key=Name.find)


def test_a_file_opens_only_for_its_readers_under_its_name_and_from_its_signer():
    data = lock(NAME, Farewell("x"), ALICE, [BOB.card("")])
    assert unlock(NAME, data, BOB, Farewell, ALICE.card("")) == Farewell("x")
    assert unlock(NAME, data, EVE, Farewell, ALICE.card("")) == Unreadable("unaddressed")
    assert unlock(NAME, data, BOB, Farewell, EVE.card("")) == Unreadable("forged")
    assert unlock(NAME._replace(first=1), data, BOB, Farewell, ALICE.card("")) == Unreadable("forged")


def test_no_cut_or_changed_byte_gets_through_even_with_a_fresh_checksum():
    data = lock(NAME, Farewell("x"), ALICE, [BOB.card("")])
    for index in range(len(data) - 8):
        changed = data[:index] + bytes([data[index] ^ 1]) + data[index + 1 : -8]
        for spoilt in (data[:index], changed + data[-8:], changed + files._checksum(changed)):
            assert isinstance(unlock(NAME, spoilt, BOB, Farewell, ALICE.card("")), Unreadable)


def test_a_file_that_unpacks_too_large_or_is_of_a_later_version_is_refused(monkeypatch):
    data = lock(NAME, Farewell("x" * 100_000), ALICE, [BOB.card("")])
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 50_000)
    assert unlock(NAME, data, BOB, Farewell, ALICE.card("")) == Unreadable("oversized")
    monkeypatch.setattr(files, "_VERSION", b"\x00")
    assert unlock(NAME, data, BOB, Farewell, ALICE.card("")) == Unreadable("newer")


def test_a_damaged_file_is_named_never_applied_and_published_again(pair):
    writer, reader = pair
    writer.edit({note(0): words("precious")})
    writer.sync()
    file = parcel_of(writer)
    writer.folder.contents[file] = writer.folder.contents[file][:-20] + bytes(20)
    writer.folder.contents["holiday.jpg"] = b"not ours"
    assert [(each.name, each.needed) for each in reader.sync().set_aside] == [(file, True), ("holiday.jpg", False)]
    assert reader.library == {}
    writer.sync()
    assert reader.sync().set_aside == ()
    assert reader.library == writer.library
    assert "holiday.jpg" in writer.folder.contents


def test_a_conflicted_copy_serves_when_the_original_is_spoilt(pair):
    writer, reader = pair
    writer.edit({note(0): words("precious")})
    writer.sync()
    file, contents = parcel_of(writer), writer.folder.contents
    contents[f"{file}.sync-conflict-20260101"], contents[file] = contents[file], b""
    assert not any(each.needed for each in reader.sync().set_aside)
    assert reader.library == writer.library


def test_an_idle_group_writes_nothing(pair):
    settle(pair)
    before = dict(pair[0].folder.contents), pair[0].disk.stored_state
    settle(pair)
    assert (pair[0].folder.contents, pair[0].disk.stored_state) == before


@pytest.mark.parametrize("files_are_gone", [False, True])
def test_an_earlier_state_of_a_library_is_stopped_before_it_publishes(pair, files_are_gone):
    other, device = pair
    device.edit({note(0): words("first")})
    settle(pair, 2)
    backup = copy.deepcopy(device.disk)
    device.edit({note(0): words("first second")})
    settle(pair, 2)
    device.disk = backup
    device.edit({note(0): words("zeroth first")})
    if files_are_gone:
        device.folder.contents.clear()
        other.sync()
    before = dict(device.folder.contents)
    with pytest.raises(DetachedError, match="restored"):
        device.sync()
    assert device.folder.contents == before
    device.join(other.invite(), retires=device.id)
    settle([device, other], 3)
    assert device.library == other.library == {note(0): words("zeroth first second")}
    assert len(other.status.devices) == 2


def test_an_evicted_device_can_open_nothing_that_is_written_afterwards(pair):
    home, away = pair
    home.station.evict(away.id)
    home.sync()
    home.edit({note(0): words("private")})
    home.sync()
    file = parcel_of(home)
    opened = unlock(Name.find(file), home.folder.contents[file], away.keys, Parcel, home.state.card)
    assert opened == Unreadable("unaddressed")


def test_an_invitation_works_once_even_when_two_devices_race(pair):
    folder, invitation = pair[0].folder, pair[0].invite()
    rivals = [Device(folder, random.Random(seed)) for seed in (2, 3, 4)]
    for rival in rivals[:2]:
        rival.join(invitation)
    settle(rivals[:2], 1)
    settle(pair)
    winner, loser = sorted(rivals[:2], key=lambda each: each.id)
    winner.sync()
    assert winner.state.is_member
    with pytest.raises(DetachedError, match="already used"):
        loser.sync()
    settle(pair)
    with pytest.raises(InputError, match="used already"):
        rivals[2].join(invitation)


def test_an_invitation_expires_by_either_devices_clock():
    now = [1000.0]
    (home,) = group_of(1, random.Random(1), lambda: now[0])
    invitation = home.invite(seconds=60)
    now[0] += 61
    with pytest.raises(InputError, match="expired"):
        Device(home.folder, random.Random(2), lambda: now[0]).join(invitation)
    slow = Device(home.folder, random.Random(3))
    slow.join(invitation)
    settle([slow, home], 1)
    with pytest.raises(DetachedError, match="expired"):
        slow.sync()


def test_a_guessed_invitation_admits_nobody(pair):
    invitation = pair[0].invite()
    invitation.secret = bytes(16)
    stranger = Device(pair[0].folder, random.Random(2))
    stranger.join(invitation)
    stranger.sync()
    assert "without a real invitation" in pair[0].sync().set_aside[0].reason
    assert len(pair[0].status.devices) == 2


def test_an_invitation_survives_pasting_but_not_cutting(pair):
    invitation = pair[0].invite()
    text = str(invitation)
    assert read_invitation(f" “{text[:60].upper()}\r\n  {text[60:]}”.") == invitation
    for spoilt in (text[:-9], text.replace(text[40], "é"), "hello"):
        with pytest.raises(InputError):
            read_invitation(spoilt)


def test_a_stalled_round_names_the_silent_device_and_eviction_ends_it():
    first, second, silent = group_of(3, random.Random(1))
    first.edit({note(0): words("news")})
    first.station.ask_for_compaction()
    settle([first, second])
    assert first.status.waiting_for == (silent.id,)
    assert second.library == first.library
    generation = first.status.generation
    second.station.evict(silent.id)
    settle([first, second])
    assert first.status.phase == "idle"
    assert first.status.generation > generation


def test_history_piles_up_by_count_or_by_age(pair):
    device = pair[0]
    device.station.ask_for_compaction()
    settle(pair)
    assert not has_piled_up(device.state, 3, 10**9)
    device.edit({note(0): words("one")})
    assert (has_piled_up(device.state, 3, 1000), has_piled_up(device.state, 3, 10**9)) == (False, True)
    for text in ("two", "three"):
        device.edit({note(0): words(text)})
    assert has_piled_up(device.state, 3, 1000)
