"""The public API. A name, argument or field that was released is never removed, so these lists only grow."""

import inspect
from dataclasses import fields

import pytest

import serialist
from tests.support.site import Serial, epub_text, markers_in

CALLS = {
    serialist.open_library: "home settings",
    serialist.inspect_page: "page url",
    serialist.Library.get: "self url output max_wait chapters",
    serialist.Library.update: "self work recheck max_wait",
    serialist.Library.export: "self work output format",
    serialist.Library.import_files: "self path hosts dry_run",
    serialist.Library.follow: "self url",
    serialist.Library.unfollow: "self work",
    serialist.Library.search: "self query work limit",
    serialist.Library.place: "self work",
    serialist.Library.set_place: "self work chapter paragraph",
    serialist.Library.mark_read: "self work to",
    serialist.Library.list: "self",
    serialist.Library.show: "self work",
    serialist.Library.hide_chapters: "self work chapter",
    serialist.Library.unhide_chapters: "self work chapter",
    serialist.Library.rename_chapter: "self work chapter title",
    serialist.Library.move_chapter: "self work chapter after",
    serialist.Library.remove: "self work forever",
    serialist.Library.restore: "self work",
    serialist.Library.close: "self",
}
VALUES = {
    serialist.Result: "work title chapters new edited removed missing warnings file doubts",
    serialist.Gap: "url reason",
    serialist.Doubt: "code url message is_loss",
    serialist.Summary: "work title host chapters unread",
    serialist.Work: "work title author position chapters notes doubts",
    serialist.Chapter: "title url state reason hidden",
    serialist.Imported: "found imported skipped",
    serialist.Hit: "kind work title url snippet",
    serialist.Place: "url title paragraph",
    serialist.Note: "url text",
    serialist.Inspection: "kind title work_title text images next chapters doubts",
}


def test_the_public_names_are_exactly_these():
    others = ["Library", "SerialistError", "InputError", "NotFoundError", "StorageError", "__version__"]
    others += ["ExportedFile", "SerialistWarning"]
    names = ["open_library", "inspect_page", *(value.__name__ for value in VALUES), *others]
    assert sorted(serialist.__all__) == sorted(names)
    assert {call: " ".join(inspect.signature(call).parameters) for call in CALLS} == CALLS
    assert {value: " ".join(field.name for field in fields(value)) for value in VALUES} == VALUES


def test_a_program_can_do_what_the_commands_do(site, tmp_path):
    serial = Serial(site, 4)
    with serialist.open_library(tmp_path / "mine", user_agent="Serialist-test") as library:
        result = library.get(serial.url(2), output="book.epub")
        assert (result.chapters, result.missing) == (4, ())
        serial.add()
        assert [each.new for each in library.update()] == [1]
        assert markers_in(epub_text(result.file)) == serial.markers()
        assert [(each.work, each.unread) for each in library.list()] == [(result.work, 5)]
        assert [chapter.url for chapter in library.show(serial.title).chapters] == serial.urls()
        assert markers_in(library.export(result.work, "book.txt").read_text()) == serial.markers()
        library.remove(result.work)
        with pytest.raises(serialist.NotFoundError):
            library.show(result.work)
        with pytest.raises(serialist.SerialistError, match="404"):
            library.get(site.url("/nothing"))
    assert all("Serialist-test" in request.headers["User-Agent"] for request in site.log)


def test_a_page_can_be_inspected_with_no_library(site, home):
    serial = Serial(site, 3)
    seen = serialist.inspect_page(site.page(serial.url(2)).body, serial.url(2))
    assert (seen.kind, seen.next, markers_in(seen.text)) == ("chapter", serial.url(3), serial[2].markers)
    assert not home.exists()
