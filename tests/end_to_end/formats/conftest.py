import json
import platform
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

import pytest

from tests.end_to_end.formats.stories import Stories
from tests.support.synced_libraries import Library

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/stored.zip"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


@pytest.fixture
def said(release):
    """What the release itself printed about what it had stored."""
    return json.loads((release / "said.json").read_text(encoding="utf-8"))


@pytest.fixture
def thawed(release, tmp_path, cli, monkeypatch):
    """Unpacks the release's files into the working folder, and gives a library by the name of its home."""
    with zipfile.ZipFile(release / "stored.zip") as archive:
        archive.extractall(tmp_path)
    for path in tmp_path.glob("*/sync/*.key"):
        here = {"location": str(tmp_path / "shared"), "machine": platform.node(), "path": path.resolve().as_uri()}
        path.write_text(json.dumps(json.loads(path.read_text()) | here))
    with closing(sqlite3.connect(tmp_path / "library/library.db")) as database, database:
        database.execute("UPDATE book_files SET path = ?", [quote(str(tmp_path / "kept.epub"))])
    return lambda name: Library(tmp_path / name, cli, monkeypatch)


@pytest.fixture
def stories(site, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{site.port}")
    monkeypatch.setenv("SERIALIST_MIN_GAP", "0")
    site.fallback = Stories()
    return site.fallback
