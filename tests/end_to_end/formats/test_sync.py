"""A released group still syncs, and no stored field changes its name."""

import dataclasses

import msgspec

from tests.end_to_end.formats.shapes import stored_fields
from tests.support.synced_libraries import rounds

NOTES = {"Who paid it? Café, 渡し", "Before the compaction", "Sent by the tablet", "Still on the laptop"}


def notes(library):
    return {record.text for record in library.intent() if hasattr(record, "text")}


def test_the_group_finishes_its_round_and_loses_nothing(thawed, said):
    laptop, tablet = thawed("laptop"), thawed("tablet")
    status = laptop("sync", "status")
    assert {key: status[key] for key in said["sync"]} == said["sync"]
    assert (NOTES - notes(laptop), NOTES - notes(tablet)) == ({"Sent by the tablet"}, {"Still on the laptop"})
    rounds([laptop, tablet], 4)
    assert notes(laptop) == notes(tablet) == NOTES
    assert laptop.intent() == tablet.intent()
    ours, theirs = laptop("sync", "status"), tablet("sync", "status")
    assert (ours["phase"], ours["set_aside"], ours["seal"]) == ("idle", [], theirs["seal"])
    assert ours["generation"] == theirs["generation"] == said["sync"]["generation"] + 1


def test_a_new_device_joins_the_group(thawed):
    laptop, tablet, phone = map(thawed, ("laptop", "tablet", "phone"))
    phone.join("shared", tablet)
    rounds([laptop, tablet, phone], 6)
    assert len(phone("sync", "status")["devices"]) == 3
    assert notes(phone) == NOTES
    assert phone.intent() == laptop.intent()


def test_the_archive_that_the_release_fetched_reaches_the_other_device(thawed, stories, site):
    laptop, tablet = thawed("laptop"), thawed("tablet")
    rounds([laptop, tablet], 3)
    stored = [
        each["work"] for each in laptop("list") if laptop("show", each["work"])["chapters"][0]["state"] == "stored"
    ]
    assert len(stored) == 2
    for work in stored:
        assert tablet("show", work) == laptop("show", work)
    assert (tablet("check")["chapters"], site.requests()) == (laptop("check")["chapters"], [])


def test_every_released_field_keeps_its_name(release):
    assert set((release / "fields.txt").read_text().split()) - set(stored_fields()) == set()


def test_a_renamed_field_is_noticed_however_deep_it_lies_and_though_it_has_a_default():
    def fields_with(name):
        inner = dataclasses.make_dataclass("Inner", [(name, int, 0)])
        return set(stored_fields({"state": msgspec.defstruct("Outer", [("held", dict[str, list[inner | None]])])}))

    assert fields_with("rank") - fields_with("stamp") == {"state.held.rank"}
