"""The scorer, on a tiny invented folder."""

import json
import subprocess
import sys
from pathlib import Path
from random import Random

import httpx
import pytest

from evaluation.__main__ import main
from evaluation.epub import BookChapter
from evaluation.labels import PageLabel, SiteLabel, is_set_aside
from evaluation.pages import judge
from evaluation.site_server import SiteFiles, serving
from evaluation.sites import book_fault
from tests.support.site.prose import paragraph

ROOT = Path(__file__).parents[2]
TUNING, ASIDE = "reeds.example", "moths.example"
ADVERT = "Read it all first at some other place today."
DOUBT = {"code": "odd", "url": "", "message": "It looks odd."}


def story(number):
    random = Random(number)
    return [paragraph(random, sentences=4) for _ in range(10)]


def chapter(number, last=3):
    text = "".join(f"<p>{line}</p>" for line in story(number))
    links = [(number - 1, "Previous"), (number + 1, "Next")]
    bar = " ".join(f'<a href="https://real.example/b/{to}.html">{word}</a>' for to, word in links if 0 < to <= last)
    head = f"<title>Chapter {number} - Reed Pipes</title><h1>Chapter {number}</h1>"
    return f'<!doctype html>{head}<article>{text}<p class="ad" hidden>{ADVERT}</p></article><nav>{bar}</nav>'


def page_label(**changes):
    known = {"file": "2.html", "host": TUNING, "url": "https://real.example/b/2.html", "kind": "chapter"}
    return known | {"body_css": "article", "drop_css": ".ad", "next": "https://real.example/b/3.html"} | changes


def site_label(**changes):
    known = {"name": TUNING, "kind": "text", "title": "Reed Pipes", "mount": "/b/", "origins": ["https://real.example"]}
    order = [f"/b/{number}.html" for number in (1, 2, 3)]
    return known | {"start": order[1], "order": order, "body_css": "article", "drop_css": ".ad"} | changes


def write_labels(path, *labels):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f"{json.dumps(label)}\n" for label in labels))


@pytest.fixture
def folder(tmp_path):
    """The set-aside site has a fourth chapter to which nothing leads."""
    for name, length in ((TUNING, 3), (ASIDE, 4)):
        (tmp_path / "sites" / name).mkdir(parents=True)
        for number in range(1, length + 1):
            (tmp_path / "sites" / name / f"{number}.html").write_text(chapter(number), encoding="utf-8")
    longer = site_label(name=ASIDE, order=[*site_label()["order"], "/b/4.html"], title="Another")
    write_labels(tmp_path / "sites/sites.jsonl", site_label(), longer)
    pages = (page_label(), page_label(next=None), page_label(file="empty.html"), page_label(host=ASIDE, next=None))
    write_labels(tmp_path / "pages/pages.jsonl", *pages)
    (tmp_path / "pages/2.html").write_text(chapter(2), encoding="utf-8")
    (tmp_path / "pages/empty.html").touch()
    return tmp_path


def lines(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def in_a_process(*arguments):
    done = subprocess.run([sys.executable, *map(str, arguments)], cwd=ROOT, capture_output=True, text=True, check=False)
    if "Add `--only pages`" in done.stderr:
        pytest.skip("network namespaces are not allowed here")
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_about_a_third_is_set_aside():
    assert (is_set_aside(TUNING), is_set_aside(ASIDE)) == (False, True)
    assert 300 < sum(is_set_aside(f"site-{number}") for number in range(1000)) < 367


def test_pages_are_reported_by_host_and_those_set_aside_only_in_total(folder, capsys):
    assert main([str(folder), "--only", "pages"]) == 0
    printed = capsys.readouterr().out
    assert {
        f"{TUNING} 1/3 33% 1 1 0 -",
        "Set aside, in all 0/1 0% 0 1 0 -",
        "Text 2/3 67% 1/1 100%",
        "2.html: wrong next, IN SILENCE",
    } <= set(lines(printed))
    assert ASIDE not in printed and printed.count("IN SILENCE") == 1
    assert main([str(folder), "--only", "pages", "--all-aside"]) == 0
    printed = capsys.readouterr().out
    assert "Set aside, in all 1/4 25% 1 2 0 -" in lines(printed) and TUNING not in printed and ".html" not in printed


def test_sites_are_got_and_judged(folder):
    printed = in_a_process("-m", "evaluation", folder, "--only", "sites")
    assert {f"{TUNING} 1/1 100% 0 0 0 1/1 100%", "Set aside, in all 0/1 0% 0 1 0 0/1 0%"} <= set(lines(printed))
    assert ASIDE not in printed


def test_only_loopback_is_left():
    program = "import evaluation.network as n; n.keep_to_loopback(); print(*open('/proc/net/route'), sep='')"
    assert lines(in_a_process("-c", program).strip())[1:] == []


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--name", ASIDE), "only in the total"),
        (("--name", TUNING, "--part", "aside"), "No page or site is left"),
        (("--only", "pages", "--command", "no-such-serialist"), "Can't run"),
        (("--only", "pages", "--command", f"'{sys.executable}' -c pass"), "not a working Serialist"),
        (("nowhere",), "has no labels"),
    ],
)
def test_a_wrong_call_is_explained(folder, capsys, arguments, words):
    assert main([str(folder), *arguments]) == 2
    assert words in capsys.readouterr().err


def test_a_bad_label_is_named_with_its_line(folder, capsys):
    write_labels(folder / "pages/pages.jsonl", page_label(), page_label(body_css=None))
    assert main([str(folder)]) == 2
    assert "pages.jsonl, line 2: a chapter needs" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("label", "seen", "fault"),
    [
        ({}, {}, None),
        ({}, {"text": " ".join(story(2)[1:])}, "wrong text"),
        ({}, {"text": " ".join([*story(2), story(1)[0]])}, "wrong text"),
        ({}, {"text": " ".join([*story(2), ADVERT])}, "wrong text"),
        ({"optional_css": ".ad"}, {"text": " ".join([*story(2), ADVERT])}, None),
        ({}, {"next": None}, "wrong next"),
        ({"next_also": [None]}, {"next": None}, None),
        ({"images": ["https://a/1", "https://a/2"]}, {"images": ["https://a/1"]}, "wrong comic"),
        ({"image": "https://a/%31"}, {"images": ["http://a/1", "https://a/2"]}, None),
        ({"kind": "contents", "chapters": ["1", "2"]}, {"chapters": ["2", "1"]}, "wrong contents"),
        ({"kind": "contents", "chapters": ["1", "2"], "teaser_chapters": ["9"]}, {"chapters": ["9", "1", "2"]}, None),
        ({"missing": "the story"}, {}, "lacks the story"),
    ],
)
def test_a_page_is_judged_and_a_doubt_is_either_apt_or_needless(label, seen, fault):
    label = PageLabel(**page_label(**label))
    seen = {"kind": "chapter", "text": " ".join(story(2)), "next": "http://real.example/b/3.html"} | seen
    silent, doubted = (judge(label, chapter(2).encode(), seen | {"doubts": given}) for given in ([], [DOUBT]))
    assert (silent.fault, silent.said, silent.is_needless) == (fault, None, False)
    assert (doubted.said, doubted.is_needless) == (DOUBT["message"], not fault and label.kind == "chapter")


def test_names_are_compared_by_their_words():
    label = PageLabel(**page_label(title="Low Water", work_title="Reed Pipes", author="Ann Lee", author_also=["Ann"]))
    checks = judge(label, b"", {"title": "LOW water!", "work_title": "Posts", "author": "Ann"}).checks
    assert [checks[key] for key in ("title", "work_title", "author")] == [True, False, True]


def shown(*numbers):
    return [{"url": f"http://here/b/{number}", "title": f"Chapter {number}", "state": "stored"} for number in numbers]


@pytest.mark.parametrize(
    ("numbers", "change", "fault"),
    [
        ((1, 2, 3), list, "None"),
        ((1, 2, 3, 7), list, "None"),
        ((1, 2), list, "chapters: 1 lacking (such as /b/3.html)"),
        ((1, 2, 3, 8), list, "chapters: 1 foreign"),
        ((3, 2, 1), list, "chapters: out of order"),
        ((1, 2, 2, 3), list, "chapters: repeated"),
        ((1, 2, 3), lambda text: text[:3], "text:"),
        ((1, 2, 3), lambda text: [*text, *[ADVERT] * 20], "text:"),
    ],
)
def test_a_book_is_judged(folder, numbers, change, fault):
    site = SiteFiles(SiteLabel(**site_label(optional=["/b/7"])), folder / "sites" / TUNING)
    book = [BookChapter(" ".join([f"Chapter {number}", *change(story(number))]), []) for number in numbers]
    assert str(book_fault(site, shown(*numbers), book)).startswith(fault)


@pytest.mark.parametrize(
    ("names", "fault"), [("abc", None), ("acb", "pictures: out of order"), ("abxc", "1 stray pictures")]
)
def test_a_comic_is_judged_by_the_pictures_that_were_served(folder, names, fault):
    files = folder / "sites" / TUNING
    (files / "pictures.txt").write_text("".join(f"/b/{name}.jpg\t40\t60\n" for name in "abcx"))
    site = SiteFiles(SiteLabel(**site_label(kind="comic", images=[f"/b/{name}.jpg" for name in "abc"])), files)
    with serving(site) as address:
        first, second, *rest = (httpx.get(f"{address}/b/{name}.jpg").content for name in names)
    assert book_fault(site, shown(1, 2, 3), [BookChapter("", each) for each in ([first], [second], rest)]) == fault


def test_a_site_is_served_like_a_static_host(folder):
    files = folder / "sites" / TUNING
    (files / "about").mkdir()
    (files / "about/index.html").write_text(r'"https:\/\/real.example\/b"')
    site = SiteFiles(SiteLabel(**site_label()), files)
    with serving(site) as address, httpx.Client(base_url=address) as client:
        assert f'href="{address}/b/3.html"' in client.get("/b/2").text
        assert client.get("/b/about").headers["Location"] == "/b/about/"
        assert json.loads(client.get("/b/about/").text) == f"{address}/b"
        for path in ("/2.html", "/b/9.html", "/b/%2e%2e/sites.jsonl", f"/b/{'x' * 999}"):
            assert client.get(path).status_code == 404, path
