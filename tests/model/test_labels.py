import pytest
from hypothesis import given
from hypothesis import strategies as st

from serialist.model.labels.chapters import (
    chapter_number,
    chapter_start,
    names_chapter,
    number_start,
    split_label,
    volume_number,
)

CHAPTERS = {
    "ตอนที่ ๑๒ ฝน": (12,),
    "บทที่ยี่สิบเอ็ด": (21,),
    "เล่ม 2 ตอนที่ 3": (2, 3),
    "الفصل ١٢": (12,),
    "الفصل الثالث عشر": (13,),
    "الفصل الثاني والعشرون": (22,),
    "فصل ۴": (4,),
    "अध्याय १२: वर्षा": (12,),
    "दूसरा अध्याय": (2,),
    "3. fejezet": (3,),
    "Harmadik fejezet": (3,),
    "2. kötet 3. fejezet": (2, 3),
    "3. Bölüm - Bir Gece": (3,),
    "ON İKİNCİ BÖLÜM": (12,),
    "2. Kapitel: 20 Gänse": (2,),
    "Einundzwanzigstes Kapitel": (21,),
    "Глава первая": (1,),
    "Вторая глава": (2,),
    "14 глава": (14,),
    "Розділ третій": (3,),
    "Rozdział dwudziesty drugi": (22,),
    "Primer capítulo": (1,),
    "Capítulo décimo segundo": (12,),
    "3º capítulo": (3,),
    "Capitolo due": (2,),
    "Chapitre premier": (1,),
    "Capítulo 1,5": (1, 5),
    "Chapter 1,204": (1204,),
    "Chapter 7½": (7, 5),
    "Chapter the Fourth": (4,),
    "2nd Chapter": (2,),
    "Chapter Twenty - One Night": (20,),
    "Chapter 12: Act One": (12,),
    "Chapter 5 (Vol. 2)": (2, 5),
    "12. Chapter Eleven": (11,),
    "Chapter 2019": (2019,),
    "Chapter 8 Page 18": (8, 18),
    "CHAPTER XIV.": (14,),
    "Kabanata 4": (4,),
    "Κεφάλαιο 9": (9,),
    "V2C14": (2, 14),
    "第二章 第三話": (2, 3),
    "第三章 第一回合": (3,),
    "雨の日Chapter 4": (4,),
    "12.5화": (12, 5),
}
OTHER_NUMBERS = {
    "Page 12": (12,),
    "Geese #12": (12,),
    "Seite 4": (4,),
    "Primera parte": (1,),
    "IV. Cider": (4,),
    "2019. The Duel": (2019,),
    "07 geese": (7,),
    "٣ - المطر": (3,),
}
NO_NUMBER = [
    "2020 in review",
    "Summer 2019",
    "1984",
    "12 May 2020",
    "3 de mayo",
    "3. Mai 2020",
    "March 5",
    "01.05.2020",
    "2020.05.01",
    "2020-05-01",
    "9月14日",
    "10:30",
    "12 Comments",
    "Comments (12)",
    "300 nights at sea",
    "20,000 Geese",
    "88 chương",
    "全88話",
    "No One Came",
    "Chapter on Love",
    "Chapter: I Walk Home",
    "Capitolo di prova",
    "First Chapter",
    "Second Act",
    "MIX",
    "21st Century Geese",
]


@pytest.mark.parametrize(("title", "number"), CHAPTERS.items())
def test_a_word_and_a_number_name_a_chapter(title, number):
    assert (chapter_number(title), names_chapter(title)) == (number, True)


@pytest.mark.parametrize(("title", "number"), OTHER_NUMBERS.items())
def test_a_number_without_the_word(title, number):
    assert (chapter_number(title), names_chapter(title)) == (number, False)


@pytest.mark.parametrize("title", NO_NUMBER)
def test_years_dates_counts_and_words_are_no_numbers(title):
    assert (chapter_number(title), names_chapter(title)) == (None, False)


def test_volumes():
    labels = ("Volume II", "2. kötet", "第二卷", "Книга вторая", "5. Band of Geese", "Chapter 2")
    assert [volume_number(label) for label in labels] == [(2,), (2,), (2,), (2,), (), ()]


def test_where_the_number_starts():
    titles = ("The Weir, 3. fejezet", "The Weir Book 2 Chapter 1", "The Weir #4", "The Weir 4", "The Weir")
    assert [chapter_start(title) for title in titles] == [10, 9, None, None, None]
    assert [number_start(title) for title in titles] == [10, 9, 9, 9, None]


@pytest.mark.parametrize(
    ("label", "gap", "name"),
    [
        ("Book 2, Chapter Three", ": ", "Cider"),
        ("Chapter 3", " - ", "Cider"),
        ("Chapter 3", "", ""),
        ("第三章", " ", "雨"),
        ("3", ". ", "Cider"),
        ("[3]", " ", "Cider"),
        ("IV", ". ", "Cider"),
        ("", "", "The Weir, Chapter 3"),
    ],
)
def test_a_label_is_split_from_the_name(label, gap, name):
    assert split_label(label + gap + name) == (label, name)


@given(st.lists(st.sampled_from([*CHAPTERS, *NO_NUMBER, " ", ".", ",", "²", "٣", "9" * 30]) | st.text(max_size=4)))
def test_any_text_is_read(pieces):
    title = "".join(pieces)
    label, name = split_label(title)
    assert title.startswith(label)
    assert title.endswith(name)
    assert all(number >= 0 for number in chapter_number(title) or ())


def test_a_long_title_keeps_its_ends():
    for piece in ("chapter one ", "1", "1,", "第", "# ", "สิบ"):
        title = (piece * 100_000).strip()
        label, name = split_label(title)
        assert title.startswith(label)
        assert title.endswith(name)
        assert all(number >= 0 for number in chapter_number(title) or ())
