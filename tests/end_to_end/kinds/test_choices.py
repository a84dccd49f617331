"""Lists of several works, a story of one chapter, a forum's categories, and some chapters of many."""

import io
import sys

import pytest

import serialist
from tests.support.site import Epub, Serial, markers_in, scripted
from tests.support.site.serial import Theme
from tests.support.site.shelves import favourites_pages, series_page


@pytest.mark.parametrize("shelf", [series_page, favourites_pages])
def test_several_works_are_never_one_book_and_all_takes_each(site, cli, shelf):
    url, works = shelf(site)
    refused = cli("get", url)
    assert refused.status == 2 and "--all" in refused.err and cli("list", "--json").json == []
    taken = cli("get", "--all", url, "-o", "books/", "--json")
    assert taken.status == 0, taken.err
    assert [markers_in(Epub(each["file"]).text) for each in taken.json["works"]] == [each.markers() for each in works]


def test_follow_all_follows_each(site, cli):
    url, works = favourites_pages(site)
    followed = cli("follow", "--all", url, "--json").json["works"]
    assert [each["url"] for each in followed] == [each.contents_url for each in works]


def test_a_terminal_is_asked_which_and_again_after_a_wrong_answer(site, cli, monkeypatch):
    url, works = series_page(site)
    typed = io.StringIO("9\n1, 3\n")
    typed.isatty = lambda: True
    monkeypatch.setattr(sys, "stdin", typed)
    run = cli("get", url, "--json")
    assert [each["title"] for each in run.json["works"]] == [works[0].title, works[2].title]
    assert works[1].title in run.err and "from 1 to 3" in run.err


def test_a_story_of_one_chapter_needs_no_flag(site, reader):
    serial = Serial(site, 1, theme=scripted.Unlinked())
    facts = "<table><tr><th>Chapters</th><td>1 of 1</td></tr><tr><th>Status</th><td>Completed</td></tr></table>"
    main = f"<h1>{serial.title}</h1>{facts}<div>{scripted.paragraphs_of(serial[1].paragraphs)}</div>"
    outcome = reader.get(site.put("/s/88", serial.theme.frame(serial, serial.title, main)))
    reader.assert_complete(outcome, serial)
    assert outcome.result["title"] == serial.title
    reader.assert_complete(reader.update(), serial)


def test_a_forums_side_stories_come_after_its_main_story(site, reader):
    serial = Serial(site, 5)
    marks = ["Threadmarks", "Sidestory", "Threadmarks", "Informational", "Threadmarks"]
    titles = ["Chapter 1", "The Cook's Tale", "Chapter 2", "Map and cast", "Chapter 3"]
    posts = "".join(
        f"""<article class="message" data-author="Ines" id="post-{at}">
        <a class="username" href="/members/ines.4/">Ines</a>
        <div class="threadmark-header"><label>{mark}</label> <span class="threadmarkLabel">{title}</span></div>
        <div class="message-body">{"<br><br>".join(chapter.paragraphs)}</div></article>"""
        for at, (mark, title, chapter) in enumerate(zip(marks, titles, serial.chapters, strict=True), 70)
    )
    outcome = reader.get(
        site.put("/threads/salt.9/", Theme().frame(serial, serial.title, f"<h1>{serial.title}</h1>{posts}"))
    )
    assert outcome.markers == [marker for number in (1, 3, 5, 2) for marker in serial[number].markers]
    assert "Map and cast" in outcome.said


class Chain(Theme):
    def pages(self, serial):
        return list(super().pages(serial))[1:]


def markers_of(serial, *numbers):
    return [marker for number in numbers for marker in serial[number].markers]


def test_only_the_chosen_chapters_are_fetched_and_updates_go_on_from_them(site, reader):
    serial = Serial(site, 12)
    outcome = reader.get(serial.contents_url, "--chapters", "10-")
    assert (outcome.status, outcome.markers, outcome.doubts) == (0, markers_of(serial, 10, 11, 12), []), outcome.said
    assert not any(map(site.requests, serial.urls()[:9]))
    assert reader.states() == ["skipped"] * 9 + ["stored"] * 3
    serial.add()
    updated = reader.update()
    assert (updated.status, updated.markers) == (0, markers_of(serial, 10, 11, 12, 13))
    assert not any(map(site.requests, serial.urls()[:9]))
    reader.assert_complete(reader.get(serial.contents_url), serial)


def test_choosing_fewer_chapters_later_loses_none(site, reader):
    serial = Serial(site, 5)
    reader.get(serial.url(1))
    reader.get(serial.url(1), "--chapters", "4-")
    assert reader.states() == ["stored"] * 5


def test_a_chain_is_not_walked_beyond_the_last_chosen_chapter(site, reader):
    serial = Serial(site, 12, theme=Chain())
    outcome = reader.get(serial.url(1), "--chapters", "2-4")
    assert (outcome.status, outcome.markers) == (0, markers_of(serial, 2, 3, 4)), outcome.said
    assert not any(map(site.requests, serial.urls()[6:]))


@pytest.mark.parametrize(("chapters", "cause"), [("x", "not a range"), ("5-2", "count upwards"), ("40-", "40-")])
def test_chapters_that_there_cannot_be_are_named(site, cli, chapters, cause):
    run = cli("get", Serial(site, 3).contents_url, "--chapters", chapters)
    assert run.status in (1, 2) and cause in run.err


def test_a_program_can_choose_chapters(site, tmp_path):
    serial = Serial(site, 4)
    with serialist.open_library(tmp_path / "mine") as library:
        result = library.get(serial.url(3), output="book.epub", chapters="3-")
    assert markers_in(Epub(result.file).text) == markers_of(serial, 3, 4)


@pytest.mark.parametrize(
    "key", ["abcdefghijklmnopqrstuvwxyz", "nopqrstuvwxyzabcdefghijklm", "ecdfighjoklmnpuqrstvawxzyb"]
)
def test_text_that_a_font_swaps_is_never_a_good_chapter_and_a_font_alone_is_no_fault(site, cli, key):
    class Fonted(Theme):
        def frame(self, serial, title, main):
            style = (
                "<style>@font-face { font-family: f3; src: url(/f3.woff2) } .chapter-text { font-family: f3 }</style>"
            )
            return super().frame(serial, title, style + main)

    serial, letters = Serial(site, 3, theme=Fonted()), "abcdefghijklmnopqrstuvwxyz"
    for chapter in serial.chapters:
        swap = str.maketrans(letters + letters.upper(), key + key.upper())
        chapter.paragraphs = [each.translate(swap) for each in chapter.paragraphs]
    serial.publish()
    run = cli("get", serial.url(2), "--json")
    assert run.status == 0 if key == letters else run.status in (1, 3) and ("font" in run.out or "scrambles" in run.out)
