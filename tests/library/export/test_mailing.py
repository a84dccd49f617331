"""`send`, against a real SMTP server on loopback."""

import io
import os
import ssl
from contextlib import ExitStack

import pytest
import trustme
from PIL import Image

from serialist.library.opening import open_context
from tests.support.mail import mail_server
from tests.support.running_app import serving
from tests.support.site import Serial, markers_in
from tests.support.stocked_library import Stock, numbered


@pytest.fixture
def start(monkeypatch, tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "trusted.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "trusted.pem"))

    def started(kind="plain", name="127.0.0.1", **options):
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert(name).configure_cert(tls)
        ways = {"plain": {}, "starttls": {"tls_context": tls, "require_starttls": True}, "smtps": {"ssl_context": tls}}
        return running.enter_context(mail_server(monkeypatch, **options, **ways[kind]))

    with ExitStack() as running:
        yield started


@pytest.mark.parametrize("kind", ["plain", "starttls", "smtps"])
def test_a_book_is_mailed(start, context, cli, kind):
    box = start(kind)
    stock = Stock(context, numbered(1, 3), "Été\r\nBcc: x@c.example")
    assert cli("send", stock.id).status == 0
    [(name, text)] = box.books().items()
    assert name.startswith("Été") and "Text 3." in text and b"\nBcc:" not in box.messages[0]


def test_nothing_goes_to_a_wrong_certificate_or_unencrypted_beyond_loopback(start, context, cli, monkeypatch):
    stock, box = Stock(context, numbered(1, 2)), start("starttls", "other.example")
    run = cli("send", stock.id)
    assert (run.status, box.messages) == (1, []) and "certificate" in run.err and "p%40" not in run.err
    box = start()
    monkeypatch.setattr("serialist.fetch.mail_server.classify", lambda host: "public")
    assert "no encryption" in cli("send", stock.id).err and box.messages == []


def test_a_large_book_goes_in_parts_under_the_servers_limit_and_a_failure_names_the_rest(start, context, cli):
    def noise():
        Image.frombytes("L", (200, 200), os.urandom(40_000)).save(data := io.BytesIO(), "PNG")
        return data.getvalue()

    box, stock = start(data_size_limit=250_000), Stock(context)
    stock.add(*(f"<p>Text {n}.</p>{stock.image(f'{n}.png', noise())}" for n in range(7)))
    assert cli("send", stock.id).status == 0
    assert len(box.messages) > 1 and all(
        sum(f"Text {n}." in text for text in box.books().values()) == 1 for n in range(7)
    )
    box.answers = ["250 OK", "552 Mailbox full"]
    run = cli("send", stock.id, "--json")
    [work] = run.json["works"]
    assert (run.status, work["sent"]) == (
        3,
        ["The Salt Road, part 1.epub"],
    ) and "552 Mailbox full. Not sent: The Salt Road, part 2" in work["error"]


def test_new_chapters_are_mailed_once_and_only_count_as_sent_when_the_server_took_them(start, cli, site, monkeypatch):
    box, serial = start(), Serial(site, 3)
    monkeypatch.setenv("SERIALIST_SEND_NEW", "true")
    cli("get", serial.url(1))
    cli("update")
    added = serial.add(2)
    box.answers = ["451 Try later", None]
    assert "451 Try later" in cli("update").err and "broke off" in cli("update").err and box.messages == []
    for _ in range(2):
        cli("update")
    assert len(box.messages) == 1
    assert markers_in(*box.books().values()) == [marker for chapter in added for marker in chapter.markers]


def test_the_app_sends_and_without_settings_the_command_names_them(start, home, cli):
    with open_context(home) as context:
        stock = Stock(context, numbered(1, 2))
    run = cli("send", stock.id)
    assert run.status == 2 and "smtp_url, send_from, send_to" in run.err
    box = start()
    with open_context(home) as context, serving(context) as app:
        action = next(form for form in app.page(f"/works/{stock.id}").css("form") if "Send to" in form.text()).attrs[
            "action"
        ]
        assert app.post(action).status_code == 303 and list(box.books()) == ["The Salt Road.epub"]
