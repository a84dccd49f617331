import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from serialist.model.sync import DetachedError
from serialist.sync import word_diff as text
from serialist.sync.entries import Entry
from serialist.sync.loro_documents import LoroDocument, ReplicaError
from tests.sync.memory import QUEUE, Device, follow, group_of, note, settle, words

prose = st.text(st.sampled_from("ab .\n章😀"), max_size=14)
orders = st.lists(st.sampled_from("abcdef"), unique=True)


@pytest.fixture
def pair():
    return group_of(2, random.Random(1))


def concurrently(pair, start, *edits):
    pair[0].edit(start)
    settle(pair, 1)
    for device, edit in zip(pair, edits, strict=True):
        device.edit(edit)
    settle(pair, 2)
    assert pair[0].library == pair[1].library == pair[0].replica()
    return pair[0].library


@settings(derandomize=True, max_examples=100, deadline=None)
@given(prose, prose, orders, orders)
def test_a_sheet_ends_up_with_exactly_what_was_written(old, new, first, second):
    sheet = LoroDocument(1)
    name = sheet.add_text(old)
    sheet.write_texts({name: new})
    sheet.reorder(first)
    sheet.reorder(second)
    assert (sheet.texts(), sheet.order()) == ({name: new}, second)
    assert text.merge(old, new, old) == text.merge(old, old, new) == text.merge(old, new, new) == new


def test_loros_failures_become_ours():
    with pytest.raises(ReplicaError):
        LoroDocument(1, b"not a snapshot")
    sheet = LoroDocument(1)
    sheet.replace_items([], ["one"])
    version = sheet.version()
    sheet.replace_items([], ["two"])
    with pytest.raises(ReplicaError, match="history that is not here"):
        LoroDocument(2).absorb(sheet.changes_since(version))


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "either"),
    [
        ("good chapter", "really good chapter", "good chapter, loved it", ["really good chapter, loved it"]),
        ("to do", "sad ending", "stunning twist", ["sad ending stunning twist", "stunning twist sad ending"]),
        ("很好看", "真的很好看", "很好看啊", ["真的很好看啊"]),
        (None, "same", "same", ["same"]),
        (None, "mine", "yours", ["mine\n\nyours", "yours\n\nmine"]),
    ],
)
def test_concurrent_edits_of_a_note_keep_both_devices_words(pair, base, ours, theirs, either):
    start = {note(0): words(base)} if base else {}
    assert concurrently(pair, start, {note(0): words(ours)}, {note(0): words(theirs)})[note(0)].text in either


def test_an_edit_that_a_removal_did_not_see_revives_the_work_and_the_whole_note(pair):
    start = {follow(0): Entry({"title": "T"}), note(0): words("old words"), note(0, 1): words("seen")}
    library = concurrently(pair, start, dict.fromkeys(start), {note(0): words("old words and new")})
    assert library == {follow(0): Entry({"title": "T"}), note(0): words("old words and new")}


def test_changes_to_different_fields_both_stay(pair):
    edits = ({follow(0): Entry({"title": title, "paused": paused})} for title, paused in ["a0", "b0", "a1"])
    assert concurrently(pair, *edits)[follow(0)].fields == {"title": "b", "paused": "1"}


def test_the_queue_keeps_both_moves_and_no_duplicate(pair):
    edits = ({QUEUE: Entry({}, order=tuple(order))} for order in ["abcd", "dabcx", "bcdx"])
    assert concurrently(pair, *edits)[QUEUE].order == tuple("dbcx")


def test_a_library_from_before_sync_joins_whole(pair):
    pair[0].edit({note(0): words("the group's"), follow(1): Entry({})})
    late = Device(pair[0].folder, random.Random(2))
    late.edit({note(0): words("its own"), follow(2): Entry({})})
    late.join(pair[0].invite())
    late.edit({note(2): words("while it waited")})
    settle([late, *pair])
    assert late.library == pair[0].library == pair[1].library
    assert set(late.library) == {note(0), note(2), follow(1), follow(2)}
    assert late.library[note(0)].text == "the group's\n\nits own"


def test_an_evicted_device_replays_only_what_the_group_never_got(pair):
    home, away = pair
    away.edit({note(0): words("one two"), note(1): words("deleted later"), note(2): words("dropped here")})
    settle(pair, 2)
    home.station.evict(away.id)
    home.edit({note(0): words("zero one two"), note(1): None})
    away.edit({note(0): words("one two three"), note(2): None})
    away.sync()
    home.sync()
    with pytest.raises(DetachedError, match="evicted"):
        away.sync()
    away.edit({note(3): words("written while out")})
    away.join(home.invite())
    settle([away, home], 3)
    assert home.library == away.library == {note(0): words("zero one two three"), note(3): words("written while out")}
