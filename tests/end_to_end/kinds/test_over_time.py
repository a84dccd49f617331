"""Serials change under their readers, and the archive only grows."""

import re
from pathlib import Path

import pytest

from tests.end_to_end.kinds.reader import over
from tests.support.site import Serial, markers_in
from tests.support.site import markup as m


@over(m.FICTION_HOST, m.CLASSIC_BLOG, m.CHINESE)
def test_removed_and_stubbed_chapters_stay_in_place(site, reader, markup):
    serial = Serial(site, 7, theme=markup)
    reader.get(serial.url(2))
    original = serial.markers()
    serial.remove(1, 2)
    serial.stub(3, *(["本卷已经出版，应出版社要求删除，请大家购买实体书支持。"] if markup is m.CHINESE else []))
    [added] = serial.add()
    outcome = reader.update("--recheck")
    assert outcome.markers == original + added.markers
    assert (outcome.result["new"], outcome.result["edited"]) == (1, 0)
    assert reader.states()[:2] == ["removed", "removed"]
    assert reader.states()[3:] == ["stored"] * 5


@over(m.FICTION_HOST, m.MANGA_THEME, m.CLASSIC_BLOG)
def test_edits_insertions_and_new_slugs_are_matched_by_identity(site, reader, markup):
    serial = Serial(site, 6, theme=markup)
    reader.get(serial.url(2))
    old, new = serial.edit(2)
    serial.insert(after=3)
    serial[5].slug, serial[5].title = "chapter-5-revised", "Chapter 5: A Better Name"
    serial.publish()
    outcome = reader.update("--recheck")
    reader.assert_complete(outcome, serial)
    assert (outcome.result["new"], outcome.result["edited"], outcome.result["removed"]) == (1, 1, 0)
    assert [chapter["url"] for chapter in reader.chapters()] == serial.urls()
    difference = reader.cli("diff", reader.work, serial.url(2)).out
    assert {old, new} <= set(markers_in(difference))


@over(m.CLASSIC_BLOG, m.FICTION_HOST)
def test_new_comments_are_no_edit(site, reader, markup):
    serial = Serial(site, 4, theme=markup)
    reader.get(serial.url(2))
    serial.theme = markup.but(comments=9)
    serial.publish()
    outcome = reader.update("--recheck")
    assert (outcome.result["new"], outcome.result["edited"], outcome.result["removed"]) == (0, 0, 0)


@over(m.FICTION_HOST, m.NOVEL_PORTAL.but(per_page=3), m.DROP_DOWN, m.HOSTED_BLOG.but(has_contents=False))
def test_an_unchanged_work_costs_two_requests_and_a_new_chapter_is_found(site, reader, markup):
    serial = Serial(site, 9, theme=markup, paragraphs=5)
    reader.get(serial.url(2))
    site.log.clear()
    assert reader.update().result["new"] == 0
    assert len(site.requests()) <= 2
    serial.add(2)
    outcome = reader.update()
    reader.assert_exact(outcome, serial)
    assert outcome.result["new"] == 2


@pytest.mark.parametrize(
    ("markup", "status"), [(m.FICTION_HOST, 301), (m.CLASSIC_BLOG, 308), (m.CHINESE, None)], ids=["301", "308", "told"]
)
def test_a_work_that_moves_stays_one_work_with_its_place_and_notes(site, reader, markup, status):
    serial = Serial(site, 4, theme=markup)
    reader.get(serial.url(2))
    reader.json("capture", serial.url(3), "--title", serial[3].title, "--note", "The ferryman lies.")
    serial.move("new-home.localhost", status)
    if status is None:
        assert reader.cli("move", reader.work, serial.contents_url).status == 0
    serial.add()
    outcome = reader.update()
    reader.assert_exact(outcome, serial, warnings=["The work has moved to new-home.localhost."] if status else [])
    assert outcome.result["new"] == 1
    assert [work["host"] for work in reader.json("list")] == ["new-home.localhost"]
    shown = reader.json("show", serial.contents_url)
    assert [note["text"] for note in shown["notes"]] == ["The ferryman lies."]
    assert serial.url(3).split("/", 3)[3] in str(shown["position"])


def test_equal_text_on_another_site_is_another_work(site, reader):
    serial = Serial(site, 3, theme=m.NOVEL_PORTAL)
    first = reader.get(serial.url(2))
    serial.move("mirror.localhost", status=None)
    second = reader.get(serial.url(2))
    assert first.result["work"] != second.result["work"]
    assert first.result["file"] != second.result["file"]


@pytest.mark.parametrize(
    ("markup", "title"),
    [
        (m.FICTION_HOST, 'Re:Start/Stop? "Maybe" *Not*'),
        (m.FICTION_HOST, "../../outside"),
        (m.NOVEL_PORTAL, "CON"),
        (m.JAPANESE, "追放された渡し守は辺境で静かに暮らしたいのに" * 6),
    ],
    ids=["punctuation", "dots", "device", "long"],
)
def test_any_title_gives_a_file_name_that_is_safe_everywhere(site, reader, markup, title):
    serial = Serial(site, 3, theme=markup, title=title)
    outcome = reader.get(serial.url(2))
    file = Path(outcome.result["file"])
    assert file.resolve().parent == reader.folder.resolve()
    assert not re.search(r'[<>:"/\\|?*]|^\.|^(con|prn|aux|nul)\.', file.name, re.IGNORECASE)
    assert len(file.name.encode()) <= 255
    assert outcome.book.metadata("title") == title


def test_titles_that_differ_only_in_case_get_different_files(site, reader):
    serials = [Serial(site, 3, title=title, host=f"site{n}.localhost") for n, title in enumerate(["Ash", "ASH"])]
    names = {Path(reader.get(serial.url(2)).result["file"]).name.lower() for serial in serials}
    assert len(names) == 2
