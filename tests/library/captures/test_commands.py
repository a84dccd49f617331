import json
import sys

import click
import pytest

from serialist.library.captures.rules import editing, saving, suggestions
from serialist.library.captures.rules.model.coordinator import coordinator_of
from serialist.library.catalogue import overrides
from serialist.model.pages import Overrides
from tests.support.captured_sites import CONTENTS, FURNITURE, HOST, NOVELS, accept_all, add, library_of

MARKS = ("--work", "Salt Road", "--chapter", "Chapter 10: Debts")


@pytest.fixture(autouse=True)
def history(context):
    add(context, NOVELS + FURNITURE + CONTENTS)


def test_capture_and_captures_give_the_same_keys(cli):
    page = cli("capture", f"{HOST}/series/a/1", "--title", "One\x1b[2J", "--json").json
    assert page.keys() >= {"url", "title", "work", "work_title", "chapter", "rank"}
    assert page in cli("captures", "--host", f"https://www.{HOST}/", "--json").json
    assert "\x1b" not in cli("captures").out
    assert cli("captures", "--host", "other.example", "--json").json == []


def test_every_reading_is_listed_and_a_page_stays_one_chapter(cli, context):
    accept_all(context)
    cli("capture", f"{HOST}{NOVELS[1][1]}#again", "--title", NOVELS[1][0])
    first, second = (each for each in cli("captures", "--json").json if each["chapter"] == "Chapter 2: Ash")
    assert first["time"] < second["time"] and first["url"] != second["url"] and first["rank"] == second["rank"] == 2
    assert len(cli("show", "Salt Road", "--json").json["chapters"]) == 3


def test_suggest_shows_and_accept_saves(cli, context):
    (offer,) = cli("rules", "suggest", HOST, "--json").json
    assert offer == {"host": HOST, "title_rule": "{chapter} - {work} | …", "url_rule": "/series/{work}/{chapter}"}
    assert "Not a chapter (4 pages)" in cli("rules", "suggest", HOST).out
    assert set(library_of(context)) == {None}
    assert cli("rules", "suggest", "--all", "--accept", "--json").json == [offer]
    assert cli("rules", "suggest", "--all", "--json").json == []
    assert cli("rules", "show", HOST, "--json").json["work_count"] == 2
    assert HOST in cli("rules", "show").out
    assert cli("rules", "undo", HOST, "--json").json["title_rule"] is None


def test_teach_shows_the_projection_and_saves_only_when_confirmed(cli, context):
    refused = cli("rules", "teach", HOST, *MARKS)
    assert refused.status == 2 and "Night Ferry (2 pages)" in refused.out and "--yes" in refused.err
    assert not cli("rules", "teach", HOST, *MARKS, "--dry-run", "--json").json["saved"]
    assert set(library_of(context)) == {None}
    assert cli("rules", "teach", HOST, *MARKS, "--yes").status == 0
    assert set(library_of(context)) == {None, "Salt Road", "Night Ferry"}


def test_teach_asks_on_a_terminal(cli, context, monkeypatch):
    answers = iter(["Salt Road", "", "salt-road", "chapter-10"])
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr(click, "prompt", lambda *_, **__: next(answers))
    monkeypatch.setattr(click, "confirm", lambda *_, **__: True)
    assert cli("rules", "teach", HOST).status == 0
    assert library_of(context)["Salt Road"] == ["prologue", "chapter-2", "chapter-10"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("teach", HOST), "Say what to mark"),
        (("teach", HOST, "--work", "Nothing"), "is not in the title"),
        (("teach", HOST, "--work", "a"), "occurs 4 times"),
        (("teach", HOST, "--work", "Salt Road", "--yes"), "--unsettled"),
        (("teach", HOST, "--work", "Salt Road", "--chapter", "Road"), "must be apart"),
        (("teach", HOST, "--page", f"{HOST}/nowhere", *MARKS), "not a captured page"),
        (("suggest", "unknown.example"), "No page of unknown.example"),
        (("suggest",), "--all"),
        (("show", "not a host"), "not a host name"),
        (("undo", HOST), "no change to undo"),
        (("export", HOST), "no rules or overrides"),
    ],
)
def test_a_wrong_call_names_its_cause(cli, arguments, cause):
    done = cli("rules", *arguments)
    assert done.status == 2 and cause in done.err


def test_merge_and_split(cli, context):
    accept_all(context)
    assert cli("merge", "Salt", "Night", "--json").json["title"] == "Salt Road"
    assert len(cli("split", "Salt", "--json").json["works"]) == 2
    assert cli("split", "Salt", "Prologue", "--title", "Extras").status == 0
    assert library_of(context)["Extras"] == ["prologue"]
    assert cli("merge", "Salt", "Salt Road").status == cli("split", "Night", "1", "2", "--title", "All").status == 2


@pytest.fixture
def shared(cli, context, tmp_path):
    accept_all(context)
    cli("rules", "teach", HOST, "--aside", f"{HOST}{NOVELS[2][1]}", "--yes")
    overrides.save(context, HOST, Overrides(body=".story", drop=(".advert",)))
    cli("rules", "export", HOST, "-o", tmp_path / "site.json")
    return tmp_path / "site.json"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_rules_and_overrides_go_to_another_reader_without_pages(cli, shared, tmp_path, monkeypatch, encoding):
    text = shared.read_text()
    assert "prologue" not in text and "salt" not in text.lower()
    shared.write_text(text, encoding=encoding, newline="\r\n")
    monkeypatch.setenv("SERIALIST_HOME", str(tmp_path / "other"))
    for _ in range(2):
        assert cli("rules", "import", shared, "--json").json == {"hosts": [HOST]}
    assert len(cli("rules", "show", HOST, "--json").json["versions"]) == 1
    assert cli("capture", f"{HOST}{NOVELS[0][1]}", "--title", NOVELS[0][0], "--json").json["work_title"] == "Salt Road"
    assert cli("rules", "export", HOST).json == json.loads(text)


@pytest.mark.parametrize("is_changed_since", [False, True])
def test_undo_brings_back_the_overrides_that_an_import_replaced(cli, context, shared, is_changed_since):
    own, later = Overrides(body=".mine", next=".onward"), Overrides(body=".later")
    overrides.save(context, HOST, own)
    cli("rules", "import", shared)
    assert overrides.of_host(context, HOST).body == ".story"
    if is_changed_since:
        overrides.save(context, HOST, later)
    assert cli("rules", "undo", HOST).status == 0
    assert overrides.of_host(context, HOST) == (later if is_changed_since else own)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"sites": [', '"sites": [[', "not valid JSON"),
        ("serialist-sites", "other", "not a file of site rules"),
        ('"format": 1', '"format": 2', "newer Serialist"),
        ('"stretch": 0', '"stretch": 9', "damaged"),
        ('".story"', "7", "damaged"),
        ('"contents_url": null', '"contents_url": "https://other.example/"', "another host"),
    ],
)
def test_a_bad_file_imports_nothing(cli, shared, tmp_path, monkeypatch, old, new, cause):
    shared.write_text(shared.read_text().replace(old, new))
    monkeypatch.setenv("SERIALIST_HOME", str(tmp_path / "other"))
    done = cli("rules", "import", shared)
    assert done.status == 2 and cause in done.err
    assert cli("rules", "export", HOST).status == 2


def test_an_editor_session_from_suggestion_to_save(context):
    coordinator_of(context).activate(context).join()
    assert suggestions.has_suggestion(context, HOST)
    view = editing.open_editor(context, HOST)
    assert view.title.is_suggested and view.projection.work_count == 2
    assert "".join(chip.lead + chip.text for chip in view.url.chips) == NOVELS[0][1]
    for side in ("title", "url"):
        editing.clear(context, view.session, side)
    assert not suggestions.has_suggestion(context, HOST)
    view = editing.open_editor(context, HOST)
    assert not view.is_changed and view.is_suggestion_ready
    assert editing.suggest(context, view.session).is_changed
    assert saving.site_detail(context, HOST).versions == ()
    assert not editing.save(context, view.session).is_changed
    assert "Salt Road" in library_of(context)


def test_saving_over_a_change_made_elsewhere_is_refused(context):
    view = editing.open_editor(context, HOST)
    accept_all(context)
    with pytest.raises(editing.InputError, match="changed elsewhere"):
        editing.save(context, view.session)
