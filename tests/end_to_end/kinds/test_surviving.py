"""What happens to a site must not spoil a book that was whole."""

from dataclasses import replace

import pytest

from serialist.library.download.get import update_works
from serialist.library.opening import open_context
from serialist.library.works.hand_over import hand_over
from tests.support.import_files import other_tools_epub
from tests.support.living_site import Living
from tests.support.plain_site import Plain, assert_has, items, link, marks, page, prose
from tests.support.site import Response, Serial

both_ways = pytest.mark.parametrize("way", ["list", "chain"])
ON_SALE = "<p>This part of the story is now on sale as a book, so it was taken down. Thank you all for reading!</p>"


def numbers(last, prefix=""):
    return [f"{prefix}{number}" for number in range(1, last + 1)]


def followed(site, reader, size, way, **details):
    serial = Living(site, size, way, **details)
    assert_has(reader.get(serial.url(2)), numbers(size))
    return serial


def snapshot(reader):
    return reader.json("show", reader.work), reader.export().text


def assert_refused(reader, *flags, says):
    before = snapshot(reader)
    run = reader.cli("update", *flags)
    assert (run.status, says in run.err) == (1, True), run.err
    assert snapshot(reader) == before


def bookmarklet(serial, *wanted):
    with open_context() as context:
        return [hand_over(context, serial.url(n), serial.html(serial[n])) for n in wanted][-1].work


RETITLINGS = [("list", "redirect"), ("list", "serve"), ("chain", "redirect"), ("chain", "serve")]


@pytest.mark.parametrize(("way", "old_slugs"), RETITLINGS)
def test_a_retitled_work_keeps_its_order_and_its_deleted_chapters(site, reader, way, old_slugs):
    serial = followed(site, reader, 10, way, old_slugs=old_slugs)
    serial.title = "Salt and Iron"
    serial.delete(3, 4, 5, 6)
    serial.add()
    outcome = reader.update()
    assert_has(outcome, numbers(11))
    assert (outcome.result["new"], {chapter["volume"] for chapter in reader.chapters()}) == (1, {None})
    serial.add()
    assert_has(reader.update("--recheck"), numbers(12))
    assert reader.states() == ["stored"] * 2 + ["removed"] * 4 + ["stored"] * 6


@both_ways
def test_a_retitled_work_keeps_its_order_after_a_move(site, reader, way):
    serial = followed(site, reader, 10, way, old_slugs="404")
    serial.title = "Salt and Iron"
    serial.delete(3, 4, 5, 6)
    serial.add()
    reader.json("move", reader.work, serial.contents_url if way == "list" else serial.url(9))
    assert_has(reader.update(), numbers(11))


@pytest.mark.parametrize(("way", "old_slugs"), RETITLINGS)
def test_a_retitled_work_keeps_its_order_after_an_import(site, reader, way, old_slugs, monkeypatch, tmp_path):
    serial = Living(site, 10, way, old_slugs=old_slugs)
    file = reader.get(serial.url(2)).result["file"]
    monkeypatch.setenv("SERIALIST_HOME", str(tmp_path / "other"))
    reader.json("import", file)
    reader.work = reader.json("list")[0]["work"]
    serial.title = "Salt and Iron"
    serial.delete(3, 4, 5, 6)
    serial.add()
    assert_has(reader.update(), numbers(11))


@pytest.mark.parametrize(("way", "old_slugs"), RETITLINGS)
@pytest.mark.parametrize("are_alike", [True, False], ids=["one_notice", "each_its_own"])
def test_notices_under_a_new_slug_do_not_stand_beside_their_chapters(site, reader, way, old_slugs, are_alike):
    serial = followed(site, reader, 10, way, old_slugs=old_slugs)
    serial.title = "Salt and Iron"
    for number in range(3, 7):
        serial[number].text = ON_SALE if are_alike else f"<p>Chapter {number} is in the book.</p>{ON_SALE}"
    serial.add()
    outcome = reader.update()
    assert_has(outcome, numbers(11))
    assert (outcome.result["chapters"], outcome.result["new"], outcome.result["edited"]) == (11, 1, 0)
    assert_has(reader.update("--recheck"), numbers(11))


@both_ways
@pytest.mark.parametrize("kind", ["notice", "first_half"])
def test_a_long_notice_or_a_sample_does_not_replace_its_chapter(site, reader, way, kind):
    serial = followed(site, reader, 5, way)
    text = reader.export().text
    serial[3].text = prose("Notice", 9) if kind == "notice" else prose(3, 9) + ON_SALE
    outcome = reader.update("--recheck")
    assert (outcome.book.text, outcome.result["edited"], reader.states()[2]) == (text, 0, "removed")


@both_ways
def test_a_chapter_that_is_written_anew_is_an_edit_and_is_named(site, reader, way):
    serial = followed(site, reader, 5, way)
    serial[3].text = prose("3anew", 17)
    outcome = reader.update("--recheck")
    assert (marks(outcome.book), outcome.result["edited"]) == (["1", "2", "3anew", "4", "5"], 1)
    assert "serialist revert" in outcome.said


@both_ways
@pytest.mark.parametrize("later", [0, 6])
def test_an_excuse_gives_way_to_its_chapter(site, reader, way, later):
    serial = followed(site, reader, 5, way)
    sixth = serial.add()
    text, sixth.text = sixth.text, "<p>No chapter today, as I have the flu. I am sorry, and will post it here soon.</p>"
    serial.add(later)
    reader.update()
    reader.json("doubts", "dismiss", reader.work) if reader.json("doubts") else None
    sixth.text = text
    serial.add()
    assert_has(reader.update(), numbers(7 + later))


@both_ways
def test_an_edit_of_the_newest_chapter_is_noticed_at_the_next_news(site, reader, way):
    serial = followed(site, reader, 6, way)
    serial[6].text += prose("6more", 1)
    serial.add()
    outcome = reader.update()
    assert_has(outcome, [*numbers(6), "6more", "7"])
    assert (outcome.result["new"], outcome.result["edited"]) == (1, 1)


@pytest.mark.parametrize("change", [{"title": "Chapter 2 (revised)"}, {"date": "2031-06-09"}], ids=["title", "date"])
def test_a_chapter_whose_row_has_changed_is_looked_at_again(site, reader, change):
    serial = followed(site, reader, 12, "list")
    vars(serial[2]).update(change, text=serial[2].text + prose("2more", 1))
    serial.add()
    site.log.clear()
    assert_has(reader.update(), ["1", "2", "2more", *numbers(13)[2:]])
    assert len(site.requests()) <= 6


STAND_INS = {
    "advert": page("Best casinos", f"<h1>Best casinos</h1><div class=t>{prose('Advert', 20)}</div>"),
    "back_soon": page("Back soon", "<h1>Back soon</h1><p>We are moving to a new server, and will return shortly.</p>"),
}


@both_ways
@pytest.mark.parametrize("flags", [(), ("--recheck",)])
@pytest.mark.parametrize("stand_in", STAND_INS)
def test_one_page_at_every_address_is_a_failed_check(site, reader, way, flags, stand_in):
    serial = followed(site, reader, 6, way)
    serial.instead = lambda _: STAND_INS[stand_in]
    for _ in range(2):
        assert_refused(reader, *flags, says="stored chapters are safe")
    serial.instead = None
    serial.add()
    outcome = reader.update()
    assert_has(outcome, numbers(7))
    assert (outcome.result["title"], reader.states()) == ("The Salt Road", ["stored"] * 7)


@both_ways
@pytest.mark.parametrize("flags", [(), ("--recheck",)])
@pytest.mark.parametrize("size", [3, 9])
def test_another_story_at_the_same_addresses_is_a_failed_check(site, reader, way, flags, size):
    followed(site, reader, 6, way)
    other = Living(site, size, way, prefix="Other")
    assert_refused(reader, *flags, says="another story")
    assert reader.cli("get", other.url(2), "-o", f"{reader.folder}/").status == 1
    assert marks(reader.export()) == numbers(6)


@both_ways
def test_the_reader_may_say_that_a_rewritten_work_is_the_same(site, reader, way):
    followed(site, reader, 4, way)
    Living(site, 5, way, prefix="Anew")
    assert_refused(reader, says="--same-work")
    assert reader.cli("update", "--same-work").status == 2
    assert_has(reader.update(reader.work, "--same-work"), numbers(5, "Anew"))
    assert "Mark2x" in reader.cli("diff", reader.work, "2").out


@both_ways
@pytest.mark.parametrize("keeps_paths", [True, False])
def test_a_redirect_to_an_unrelated_site_is_no_move(site, reader, way, keeps_paths):
    serial = followed(site, reader, 5, way)
    other = Living(site, 7, way, host="squatter.localhost", prefix="Other", title="Iron Moon", old_slugs="serve")
    home = other.contents_url if way == "list" else other.url(1)
    serial.instead = lambda request: Response(
        "", 301, headers={"Location": site.url(request.path, other.host) if keeps_paths else home}
    )
    assert_refused(reader, says="squatter.localhost")
    serial.instead = None
    serial.add()
    assert_has(reader.update(), numbers(6))
    assert reader.json("list")[0]["host"] == site.host


@both_ways
def test_a_move_with_matching_text_fetches_no_chapter_again_but_the_newest(site, reader, way):
    serial = followed(site, reader, 12, way)
    serial.former_hosts, serial.host = {serial.host}, "new-home.localhost"
    serial.add()
    site.log.clear()
    assert_has(reader.update(), numbers(13))
    assert reader.json("list")[0]["host"] == serial.host
    assert len(site.requests()) <= 10


def test_a_list_that_comes_back_empty_is_said(site, reader):
    serial = followed(site, reader, 5, "list")
    serial.has_rows = False
    for _ in range(2):
        outcome = reader.update()
        assert any("lists no chapters" in warning for warning in outcome.result["warnings"]), outcome.said
        assert (marks(outcome.book), reader.states()) == (numbers(5), ["stored"] * 5)
    serial.has_rows = True
    serial.add()
    assert_has(outcome := reader.update(), numbers(6))
    assert outcome.result["warnings"] == []


@pytest.mark.parametrize(("way", "old_slugs"), RETITLINGS)
@pytest.mark.parametrize("is_followed", [True, False])
def test_an_old_bookmark_gives_its_chapter_once(site, reader, way, old_slugs, is_followed):
    serial = Living(site, 6, way, old_slugs=old_slugs)
    bookmark, serial.title = serial.url(3), "Salt and Iron"
    if is_followed:
        reader.get(serial.url(2))
    assert_has(reader.get(bookmark), numbers(6))
    assert len(reader.json("list")) == 1


@both_ways
def test_paid_chapters_from_the_bookmarklet_stay_stored(site, reader, way):
    serial = followed(site, reader, 4, way)
    serial.add(2)
    bookmarklet(serial, 5, 6)
    serial[5].is_locked = serial[6].is_locked = True
    outcome = reader.update("--recheck")
    assert_has(outcome, numbers(6))
    assert (reader.states(), outcome.result["removed"]) == (["stored"] * 6, 0)
    assert "Locked on the site" in outcome.said


@both_ways
@pytest.mark.parametrize("is_numbered", [True, False])
@pytest.mark.parametrize("order", [(5, 1, 2, 3, 4), (2, 4, 5, 1, 3), (5, 4, 3, 2, 1)])
def test_chapters_from_the_bookmarklet_read_in_order(site, reader, way, is_numbered, order):
    serial = Living(site, 5, way)
    posts = list(serial.posts)
    for post, name in zip(posts, ["Ash", "Rope", "Tea", "Lamp", "Well"], strict=True):
        post.title = post.title if is_numbered else f"The {name}"
    with open_context() as context:
        for post in (posts[number - 1] for number in order):
            reader.work = hand_over(context, site.url(serial.path(post)), serial.html(post)).work
    assert (marks(reader.export()), len(reader.json("list"))) == (numbers(5), 1)


def test_a_work_whose_old_chapters_are_all_on_sale_goes_on(site, reader):
    serial = followed(site, reader, 5, "list")
    for post in serial.posts:
        post.text = ON_SALE
    serial.add(2)
    outcome = reader.update()
    assert (marks(outcome.book), outcome.status) == (numbers(7), 0), outcome.said


def test_a_work_whose_old_chapters_are_all_deleted_goes_on(site, reader):
    serial = followed(site, reader, 5, "list")
    serial.delete(1, 2, 3, 4, 5)
    serial.add(4)
    assert_has(reader.update(), numbers(9))


def test_a_list_of_something_else_in_the_place_of_ours_is_a_failed_check(site, reader):
    serial = followed(site, reader, 5, "list")
    names = ["Ash", "Rope", "Tea", "Lamp", "Well", "Debt"]
    for name in names:
        site.put(f"{serial.path()}/{name}", page(name, f"<h2>The {name}</h2><div class=t>{prose(name)}</div>"))
    rows = items(link(f"{serial.path()}/{name}", f"The {name}") for name in names)
    site.put(serial.contents_url, page("Iron Moon", f"<h1>Iron Moon</h1>{rows}"))
    before = snapshot(reader)
    reader.cli("update")
    assert snapshot(reader)[1] == before[1]


def test_a_hidden_excuse_that_becomes_its_chapter_is_named(site, reader):
    serial = Living(site, 6, "list")
    text, serial[6].text = serial[6].text, "<p>No chapter today, as I have the flu. I will post it here soon.</p>"
    reader.get(serial.url(2))
    reader.json("chapter", "hide", reader.work, "6")
    serial[6].text = text
    serial.add()
    assert "Unhide it" in reader.update().said


def test_a_chain_goes_on_past_a_stored_chapter_that_is_now_locked(site, reader):
    serial = followed(site, reader, 4, "chain")
    serial[4].is_locked = True
    assert_has(reader.update(), numbers(4))
    serial.add(2)
    assert_has(reader.update(), numbers(6))


@both_ways
def test_the_schedule_goes_round_the_older_chapters_slowly(site, reader, context, way):
    serial = followed(site, reader, 5, way)
    for number in (1, 5):
        serial[number].text += f"<p>Mark{number}morex was added.</p>"
    start, costs = context.now(), []
    for day in range(0, 40, 2):
        site.log.clear()
        update_works(replace(context, now=lambda day=day: start + day * 86_400), background=True)
        costs.append(len(site.requests()))
    assert marks(reader.export()) == ["1", "1more", "2", "3", "4", "5", "5more"]
    assert (max(costs) <= 4, sum(cost > 2 for cost in costs) <= 4) == (True, True), costs


def test_a_book_of_another_story_at_the_same_addresses_is_not_imported(site, reader, tmp_path):
    serial = Serial(site, 4)
    reader.get(serial.url(2))
    before = snapshot(reader)
    serial.add(2)
    for number in range(1, 7):
        serial[number].paragraphs = prose(f"Other{number}", 12)[3:-4].split("</p><p>")
    run = reader.cli("import", other_tools_epub(tmp_path / "other.epub", "FanFicFare", serial))
    assert (run.status != 0, "another story" in run.err, snapshot(reader)) == (True, True, before), run.err


@both_ways
@pytest.mark.parametrize(
    ("is_retitled", "deleted", "posted"),
    [(True, (3, 4, 5, 6), 1), (False, (3,), 2), (True, (10,), 2), (False, (1, 2), 3), (True, (4, 5, 6), 3)],
)
def test_chapters_keep_their_texts_where_addresses_count_positions(site, reader, way, is_retitled, deleted, posted):
    serial = Living(site, 10, way)
    serial.counts_positions = True
    reader.get(serial.url(2))
    serial.title = "Salt and Iron" if is_retitled else serial.title
    serial.delete(*deleted)
    serial.add(posted)
    outcome = reader.update()
    assert_has(outcome, numbers(10 + posted))
    assert (outcome.result["new"], outcome.result["edited"]) == (posted, 0)
    serial.add()
    assert_has(reader.update(), numbers(11 + posted))


def test_a_list_that_changes_only_its_titles_is_news_where_addresses_count_positions(site, reader):
    serial = Living(site, 10, "list")
    serial.counts_positions = True
    reader.get(serial.url(2))
    serial.delete(3)
    serial.add()
    assert_has(reader.update(), numbers(11))


@both_ways
def test_a_stub_that_is_worded_as_an_error_is_a_stub(site, reader, way):
    serial = followed(site, reader, 6, way)
    for post in serial.posts[2:]:
        post.text = "<p>This chapter has been removed, as the book is in the shops. Thank you for reading!</p>"
    serial.add()
    assert_has(reader.update(), numbers(7))
    assert_has(reader.update("--recheck"), numbers(7))
    assert reader.states() == ["stored"] * 2 + ["removed"] * 4 + ["stored"]


def test_an_interlude_just_before_the_newest_chapters_is_found_by_their_links(site, reader):
    serial = followed(site, reader, 6, "chain")
    serial.insert(4, "Aside")
    serial.add()
    assert_has(reader.update(), [*numbers(4), "Aside", "5", "6", "7"])


def test_notes_outlast_new_ids_on_a_site_whose_ids_follow_one_another(site, reader):
    serial = Living(site, 6, "list")
    for number, post in enumerate(serial.posts, 101):
        post.id = number
    reader.get(serial.url(2))
    reader.json("capture", serial.url(3), "--title", "Chapter 3", "--note", "The ferryman lies.")
    for number, post in enumerate(serial.posts, 501):
        post.id = number
    assert_has(reader.update(), numbers(6))
    assert [note["text"] for note in reader.json("show", reader.work)["notes"]] == ["The ferryman lies."]


def test_a_new_chapter_at_the_address_of_one_that_was_deleted_earlier_is_fetched(site, reader):
    serial = Living(site, 6, "list")
    serial.counts_positions = True
    reader.get(serial.url(2))
    serial.delete(6)
    reader.update()
    serial.add()
    assert_has(reader.update(), numbers(7))


@both_ways
def test_a_locked_chapter_at_the_address_of_a_deleted_one_is_a_gap_of_its_own(site, reader, way):
    serial = Living(site, 6, way)
    serial.counts_positions = True
    reader.get(serial.url(2))
    serial.delete(5, 6)
    reader.update()
    serial.add().is_locked = True
    assert (reader.update().status, reader.states()[4:]) == (3, ["removed", "removed", "locked"])
    serial[7].is_locked = False
    assert_has(reader.update(), numbers(7))


def test_a_new_host_and_a_new_slug_at_once_are_one_move(site, reader):
    serial = followed(site, reader, 8, "chain", old_slugs="serve")
    serial.former_hosts, serial.host, serial.title = {serial.host}, "new.localhost", "Salt and Iron"
    serial.insert(4, "Aside")
    assert_has(reader.update("--recheck"), [*numbers(4), "Aside", "5", "6", "7", "8"])


def test_rows_that_count_otherwise_than_their_pages_are_no_shift(site, reader):
    serial = Plain(site, 12)

    def publish():
        for number in serial.order:
            serial.titles[number] = f"Chapter {number - 1}: The {'Far ' * number}Shore"
        serial.publish()
        rows = items(link(serial.path(number), f"Episode {number}") for number in serial.order)
        site.put(site.url(serial.contents), page("The Salt Road", f"<h1>The Salt Road</h1>{rows}"))

    publish()
    reader.get(serial.url(2))
    serial.add()
    publish()
    site.log.clear()
    assert_has(reader.update(), numbers(13))
    assert len(site.requests()) <= 5
