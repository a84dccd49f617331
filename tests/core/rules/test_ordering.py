import random

import pytest

from serialist.core.rules.ordering import NumberedPage, reading_order


def order(rows):
    rows = [(row, "/x") if isinstance(row, str) else row for row in rows]
    shuffled = random.Random(1).sample(rows, len(rows))
    entries = [NumberedPage(f"https://tales.example{path}", title, None) for title, path in shuffled]
    return [shuffled[index][0] for index in reading_order(entries)]


@pytest.mark.parametrize(
    "titles",
    [
        ["Prologue", "Chapter 2", "Chapter 10", "Epilogue"],
        ["1.8", "1.9", "1.10", "2.1"],
        ["Chapter 11", "Chapter 12", "Chapter 12.25", "Chapter 12.5", "Chapter 13"],
        ["Vol. 1 Ch. 9", "Vol. 1 Ch. 10", "Volume 2, Prologue", "Vol. 2 Ch. 1", "V3C1"],
        ["Book One: Chapter Nine", "Book Two: Chapter One", "Book Two: Chapter Twenty-One"],
        ["Chapter IV", "Chapter V", "Chapter IX", "Chapter XL"],
        ["IV. The Ford", "V. Ash", "IX. Fog"],
        ["NINE: Ash", "TWENTY: Fog", "ONE HUNDRED TWO: Debts"],
        ["序章", "第二話 灰", "第十話", "第１１話", "第百話", "最終話"],
        ["第一卷 第九章", "第二卷 第一章", "第二卷 第一百零二章"],
        ["프롤로그", "2화", "제10화"],
        ["Chapter 3", "Chapter 3 Part 2", "Chapter 3 Part 10", "Chapter 4"],
        ["第10回 Queues（1）", "第10回 Queues（2）", "第11回 Locks"],
        ["1. Start", "1.1. Chapter 9 revisited", "1.1.2. Tools", "12. End"],
        ["Gestation 1.9", "Insinuation 2.1", "Agitation 3.10"],
        ["Глава 2", "Глава 10"],
    ],
)
def test_titles_give_the_order(titles):
    assert order(titles) == titles


@pytest.mark.parametrize(
    "rows",
    [
        [("1.9", "/2017/03/03/a"), ("Interlude", "/2017/03/09/b"), ("1.10", "/2017/11/01/c")],
        [("Fog", "/n/9"), ("Ash", "/n/10"), ("Debts", "/n/100")],
        [("Chapter 1", "/c/900"), ("Rats", "/c/950"), ("Chapter 2", "/c/1000")],
        [("Chapter 1", "/n/1"), ("Chapter 2", "/n/2"), ("Chapter 1 again", "/n/3"), ("Chapter 2 again", "/n/4")],
        [("Chapter 1", "/c/731"), ("Chapter 2", "/c/118"), ("Chapter 3", "/c/502")],
    ],
)
def test_addresses_help_where_titles_do_not_settle_it(rows):
    assert order(rows) == [title for title, _ in rows]


def test_an_unknown_place_is_not_guessed():
    assert order([("Fog", "/c/fog"), ("Ash", "/c/ash")]) == []
    assert order([("Fog", "/c/9f3a1c77"), ("Ash", "/c/02be44d1")]) == []
    rows = [("Chapter 1", "/c/731"), ("Chapter 2", "/c/418"), ("Chapter 3", "/c/102"), ("Rats", "/c/500")]
    assert order(rows) == ["Chapter 1", "Chapter 2", "Chapter 3"]
