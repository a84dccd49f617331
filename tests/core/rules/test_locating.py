import pytest

from serialist.core.rules.forms import WHOLE_TITLE, Rules
from serialist.core.rules.locating import GivenTexts, assemble, locate, occurrences
from serialist.core.rules.prompting import halved, read_answer
from serialist.core.rules.suggesting import suggest_from
from serialist.core.rules.verification import verify
from tests.support.captured_sites import CONTENTS, FURNITURE, HOST, NOVELS, page, pages_of

PAGES = pages_of(NOVELS)
RIGHT = GivenTexts("Salt Road", "Chapter 10: Debts", "salt-road", "chapter-10")


def test_overlapping_repeats_count():
    assert len(occurrences("aa", ["aaa"])) == 2
    assert locate(GivenTexts("aa", "1"), "title", page("aaa 1", "/x")) == {}


def test_texts_match_by_whole_grapheme_and_canonical_equivalence():
    assert [spot[1:] for spot in occurrences("Caf\u00e9", ["Le Cafe\u0301"])] == [(3, 8)]
    assert occurrences("Cafe", ["Cafe\u0301"]) == []
    assert occurrences("👩", ["👩‍👩‍👧"]) == []


def test_a_url_text_must_occur_once_across_path_and_query():
    anchor = page("A", "/salt/7?part=7")
    assert set(locate(GivenTexts(url_work="salt", url_sequence="7"), "url", anchor)) == {"work"}


@pytest.mark.parametrize(
    "answer",
    [
        GivenTexts("", "Chapter 10"),
        GivenTexts("Salt Road", "Road"),
        GivenTexts(url_sequence="chapter-10"),
        GivenTexts("Salt Road"),
    ],
)
def test_without_a_usable_chapter_or_sequence_the_attempt_stops(answer):
    assert assemble(answer, PAGES[0], PAGES) is None


def test_both_sides_are_offered_when_they_hold_together():
    pages = pages_of(NOVELS + FURNITURE + CONTENTS)
    suggestion = suggest_from(RIGHT, pages[0], HOST, pages, Rules())
    assert suggestion.title and suggestion.url and len(suggestion.aside) == 1


def test_the_title_is_offered_alone_when_the_url_fails_a_page():
    pages = pages_of([*NOVELS, *[(f"Chapter {n} - Old | Tales", f"/other/old/{n}") for n in range(6)]])
    suggestion = suggest_from(RIGHT, pages[0], HOST, pages, Rules())
    assert suggestion.title and not suggestion.url


def test_the_url_is_offered_alone_when_the_title_fails_a_page():
    pages = pages_of([*NOVELS, ("Night Ferry", "/series/night-ferry/chapter-5")])
    suggestion = suggest_from(RIGHT, pages[0], HOST, pages, Rules())
    assert suggestion.url and not suggestion.title


def test_nothing_is_offered_when_a_chapters_page_fails_or_is_unsettled():
    pages = pages_of([*NOVELS, ("Night Ferry", "/series/night-ferry/chapter-5")])
    assert suggest_from(GivenTexts("Salt Road", "Chapter 10: Debts"), pages[0], HOST, pages, Rules()) is None
    assert verify(Rules(WHOLE_TITLE), Rules(), pages, HOST) is None


def test_the_context_is_halved_oldest_first_down_to_the_anchor():
    assert [halved(PAGES), halved(PAGES[:3]), halved(PAGES[:2]), halved(PAGES[:1])] == [
        PAGES[:3],
        PAGES[:2],
        PAGES[:1],
        None,
    ]


@pytest.mark.parametrize(
    "text", ["", '{"work": "A', "[]", '{"work": 1, "chapter": "", "url_work": "", "url_sequence": ""}']
)
def test_a_malformed_answer_is_none(text):
    assert read_answer(text) is None


@pytest.mark.parametrize("work", ["Chapter 10: Debts", "Debts", "Tales"])
def test_a_chapter_or_the_sites_name_is_not_taken_for_the_work(work):
    pages = PAGES[:2] + PAGES[3:]
    suggestion = suggest_from(GivenTexts(work, "", "salt-road", "chapter-10"), pages[0], HOST, pages, Rules())
    assert suggestion.title is None
    assert {group.name for group in suggestion.projection.groups} == {"Salt Road", "Night Ferry"}
