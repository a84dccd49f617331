"""One work that its author posts on two sites."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

import serialist
from tests.support.living_site import Living
from tests.support.plain_site import assert_has, marks, prose
from tests.support.site import Response

both_ways = pytest.mark.parametrize("way", ["list", "chain"])


def numbers(last, first=1):
    return [str(number) for number in range(first, last + 1)]


def two_sites(site, ours, theirs, way="list", **details):
    """The second words every chapter's end differently, as cross-posts do."""
    first = Living(site, ours, way)
    second = Living(site, theirs, way, host="mirror.localhost", **details)
    for post in second.posts:
        post.text += "<p>Thanks for reading, and see you here next week.</p>"
    return first, second


def added(reader, first, second, start=2):
    reader.get(first.url(start))
    reader.json("source", "add", reader.work, second.url(3))
    return reader.update()


@both_ways
def test_the_book_follows_whichever_site_is_ahead(site, reader, way):
    first, second = two_sites(site, 5, 8, way)
    outcome = added(reader, first, second)
    assert_has(outcome, numbers(8))
    assert (outcome.result["new"], outcome.result["chapters"], len(reader.json("list"))) == (3, 8, 1)
    ids = [chapter["id"] for chapter in reader.chapters()]
    first.add(2)
    outcome = reader.update()
    assert_has(outcome, numbers(8))
    assert (outcome.result["new"], outcome.result["edited"]) == (0, 0)
    assert [chapter["id"] for chapter in reader.chapters()] == ids
    first.add(3)
    assert_has(reader.update(), numbers(10))
    second.add(4)
    assert_has(reader.update("--recheck"), numbers(12))
    assert reader.states() == ["stored"] * 12
    site.log.clear()
    assert reader.update().result["new"] == 0
    assert len(site.requests()) <= 4


@both_ways
def test_pulled_and_locked_chapters_come_from_the_other_site(site, reader, way):
    first, second = two_sites(site, 9, 9, way)
    first.delete(1, 2, 3)
    first[7].is_locked = True
    first[5].text = prose(5, 2)
    assert reader.get(first.url(6)).status == 3
    reader.json("source", "add", reader.work, second.url(3))
    outcome = reader.update()
    assert_has(outcome, numbers(9))
    assert second[5].text.split("</p><p>")[-2] in outcome.book.text
    assert_has(reader.update(), numbers(9))


def test_sites_that_number_differently_are_lined_up_by_text(site, reader):
    first, second = two_sites(site, 6, 8, title="Salt Road Again")
    first[4].is_locked = True
    reader.get(first.url(2))
    url = second.url(3)
    for number, post in enumerate(second.posts, 2):
        post.title = f"Chapter {number}"
    reader.json("source", "add", reader.work, url)
    assert_has(reader.update(), numbers(8))
    first.add()
    assert_has(reader.update(), numbers(8))


def test_a_chapter_that_one_site_splits_comes_once(site, reader):
    first, second = two_sites(site, 5, 6)
    one, _, other = second[4].text.partition("</p><p>" + second[4].text.split("</p><p>")[8])
    second.insert(4, "Rest").text, second[4].text = "<p>" + other, one + "</p>"
    outcome = added(reader, first, second)
    assert_has(outcome, numbers(6))
    assert outcome.result["chapters"] == 6


def test_what_cannot_be_paired_is_said_until_it_is_dismissed(site, reader):
    first, second = two_sites(site, 6, 7)
    second[4].text = prose("Otherwise", 16)
    assert_has(outcome := added(reader, first, second), numbers(7), ["source_unpaired"])
    assert "Chapter 4" in outcome.said
    reader.json("doubts", "dismiss", reader.work)
    first.add(2)
    assert_has(reader.update(), numbers(8))
    assert reader.cli("source", "remove", reader.work, second.url(3)).status == 2
    reader.json("source", "remove", reader.work, second.url(3), "--yes")
    assert reader.json("show", reader.work)["sources"] == []


def test_a_chapter_that_only_the_other_site_lists_and_lacks_is_missing(site, reader):
    first, second = two_sites(site, 4, 7)
    site.put(second.url(6), Response("", 404))
    outcome = added(reader, first, second)
    assert (marks(outcome.book), outcome.doubts, outcome.status) == (list("123457"), ["source_gap"], 3)
    site.remove(second.url(6))
    assert_has(reader.update(), numbers(7))


@both_ways
@pytest.mark.parametrize("title", ["The Salt Road", "Iron Moon"])
def test_an_unrelated_work_is_refused(site, reader, way, title):
    first, second = two_sites(site, 5, 9, way, title=title, prefix="Other")
    reader.get(first.url(2))
    before = reader.json("show", reader.work)
    run = reader.cli("source", "add", reader.work, second.url(3))
    assert (run.status, "another work" in run.err) == (2, True), run.err
    work = reader.work
    other = reader.get(second.url(3)).result["work"]
    assert reader.cli("merge", work, other).status == 2
    assert (reader.json("show", work), len(reader.json("list"))) == (before, 2)


def test_a_work_of_another_title_is_refused_though_its_numbers_follow_on(site, reader):
    first, second = two_sites(site, 2, 6, title="Iron Moon", prefix="Other")
    second.delete(1, 2)
    reader.get(first.url(2))
    assert reader.cli("source", "add", reader.work, second.url(3)).status == 2


def test_a_source_whose_addresses_count_positions_may_drop_chapters(site, reader):
    first, second = two_sites(site, 6, 8)
    second.counts_positions = True
    added(reader, first, second)
    second.delete(1, 2)
    second.add()
    assert_has(reader.update(), numbers(9))
    assert_has(reader.update("--recheck"), numbers(9))
    site.log.clear()
    reader.json("update")
    assert len(site.requests()) <= 4
    assert (reader.json("backup", "b.zip")["works"], reader.json("show", second.url(3))["work"]) == (1, reader.work)


def test_a_mistyped_address_removes_no_source(site, reader):
    first, second = two_sites(site, 3, 4)
    added(reader, first, second)
    for host in (first.host, second.host):
        assert reader.cli("source", "remove", reader.work, site.url("/nothing", host)).status == 2
    assert reader.cli("source", "add", reader.work, second.contents_url).status == 2


def test_copies_that_do_not_overlap_are_joined_by_their_title_and_numbers(site, reader):
    first, second = two_sites(site, 8, 4)
    first.delete(1, 2, 3, 4)
    assert_has(added(reader, first, second, start=6), numbers(8))


@pytest.mark.parametrize("command", ["merge", "source"])
def test_two_downloaded_copies_become_one_with_one_place_and_all_notes(site, reader, command):
    first, second = two_sites(site, 5, 7)
    other = reader.get(second.url(2)).result["work"]
    reader.get(first.url(2))
    reader.json("capture", first.url(2), "--title", "Chapter 2", "--note", "Here.")
    reader.json("capture", second.url(4), "--title", "Chapter 4", "--note", "There.")
    site.log.clear()
    arguments = ("merge", reader.work, other) if command == "merge" else ("source", "add", reader.work, second.url(1))
    assert (reader.json(*arguments)["new"], site.log) == (2, [])
    assert [(work["work"], work["chapters"], work["unread"]) for work in reader.json("list")] == [(reader.work, 7, 3)]
    shown = reader.json("show", other)
    assert sorted(note["text"] for note in shown["notes"]) == ["Here.", "There."]
    second.add()
    assert_has(reader.update(), numbers(8))


def test_a_page_of_the_other_site_gets_the_one_work(site, reader):
    first, second = two_sites(site, 4, 5)
    added(reader, first, second)
    second.add()
    for url in (second.url(6), second.url(2), second.contents_url):
        assert_has(reader.get(url), numbers(6))
        assert [work["host"] for work in reader.json("list")] == [first.host]
    assert reader.states() == ["stored"] * 6


@both_ways
def test_the_work_outlives_its_first_site(site, reader, way):
    first, second = two_sites(site, 5, 6, way)
    second.delete(1)
    added(reader, first, second)
    first.instead = lambda _: Response("", 404)
    second.add()
    assert_has(reader.update(), numbers(7), ["source_failed"])
    reader.json("source", "remove", reader.work, first.url(2))
    second.add()
    site.log.clear()
    assert_has(reader.update(), numbers(8))
    assert {request.host for request in site.log} == {second.host}
    second.instead = first.instead
    assert reader.cli("update").status == 1


def test_sources_reach_other_devices_and_go_with_the_work(site, reader, monkeypatch, tmp_path):
    first, second = two_sites(site, 4, 6)
    added(reader, first, second)
    reader.json("sync", "init", tmp_path / "folder")
    invite = reader.json("sync", "invite")["invite"]
    homes = [os.environ["SERIALIST_HOME"], str(tmp_path / "other")]
    monkeypatch.setenv("SERIALIST_HOME", homes[1])
    reader.json("sync", "join", tmp_path / "folder", invite)
    for home in homes * 2:
        monkeypatch.setenv("SERIALIST_HOME", home)
        reader.json("sync")
    assert_has(reader.update(), numbers(6))
    reader.json("remove", reader.work, "--forever", "--yes")
    assert_has(reader.get(second.url(2)), numbers(6))
    assert reader.json("show", reader.work)["sources"] == []


@pytest.mark.parametrize("is_known", [True, False])
def test_two_runs_on_one_work_do_not_both_fetch_it(site, reader, is_known):
    serial = Living(site, 3, "list")
    if is_known:
        reader.get(serial.url(2))
    serial.add(12)
    site.delay = 0.05
    site.log.clear()

    def get(_):
        with serialist.open_library() as library:
            return library.get(serial.url(2))

    reader.json("list")
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(get, range(2)))
    assert [result.chapters for result in results] == [15, 15]
    assert [len(site.requests(serial.url(number))) for number in range(4, 16)] == [1] * 12
