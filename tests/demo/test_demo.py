import tomllib
from importlib.resources import files

from selectolax.lexbor import LexborHTMLParser

from tests.support.site import Epub


def test_the_demo_leaves_the_whole_story_and_touches_no_library(cli, home, tmp_path, site, monkeypatch):
    monkeypatch.setenv("http_proxy", site.url("", "127.0.0.1"))
    monkeypatch.setenv("SERIALIST_BOOKS_FOLDER", str(tmp_path / "shelf"))
    assert cli("demo").status == cli("demo").status == 0
    assert [path.name for path in tmp_path.iterdir()] == ["The Tide Clock.epub"]
    assert site.log == []
    story = tomllib.loads((files("serialist.demo") / "story.toml").read_text(encoding="utf-8"))
    text = "".join(Epub("The Tide Clock.epub").text.split())
    places = [text.index("".join(LexborHTMLParser(chapter["text"]).text().split())) for chapter in story["chapters"]]
    assert places == sorted(places)
    assert "comment" not in text


def test_the_book_can_be_named(cli, tmp_path):
    [result] = cli("demo", "-o", "try.epub", "--json").json["works"]
    assert (result["file"], result["chapters"]) == (str(tmp_path / "try.epub"), 5)
