"""Secrets that an earlier release stored, or still sends."""

import json
import platform
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

import loro

from serialist.model.intent import Note
from serialist.store import intent
from tests.end_to_end.secrets.freeze import STORED
from tests.end_to_end.secrets.locked import SECRET, behind_a_proxy, tables_holding, unpacked
from tests.support.site import Site
from tests.support.site.books import Epub
from tests.support.synced_libraries import form_group, rounds


def thaw(folder):
    with zipfile.ZipFile(STORED) as archive:
        archive.extractall(folder)
    for path in folder.glob("*/sync/*.key"):
        here = {"location": str(folder / "shared"), "machine": platform.node(), "path": path.resolve().as_uri()}
        path.write_text(json.dumps(json.loads(path.read_text()) | here))
    with closing(sqlite3.connect(folder / "laptop/library.db")) as database, database:
        database.execute("UPDATE book_files SET path = ?", [quote(str(folder / "kept.epub"))])


def is_in_the_history(device):
    """A replica's snapshots are compressed, so they are read as the changes that they hold."""
    with closing(sqlite3.connect(device.home / "library.db")) as database:
        for (snapshot,) in database.execute("SELECT snapshot FROM sync_sheets"):
            (document := loro.LoroDoc()).import_(snapshot)
            if SECRET.encode() in document.export(loro.ExportMode.Updates(loro.VersionVector())):
                return True
    return False


def test_the_upgrade_takes_secrets_out_of_the_library_the_book_and_the_replica(library, tmp_path, monkeypatch):
    thaw(tmp_path)
    laptop, tablet, book = library("laptop"), library("tablet"), Path("kept.epub")
    assert SECRET.encode() in unpacked(book)
    assert {"works", "chapters", "blobs", "notes"} <= tables_holding(laptop.home)
    assert is_in_the_history(laptop)
    with Site("stories.example") as site:
        serial = behind_a_proxy(site, monkeypatch.setenv).serial
        shown = laptop("show", serial.title)
        assert [chapter["url"] for chapter in shown["chapters"]] == serial.urls()
        assert (shown["position"], shown["notes"][0]["url"]) == (serial.url(3), serial.url(3))
        laptop("update")
        assert SECRET.encode() not in unpacked(book)
        assert (len(Epub(book).images()), len(list(tmp_path.glob("*.epub")))) == (2, 1)
        serial.add()
        [result] = laptop("update", "--recheck")["works"]
        assert (result["chapters"], result["new"], result["edited"]) == (5, 1, 0)
        rounds([laptop, tablet], 6)
        assert tables_holding(laptop.home) == tables_holding(tablet.home) == {"full_addresses"}
        assert laptop.intent() == tablet.intent()
        assert not (is_in_the_history(laptop) or is_in_the_history(tablet))
        assert tablet("update")["works"][0]["chapters"] == 5
    assert laptop.run("check").status == 0


def test_a_secret_that_an_earlier_release_sends_is_taken_out_for_all(library, tmp_path):
    new, old = library("new"), library("old")
    form_group([new, old], tmp_path / "shared")
    with old.open() as context, context.write() as tx:
        intent.put(tx, Note("1", f"https://ink.example/1?token={SECRET}", "Good", 1))
    rounds([old, new], 3)
    assert new.intent() == old.intent() == {Note("1", "https://ink.example/1", "Good", 1)}
