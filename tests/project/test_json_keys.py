"""Runs every command with `--json`, so that each list has an item, and compares the keys with json_keys.toml."""

import io
import json
import tomllib
from collections import defaultdict
from pathlib import Path

import click
import pytest

from serialist.cli.main import root
from serialist.library.download import inspection
from serialist.library.opening import open_context
from serialist.model.pages import Page
from serialist.store.archive import blobs
from serialist.store.tables import works as tables
from tests.support.doubting import DEAD, LATE, end_downloads_with
from tests.support.import_files import firefox_history
from tests.support.mail import mail_server
from tests.support.policy_documents import CAP, fields
from tests.support.postgres import fresh_database
from tests.support.site import Serial, busy, picture

PINNED = tomllib.loads(Path(__file__).with_name("json_keys.toml").read_text())
KEYED_BY_DATA = {"names"}


def paths_in(value, prefix=""):
    """Keys such as `works.missing.url`. A list is passed through."""
    if isinstance(value, list):
        return {path for item in value for path in paths_in(item, prefix)}
    found = set()
    for key, inner in value.items() if isinstance(value, dict) else ():
        found |= {prefix + key, *(() if key in KEYED_BY_DATA else paths_in(inner, f"{prefix}{key}."))}
    return found


def json_commands(group=root, words=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if any("--json" in parameter.opts for parameter in command.params):
            yield " ".join((*words, name))
        if isinstance(command, click.Group):
            yield from json_commands(command, (*words, name))


class Tour:
    """Runs commands, and remembers the keys that each has printed."""

    def __init__(self, cli):
        self._cli, self._seen = cli, defaultdict(set)

    def __call__(self, command, *arguments):
        done = self._cli(*command.split(), *arguments, "--json")
        document = json.loads(done.out or "null")
        assert document is not None or done.status == 0, done.err
        self._seen[command] |= paths_in(document)
        return document

    def check(self, section):
        assert self._seen == {command: set(paths.split()) for command, paths in PINNED[section].items()}


@pytest.fixture
def run(cli):
    return Tour(cli)


def test_every_command_that_takes_json_is_pinned():
    assert {command.partition(" --")[0] for section in PINNED.values() for command in section} == set(json_commands())


def test_books(run, site, tmp_path, monkeypatch):
    run("demo")
    serial = Serial(site, 4)
    run("get --dry-run", serial.url(1))
    for name, data in (("map", picture()), ("torn", b"\x89PNG\r\n\x1a\n")):
        serial[1].paragraphs.append(f'<img src="{site.put(f"/{name}.png", data, content_type="image/png")}" alt="A">')
    serial.publish()
    site.remove(serial.url(3))
    site.fail(serial.url(4), busy(0))
    end_downloads_with(monkeypatch, LATE, DEAD)
    (tmp_path / "urls.txt").write_text(f"{serial.url(1)}\nnot an address\n")
    run("follow", "urls.txt")
    run("watch", "--once")
    work = run("get", serial.url(1))["works"][0]["work"]
    serial.edit(2)
    site.remove(serial.url(3))
    run("update", "--recheck")
    run("capture", serial.url(2), "--title", "Two", "--note", "A note", "--rating", "3")
    for command in ("export", "show", "queue", "diff", "reextract", "doubts"):
        run(command, work)
    run("shelf add", "Evenings", work)
    run("shelf")
    run("shelf remove", "Evenings", work)
    run("mark-read", work)
    with mail_server(monkeypatch):
        run("send", work)
    run("list")
    run("status")
    run("search", "note")
    run("doubts dismiss", work)
    run("chapter hide", work, "1")
    run("chapter unhide", work, "1")
    run("chapter rename", work, "1", "The First")
    run("chapter move", work, "4", "--after", "2")
    run("revert", work, "2")
    serial.move("mirror.localhost", status=None)
    run("source add", work, serial.contents_url)
    run("source remove", work, serial.contents_url)
    run("edit", work, "--author", "Someone")
    run("override", site.host, "--drop", ".plug")
    with open_context() as context, context.write() as tx:
        tx.sql.execute(tables.versions.update().values(html=blobs.pack(b"<p>rot</p>")))
        tx.sql.execute(tables.blobs.update().where(tables.blobs.c.hash == blobs.hash_of(picture())).values(data=b"rot"))
    run("restore", run("backup", "--even-if-damaged")["file"], "--yes")
    run("check")
    run("move", work, site.url("/elsewhere/", "new.localhost"))
    run("unfollow", work)
    run("remove", work, "--yes")
    run("trash")
    run("trash restore", work)
    run("trash empty")
    run.check("books")


def test_history(run, tmp_path):
    visits = [
        (f"https://ink.example/{name.lower()}/{number}", f"{name} - Chapter {number} | Ink", 1_700_000_000 + number)
        for name in ("Moths", "Reeds")
        for number in (1, 2, 3, 4)
    ]
    firefox_history(tmp_path / "places.sqlite", visits).close()
    (tmp_path / "rows.csv").write_text("url,title\nhttps://a.example/1,One\nnonsense,Two\n")
    run("import", "places.sqlite", "rows.csv")
    run("rules teach", "ink.example", "--page", visits[0][0], "--work", "Moths", "--chapter", "Chapter 1", "--yes")
    run("rules undo", "ink.example")
    run("rules suggest", "ink.example", "--accept")
    run("rules show")
    run("rules show", "ink.example")
    run("rules import", run("rules export", "ink.example", "-o", "rules.json")["file"])
    run("rules articles", "a.example")
    run("captures")
    run("split", run("merge", "Moths", "Reeds")["work"])
    run.check("history")


def test_sync(run, tmp_path):
    def on(device, *command):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("SERIALIST_HOME", str(tmp_path / device))
            return run(*command)

    on("laptop", "sync init", "shared")
    (tmp_path / "shared/stray.serialist").write_text("Not ours")
    tablet = on("tablet", "sync join", "shared", on("laptop", "sync invite")["invite"])["device"]
    for device in ("laptop", "tablet") * 2:
        on(device, "sync")
    on("laptop", "sync status")
    on("laptop", "sync compact")
    on("laptop", "sync relocate", "shared")
    on("laptop", "sync evict", tablet)
    on("tablet", "sync leave", "--yes")
    run.check("sync")


def test_server(run, tmp_path, monkeypatch):
    run("admin init")
    tenant = run("admin tenant add", "club")["id"]
    project = run("admin project add", "club", "comics")["id"]
    run("admin user add", "club", "ann")
    monkeypatch.setattr("sys.stdin", io.StringIO("long enough\n"))
    run("admin user password", "ann")
    token = run("admin token add", "ann")["id"]
    run("admin list")
    run("admin token revoke", token)
    run("admin user disable", "ann")
    for name, epoch in (("old", 5), ("new", 6)):
        (tmp_path / name).write_text(json.dumps(fields(tenant_id=tenant, project_id=project, epoch=epoch, **{CAP: 9})))
    run("policy diff", "old", "new")
    run("policy migrate", "old")
    run("policy migrate")
    run("policy publish", "new")
    run("policy show")
    run("policy history")
    (tmp_path / "new").write_text("{")
    run("policy diff", "old", "new")
    run("policy publish", "new")
    run.check("server")


def test_postgresql(run):
    with fresh_database() as url:
        run("admin move", url)
    run.check("postgresql")


def test_the_rest(run, site, tmp_path, monkeypatch):
    (tmp_path / "page.html").write_text("<p>A line.")
    monkeypatch.setattr(inspection, "read_page", lambda source, **_: Page(source.url, "other", doubts=(DEAD,)))
    run("inspect", "page.html", "--url", site.url())
    run("completion", "bash")
    run("password", "--remove")
    site.put("/hook", "Thanks")
    run("watch --test-notify", "--notify", f"json://127.0.0.1:{site.port}/hook")
    # These two never end, so they are stopped where they would start to serve.
    monkeypatch.setattr("serialist.web.server.run", lambda context, announce, warn: announce(site.url()))
    monkeypatch.setattr("serialist.worker.runner.run_worker", lambda context, slots: None)
    run("serve")
    run("worker")
    run.check("rest")
