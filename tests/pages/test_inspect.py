import pytest

from tests.pages.samples import SITE, chapter_urls, items, plain, prose, source, themed


@pytest.fixture
def saved(tmp_path):
    def save(name, body):
        (tmp_path / name).write_bytes(body)
        return tmp_path / name

    return save


def test_each_file_is_judged_alone(cli, saved):
    chapter = saved("a.html", themed(2, prose()).body)
    contents = saved("b.html", source(f"<ul>{items([1, 2, 3])}</ul>", title="The Weir").body)
    first, second = cli(
        "inspect", chapter, contents, "--url", f"{SITE}/weir/chapter-2", "--url", f"{SITE}/weir/", "--json"
    ).json
    assert (first["kind"], first["text"], first["next"]) == ("chapter", plain(), f"{SITE}/weir/chapter-3")
    assert (second["kind"], second["chapters"]) == ("contents", chapter_urls([1, 2, 3]))


def test_it_says_why_and_tries_selectors(cli, saved):
    page = saved("a.html", themed(2, prose()).body)
    assert "The story is div.leaf" in cli("inspect", page, "--url", SITE).out
    tried = cli("inspect", page, "--url", SITE, "--body", ".leaf", "--drop", "p + p", "--json")
    assert tried.json[0]["text"] == plain(1, 1)


@pytest.mark.parametrize(
    ("body", "more", "cause"),
    [
        (b"%PDF-1.4", (), "is a PDF"),
        (b"", (), "is empty"),
        (b"<p>a", ("--url", SITE), "one --url for each file"),
        (b"<p>a", ("--body", "p >"), "not a CSS selector"),
    ],
)
def test_unusable_input(cli, saved, body, more, cause):
    done = cli("inspect", saved("a.html", body), "--url", SITE, *more)
    assert (done.status, done.out) == (2, "")
    assert cause in done.err
