"""From a history, only reading is kept."""

import pytest

from serialist.imports.serial_sites import judge_sites
from serialist.model.captures import NewCapture


def is_serial(path, title, numbers=(11, 12, 13, 14), others=()):
    pages = [(path.format(n=n, id=n * 7919 % 1000), title.format(n=n, name="ABCDEFGHIJ"[n % 10] * 4)) for n in numbers]
    [verdict] = judge_sites(NewCapture(f"https://site.example{path}", title) for path, title in [*pages, *others])
    return verdict.is_serial


@pytest.mark.parametrize(
    ("path", "title"),
    [
        ("/fiction/88/salt/chapter/{id}/x", "{name} - The Salt Road | Quill Harbour"),
        ("/read/{id}", "Chapter {n}: {name}"),
        ("/book/3/{id}.html", "第{n}章 {name}_墨香阁"),
        ("/viewer?no={id}", "소금길 {n}화"),
        ("/t/{id}", "Глава {n}. {name}"),
        ("/n4412ab/{n}/", "塩の道 - {name}"),
        ("/2017/03/{n}/1-{n}/", "1.{n} – The Salt Road"),
        ("/?p={id}", "Low Water 3.{n} | Salt"),
        ("/{n}/", "Strips: {name}"),
    ],
)
def test_serials_are_kept(path, title):
    assert is_serial(path, title, others=[("/", "Home"), ("/search?q=salt", "Search")])


@pytest.mark.parametrize(
    ("path", "title"),
    [
        ("/search?q=salt+road+chapter+{n}", "salt road chapter {n} - Search"),
        ("/mail/u/0/?m={id}", "Inbox ({n}) - Mail"),
        ("/acme/widget/issues/{n}", "{name} · Issue #{n} · acme/widget"),
        ("/acme/widget/pull/{n}", "Fix {name} by someone · Pull Request #{n}"),
        ("/shoes?page={n}", "Shoes - Page {n}"),
        ("/account/statements/{n}", "Statement {n} - Bank"),
        ("/watch?v=x{id}", "Chapter {n} walkthrough"),
        ("/news/2024/03/{n}/{id}", "{name} resigns - News"),
        ("/wiki/Chapter_{n}", "Chapter {n} - Encyclopedia"),
        ("/docs/3.{n}/library/", "The standard library — 3.{n} documentation"),
        ("/calendar/2024/3/{n}", "Calendar - March {n}, 2024"),
        ("/portal/visit/{n}", "Patient portal"),
    ],
)
def test_the_rest_of_life_is_left_out(path, title):
    assert not is_serial(path, title)


def test_a_few_mentions_do_not_bring_in_a_whole_news_site():
    news = [(f"/story/{word}", f"{word} in the news") for word in "abcdefghijklmnopqrst"]
    assert not is_serial("/story/{id}", "{name} files for Chapter 11", numbers=(1, 5), others=news)


def test_one_page_is_enough_only_when_title_and_address_agree():
    assert is_serial("/salt/chapter-{n}", "Chapter {n}", numbers=[4])
    assert not is_serial("/business/{id}", "Airline files for Chapter 11", numbers=[4])
