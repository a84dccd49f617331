import re
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import httpx
import pytest

from serialist.core.liveness.servers import Reachability
from serialist.library.auth.passwords import set_password
from serialist.library.sync import exchange, hosting
from serialist.model.sync import TransportError
from serialist.sync.http_client import Server
from serialist.sync.mailbox import Mailbox
from tests.support.synced_libraries import rounds

NAME = "0123abcd-report-000000000001-000000000001-1-0-0000000000000000"


def test_a_mailbox_needs_the_log_in_to_make_and_its_own_token_to_use(host, server, library):
    set_password(host, "correct horse")
    a, b = library("a"), library("b")
    assert "--token" in a.run("sync", "init", server).err
    a("sync", "init", server, "--token", "correct horse")
    b.join(server.replace("127.0.0.1", "sync.localhost"), a)
    rounds([a, b], 1)
    assert len(b("sync", "status")["devices"]) == 2
    (mailbox,) = hosting.owned(host)
    for headers in ({}, {"Authorization": "Bearer wrong"}):
        for method, path in (("GET", ""), ("GET", f"/{NAME}"), ("PUT", f"/{NAME}"), ("DELETE", f"/{NAME}")):
            assert httpx.request(method, f"{server}/mailbox/v1/{mailbox}{path}", headers=headers).status_code == 401


def test_a_mailbox_keeps_to_its_quota_and_its_names(host, server):
    with closing(Server(server, Reachability(), print)) as client:
        mailbox = Mailbox(client, "0123abcd", "token")
        mailbox.create(None)
        mailbox.write(NAME, b"data")
        assert (mailbox.files(), mailbox.read(NAME), mailbox.read(NAME.replace("-1-", "-2-"))) == (
            [NAME],
            b"data",
            None,
        )
        with pytest.raises(TransportError):
            mailbox.write("other.txt", b"")
        with pytest.raises(TransportError):
            Mailbox(client, "0123abcd", "usurper").create(None)
        with pytest.raises(TransportError, match="has no mailbox"):
            Mailbox(client, "0123abcd", "usurper").write(NAME, bytes(2**24))
    small = replace(host, settings=replace(host.settings, mailbox_megabytes=1))
    with pytest.raises(hosting.MailboxFullError):
        hosting.write(small, "0123abcd", NAME, bytes(2**20 + 1))


def test_a_lost_mailbox_is_made_again_from_the_devices(host, server, library):
    a, b = library("a"), library("b")
    a("sync", "init", server)
    b.join(server, a)
    rounds([a, b], 1)
    hosting.remove(host, *hosting.owned(host))
    a("capture", "https://stories.example/1", "--title", "One")
    assert "relocate" in a.run("sync").err
    a("sync", "relocate", server)
    b("sync")
    assert len(b("captures")) == 1


def test_the_devices_page_starts_invites_names_the_silent_and_evicts(host, server, library, tmp_path):
    token, other = "x" * 43, library("other")
    with httpx.Client(base_url=server, cookies={"serialist_csrf": token}, follow_redirects=True, timeout=60) as browser:

        def post(path, **form):
            return browser.post(f"/devices{path}", data={"csrf": token, **form})

        refused = post("/join", location="somewhere", invitation="<mistyped>")
        assert (refused.status_code, "&lt;mistyped&gt;" in refused.text) == (400, True)
        assert "this device" in post("/start", location=str(tmp_path / "shared")).text
        invitation = re.search(r"serialist1\w+", post("/invite").text)[0]
        device = other("sync", "join", tmp_path / "shared", invitation, "--name", "<b>phone")["device"]
        exchange.sync(host)
        page = post("/compact").text
        assert "waiting for &lt;b&gt;phone" in page and f"/devices/{device}/evict" in page
        assert "epoch" not in page
        assert "Evict it" in browser.get(f"/devices/{device}/evict").text
        assert "phone" not in post(f"/{device}/evict").text
        assert post("/sync").status_code == 200
    assert "evicted" in other.run("sync").err


def test_sync_through_a_folder_does_not_import_the_http_client(tmp_path):
    program = "import sys; from serialist.cli.main import run; assert not run(sys.argv[1:]) and not run(['sync'])"
    command = [sys.executable, "-c", f"{program}; assert 'aiohttp' not in sys.modules", "sync", "init", tmp_path / "to"]
    assert subprocess.run(command, capture_output=True, text=True).stderr == ""
