"""What a page that was left open, or a hasty click, must not destroy."""

import re

from serialist.library.download.get import get_works
from tests.support.other_programs import entries, rewrite
from tests.support.site import Serial


def notes(app, path):
    return [node.text() for node in app.page(path).css(".note-text")]


def test_a_note_saved_from_an_old_page_keeps_the_edit_that_came_meanwhile(app, site):
    path = app.shelve(Serial(site, 2))
    app.post(f"{app.chapter(path, 2)}/notes", text='The "ferryman" lies.\r\nAsk why.')
    form = app.page(path).css_first(".notes form")
    action, shown = form.attrs["action"], form.css_first("[name=shown]").attrs["value"].replace("\n", "\r\n")
    app.post(action, text='The old "ferryman" lies.\r\nAsk why.', shown=shown)
    for _ in range(2):
        app.post(action, text='The "ferryman" lies.\r\nAsk why. He is paid to.', shown=shown)
        assert notes(app, path) == ['The old "ferryman" lies.\nAsk why. He is paid to.']
    assert app.post(action, delete="true", shown=shown).status_code == 400
    assert len(notes(app, path)) == 1


def test_a_removed_work_is_restored_or_deleted_from_the_trash(app, site):
    path = app.shelve(Serial(site, 2))
    app.post(f"{app.chapter(path, 2)}/notes", text="Mine")
    for action, status in (("restore", 200), ("empty", 404)):
        app.post(f"{path}/remove")
        app.post(f"/trash/{action}", work=app.page("/trash").css_first("[name=work]").attrs["value"])
        assert app.get(path).status_code == status
        assert status == 404 or notes(app, path) == ["Mine"]
    assert "The trash is empty." in app.page("/trash").text()


def test_a_book_that_is_kept_beside_the_new_one_is_named_on_the_next_page(app, site, tmp_path):
    [result] = get_works(app.context, [Serial(site, 2).url(1)], target=tmp_path / "kept.epub", fetcher=app.fetcher)
    first = next(name for name in entries(result.file) if re.search(r"/c\w+\.xhtml", name) and "cover" not in name)
    rewrite(result.file, {first: lambda text: text.replace("<p>", "<p>Mine. ")})
    app.post(f"/works/{result.work}/edit", title="Another Name")
    assert "kept.epub was changed by another program" in app.page("/").text()
    assert "kept.epub" not in app.page("/").text()
