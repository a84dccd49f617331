"""Freezes what the installed Serialist stores: `python -m tests.end_to_end.formats.freeze`. See README.md here."""

import json
import os
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from serialist import __version__
from tests.end_to_end.formats.shapes import stored_fields
from tests.end_to_end.formats.stories import CAPTURED, FERRY, LISTED, MIRROR, ORCHARD, Stories, ferry_url, orchard_url
from tests.support.site import Site

VIEWS = (
    ("list",),
    ("show", FERRY),
    ("show", ORCHARD),
    ("diff", FERRY),
    ("queue",),
    ("captures",),
    ("rules", "show", CAPTURED),
    ("override", LISTED),
)
ORGANISED_VIEWS = (("list", "--shelf", "On the train"), ("show", FERRY), ("trash",), ("doubts",))
POLICY = """\
schema = "serialist.policy.v1"
tenant_id = "{tenant}"
epoch = 3
budget_limit_microdollars = 500_000
reservation_ttl_seconds = 120
max_in_flight_per_subject = 2
lease_ttl_seconds = 60
minimum_token_epoch = 0
"""


def run(folder, home, *arguments):
    command = [sys.executable, "-m", "serialist", *arguments, "--json"]
    settings = os.environ | {"SERIALIST_HOME": str(folder / home), "SERIALIST_MIN_GAP": "0"}
    done = subprocess.run(command, env=settings, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode in (0, 3), done.stderr
    return json.loads(done.stdout)


def make_library(library, stories):
    library("override", LISTED, "--drop", "p.plug")
    stories.is_edited = False
    library("get", ferry_url(3), "-o", "kept.epub")
    stories.is_edited = True
    library("update", "--recheck")
    library("follow", orchard_url(2))
    library("update")
    library("edit", ORCHARD, "--author", "I. Varga")
    library("queue", ORCHARD)
    library("capture", ferry_url(2), "--title", "The Toll", "--note", "Who paid it? Café, 渡し", "--rating", "4")
    for work, slug in (("Tin Kings", "tin-kings"), ("Moth Season", "moth-season")):
        for number in (1, 2, 3):
            library("capture", f"{CAPTURED}/{slug}/{number}", "--title", f"{work} - Chapter {number} | Annals")
    library("rules", "suggest", CAPTURED, "--accept")
    library("rules", "export", CAPTURED, LISTED, "-o", "rules.json")
    library("backup", "backup.db")


def organise(library):
    """Adds a shelf, repairs, a place, a further source and a work in the trash."""
    library("restore", "backup.db")
    library("shelf", "add", "On the train", FERRY)
    library("chapter", "rename", FERRY, "1", "The Near Bank")
    library("chapter", "hide", FERRY, "2")
    library("chapter", "move", FERRY, "6", "--after", "1")
    library("mark-read", FERRY, "--to", "3")
    library("source", "add", FERRY, f"{MIRROR}/ledger/")
    library("update", FERRY)
    library("remove", ORCHARD, "--yes")
    return [{"command": view, "output": library(*view)} for view in ORGANISED_VIEWS]


def make_group(laptop, tablet):
    """Leaves one compaction sealed and another under way, a change that is unread and one that is unsent."""

    def rounds(count):
        for device in (laptop, tablet) * count:
            device("sync")

    laptop("restore", "backup.db")
    laptop("sync", "init", "shared", "--name", "laptop")
    tablet("sync", "join", "shared", laptop("sync", "invite")["invite"], "--name", "tablet")
    rounds(2)
    tablet("capture", orchard_url(1), "--title", "Part 1", "--note", "Before the compaction")
    tablet("sync", "compact")
    rounds(4)
    laptop("capture", orchard_url(2), "--title", "Part 2")
    rounds(2)
    laptop("sync", "compact")
    tablet("capture", orchard_url(3), "--title", "Part 3", "--note", "Sent by the tablet")
    tablet("sync")
    laptop("capture", ferry_url(5), "--title", "The Far Bank", "--note", "Still on the laptop")


def make_server(server, folder):
    server("admin", "init")
    (folder / "policy.toml").write_text(POLICY.format(tenant=server("admin", "tenant", "add", "club")["id"]))
    server("admin", "user", "add", "club", "ann")
    server("policy", "publish", "policy.toml", "--note", "The first")
    return server("admin", "token", "add", "ann")["token"]


def forget_this_machine(folder):
    """Blanks the paths and the machine's name. The tests fill in their own."""
    for path in folder.glob("*/sync/*.key"):
        path.write_text(json.dumps(json.loads(path.read_text()) | {"location": "", "machine": "", "path": ""}))
    for path in folder.rglob("*.db"):
        with closing(sqlite3.connect(path, isolation_level=None)) as database:
            database.execute("UPDATE book_files SET path = 'kept.epub'")
            database.execute("VACUUM")


def freeze(folder, target):
    library, laptop, tablet, server = (partial(run, folder, home) for home in ("library", "laptop", "tablet", "server"))
    with Site() as site:
        site.fallback = stories = Stories()
        os.environ.update(http_proxy=f"http://127.0.0.1:{site.port}", no_proxy="")
        make_library(library, stories)
        kept = (folder / "kept.epub").read_bytes()
        organised = organise(partial(run, folder, "organised"))
        (folder / "kept.epub").write_bytes(kept)  # Both libraries keep it current, and it is the first's.
    make_group(laptop, tablet)
    said = {"token": make_server(server, folder), "policy": server("policy", "show"), "sync": laptop("sync", "status")}
    said["views"] = [{"command": view, "output": library(*view)} for view in VIEWS]
    said["organised"] = organised
    forget_this_machine(folder)
    target.mkdir()
    (target / "said.json").write_text(json.dumps(said, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    (target / "fields.txt").write_text("\n".join(stored_fields()) + "\n")
    with zipfile.ZipFile(target / "stored.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=9) as archive:
        for path in sorted(folder.rglob("*")):
            if path.is_file() and path.suffix != ".lock":
                archive.write(path, path.relative_to(folder))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        freeze(Path(scratch), Path(__file__).parent / __version__)
