"""The pages of one chapter become one text, and its title is said once."""

import re

import pytest

from serialist.model.pages import Page
from serialist.pages.clean.headings import beyond_title
from serialist.pages.clean.parts import join_parts
from serialist.pages.clean.rendering import read_fragment
from tests.pages.samples import SITE, plain, prose, read


def joined(*parts):
    stories = [read_fragment(part, SITE) for part in parts]
    return join_parts([Page(SITE, "chapter", title="Chapter 3: Cider", html=s.html, text=s.text) for s in stories])


@pytest.mark.parametrize(
    ("end", "start", "whole"),
    [
        ("<p>She lifted the", "<p>latch.", "She lifted the latch."),
        ("<p>At the weir,", "<p>Odile waited.", "At the weir, Odile waited."),
        (
            "<p>He wrapped the bell in sacking and gave it to",
            "<p>Odile.",
            "He wrapped the bell in sacking and gave it to Odile.",
        ),
        ("<p>It was a water-", "<p>mill.", "It was a water-mill."),
        ("<p>他走到河边，看见水", "<p>闸开着。", "他走到河边，看见水闸开着。"),
        ("<p>She <i>lifted</i><p>(Continued on next page)", "<h2>Chapter Three (cont.)</h2><p>it.", "She lifted it."),
        ("<p>She lifted [continued]", "<p>Page 2 of 3<p>(continued) it.", "She lifted it."),
        ("<p>Он открыл<p>Продолжение на следующей странице", "<p>шлюз.", "Он открыл шлюз."),
    ],
)
def test_a_sentence_cut_by_a_page_turn_is_joined(end, start, whole):
    html, text = joined(prose(1) + end, start + prose(2))
    assert text == f"{plain(1)}\n\n{whole}\n\n{plain(2)}"
    assert html.count("<p>") == html.count("</p>") == 17


@pytest.mark.parametrize(
    ("end", "start"),
    [
        ("It held.", "Then it broke."),
        ("* * *", "morning came."),
        ("Strength 14", "She frowned."),
        ("Go.", "“Continued?”"),
    ],
)
def test_whole_paragraphs_stay_apart(end, start):
    assert joined(f"{prose()}<p>{end}", f"<p>{start}")[1] == f"{plain()}\n\n{end}\n\n{start}"


def test_footnotes_come_last_and_keep_apart():
    note = '<span title="A low dam.">weir</span>'
    html, _ = join_parts([read(f"<div>{prose(1)}<p>The {note} was</div>"), read(f"<div><p>no {note}.{prose(2)}</div>")])
    names = re.findall(r' id="([^"]+)"', html)
    assert len(set(names)) == 2
    assert re.findall(r'href="#([^"]+)"', html) == names
    assert "was no weir" in html
    assert html.index("<aside") > html.index(plain(2)[-40:])


@pytest.mark.parametrize(
    ("title", "line", "left"),
    [
        *(
            ("Chapter 3", line, "")
            for line in ("Chapter Three", "第三章", "III", "III.", "CHAPTER 03", "Глава 3", "- 3 -")
        ),
        *(("Chapter 21: Cider", line, "") for line in ("Chapter Twenty-One — Cider", "XXI. Cider", "Cider", "Ch. 21")),
        ("第3章 苹果酒", "第三章　苹果酒", ""),
        ("Cider", "Chapter Three: Cider", ""),
        ("Chapter 3", "Chapter Three: Cider", "Cider"),
        *(
            ("Chapter 3: Cider", line, line)
            for line in ("Three.", "Three geese", "Chapter Four", "“Cider”", "3 days later", "Chapter three was lost.")
        ),
    ],
)
def test_a_line_that_says_the_title_again(title, line, left):
    assert beyond_title(line, title) == left
