import select
import signal
import socket
import socketserver
import ssl
import subprocess
import sys
import threading
import tracemalloc
from contextlib import closing, contextmanager, suppress

import pytest
import trustme

from serialist.core.liveness.servers import Reachability
from serialist.model.sync import TransportError
from serialist.sync import http_client
from serialist.sync.http_client import Server
from tests.support.asking import raw_server
from tests.support.site import Cut, Reset, Stall, busy

OK = b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 2\r\n\r\nhi"


class Client:
    def __init__(self, url, deadline=60_000):
        self.url, self.deadline = url, deadline
        self.notices, self.reachability = [], Reachability()
        self.on_notice = self.notices.append

    def call(self, method="GET", body=None):
        with closing(Server(self.url, self.reachability, self.on_notice, self.deadline, synced_at=1.0)) as server:
            return server.call(method, "/x", "Bearer secret", body)

    @property
    def states(self):
        return [notice.kind for notice in self.notices if notice.kind != "late"]


@contextmanager
def tunnelling_proxy():
    """Yields its port, and the heads of the requests that it got. Whatever the name, it connects to loopback."""
    heads = []

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            heads.append(self.request.recv(65536))
            port = int(heads[-1].split()[1].rpartition(b":")[2])
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as far:
                self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
                other = {far: self.request, self.request: far}
                while (ready := select.select(list(other), [], [], 60)[0]) and (data := ready[0].recv(65536)):
                    other[ready[0]].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.server_address[1], heads
        finally:
            server.shutdown()


@pytest.fixture
def certified(tmp_path, monkeypatch):
    """Gives a server's TLS context for a name, from an authority that the client trusts."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "trusted.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "trusted.pem"))

    def context(name, issuer=authority):
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        issuer.issue_cert(name).configure_cert(tls)
        return tls

    return context


@pytest.fixture
def closed_port():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield closed.getsockname()[1]


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr("serialist.core.liveness.requests._FIRST_RETRY_WAIT", 4)


def test_resets_and_busy_answers_are_retried_within_one_call(site, quick_retries):
    url = site.put("/x", "whole answer")
    client = Client(site.url("/"))
    site.fail(url, Cut(), busy(0))
    assert (client.call().body, len(site.requests(url)), client.states) == (b"whole answer", 3, [])
    site.fail(url, *[Reset()] * 6)
    with pytest.raises(TransportError, match="No answer"):
        client.call()
    assert (len(site.requests(url)), client.states) == (6, ["abandoned"])


def test_slow_is_late_then_abandoned_and_only_twice_is_unreachable(site):
    url = site.put("/x", "answer")
    client = Client(site.url("/"), deadline=500)
    site.fail(url, Stall(), Stall(mid_body=True))
    for _ in range(2):
        with pytest.raises(TransportError):
            client.call()
    site.release()
    assert client.states == ["abandoned", "unreachable"]
    assert client.notices[-1].until and all(notice.stored_age for notice in client.notices)

    released = threading.Event()
    site.put("/x", lambda _: released.wait(60) and "late answer")
    client.deadline, client.on_notice = 60_000, lambda notice: (client.notices.append(notice), released.set())
    assert client.call().body == b"late answer"
    assert [notice.kind for notice in client.notices[-2:]] == ["late", "recovered"]


def test_an_upload_that_nobody_reads_ends_at_the_deadline():
    with socket.create_server(("127.0.0.1", 0)) as listener, pytest.raises(TransportError, match="too long"):
        Client(f"http://127.0.0.1:{listener.getsockname()[1]}", deadline=300).call("PUT", bytes(2**25))


@pytest.mark.parametrize("host", ["127.0.0.1", "sync.localhost"])
def test_a_refused_connection_is_unreachable_at_once(closed_port, host):
    client = Client(f"http://{host}:{closed_port}")
    with pytest.raises(TransportError, match="refused"):
        client.call()
    assert client.states == ["unreachable"]


def test_a_name_that_does_not_resolve_is_unreachable_at_once(monkeypatch):
    def unknown(*_):
        raise socket.gaierror(socket.EAI_NONAME, "unknown")

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    client = Client("http://sync.example")
    with pytest.raises(TransportError, match="did not resolve"):
        client.call()
    assert client.states == ["unreachable"]


def test_a_certificate_must_be_trusted_and_for_the_name_and_is_no_absence(certified):
    with raw_server(lambda _: [OK], certified("sync.localhost")) as port:
        assert Client(f"https://sync.localhost:{port}").call().body == b"hi"
    for tls in (certified("other.localhost"), certified("sync.localhost", trustme.CA())):
        greetings = []
        tls.sni_callback = lambda _, name, __, seen=greetings: seen.append(name)
        with raw_server(lambda _: [OK], tls) as port, pytest.raises(TransportError, match="certificate"):
            (client := Client(f"https://sync.localhost:{port}")).call()
        assert (greetings, client.states, client.reachability.outage) == (["sync.localhost"], [], None)


def test_a_redirect_is_not_followed(site):
    site.redirect("/x", site.put("/elsewhere", "hi"), 307)
    assert Client(site.url("/")).call().status == 307
    assert [request.path for request in site.log] == ["/x"]


def test_an_endless_answer_is_cut_off(monkeypatch):
    monkeypatch.setattr(http_client, "_LARGEST_REPLY", 300_000)
    with raw_server(lambda _: [b"HTTP/1.1 200 OK\r\n\r\n", *[bytes(2**16)] * 10_000]) as port:
        assert len(Client(f"http://127.0.0.1:{port}").call().body) == 300_000


def test_a_large_file_is_in_memory_only_once(site):
    body = bytes(2**24)
    site.put("/x", "")
    with raw_server(lambda _: [b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n" % len(body), body]) as port:
        tracemalloc.start()
        try:
            # The site holds the one copy of the upload, and the client that of the download.
            assert Client(site.url("/")).call("PUT", body).status == 200
            assert site.log.pop().body == body
            assert Client(f"http://127.0.0.1:{port}").call().body == body
            peak = tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
    assert peak < 1.5 * len(body)


@pytest.mark.parametrize("variable", ["http_proxy", "HTTP_PROXY", "all_proxy"])
def test_plain_http_goes_through_the_proxy_unless_the_host_is_exempt(site, monkeypatch, variable):
    heads, url = [], site.put("/x", "direct")
    with raw_server(lambda head: heads.append(head) or [OK]) as port:
        monkeypatch.setenv(variable, f"me:pw@127.0.0.1:{port}")
        assert Client(site.url("")).call().body == b"hi"
        for exempt in (".localhost", f"other.test, {site.host}:{site.port}", "*"):
            monkeypatch.setenv("no_proxy", exempt)
            assert Client(site.url("")).call().body == b"direct"
    (head,) = heads
    assert head.startswith(f"GET {url} ".encode()) and b"Proxy-Authorization: Basic bWU6cHc=" in head
    assert not any("Proxy-Authorization" in request.headers for request in site.log)


def test_https_is_tunnelled_so_that_the_proxy_never_sees_the_token(certified, monkeypatch, closed_port):
    heads = []
    with (
        raw_server(lambda head: heads.append(head) or [OK], certified("sync.localhost")) as port,
        tunnelling_proxy() as (proxy, tunnels),
    ):
        monkeypatch.setenv("https_proxy", f"http://me:pw@127.0.0.1:{proxy}")
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{closed_port}")
        assert Client(f"https://sync.localhost:{port}").call().body == b"hi"
        with pytest.raises(TransportError, match="certificate"):
            Client(f"https://other.localhost:{port}").call()
    assert tunnels[0].startswith(b"CONNECT sync.localhost:%d " % port) and b"bWU6cHc=" in tunnels[0]
    assert b"secret" not in b"".join(tunnels)
    (head,) = heads
    assert b"Bearer secret" in head and b"bWU6cHc=" not in head


@pytest.mark.parametrize(
    ("scheme", "proxy", "message"),
    [
        ("http", "socks5://me:pw@127.0.0.1:{closed}", "not an http or https proxy"),
        ("http", "http://me:pw@127.0.0.1:port", "no valid address"),
        ("http", "http://me:pw@127.0.0.1:{closed}", r"the proxy at 127\.0\.0\.1:\d+ can't be reached"),
        ("http", "http://me:pw@127.0.0.1:{refusing}", "refused with 407"),
        ("https", "http://me:pw@127.0.0.1:{refusing}", "refused with 407"),
    ],
)
def test_a_proxy_that_fails_is_named_and_never_bypassed(site, monkeypatch, closed_port, scheme, proxy, message):
    with raw_server(lambda _: [b"HTTP/1.1 407 Who\r\nContent-Length: 0\r\n\r\n"]) as refusing:
        monkeypatch.setenv("all_proxy", proxy.format(closed=closed_port, refusing=refusing))
        with pytest.raises(TransportError, match=message) as failure:
            Client(f"{scheme}://{site.host}:{site.port}").call()
    assert "pw" not in str(failure.value) and site.log == []


def test_ctrl_c_does_not_wait_for_a_name_look_up():
    program = """if True:
        import contextlib, signal, socket, threading
        from serialist.core.liveness.servers import Reachability
        from serialist.sync.http_client import Server
        signal.signal(signal.SIGINT, signal.default_int_handler)
        socket.getaddrinfo = lambda *_: (print(flush=True), threading.Event().wait())
        with contextlib.closing(Server("http://sync.example", Reachability(), id)) as server:
            server.call("GET", "/x", None)"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        try:
            child.stdout.readline()
            child.send_signal(signal.SIGINT)
            assert child.wait(30) == -signal.SIGINT
        finally:
            child.kill()
