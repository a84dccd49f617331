"""Stored doubts, on SQLite and on PostgreSQL."""

from dataclasses import replace

import pytest

from serialist.model.actor import OWNER
from serialist.model.doubts import Doubt
from serialist.store import doubts, works

LATE = Doubt("starts_late", "https://a.example/salt/41", "It starts at chapter 41.", is_loss=True)
DEAD = Doubt("dead_link", "https://a.example/salt/" + "é" * 3000, "The last next link is dead.")


@pytest.fixture
def tx(any_context):
    with any_context.write() as opened:
        yield opened


def new_work(tx, name="salt"):
    return works.create(tx, name, title=name, url=f"https://a.example/{name}", now=1)


def test_doubts_come_back_in_order_each_once_until_they_are_replaced(tx):
    work, other = new_work(tx), new_work(tx, "other")
    assert doubts.replace(tx, work, [LATE, DEAD, LATE]) == doubts.of_work(tx, work) == [LATE, DEAD]
    assert doubts.of_work(tx, other) == []
    assert doubts.replace(tx, work, [DEAD, LATE]) == doubts.of_work(tx, work) == [DEAD, LATE]
    assert doubts.replace(tx, work, []) == doubts.of_work(tx, work) == []


@pytest.mark.parametrize("change", [{"code": "hole"}, {"url": "https://a.example/salt/40"}, {"message": "At 40."}])
def test_a_dismissal_holds_until_the_evidence_changes(tx, change):
    work = new_work(tx)
    doubts.replace(tx, work, [LATE, DEAD])
    doubts.dismiss(tx, work, [LATE])
    assert doubts.of_work(tx, work) == doubts.replace(tx, work, [LATE, DEAD]) == [DEAD]
    changed = replace(LATE, **change)
    assert doubts.replace(tx, work, [changed]) == [changed]
    assert doubts.replace(tx, work, [LATE]) == [LATE]


def test_a_message_that_no_database_takes_is_stored_and_can_be_dismissed(tx):
    work, odd = new_work(tx), replace(LATE, message="It starts at \0\ud800.")
    [stored] = doubts.replace(tx, work, [odd])
    assert stored.message == "It starts at \ufffd\ufffd."
    doubts.dismiss(tx, work, [stored])
    assert doubts.replace(tx, work, [odd]) == []


def test_two_works_that_become_one_keep_their_doubts_and_dismissals(tx):
    kept, lost = new_work(tx), new_work(tx, "twin")
    doubts.replace(tx, kept, [LATE])
    doubts.replace(tx, lost, [LATE, DEAD])
    doubts.dismiss(tx, lost, [LATE])
    doubts.merge(tx, lost, kept)
    works.delete(tx, lost)
    assert doubts.by_work(tx) == {kept: [DEAD]}
    assert doubts.replace(tx, kept, [LATE]) == []


def test_a_project_sees_only_its_own_doubts(tx):
    work, other = new_work(tx), new_work(tx, "other")
    doubts.replace(tx, work, [LATE])
    doubts.replace(tx, other, [DEAD])
    assert doubts.by_work(tx, [other]) == {other: [DEAD]}
    stranger = replace(tx, actor=replace(OWNER, project="theirs"))
    assert doubts.by_work(stranger) == doubts.by_work(stranger, [work]) == {}
