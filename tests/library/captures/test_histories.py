"""What real histories hold beside chapters, and second thoughts about rules."""

import pytest

from serialist.library.captures.importing import ImportOptions, import_files
from serialist.library.captures.recording import add_captures, capture, readings
from serialist.library.captures.rules import editing, saving, suggestions
from serialist.library.download.get import get_works
from serialist.library.opening import open_context
from serialist.library.reading import shelf
from serialist.library.works import trash
from serialist.model.captures import NewCapture
from serialist.model.errors import InputError
from tests.support.captured_sites import HOST, NOVELS, accept_all, add, library_of
from tests.support.site import Serial

SALT = ["prologue", "chapter-2", "chapter-10"]


def place_in(context, title):
    entry = shelf.entry(context, title)
    return entry.position.url.rpartition("/")[2], entry.chapters


@pytest.mark.parametrize("view", ["?comments=2", "/comment-page-2/", "?show_comments=true#comments"])
def test_a_chapters_comments_are_that_chapter_and_go_when_it_is_deleted(context, view):
    add(context, NOVELS)
    accept_all(context)
    add(context, [("Comments on Chapter 2: Ash - Salt Road | Tales", f"/series/salt-road/chapter-2{view}")], start=2000)
    assert library_of(context)["Salt Road"] == SALT and place_in(context, "Salt Road") == ("chapter-2", 3)
    assert any(seen.url.endswith(view) for seen, _ in readings(context))
    trash.remove(context, ["Salt Road"], forever=True)
    assert list(library_of(context)) == ["Night Ferry"]


def test_comments_and_the_mobile_site_lead_to_a_downloaded_works_own_chapters(context, site):
    serial = Serial(site, 5)
    [result] = get_works(context, [serial.url(1)], write=False)
    for at, (url, unread) in enumerate([(f"{serial.url(3)}?comments=2", 2), (serial.url(4).replace("//", "//m."), 1)]):
        add_captures(context, [NewCapture(url, "Some title", 1000 + at)])
        entry = shelf.entry(context, result.work)
        assert (entry.unread, len(shelf.chapter_list(context, result.work)[0])) == (unread, 5)


@pytest.mark.parametrize("title", ["404 Not Found", "Page not found | Tales", "Tales - Error 404", "404"])
def test_a_page_that_was_not_found_is_no_chapter(context, title):
    add(context, NOVELS)
    accept_all(context)
    add(context, [(title, "/series/salt-road/chapter-11"), (title, "/series/salt-road/chapter-2")], start=2000)
    assert library_of(context)["Salt Road"] == SALT


def test_a_chapter_may_be_numbered_404_or_named_not_found(context):
    titles = ["Chapter 404: Gone - Salt Road | Tales", "Chapter 405: Not Found - Salt Road | Tales"]
    add(context, NOVELS + [(title, f"/series/salt-road/chapter-{404 + at}") for at, title in enumerate(titles)])
    accept_all(context)
    assert library_of(context)["Salt Road"] == [*SALT, "chapter-404", "chapter-405"]


@pytest.mark.parametrize("is_mobile_first", [False, True])
def test_the_mobile_site_and_the_desktop_one_give_one_work(context, is_mobile_first):
    mobile = [("Chapter 11: Rain - Salt Road | Tales", "/series/salt-road/chapter-11"), *NOVELS[1:]]
    for rows, host, start in sorted(
        [(NOVELS, f"www.{HOST}", 1000), (mobile, f"m.{HOST}", 2000)], reverse=is_mobile_first
    ):
        add(context, rows, host, start)
        accept_all(context)
    assert [entry.work.title for entry in shelf.shelf(context)] == ["Night Ferry", "Salt Road"]
    assert place_in(context, "Salt Road") == ("chapter-11", 4)
    assert capture(context, f"https://m.{HOST}{NOVELS[1][1]}", NOVELS[1][0]).work_title == "Salt Road"
    trash.remove(context, ["Salt Road"], forever=True)
    assert list(library_of(context)) == ["Night Ferry"]


@pytest.mark.parametrize("forever", [False, True])
def test_a_removed_work_stays_away_at_the_next_import_unless_it_was_read_since(context, tmp_path, forever):
    rows, feeds = tmp_path / "read.csv", tmp_path / "feeds.opml"
    rows.write_text(
        "url,title,time\n" + "".join(f"https://{HOST}{path},{title},2020-01-02\n" for title, path in NOVELS)
    )
    feeds.write_text(
        '<opml><body><outline text="Bees" xmlUrl="https://bees.example/feed" htmlUrl="https://bees.example/"/></body></opml>'
    )

    def titles_after(options):
        import_files(context, [rows, feeds], options)
        return [entry.work.title for entry in shelf.shelf(context)]

    titles_after(ImportOptions())
    accept_all(context)
    trash.remove(context, ["Salt Road", "Bees"], forever=forever)
    assert titles_after(ImportOptions()) == ["Night Ferry"]
    assert "Bees" in titles_after(ImportOptions(removed_too=True))
    capture(context, f"https://{HOST}{NOVELS[0][1]}", NOVELS[0][0])
    assert "Salt Road" in titles_after(ImportOptions())


def test_a_dismissed_suggestion_stays_so_after_a_restart(context, home):
    add(context, NOVELS)
    session = editing.open_editor(context, HOST).session
    for side in ("title", "url"):
        editing.clear(context, session, side)
    with open_context(home) as restarted:
        assert list(suggestions.suggest_all(restarted)) == []
        assert suggestions.suggest(restarted, HOST) and not suggestions.has_suggestion(restarted, HOST)


def test_an_undo_that_is_sent_twice_undoes_once_and_can_be_redone(context):
    add(context, NOVELS)
    accept_all(context)
    saving.set_articles(context, HOST, True)
    seen = saving.site_detail(context, HOST).versions[-1].id
    saving.undo(context, HOST, seen)
    with pytest.raises(InputError, match="have changed"):
        saving.undo(context, HOST, seen)
    assert len(shelf.shelf(context)) == 2
    saving.redo(context, HOST)
    assert shelf.shelf(context) == []
    saving.undo(context, HOST)
    assert len(shelf.shelf(context)) == 2
