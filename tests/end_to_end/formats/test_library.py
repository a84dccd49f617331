"""A released library, backup, kept book, rules file and policy still open, and carry on."""

import re

import pytest

from serialist.library.server.accounts import SharedAccounts
from tests.end_to_end.formats.conftest import RELEASES
from tests.end_to_end.formats.stories import CAPTURED, FERRY, LISTED, ORCHARD, ferry_url, orchard_url
from tests.support.postgres import fresh_database
from tests.support.site import Epub


def released_part(now, then):
    """Today's output, without the keys that were added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: released_part(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(released_part, now, then))
    return now


def assert_shows_the_same(library, views):
    for view in views:
        assert released_part(library(*view["command"]), view["output"]) == view["output"], view["command"]


def chapters_in(text, work):
    """The numbers of the chapters whose five paragraphs are all there, in order."""
    return [int(number) for number in re.findall(rf"entry {work}-(\d)-0.*?-\1-1.*?-\1-2.*?-\1-3.*?-\1-4", text, re.S)]


def changes(result):
    return [result[key] for key in ("chapters", "new", "edited", "removed")], [gap["url"] for gap in result["missing"]]


def test_the_library_shows_what_the_release_showed(thawed, said):
    library = thawed("library")
    assert_shows_the_same(library, said["views"])
    assert [hit["url"] for hit in library("search", "long after midnight")] == [ferry_url(2)]
    assert {work["title"]: work["new"] for work in library("status")["works"]} == {FERRY: 5, ORCHARD: 4}
    assert library("check") == {"works": 4, "chapters": 9, "mended": [], "damaged": [], "warnings": []}
    assert_shows_the_same(library, said["views"])


@pytest.mark.parametrize("release", RELEASES[1:], ids=lambda path: path.name)
def test_shelves_repairs_sources_and_the_trash_are_as_they_were_left(thawed, said):
    library = thawed("organised")
    assert_shows_the_same(library, said["organised"])
    library("trash", "restore", ORCHARD)
    assert [each["state"] for each in library("show", ORCHARD)["chapters"]] == ["stored"] * 4


def test_the_backup_restores(thawed, said, tmp_path):
    before, library = (tmp_path / "backup.db").read_bytes(), thawed("empty")
    assert library("restore", "backup.db") == {"works": 4, "chapters": 9, "earlier": None, "damaged": []}
    assert_shows_the_same(library, said["views"])
    assert (tmp_path / "backup.db").read_bytes() == before


def test_the_library_moves_to_postgresql(thawed, said):
    library = thawed("library")
    with fresh_database() as url:
        assert library("admin", "move", url)["switched"]
        assert_shows_the_same(library, said["views"])


def test_the_archive_exports_offline(thawed, tmp_path):
    assert thawed("library").run("export", FERRY, "-o", "ferry.epub").status == 3
    book = Epub(tmp_path / "ferry.epub")
    assert (book.metadata("title"), chapters_in(book.text, "ferry")) == (FERRY, [1, 2, 3, 5, 6])
    assert "long after midnight" in book.text and "Tip jar" not in book.text
    assert [image.get("alt") for image, _ in book.images()].count("The crossing") == 1


def test_the_archived_pages_can_be_read_again(thawed, tmp_path):
    library = thawed("library")
    assert [each["chapters"] for each in library("reextract", FERRY, ORCHARD)["works"]] == [5, 4]
    library.run("export", FERRY, "-o", "ferry.txt")
    text = (tmp_path / "ferry.txt").read_text(encoding="utf-8")
    assert chapters_in(text, "ferry") == [1, 2, 3, 5, 6] and "Tip jar" not in text


@pytest.mark.parametrize("flags", [(), ("--recheck",)], ids=["plain", "recheck"])
@pytest.mark.parametrize("etags", [True, False], ids=["not-modified", "sent-again"])
def test_unchanged_works_update_with_no_change(thawed, said, stories, site, flags, etags):
    library, site.etags = thawed("library"), etags
    for _ in range(2):
        ferry, orchard = library.run("update", FERRY, ORCHARD, *flags, "--json").json["works"]
        assert changes(ferry) == ([5, 0, 0, 0], [ferry_url(4)])
        assert changes(orchard) == ([4, 0, 0, 0], [])
        assert orchard["warnings"] == []
    assert_shows_the_same(library, said["views"])


def test_an_update_fetches_only_what_is_lacking_and_rewrites_the_kept_book(thawed, stories, site, tmp_path):
    identifier = Epub(tmp_path / "kept.epub").metadata("identifier")
    stories.ferry_length, stories.orchard_length, stories.refused = 7, 5, set()
    library = thawed("library")
    ferry, orchard = library("update", FERRY, ORCHARD)["works"]
    assert (changes(ferry), changes(orchard)) == (([7, 2, 0, 0], []), ([5, 1, 0, 0], []))
    assert [each["url"] for each in library("show", ORCHARD)["chapters"]] == list(map(orchard_url, range(1, 6)))
    assert {ferry_url(2), orchard_url(2), f"{LISTED}/map.png"}.isdisjoint(each.target for each in site.log)
    kept = Epub(tmp_path / "kept.epub")
    assert (kept.metadata("identifier"), chapters_in(kept.text, "ferry")) == (identifier, [1, 2, 3, 4, 5, 6, 7])
    assert "Tip jar" not in kept.text and "The crossing" in [image.get("alt") for image, _ in kept.images()]


def test_the_rules_file_imports(thawed):
    library = thawed("empty")
    assert sorted(library("rules", "import", "rules.json")["hosts"]) == ["annals.example", "ferry.example"]
    assert library("override", LISTED)["drop"] == ["p.plug"]
    page = library("capture", f"{CAPTURED}/reed-pipes/9", "--title", "Reed Pipes - Chapter 9 | Annals")
    assert (page["work_title"], page["chapter"]) == ("Reed Pipes", "Chapter 9")


def test_the_server_keeps_its_policy_and_its_tokens(thawed, said):
    server = thawed("server")
    assert released_part(server("policy", "show"), said["policy"]) == said["policy"]
    assert server("policy", "diff", "policy.toml", "policy.toml")["reasons"] == []
    assert server("policy", "publish", "policy.toml")["published"] is False
    [ann] = [user for user in server("admin", "list")["users"] if user["name"] == "ann"]
    with server.open() as context:
        assert SharedAccounts(context).for_token(said["token"], writing=True).actor.user == ann["id"]
