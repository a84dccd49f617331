import pytest

from serialist.core.rules.addresses import address_of
from serialist.core.rules.describing import describe_title, describe_url
from serialist.core.rules.drafts import texts_of
from serialist.core.rules.editor import Editor
from serialist.core.rules.forms import WHOLE_CHAPTER, WHOLE_TITLE, Rules, TitleRule, UrlRule
from serialist.core.rules.locating import occurrences
from serialist.core.rules.projection import Aside
from serialist.core.rules.suggesting import suggest_builtin
from serialist.core.rules.verification import Suggestion
from tests.support.captured_sites import CONTENTS, FURNITURE, HOST, NOVELS, pages_of, shelves

PAGES = pages_of(NOVELS + FURNITURE + CONTENTS)
SUGGESTION = suggest_builtin(HOST, PAGES, Rules())


def opened(pages=PAGES, stored=Rules(), dismissed=(), at=0):  # noqa: B008
    return Editor.open(HOST, pages, pages[at], stored, 100, frozenset(dismissed))


def chip(editor, side, text):
    return next(each.spot for each in editor.chips(side) if each.text == text)


def click(editor, side, text, field):
    return editor.mark(side, chip(editor, side, text), field)


def taught(editor, side, **texts):
    return editor.set_marks(
        side, {name: occurrences(text, texts_of(side, editor.page))[0] for name, text in texts.items()}
    )


def marked(editor, side, field):
    return "".join(each.text for each in editor.chips(side) if each.field == field)


def test_chips_are_segments_which_split_into_words_and_then_characters():
    editor = opened()
    assert [each.text for each in editor.chips("title") if not each.is_gap] == [
        "Chapter 10: Debts",
        "Salt Road",
        "Tales",
    ]
    editor = editor.split("title", chip(editor, "title", "Salt Road"))
    editor = editor.split("title", chip(editor, "title", "Salt"))
    assert [each.text for each in editor.chips("title") if not each.is_gap][1:-1] == [*"Salt", "Road"]


def test_a_grapheme_cluster_never_splits():
    editor = opened(pages_of([("塩👩‍👩‍👧道", "/a/1")]))
    assert [each.text for each in editor.split("title", editor.chips("title")[0].spot).chips("title")] == [
        "塩",
        "👩‍👩‍👧",
        "道",
    ]


def test_marks_project_live_over_every_page_and_store_nothing():
    editor = click(click(opened(), "title", "Salt Road", "work"), "title", "Chapter 10: Debts", "chapter")
    assert {group.name: len(group.readings) for group in editor.projection.groups} == {"Salt Road": 3, "Night Ferry": 2}
    assert (editor.projection.count("aside"), editor.projection.count("title_fails")) == (3, 1)
    assert editor.stored == Rules()


def test_a_field_grows_and_shrinks_chip_by_chip():
    editor = opened()
    editor = editor.split("title", chip(editor, "title", "Salt Road"))
    editor = click(click(editor, "title", "Salt", "work"), "title", "Road", "work")
    assert marked(editor, "title", "work") == "Salt Road"
    assert marked(click(editor, "title", "Road", None), "title", "work") == "Salt"
    taken = click(editor, "title", "Salt", "chapter")
    assert (marked(taken, "title", "chapter"), marked(taken, "title", "work")) == ("Salt", "Road")


@pytest.mark.parametrize(
    ("title", "work", "chapter", "other", "expected"),
    [
        ("Read Salt Road Online", "Salt Road", None, "Read The Night Ferry Online", ("The Night Ferry", None)),
        (
            "Ch. 3: Ash - Part 2 - Salt Road | Site",
            "Salt Road",
            "Ch. 3: Ash - Part 2",
            "Ch. 4 - Ferry | Site",
            ("Ferry", "Ch. 4"),
        ),
        ("Prologue of Salt Road #12", "Salt Road", "Prologue", "Ash of Night Ferry #3", ("Night Ferry", "Ash")),
        (
            "Salt Road Chapter 12",
            "Salt Road",
            "Chapter 12",
            "A Long Way Chapter 3: Fog",
            ("A Long Way", "Chapter 3: Fog"),
        ),
        ("塩の道第十二話", "塩の道", "第十二話", "雨の図書館第3話", ("雨の図書館", "第3話")),
        ("Salt Road - 3 - Mira - Sea - All", "Salt Road", "3", "Ferry - 12 - Tern - Sky", ("Ferry", "12")),
    ],
)
def test_the_title_form_is_inferred_from_the_marks(title, work, chapter, other, expected):
    editor = opened(pages_of([(title, "/a/1"), (other, "/b/2")]))
    reading = taught(editor, "title", work=work, **({"chapter": chapter} if chapter else {})).projection.readings[1]
    assert (reading.name, reading.chapter) == expected


@pytest.mark.parametrize(
    ("path", "marks", "form"),
    [
        ("/series/salt-road/x/y", {"work": "salt"}, "/series/{work}/*/…"),
        ("/series/salt-road/chapter-3", {"work": "salt-road", "chapter": "3"}, "/series/{work}/{chapter}"),
        ("/read?story=7&part=4", {"work": "7", "chapter": "4"}, "/*?story={work}&part={chapter}"),
        ("/series/saltroad-3", {"work": "saltroad", "chapter": "3"}, "/series/{work}-{chapter}"),
        ("/salt-road-chapter-3", {"work": "salt-road", "chapter": "chapter-3"}, "/{work}-chapter-{chapter}"),
        ("/3_saltroad", {"work": "saltroad", "chapter": "3"}, "/{chapter}_{work}"),
    ],
)
def test_the_url_form_is_inferred_from_the_marks(path, marks, form):
    assert describe_url(taught(opened(pages_of([("A", path)])), "url", **marks).rules.url) == form


def test_marks_with_no_form_cannot_be_saved():
    editor = taught(opened(pages_of([("SaltAsh", "/a/1")])), "title", work="Salt", chapter="Ash")
    assert editor.obstacle(acknowledged=True) == "no_form"


def test_the_site_can_be_one_work():
    pages = pages_of([("1.10", "/2017/03/09/1-10/"), ("1.9", "/2017/03/03/1-9/")])
    editor = opened(pages).set_one_work("The Inn")
    assert shelves(editor.rules, pages) == {"The Inn": ["1.9", "1.10"]}
    assert editor.set_one_work(None).rules == Rules()


def test_a_second_layout_is_marked_on_another_page():
    pages = pages_of([("Ash - Salt Road", "/a/1"), ("Salt Road: Fog", "/a/2")])
    editor = taught(opened(pages), "title", work="Salt Road", chapter="Ash").turn_to(pages[1])
    editor = taught(editor, "title", work="Salt Road", chapter="Fog")
    assert describe_title(editor.rules.title) == "{chapter} - {work}  or  {work}: {chapter}"


def test_adding_keeps_the_layout_that_misreads_this_page():
    pages = pages_of([("Ash - Salt Road", "/a/1"), ("Salt Road - Fog [old]", "/a/2")])
    editor = taught(opened(pages), "title", work="Salt Road", chapter="Ash").turn_to(pages[1])
    editor = taught(editor, "title", work="Salt Road", chapter="Fog")
    assert len(editor.rules.title.layouts) == 1
    assert [each.chapter for each in editor.set_adding(True).projection.readings] == ["Ash", "Fog"]


def test_a_page_is_set_aside_and_taken_back():
    editor = taught(opened(), "title", work="Salt Road", chapter="Chapter 10: Debts").set_aside(PAGES[-1], True)
    assert [each.status for each in editor.projection.readings].count("placed") == 5
    assert editor.projection.readings[-1].status == "aside"
    assert editor.set_aside(PAGES[-1], False).projection.readings[-1].status == "title_fails"


def test_unsettled_chapters_need_an_acknowledgement():
    editor = click(opened(), "title", "Salt Road", "work")
    assert (editor.obstacle(acknowledged=False), editor.obstacle(acknowledged=True)) == ("unsettled", None)
    assert opened().obstacle(acknowledged=True) == "unchanged"


def test_a_suggestion_prefills_under_its_marker():
    editor = opened().offer(SUGGESTION, 102)
    assert editor.is_suggested("title") and editor.is_suggested("url") and not editor.is_suggestion_ready
    assert (marked(editor, "title", "work"), marked(editor, "url", "work")) == ("Salt Road", "salt-road")
    assert editor.rules == SUGGESTION.over(Rules())


def test_a_late_suggestion_only_shows_that_it_is_ready():
    editor = opened().offer(SUGGESTION, 102.1)
    assert editor.rules == Rules()
    assert editor.is_suggestion_ready


BARRED = {
    "taught": lambda: opened(stored=Rules(WHOLE_TITLE)),
    "touched": lambda: click(opened(), "title", "Tales", "work"),
    "dismissed": lambda: opened(dismissed=["title"]),
}


@pytest.mark.parametrize("why", BARRED)
def test_only_suggest_fills_a_side_that_is_taught_touched_or_dismissed(why):
    before = BARRED[why]()
    offered = before.offer(SUGGESTION, 100)
    assert (offered.is_suggested("title"), offered.is_suggested("url")) == (False, True)
    assert offered.rules.title == before.rules.title
    applied = offered.apply(SUGGESTION)
    assert applied.rules.title == SUGGESTION.title
    assert not applied.dismissed


@pytest.mark.parametrize("why", BARRED)
def test_clear_restores_the_side_exactly_and_dismisses_it(why):
    before = BARRED[why]()
    before = before.split("title", chip(before, "title", before.chips("title")[0].text))
    cleared = before.apply(SUGGESTION).apply(SUGGESTION).clear("title")
    assert cleared.drafts["title"] == before.drafts["title"]
    assert cleared.dismissed == {"title"}
    assert cleared.clear("url").rules == before.rules


def test_clear_does_nothing_to_the_readers_own_marks():
    editor = click(opened(), "title", "Salt Road", "work")
    assert editor.clear("title") == editor


def test_editing_a_suggested_side_dismisses_it():
    editor = click(opened().offer(SUGGESTION, 100), "title", "Chapter 10: Debts", None)
    assert (editor.is_suggested("title"), editor.is_suggested("url"), editor.dismissed) == (False, True, {"title"})
    assert not click(opened(), "title", "Salt Road", "work").dismissed


def test_saving_something_else_dismisses_that_side():
    assert not opened().offer(SUGGESTION, 100).dismissed_by_saving()
    editor = click(opened(), "title", "Tales", "work").offer(SUGGESTION, 100)
    assert editor.dismissed_by_saving() == {"title"}


def test_a_suggestion_that_the_page_cannot_depict_is_not_applied():
    editor = opened(at=len(NOVELS))
    assert editor.offer(SUGGESTION, 100).rules == editor.apply(SUGGESTION).rules == Rules()
    assert not editor.offer(SUGGESTION, 200).is_suggestion_ready


def test_a_stored_rule_is_shown_as_marks_on_whichever_page_is_open():
    editor = opened(stored=SUGGESTION.over(Rules()))
    assert marked(editor, "title", "work") == "Salt Road"
    assert marked(editor.turn_to(PAGES[3]), "title", "work") == "Night Ferry"


def test_clear_after_turning_the_page_shows_the_old_rule_on_that_page():
    editor = opened(stored=Rules(WHOLE_TITLE)).apply(SUGGESTION).turn_to(PAGES[3]).clear("title")
    assert marked(editor, "title", "work") == PAGES[3].title


def test_a_suggestion_for_one_side_leaves_the_other_alone():
    editor = click(opened(), "url", "salt-road", "work")
    applied = editor.apply(Suggestion(SUGGESTION.title, None))
    assert applied.drafts["url"] == editor.drafts["url"]
    assert not applied.dismissed_by_saving() and not editor.dismissed_by_saving()


def test_settled_rules_save_without_an_acknowledgement():
    assert opened().apply(SUGGESTION).obstacle(acknowledged=False) is None


def test_one_work_keeps_the_marked_chapter_and_ends_when_a_work_is_marked():
    assert (
        click(opened(), "title", "Chapter 10: Debts", "chapter").set_one_work("All").projection.readings[1].chapter
        == "Chapter 2: Ash"
    )
    stored = Rules(TitleRule((WHOLE_CHAPTER,), "All"), UrlRule((), one_work=True))
    assert len(taught(opened(stored=stored), "title", chapter="Chapter 10: Debts").projection.groups) == 1
    assert taught(opened(stored=stored), "title", chapter="Chapter 10: Debts").rules.url.one_work
    assert (
        len(taught(opened(stored=stored), "title", work="Salt Road", chapter="Chapter 10: Debts").projection.groups)
        == 2
    )


def test_setting_aside_takes_the_whole_shape_only_where_no_chapter_has_it():
    pages = (*PAGES, *pages_of([("Night Ferry | Tales", "/series/night-ferry")]))
    editor = opened(pages)
    assert not Aside(editor.set_aside(pages[-2], True).rules.aside).holds(address_of(pages[-1].url))
    editor = taught(editor, "title", work="Salt Road", chapter="Chapter 10: Debts")
    assert [each.status for each in editor.set_aside(pages[-2], True).projection.readings[-2:]] == ["aside"] * 2
    assert editor.set_aside(pages[2], True).projection.count("placed") == 4


def test_adding_changes_nothing_on_an_untouched_side():
    editor = opened().apply(SUGGESTION)
    assert editor.set_adding(True).drafts == editor.drafts
