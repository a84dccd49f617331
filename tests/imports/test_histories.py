"""Exported histories give only their serials, and a reader's own lists come in whole."""

import json
import sqlite3
import zipfile
from contextlib import closing
from datetime import UTC, datetime

import pytest

READING = [(f"https://ink.example/salt-road/chapter-{n}", f"Chapter {n} - The Salt Road") for n in (1, 2, 3)]
PRIVATE = [
    ("https://bank.example/statement?session=8f2c", "Your statement"),
    ("https://ink.example/messages/88", "About your rent"),
    ("https://ink.example/search?q=rent", "Search"),
    ("file:///home/me/rent.pdf", "rent.pdf"),
]
VISITS = [(url, title, 1_700_000_000 + at) for at, (url, title) in enumerate(READING + PRIVATE)][::-1]
PASSWORDS = "Title,URL,Username,Password,Notes,OTPAuth\nBank,https://bank.example/,me,hunter2,rent,\n"


def iso(time):
    return datetime.fromtimestamp(time, UTC).strftime("%Y-%m-%dT%H:%M:%S.000Z")


def rows(shape):
    return [shape(*visit) for visit in VISITS]


def table(header, shape):
    return "\r\n".join([header, *rows(shape)])


TAKEOUT = rows(lambda url, title, time: {"url": url, "title": title, "time_usec": time * 10**6})
FRAME = {"url": "https://ink.example/ad", "title": "", "time_usec": 1_700_000_000_000_000}
EXPORTS = {
    "Takeout": json.dumps({"Browser History": [*TAKEOUT, FRAME | {"page_transition": "AUTO_SUBFRAME"}]}, indent=2),
    "Takeout as lines": "\n".join(map(json.dumps, TAKEOUT)),
    "Safari": json.dumps(
        {"metadata": {"data_type": "history"}, "history": [*TAKEOUT, FRAME | {"destination_url": READING[0][0]}]}
    ),
    "My Activity": json.dumps(
        rows(
            lambda url, title, time: {
                "title": f"Visited {title}",
                "titleUrl": f"https://search.example/url?q={url}&usg=A",
                "time": iso(time),
            }
        )
    ),
    "an extension's JSON": json.dumps(
        rows(lambda url, title, time: {"url": url, "title": title, "lastVisitTime": time * 1e3, "typedCount": 0})
    ),
    "Edge": table("\ufeffDateTime,NavigatedToUrl,PageTitle", lambda url, title, time: f"{iso(time)},{url},{title}"),
    "a viewer's TSV": table("URL\tTitle\tVisit Time\tVisit Count", lambda *row: "\t".join(map(str, (*row, 1)))),
    "plain columns, with searches": table("Timestamp,URL,Title", lambda url, title, time: f"{time},{url},{title}")
    + "".join(f"\n1700000000,https://search.example/search?q=rent+{n},rent" for n in range(3)),
}


def assert_only_serials(cli, path):
    run = cli("import", path, "--json")
    assert (run.status, run.json["skipped"]) == (0, [])
    assert "rent" not in run.out + run.err
    captures = cli("captures", "--json").json
    assert sorted((each["url"], each["title"], each["time"]) for each in captures) == sorted(VISITS[-3:])


@pytest.mark.parametrize("name", EXPORTS)
def test_an_exported_history_gives_only_its_serials(cli, tmp_path, name):
    (tmp_path / "export").write_text(EXPORTS[name], encoding="utf-8")
    assert_only_serials(cli, tmp_path / "export")
    assert cli("follow", tmp_path / "export").status == 2


def test_a_zip_gives_its_histories_and_nothing_else(cli, tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("Export/Verlauf.json", EXPORTS["Safari"])
        archive.writestr("Export/Passwords.csv", PASSWORDS)
        archive.writestr("Export/Extensions.json", '{"extensions": [{"name": "rent", "url": "https://a.example/"}]}')
        archive.writestr("__MACOSX/._Verlauf.json", b"\0\5\x16\7\0\0\0")
    assert_only_serials(cli, tmp_path / "export.zip")


def test_safaris_database_gives_only_its_serials(cli, tmp_path):
    with closing(sqlite3.connect(tmp_path / "History.db")) as database, database:
        database.execute("CREATE TABLE history_items (id INTEGER PRIMARY KEY, url)")
        database.execute("CREATE TABLE history_visits (history_item, visit_time, title, redirect_destination)")
        for at, (url, title, time) in enumerate(VISITS):
            database.execute("INSERT INTO history_items VALUES (?, ?)", (at, url))
            database.execute("INSERT INTO history_visits VALUES (?, ?, ?, NULL)", (at, time - 978_307_200, title))
    assert_only_serials(cli, tmp_path / "History.db")


def test_saved_passwords_are_refused(cli, tmp_path):
    (tmp_path / "list.csv").write_text(PASSWORDS)
    run = cli("import", tmp_path / "list.csv")
    assert (run.status, "passwords" in run.err, cli("captures", "--json").json) == (2, True, [])


def test_a_bad_row_is_named_only_on_a_site_that_is_kept(cli, tmp_path):
    bad = "\nsoon,https://ink.example/salt-road/chapter-4,Four\nlater,https://bank.example/,Bank"
    (tmp_path / "export").write_text(EXPORTS["Edge"] + bad, encoding="utf-8")
    run = cli("import", tmp_path / "export", "--json")
    assert (run.status, ["soon" in each["reason"] for each in run.json["skipped"]]) == (3, [True])


@pytest.mark.parametrize("header", ["url,title,time", "Link,Name,Visited at", None])
def test_a_readers_own_list_comes_in_whole(cli, tmp_path, header):
    own = [(f"https://{name}.example/about", name, 1_700_000_000) for name in "abc"]
    lines = [json.dumps(dict(zip(("url", "title", "time"), row, strict=True))) for row in own]
    lines = [header, *(",".join(map(str, row)) for row in own)] if header else lines
    (tmp_path / "history").write_text("\n".join(lines))
    assert cli("import", tmp_path / "history", "--json").json["imported"] == 3
    (tmp_path / "again").write_text(cli("captures", "--json").out)
    assert cli("import", tmp_path / "again", "--json").json["found"] == 3


def test_a_database_that_only_resembles_a_browsers_is_refused_with_what_it_lacks(cli, tmp_path):
    with closing(sqlite3.connect(tmp_path / "History")) as database:
        database.executescript("CREATE TABLE urls (id, url); CREATE TABLE visits (id, url)")
    run = cli("import", tmp_path / "History")
    assert (run.status, "no such column" in run.err) == (2, True)
