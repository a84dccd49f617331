"""Sites in bare markup that lose, move or hide chapters in unusual ways."""

import io

import pytest
from PIL import Image

from tests.support.plain_site import Plain, assert_has, link, marks, page, prose
from tests.support.site import Response


def test_contents_split_into_volume_pages_are_one_list(site, reader):
    serial = Plain(site, 7, "volumes", has_links=False, per_page=4)
    assert_has(reader.get(serial.url(2)), serial.marks())
    site.log.clear()
    reader.json("update")
    assert [request.status for request in site.requests()] == [304, 304]
    serial.add()
    assert_has(reader.update(), serial.marks())


def test_a_chain_goes_on_after_its_last_chapters_are_removed(site, reader):
    serial = Plain(site, 6, "chain")
    reader.get(serial.url(1))
    serial.order = [1, 2, 3, 7]
    serial.publish()
    assert_has(reader.update(), list("1234567"))
    assert reader.states() == ["stored"] * 3 + ["removed"] * 3 + ["stored"]


def test_a_chain_goes_on_after_its_last_chapter_is_renamed(site, reader):
    serial = Plain(site, 3, "chain")
    reader.get(serial.url(2))
    serial.paths[3] = "/salt/three.html"
    serial.add()
    assert_has(reader.update(), serial.marks())


@pytest.mark.parametrize(("fault", "start"), [("robots", 5), ("404", 1)])
def test_a_chain_steps_over_a_chapter_that_cannot_be_had(site, reader, fault, start):
    serial = Plain(site, 5, "chain")
    if fault == "robots":
        site.robots(f"User-agent: *\nDisallow: {serial.path(3)}")
    else:
        site.remove(serial.url(3))
    outcome = reader.get(serial.url(start))
    assert (marks(outcome.book), list(outcome.missing), outcome.status) == (list("1245"), [serial.url(3)], 3)


def test_a_list_that_is_gone_for_a_while_is_not_given_up(site, reader):
    serial = Plain(site, 3, has_links=False)
    reader.get(serial.url(2))
    site.put(site.url(serial.contents), Response("", 404))
    assert reader.cli("update").status != 0
    serial.add()
    assert_has(reader.update(), serial.marks())


def test_a_later_chapter_alone_is_no_whole_book(site, reader):
    serial = Plain(site, 3, has_links=False)
    serial.paths = {1: "/salt/ash.html", 2: "/salt/rope.html", 3: "/salt/tea.html"}
    serial.publish()
    site.put(site.url(serial.contents), page("The Salt Road", "<h1>The Salt Road</h1>"))
    assert reader.get(serial.url(2)).status == 3
    serial.publish()
    assert_has(reader.update(), serial.marks())


def test_an_empty_page_amid_a_list_is_reported(site, reader):
    serial = Plain(site, 9, "paged", has_links=False, per_page=3)
    empty = site.put(site.url("/salt/?page=2"), page("The Salt Road", "<h1>The Salt Road</h1>"))
    assert empty in reader.get(serial.url(2)).missing


def test_a_next_link_into_another_story_on_the_same_script_ends_the_book(site, reader):
    serial = Plain(site, 3, "chain", path="/read.php?story=7&part={}")
    other = "/read.php?story=8&part=1"
    site.put(other, page("Chapter 1 - Iron Moon", f"<h2>Chapter 1</h2><div class=t>{prose('Other')}</div>"))
    last = site.page(serial.url(3)).body
    site.put(serial.url(3), last.replace("</div></body>", f"{link(other, 'Next')}</div></body>"))
    assert_has(reader.get(serial.url(2)), serial.marks())


@pytest.mark.parametrize(
    ("way", "order", "flags"),
    [
        ("list", [3, 4, 5], ["--recheck"]),
        ("chain", [3, 4, 5], ["--recheck"]),
        ("list", [1, "Aside", 2, 3, 4, 5], ["--recheck"]),
        ("list", [1, "Aside", 2, 3, 4, 5], []),
    ],
    ids=["dropped", "dropped_from_a_chain", "inserted", "inserted_unasked"],
)
def test_chapters_keep_their_identity_where_addresses_count_positions(site, reader, way, order, flags):
    serial = Plain(site, 4, way)
    reader.get(serial.url(2))
    wanted = ["1", *["Aside"] * ("Aside" in order), "2", "3", "4", "5"]
    serial.order, serial.titles["Aside"] = list(order), "Interlude"
    serial.paths = {name: f"/salt/c{at}.html" for at, name in enumerate([*order, 6], 1)}
    serial.publish()
    outcome = reader.update(*flags)
    assert_has(outcome, wanted)
    assert outcome.result["edited"] == 0
    serial.add()
    assert_has(reader.update(), [*wanted, "6"])


def publish_comic(site, count, newest_is_linked):
    for number in range(1, count + 1):
        picture = io.BytesIO()
        Image.new("L", (400, 500), number * 9).save(picture, "PNG")
        site.put(f"/strips/{number}.png", picture.getvalue(), content_type="image/png")
        ways = link("/comic/1/", "First") + link(f"/comic/{number - 1}/", "Previous") * (number > 1)
        if number < count:
            ways += link(f"/comic/{number + 1}/" if newest_is_linked or number + 1 < count else "/", "Next")
        strip = f'<div id=comic><img src="/strips/{number}.png" width=700 height=900></div>'
        html = page(f"Moth Town - Strip {number}", f"<h2>Strip {number}</h2>{strip}<div>{ways}</div>")
        site.put(f"/comic/{number}/", html)
    site.put("/", html)


@pytest.mark.parametrize(("start", "newest_is_linked"), [("/", True), ("/comic/2/", False)])
def test_the_strip_on_a_home_page_is_stored_by_its_own_address(site, reader, start, newest_is_linked):
    publish_comic(site, 4, newest_is_linked)
    assert reader.get(site.url(start)).result["chapters"] == 4
    publish_comic(site, 5, newest_is_linked)
    reader.json("update")
    assert [chapter["url"] for chapter in reader.chapters()] == [site.url(f"/comic/{n}/") for n in range(1, 6)]


def test_another_comic_on_the_home_page_changes_nothing(site, reader):
    publish_comic(site, 4, newest_is_linked=False)
    site.put("/comic/4/", "", status=404)
    reader.get(site.url("/comic/2/"))
    before = reader.chapters()
    assert before[-1]["url"] == site.url("/")
    for number, path in enumerate(["/comic/1/", "/comic/2/", "/comic/3/", "/"], 1):
        story = f"<h2>Recipe {number + 20}</h2><div class=t>{prose(f'Soup{number}', 16)}</div>"
        site.put(path, page("Soups", f"{story}<div>{link(f'/soup/{number}/', 'Previous')}</div>"))
    assert reader.cli("update").status == 1
    assert reader.chapters() == before


def test_one_long_notice_in_the_place_of_several_chapters_is_no_edit(site, reader):
    serial = Plain(site, 4)
    reader.get(serial.url(2))
    serial.texts = dict.fromkeys([1, 2], prose("Notice"))
    serial.publish()
    assert_has(reader.update("--recheck"), serial.marks())
    assert reader.states() == ["removed", "removed", "stored", "stored"]
