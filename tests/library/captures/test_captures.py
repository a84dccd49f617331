from dataclasses import replace

import pytest

from serialist.library.captures import merging
from serialist.library.captures.recording import add_captures, capture, captures
from serialist.library.captures.rules import editing, saving
from serialist.library.opening import open_context
from serialist.library.reading import places, shelf
from serialist.library.sync import apply_remote
from serialist.library.works import corrections
from serialist.model.actor import OWNER
from serialist.model.captures import NewCapture
from serialist.model.errors import InputError
from serialist.model.intent import Put
from serialist.store import intent
from tests.support.captured_sites import FURNITURE, HOST, NOVELS, accept_all, add, library_of
from tests.support.site import Serial

SHELF = {"Night Ferry": ["chapter-1", "chapter-4"], "Salt Road": ["prologue", "chapter-2", "chapter-10"]}
MIRROR = [(f"Chapter {n} - Salt Way | Mirror", f"/novel/salt-way/chapter-{n}") for n in (3, 11)]


def url(path, host=HOST):
    return f"https://{host}{path}"


def position(context, work):
    return shelf.entry(context, work).position.url.rpartition("/")[2]


@pytest.fixture
def taught(context):
    add(context, NOVELS)
    accept_all(context)
    return context


def test_captures_are_in_no_work_until_a_rule_places_them(any_context):
    add(any_context, NOVELS + FURNITURE)
    assert set(library_of(any_context)) == {None}
    accept_all(any_context)
    assert library_of(any_context).items() > SHELF.items()
    assert [each.rank for each in captures(any_context) if each.work_title == "Salt Road"] == [1, 2, 3]
    assert position(any_context, "Salt Road") == "chapter-10"
    saving.undo(any_context, HOST)
    assert shelf.shelf(any_context) == []


def test_reading_again_adds_to_the_history_and_moves_the_position_back(taught):
    page = capture(
        taught, url("/series/salt-road/chapter-2?utm_source=x#top", f"www.{HOST}"), NOVELS[1][0], note="Hm", rating=4
    )
    assert (page.work_title, page.chapter, page.rank, page.visits) == ("Salt Road", "Chapter 2: Ash", 2, 2)
    assert shelf.entry(taught, "Salt Road").chapters == 3
    assert position(taught, "Salt Road").startswith("chapter-2")
    assert [note.text for note in places.notes(taught, "Salt Road")] == ["Hm"]
    assert [rating.stars for rating in places.ratings(taught, "Salt Road")] == [4]


def test_an_error_page_does_not_replace_a_pages_title(taught):
    assert capture(taught, url(NOVELS[1][1]), "502 Bad Gateway").chapter == "Chapter 2: Ash"


def test_adding_twice_changes_nothing(context):
    rows = [
        NewCapture(url("/a/1"), "A", None, "note", 3),
        NewCapture(url("/a/1"), "A", 5),
        NewCapture(url("/a/1"), "A", 5),
    ]
    assert add_captures(context, rows) == 2
    with context.read() as tx:
        before = intent.everything(tx)
    assert add_captures(context, rows) == 0
    with context.read() as tx:
        assert intent.everything(tx) == before


def test_a_refused_capture_stores_nothing(context):
    for address, rating in (("ftp://a.example/x", None), (url("/" + "x" * 3000), None), (url("/a"), 9)):
        with pytest.raises(InputError):
            capture(context, address, "A", note="kept?", rating=rating)
    with context.read() as tx:
        assert intent.everything(tx) == []


def test_a_rename_outlasts_a_change_of_rules_and_its_undoing(taught):
    old_id = corrections.correct(taught, "Salt Road", title="Mine").id
    saving.undo(taught, HOST)
    session = editing.open_editor(taught, HOST, prefill=False).session
    editing.mark_texts(taught, session, "title", "Salt Road", "Chapter 10: Debts")
    editing.save(taught, session)
    corrections.correct(taught, "Night Ferry", title="Hers")
    accept_all(taught)
    assert set(library_of(taught)) == {"Mine", "Hers"}
    assert shelf.entry(taught, "Mine").work.id == old_id


def test_undo_walks_back_through_the_versions(taught):
    saving.set_articles(taught, HOST, True)
    assert set(library_of(taught)) == {None}
    accept_all(taught)
    with pytest.raises(InputError, match="articles"):
        editing.open_editor(taught, HOST)
    saving.undo(taught, HOST)
    assert library_of(taught) == SHELF
    saving.undo(taught, HOST)
    with pytest.raises(InputError, match="no change to undo"):
        saving.undo(taught, HOST)


def test_an_accepted_suggestion_is_renewed_when_pages_outgrow_it_but_a_taught_rule_is_not(taught):
    add(taught, [("Glass King: Chapter 1", "/series/glass-king/chapter-1")], start=10)
    accept_all(taught)
    assert "Glass King" in library_of(taught)
    session = editing.open_editor(taught, HOST).session
    editing.mark_texts(taught, session, "title", "Salt Road", "Chapter 10")
    editing.save(taught, session)
    rules = saving.site_detail(taught, HOST).rules
    accept_all(taught)
    assert saving.site_detail(taught, HOST).rules == rules


def test_merging_across_sites_orders_the_whole_and_takes_later_captures(any_context):
    add(any_context, NOVELS)
    add(any_context, MIRROR, "mirror.example")
    accept_all(any_context)
    merging.merge(any_context, ["Salt Road", "Salt Way"])
    page = capture(any_context, url("/novel/salt-way/chapter-4", "mirror.example"), "Chapter 4 - Salt Way | Mirror")
    assert (page.work_title, page.rank) == ("Salt Road", 4)
    assert len(shelf.shelf(any_context)) == 2
    assert {work.title for work in merging.unmerge(any_context, "Salt Road")} == {"Salt Road", "Salt Way"}


def test_split_pages_stay_apart_until_they_are_merged_again(taught):
    places.add_note(taught, url(NOVELS[0][1]), "On ten")
    merging.split(taught, "Salt Road", ["2"], "Book Two", onward=True)
    capture(taught, url("/series/salt-road/chapter-1"), "Chapter 1 - Salt Road | Tales")
    assert library_of(taught) == SHELF | {
        "Book Two": ["chapter-2", "chapter-10"],
        "Salt Road": ["prologue", "chapter-1"],
    }
    assert [note.text for note in places.notes(taught, "Book Two")] == ["On ten"]
    merging.merge(taught, ["Salt Road", "Book Two"])
    assert library_of(taught)["Salt Road"] == ["prologue", "chapter-1", "chapter-2", "chapter-10"]


def test_a_merge_outlasts_undoing_and_accepting_the_rules(taught):
    merging.merge(taught, ["Night Ferry", "Salt Road"])
    saving.undo(taught, HOST)
    accept_all(taught)
    assert {title: len(pages) for title, pages in library_of(taught).items()} == {"Night Ferry": 5}


def test_another_device_derives_the_same_library_in_any_order(taught, tmp_path):
    merging.split(taught, "Salt Road", ["Prologue"], "Extras")
    merging.merge(taught, ["Night Ferry", "Salt Road"])
    with taught.read() as tx:
        changes = [Put(record) for record in intent.everything(tx)]
    for name, order in (("forward", changes), ("backward", changes[::-1])):
        with open_context(tmp_path / name) as other:
            for change in order:
                with other.write(durable=False) as tx:
                    intent.apply(tx, [change])
                    apply_remote.refresh(tx, [change])
            assert captures(other) == captures(taught)


def test_readers_of_a_project_share_rules_and_not_captures(context):
    other = context.acting_as(replace(OWNER, user="other"))
    add(other, NOVELS[:2])
    add(context, NOVELS[2:])
    accept_all(context)
    assert library_of(other) == {"Salt Road": ["chapter-2", "chapter-10"]}
    with pytest.raises(InputError):
        editing.view(other, editing.open_editor(context, HOST).session)


@pytest.mark.parametrize("order", ["capture rules get", "capture get rules", "get capture rules", "get capture"])
def test_a_captured_and_a_downloaded_work_are_one_in_the_contents_order(order, site, cli, monkeypatch):
    serial = Serial(site, 3, paragraphs=4)
    # These titles count the wrong way, so only the contents page can give the order.
    titles = {number: f"Chapter {9 - number} - {serial.title} | Site" for number in (3, 1)}
    for step in order.split():
        if step == "capture":
            for number, title in titles.items():
                cli("capture", serial.url(number), "--title", title, "--note", f"On {number}")
        else:
            done = cli("get", serial.url(2)) if step == "get" else cli("rules", "suggest", "--all", "--accept")
            assert done.status == 0, done.err
    (work,) = cli("list", "--json").json
    listed = cli("captures", "--json").json
    assert [(each["url"], each["work"], each["rank"]) for each in listed] == [
        (serial.url(1), work["work"], 1),
        (serial.url(3), work["work"], 2),
    ]
    shown = cli("show", work["work"], "--json").json
    assert (shown["position"], len(shown["notes"]), len(shown["chapters"])) == (serial.url(1), 2, 3)
    assert "can't be split" in cli("split", work["work"], "1", "--title", "Other").err


def test_a_captured_chapter_beyond_the_archive_joins_the_downloaded_work(site, cli):
    serial = Serial(site, 2, paragraphs=4)
    cli("get", serial.url(1))
    serial.add()
    cli("capture", serial.url(3), "--title", f"Chapter 3 - {serial.title} | Site")
    cli("rules", "suggest", "--all", "--accept")
    (work,) = cli("list", "--json").json
    assert cli("captures", "--json").json[0]["work"] == work["work"]
