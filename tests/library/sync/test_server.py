import re
import socket
import ssl
import threading
from dataclasses import replace

import httpx
import pytest
import trustme

from serialist.core.liveness import Reachability
from serialist.library.auth.passwords import set_password
from serialist.library.sync import exchange, hosting
from serialist.model.sync import TransportError
from serialist.sync.http_client import Server
from serialist.sync.mailbox import Mailbox
from tests.support.site import Cut, Reset, Stall, busy
from tests.support.synced_libraries import rounds

NAME = "0123abcd-report-000000000001-000000000001-1-0-0000000000000000"


class Client:
    def __init__(self, url, deadline=60_000):
        self.notices, self.reachability = [], Reachability()
        self.server = Server(url, self.reachability, self.notices.append, deadline, synced_at=1.0)

    def get(self):
        try:
            return self.server.call("GET", "/x", None)
        finally:
            self.server.close()

    @property
    def states(self):
        return [notice.kind for notice in self.notices if notice.kind != "late"]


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
    client = Client(server)
    mailbox = Mailbox(client.server, "0123abcd", "token")
    mailbox.create(None)
    mailbox.write(NAME, b"data")
    assert (mailbox.files(), mailbox.read(NAME), mailbox.read(NAME.replace("-1-", "-2-"))) == ([NAME], b"data", None)
    with pytest.raises(TransportError):
        mailbox.write("other.txt", b"")
    with pytest.raises(TransportError):
        Mailbox(client.server, "0123abcd", "usurper").create(None)
    client.server.close()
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


def test_resets_and_busy_answers_are_retried_within_one_call(site):
    url = site.put("/x", "whole answer")
    client = Client(site.url("/"))
    site.fail(url, Cut(), busy(0))
    assert (client.get().body, len(site.requests(url)), client.states) == (b"whole answer", 3, [])
    site.fail(url, Reset(), Reset(), Reset())
    with pytest.raises(TransportError, match="No answer"):
        client.get()
    assert (len(site.requests(url)), client.states) == (6, ["abandoned"])


def test_slow_is_late_then_abandoned_and_only_twice_is_unreachable(site):
    url = site.put("/x", "answer")
    client = Client(site.url("/"), deadline=500)
    site.fail(url, Stall(), Stall(mid_body=True))
    for _ in range(2):
        with pytest.raises(TransportError):
            client.get()
    site.release()
    assert client.states == ["abandoned", "unreachable"]
    assert client.notices[-1].until and all(notice.stored_age for notice in client.notices)

    def release_when_late(notice):
        client.notices.append(notice)
        released.set()

    released = threading.Event()
    site.put("/x", lambda _: released.wait(60) and "late answer")
    client.server = Server(site.url("/"), client.reachability, release_when_late)
    assert client.get().body == b"late answer"
    assert [notice.kind for notice in client.notices[-2:]] == ["late", "recovered"]


def test_a_refused_connection_is_unreachable_at_once():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        client = Client(f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(TransportError, match="refused"):
            client.get()
    assert client.states == ["unreachable"]


def test_an_untrusted_certificate_is_neither_retried_nor_absence():
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(tls)
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def accept_once():
            with listener.accept()[0] as stream, pytest.raises(OSError):
                tls.wrap_socket(stream, server_side=True)

        thread = threading.Thread(target=accept_once, daemon=True)
        thread.start()
        client = Client(f"https://127.0.0.1:{listener.getsockname()[1]}")
        with pytest.raises(TransportError, match="certificate"):
            client.get()
        thread.join()
    assert (client.states, client.reachability.outage) == ([], None)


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
