"""How the commands and the Python API show doubts."""

from dataclasses import replace

import pytest

import serialist
from serialist.library.download import inspection
from serialist.model.pages import Page
from serialist.pages import read as page_reader
from tests.support.doubting import DEAD, LATE, documents, end_downloads_with, store
from tests.support.site import Serial

LOSS = {"url": LATE.url, "reason": LATE.message}


@pytest.fixture
def serial(site):
    return Serial(site, 3)


@pytest.fixture
def work(cli, context, serial):
    work = cli("get", serial.url(1), "--json").json["works"][0]["work"]
    store(context, work, LATE, DEAD)
    return work


def said_once(done, *given):
    return all((done.out + done.err).count(doubt.message) == 1 for doubt in given)


def test_a_sound_work_has_none_anywhere(cli, serial):
    assert cli("get", serial.url(1), "--json").json["works"][0]["doubts"] == []
    assert cli("show", serial.title, "--json").json["doubts"] == cli("doubts", "--json").json == []
    assert cli("doubts").out == "There are no doubts.\n"
    assert all("doubt" not in done.out + done.err for done in (cli("update"), cli("status"), cli("show", serial.title)))


def test_get_names_them_for_programs(cli, serial, monkeypatch):
    end_downloads_with(monkeypatch, LATE, DEAD)
    done = cli("get", serial.url(1), "--json")
    [result] = done.json["works"]
    assert (done.status, result["doubts"], result["missing"]) == (3, documents(LATE, DEAD), [LOSS])
    assert result["warnings"] == [LATE.message, DEAD.message]


@pytest.mark.parametrize(("doubt", "status", "verdict"), [(LATE, 3, "is probably not whole"), (DEAD, 0, "may not be")])
def test_a_get_with_a_doubt_does_not_read_like_a_success(cli, serial, monkeypatch, doubt, status, verdict):
    end_downloads_with(monkeypatch, doubt, warning="The cover is a guess.")
    done = cli("get", serial.url(1))
    assert (done.status, said_once(done, doubt)) == (status, True)
    assert f"3 chapters, 3 new. It {verdict}" in done.out
    assert "The cover is a guess." in done.err and "doubts dismiss" in done.err and "Missing" not in done.err
    again = cli("update")
    assert (again.out, said_once(again, doubt)) == ("1 work unchanged, 1 with doubts.\n", True)


def test_watch_names_them(cli, serial, monkeypatch):
    end_downloads_with(monkeypatch, LATE)
    cli("follow", serial.url(1))
    done = cli("watch", "--once", "--json")
    assert (done.status, done.json["works"][0]["doubts"], done.err.count(LATE.message)) == (3, documents(LATE), 1)


def test_stored_doubts_are_shown_once_by_each_command(cli, work):
    assert cli("unfollow", work).status == 0
    for command in (("show", work), ("status",), ("export", work), ("doubts",), ("doubts", work)):
        assert said_once(cli(*command), LATE, DEAD), command
    [status] = cli("status", "--json").json["works"]
    assert (status["doubts"], status["missing"]) == (documents(LATE, DEAD), [LOSS])
    assert (
        cli("show", work, "--json").json["doubts"] == cli("export", work, "--json").json["doubts"] == status["doubts"]
    )


def test_they_are_listed_for_one_work_or_for_all(cli, site, context, work, serial):
    other = cli("get", Serial(site, 2, seed=1, title="Zinc").url(1), "--json").json["works"][0]["work"]
    store(context, other, DEAD)
    ours = [{"work": work, "title": serial.title} | each for each in documents(LATE, DEAD)]
    assert cli("doubts", serial.title, "--json").json == cli("doubts", "--json", work).json == ours
    assert cli("doubts", "--json").json == [*ours, {"work": other, "title": "Zinc"} | documents(DEAD)[0]]


def test_they_are_dismissed_by_code_or_all_at_once(cli, work):
    assert cli("doubts", "dismiss", work, LATE.code, "--json").json["dismissed"] == documents(LATE)
    [status] = cli("status", "--json").json["works"]
    assert (status["doubts"], status["missing"]) == (documents(DEAD), [])
    assert cli("doubts", "dismiss", work).out.startswith("Dismissed 1 doubt")
    assert cli("doubts", "--json").json == cli("doubts", "dismiss", work, "--json").json["dismissed"] == []


def test_a_wrong_name_or_code_dismisses_nothing(cli, work):
    for arguments, words in (
        (("dismiss", work, "typo"), "It has starts_late, dead_link."),
        (("dismiss", "nothing"), "No work matches"),
        (("dismiss",), "Missing argument"),
        (("nothing",), "No work matches"),
    ):
        done = cli("doubts", *arguments)
        assert (done.status, words in done.err) == (2, True), arguments
    assert len(cli("doubts", "--json").json) == 2


def test_a_flood_of_doubts_is_cut_short_and_cannot_steer_the_terminal(cli, context, work):
    store(context, work, *(replace(DEAD, message=f"Link {number}\x1b[2J is dead.") for number in range(30)))
    shown = cli("status").out
    assert (shown.count("is dead"), "and 10 more" in shown, "\x1b" in shown) == (20, True, False)
    assert cli("doubts", work).out.count("is dead") == 30


def test_doubts_and_dismissals_outlast_a_backup_and_a_check_but_not_their_work(cli, context, work):
    cli("doubts", "dismiss", work, LATE.code)
    cli("backup", "saved.db")
    cli("remove", work, "--forever", "--yes")
    assert cli("doubts", "--json").json == []
    assert cli("restore", "saved.db", "--yes").status == cli("check").status == 0
    assert cli("show", work, "--json").json["doubts"] == documents(DEAD)
    assert store(context, work, LATE, DEAD) == [DEAD]


def test_the_python_api_has_them(serial, monkeypatch):
    end_downloads_with(monkeypatch, LATE)
    with serialist.open_library() as library:
        result = library.get(serial.url(1))
        assert result.doubts == library.show(result.work).doubts == library.update()[0].doubts == (LATE,)


def test_an_inspected_page_has_its_own(cli, tmp_path, monkeypatch):
    for module in (page_reader, inspection):
        monkeypatch.setattr(module, "read_page", lambda source, **_: Page(source.url, "chapter", doubts=(DEAD,)))
    (tmp_path / "a.html").write_text("<p>Text")
    assert cli("inspect", "a.html", "--url", DEAD.url, "--json").json[0]["doubts"] == documents(DEAD)
    assert said_once(cli("inspect", "a.html", "--url", DEAD.url), DEAD)
    assert serialist.inspect_page("<p>Text", DEAD.url).doubts == (DEAD,)
