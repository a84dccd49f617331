"""A copying site's advert goes, however it is spelled. What only recurs, or only holds an address, stays."""

import pytest

from serialist.pages.clean.adverts.finder import recurring_adverts
from serialist.pages.learning import learn_template
from serialist.pages.read import read_page
from tests.pages.samples import plain, prose, themed


def texts(lines, row="<p>{}</p>"):
    """Each line in its own chapter, read by what the first four teach."""
    pages = [themed(n, prose(n) + row.format(line) + prose(n + 50)) for n, line in enumerate(lines, 2)]
    template = learn_template(pages[:4])
    return [
        read_page(page, template=template).text.removeprefix(plain(n)).removesuffix(plain(n + 50)).strip()
        for n, page in enumerate(pages, 2)
    ]


ADVERTS = {
    "look-alikes": [
        f"Find it all on {name}"
        for name in ("inkwеll.cоm", "1nkwell.c0m", "ｉｎｋｗｅｌｌ．ｃｏｍ", "𝐢𝐧𝐤𝐰𝐞𝐥𝐥.𝐜𝐨𝐦", "i n k w e l l . c o m")
    ],
    "varied wording": [
        "This chapter was first uploaded to inkwell.com.",
        "Visit inkwell dot com for more.",
        "Enjoying it? The newest releases are on inkwell(.)com!",
        "For a faster read, go to INKWELL.COM",
        "Stolen from inkwell.com, so please support us there.",
    ],
    "a name with no address": [
        "Stolen from InkWell, read it there.",
        "You are reading on ΙnkWell!",
        "Only InkWell has the newest chapters.",
        "Support us at I n k W e l l.",
        "Find more at 𝕀𝕟𝕜𝕎𝕖𝕝𝕝.",
    ],
    "respelled, with no address": [
        "Lue lisää Kopiolassa",
        "Lue lisää Kоpiolassa",
        "Lue li sää Kopio lassa",
        "Ｌｕｅ lisää Kopiolassa",
        "Lue lisää K0piolassa",
    ],
    "Russian": [
        f"{verb} новые главы на сайте Чернильница" for verb in ("Читайте", "Читaйте", "Ищите", "Читай", "Чит айте")
    ],
    "Chinese": [
        f"{start}墨池书屋ｍｏｃｈｉ{dot}ｃｏｍ"
        for start, dot in zip(("看书就上", "更多好书尽在", "请访问", "看书就来", "追更就到"), "．点。．·", strict=True)
    ],
}


@pytest.mark.parametrize("lines", ADVERTS.values(), ids=ADVERTS)
def test_an_advert_goes_in_every_spelling(lines):
    assert texts(lines) == [""] * 5


@pytest.mark.parametrize(
    ("row", "advert"),
    [
        ("<p>The gate stuck. {} Rain came.</p>", "Read the latest chapters at <a href='/x'>inkwell.com</a> today!"),
        ("<p>The gate {} stuck. Rain came.</p>", "(more free chapters on inkwell.com)"),
        ("<p>The gate {} stuck. Rain came.</p>", "ｉｎｋｗｅｌｌ．ｃｏｍ"),
        ("<p>The gate stuck. Rain came. {}</p>", "Find more at kopio.net."),
    ],
)
def test_an_advert_inside_a_paragraph_is_cut_out(row, advert):
    rows = [
        row.replace("gate", f"{word} gate").replace("Rain", noun)
        for word, noun in zip(
            ("old", "far", "red", "low", "wet"), ("Rain", "Dusk", "Snow", "Help", "Night"), strict=True
        )
    ]
    wanted = [" ".join(each.format("")[3:-4].split()) for each in rows]
    assert texts([each.format(advert) for each in rows], "{}") == wanted


@pytest.mark.parametrize(
    ("row", "line"),
    [
        ("<p>{}</p>", "Von: mara@mill.example"),
        ("<p>{}</p>", "mara@mill.example"),
        ("<p>{}</p>", "Sent from post.mill.example"),
        ("<blockquote>{}</blockquote>", "www.mill.example"),
        ("<p>{}</p>", "“Read the latest chapters at mill.example,” the poster begged."),
        ("<p>{}</p>", "She opened mill.example again."),
        ("<p>{}</p>", "A telegram came, as it did every day."),
        ("<p>{}</p>", "And the river ran free."),
        ("<p>{}</p>", "Odile Marsh, The Mill, www.mill.example"),
        ("<p>{}</p>", "Odile checked mill.example for the latest news."),
        ("<p>{}</p>", "Day #: the deal was still on offer."),
        ("<p>{}</p>", "Available at: https://papers.example/weirs/#"),
        ("<p>{}</p>", "S T A T U S"),
        ("<p>{}</p>", "End of chapter #"),
        ("<p>{}</p>", "[Daily update: # free points to shop with]"),
    ],
)
def test_letters_refrains_and_status_lines_stay(row, line):
    lines = [line.replace("#", str(number)) for number in range(5)]
    assert texts(lines, row) == lines


def test_a_recurring_address_is_an_advert_in_a_language_whose_words_are_unknown():
    advert = "Lue lisää osoitteessa kopio.net"
    chapters = [f"Mylläri käveli joelle {when}.\n\n{advert}" for when in ("aamulla", "illalla", "yöllä")]
    assert recurring_adverts(chapters, set()) == (advert,)


def test_a_sentence_beside_an_advert_stays():
    page = read_page(themed(2, f"{prose()}<p>The river ran free. Read the latest chapters at inkwell.com</p>"))
    assert page.text.endswith("\nThe river ran free.")


def test_one_page_drops_only_a_plain_advert():
    kept = "Download the latest version from tools.example."
    page = read_page(themed(2, f"{prose()}<p>{kept}</p><p>Read the latest chapters at inkwell.com</p>"))
    assert (page.text, page.doubts) == (f"{plain()}\n\n{kept}", ())


def test_an_advert_that_cannot_be_cut_out_is_said():
    line = "She crossed the latest chapters at inkwell.com yard and went in."
    page = read_page(themed(2, f"{prose()}<p>{line}</p>"))
    assert page.text.endswith(line)
    assert [doubt.code for doubt in page.doubts] == ["advert_in_text"]
