"""The pure rules that relate a site's chapters to the stored ones."""

from dataclasses import dataclass
from itertools import pairwise
from random import Random

import pytest

from serialist.core.chapters.addresses import Respelling
from serialist.core.chapters.ordering import with_chapter, with_the_rest
from serialist.core.chapters.pairing import line_up
from serialist.core.chapters.rechecks import after_news, in_rotation
from serialist.core.chapters.reconcile import Change, change_between
from serialist.core.chapters.similarity import Copy
from tests.support.plain_site import prose

SEEDS = range(40)


@dataclass(eq=False)
class Chapter:
    title: str
    html: str | None = None


def copy(html):
    return Copy("Chapter 1", html, html, len(html.split()))


@pytest.mark.parametrize(
    ("new", "change"),
    [
        (prose(1, 16), Change.NONE),
        (prose(1, 16).replace("river", "River,"), Change.EDIT),
        (prose(1, 20), Change.EDIT),
        (prose(1, 16).split("</p>", 6)[-1], Change.EDIT),
        (prose(1, 9), Change.STUB),
        (prose(2, 11), Change.STUB),
        (prose(2, 16), Change.REWRITE),
    ],
    ids=["same", "mended", "longer", "opening_cut", "sample", "long_notice", "anew"],
)
def test_a_changed_text_is_told_by_what_it_shares_and_its_length(new, change):
    assert change_between(copy(prose(1, 16)), copy(new)) is change


@pytest.mark.parametrize(
    "pattern",
    [
        "https://{}.example/book/{}",
        "https://a.example/fiction/7/{}/chapter/{}",
        "https://a.example/s/7/{1}/{0}",
        "https://a.example/{}-chapter-{}/",
        "https://a.example/read?story={}&part={}",
    ],
)
@pytest.mark.parametrize("slugs", [("salt-road", "iron"), ("salt-road", "salt-road-home"), ("salt", "the-salt")])
def test_a_change_in_one_address_carries_over_to_the_others(pattern, slugs):
    change = Respelling.between(*(pattern.format(slug, 12) for slug in slugs))
    assert change(pattern.format(slugs[0], 3)) == pattern.format(slugs[1], 3)


@pytest.mark.parametrize("seed", SEEDS)
def test_linked_chapters_come_into_order_however_they_arrive(seed):
    random = Random(seed)
    book = [Chapter(f"Chapter {number}" if seed % 2 else "A day") for number in range(1, 9)]
    order = []
    for chapter in random.sample(book, len(book)):
        links = {one: other for one, other in pairwise(book) if {one, other} <= {*order, chapter}}
        order = with_chapter(order, chapter, links, lambda _: False)
    assert order == book


@pytest.mark.parametrize("seed", SEEDS)
def test_chapters_that_the_site_has_dropped_stand_where_their_numbers_say(seed):
    random = Random(seed)
    book = [Chapter(f"Chapter {number}") for number in range(1, 12)]
    listed = [chapter for chapter in book if chapter is book[5] or random.random() < 0.5]
    assert with_the_rest(listed, [chapter for chapter in book if chapter not in listed]) == book


@pytest.mark.parametrize("seed", SEEDS)
def test_two_copies_with_other_numbers_and_other_holes_are_paired_rightly(seed):
    random = Random(seed)
    shift = random.randint(0, 3)
    ours = {n: Chapter(f"Chapter {n}", prose(n, 6)) for n in range(1, 13) if n == 6 or random.random() < 0.7}
    theirs = {n: Chapter(f"Part {n + shift}", f"{prose(n, 6)}<p>Thanks!</p>") for n in range(1, 15)}
    gaps = [n for n in ours if n != 6 and random.random() < 0.2]
    for number in gaps:
        ours[number].html = None
    found = line_up([*ours.values()], [*theirs.values()], {}, lambda each: each.html and copy(each.html), 240)
    assert found.pairs == {theirs[number]: chapter for number, chapter in ours.items()}
    assert (found.fills, found.conflicts) == ([theirs[number] for number in gaps], [])
    assert found.additions == [chapter for number, chapter in theirs.items() if number not in ours]


def test_news_has_the_newest_the_short_and_the_relabelled_looked_at():
    words = dict.fromkeys(range(50), 2000) | {5: 30, 40: 30}
    assert after_news(words, {7}) == [49, 48, 40, 7]
    assert after_news(words, range(50)) == [49, 48, 40]


def test_the_rotation_comes_round_to_every_chapter():
    turns, last = [], None
    for _ in range(5):
        turns.append(turn := in_rotation("abcde", last))
        last = turn[-1]
    assert ["".join(turn) for turn in turns] == ["ed", "ec", "eb", "ea", "ed"]
