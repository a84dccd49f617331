"""Two devices that each fetched a work for themselves end with every text once, in order."""

import pytest

from serialist.library.reading import places
from serialist.library.reading.overview import remarks
from serialist.library.reading.shelf import entry
from serialist.library.works import versions
from serialist.sync.archive import sending
from tests.library.sync.test_archive import book, bundles, get
from tests.support.living_site import Living
from tests.support.plain_site import marks
from tests.support.synced_libraries import form_group, rounds


@pytest.fixture
def a(library):
    return library("a")


@pytest.fixture
def b(library):
    return library("b")


@pytest.fixture
def united(a, b, tmp_path):
    """Syncs the two, and gives the work's id and its book, which must be the same on both."""

    def sync():
        form_group([a, b], tmp_path / "shared")
        rounds([a, b], 3)
        (work,) = {each["work"] for device in (a, b) for each in device("list")}
        shown = [[(c["title"], c["url"], c["state"]) for c in device("show", work)["chapters"]] for device in (a, b)]
        assert (shown[0], book(a, work).text, bundles(tmp_path / "shared")) == (shown[1], book(b, work).text, [])
        return work, book(a, work)

    return sync


def history(library, work, chapter):
    with library.open() as context:
        return [(each.is_stub, each.is_shown) for each in versions.history(context, work, chapter)]


def test_pulled_edited_stubbed_and_readdressed_chapters(a, b, site, united):
    serial = Living(site, 6, "list")
    get(a, serial.url(1))
    with a.open() as context:
        places.add_note(context, former := serial.url(5), "kept")
    serial.delete(1, 2)
    serial.add(2)
    serial[3].text = "<p>This chapter has been taken down, because book one is now on sale. Buy the book!</p>" * 4
    for number in (4, 5):
        serial[number].text += f"<p>An afterthought to {number}.</p>"
    for number in (5, 6):
        serial.renumber(serial[number], redirects=False)
    b.run("get", serial.url(4))
    work, both = united()
    assert (marks(both), both.text.count("An afterthought"), "on sale" in both.text) == (list("12345678"), 2, False)
    for device in (a, b):
        assert history(device, work, "4") == history(device, work, former) == [(False, False), (False, True)]
        assert [note["text"] for note in device("show", work)["notes"]] == ["kept"]
        site.log.clear()
        assert device("update")["works"][0]["new"] == 0
        assert not [each for each in site.requests() if "/chapter/" in each.path]
    assert a.run("update", "--recheck", "--json").json["works"][0]["edited"] == 0


@pytest.mark.parametrize("bundle_bytes", [1, 2**20])
def test_addresses_that_count_positions(a, b, site, united, monkeypatch, bundle_bytes):
    monkeypatch.setattr(sending, "_TEXT_BYTES", bundle_bytes)
    serial = Living(site, 6, "list")
    serial.counts_positions = True
    get(a, serial.url(1))
    with a.open() as context:
        places.add_note(context, serial.url(5), "on five")
    serial.delete(2, 3)
    serial.insert(2, "Aside")
    serial[6].text += "<p>An afterthought.</p>"
    b.run("get", serial.url(1))
    work, both = united()
    assert marks(both) == ["1", "2", "3", "4", "Aside", "5", "6"]
    serial.add()
    for device in (a, b):
        device.run("update")
        assert marks(book(device, work)) == [*marks(both), "7"]
        titles = {each["id"]: each["title"] for each in device("show", work)["chapters"]}
        with device.open() as context:
            assert [titles[each.chapter] for each in remarks(context, entry(context, work).work).notes] == ["Chapter 5"]


@pytest.mark.parametrize("way", ["list", "chain"])
def test_a_work_followed_under_two_slugs_becomes_one(a, b, site, united, way):
    serial = Living(site, 5, way, old_slugs="404")
    get(a, serial.url(1))
    serial.title = "Salt and Iron"
    serial.delete(1)
    serial.add()
    b.run("get", serial.url(3))
    work, both = united()
    assert marks(both) == list("123456")
    serial.add()
    a.run("update")
    assert marks(book(a, work)) == list("1234567")


@pytest.mark.parametrize("bundle_bytes", [1, 2**20])
def test_no_text_is_hidden_behind_a_stranger_with_its_address_and_title(a, b, site, united, monkeypatch, bundle_bytes):
    monkeypatch.setattr(sending, "_TEXT_BYTES", bundle_bytes)
    serial = Living(site, 5, "list")
    serial.counts_positions = True
    get(a, serial.url(1))
    serial.delete(1, 3)
    serial.insert(2, "Aside")
    for number, post in enumerate(serial.posts, 1):
        post.title = f"Chapter {number}"
    get(b, serial.url(1))
    assert marks(united()[1]) == ["1", "2", "3", "4", "Aside", "5"]


def test_two_stories_with_one_title_stay_two(a, b, site, tmp_path):
    get(a, Living(site, 3, "list", old_slugs="404").url(1))
    get(b, Living(site, 3, "list", old_slugs="404", title="The Salt Road ", prefix="B").url(1))
    form_group([a, b], tmp_path / "shared")
    rounds([a, b], 1)
    for device in (a, b):
        found = sorted(marks(book(device, each["work"])) for each in device("list"))
        assert found == [["1", "2", "3"], ["B1", "B2", "B3"]]


def test_a_reader_who_went_back_to_a_version_stays_there(a, b, site, united):
    serial = Living(site, 3, "list")
    work = get(a, serial.url(1))
    serial[2].text += "<p>An afterthought.</p>"
    a("update", "--recheck")
    a("revert", work, "2")
    assert "afterthought" not in united()[1].text
    serial.add()
    b("update")
    rounds([b, a], 2)
    assert history(a, work, "2") == history(b, work, "2") == [(False, True), (False, False)]


def test_going_back_to_a_version_and_forward_again_reaches_every_device(a, b, site, united):
    serial = Living(site, 3, "list")
    work = get(a, serial.url(1))
    serial[2].text += "<p>An afterthought.</p>"
    a("update", "--recheck")
    assert "afterthought" in united()[1].text
    a("revert", work, "2")
    serial.add()
    b("update")
    rounds([b, a], 2)
    assert ["afterthought" in book(device, work).text for device in (a, b)] == [False, False]
    b("revert", work, "2", "--to", "2")
    rounds([b, a], 2)
    assert ["afterthought" in book(device, work).text for device in (a, b)] == [True, True]
    a("revert", work, "2", "--to", "1")
    b("revert", work, "2", "--to", "2")
    rounds([a, b], 2)
    assert history(a, work, "2") == history(b, work, "2")
