import json
import os
import signal
import socket
import stat
import subprocess
import sys

import httpx
import pytest

from serialist.library.auth.passwords import OnePassword, set_password
from serialist.web import failures, routers
from serialist.web.pages import shelf
from serialist.web.views.rendering import own_path
from tests.support.running_app import until
from tests.support.site import Serial

PASSWORD = "correct hörse"
COMMAND = [sys.executable, "-c", "from serialist.cli.main import main; main()"]


def app_password(app):
    made = app.post("/connect/passwords", name="Kobo").text
    return made.partition('id="made">')[2].partition("<")[0]


def test_every_answer_carries_a_strict_policy(app):
    for path in ("/", "/nowhere", "/api/v1/", "/opds"):
        policy = app.get(path).headers["content-security-policy"]
        assert policy.startswith("default-src 'none'")
        assert "unsafe" not in policy


@pytest.mark.parametrize("error_page_fails", [False, True])
def test_so_does_the_answer_to_a_fault(app, monkeypatch, error_page_fails):
    usual = app.get("/").headers
    monkeypatch.setattr(shelf, "render", None)
    if error_page_fails:
        monkeypatch.setattr(failures, "render", None)
    failed = app.get("/")
    assert failed.status_code == 500 and "fault in Serialist" in failed.text
    for name in ("content-security-policy", "x-content-type-options", "referrer-policy", "cache-control"):
        assert failed.headers[name] == usual[name]


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:1", 200),
        ("[::1]:1", 200),
        ("Books.Example", 200),
        ("other.example", 400),
        ("localhost.example", 400),
    ],
)
def test_it_answers_only_to_its_own_names(app, host, status):
    assert app.get("/more", headers={"Host": host}).status_code == status


def test_a_change_needs_our_origin_and_our_token(app):
    fields = {"url": "https://stories.example/1", "title": "One"}
    for headers in ({"Origin": "http://other.example"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}):
        assert app.post("/capture", headers=headers, **fields).status_code == 403
        assert app.client.post("/api/v1/captures", json=fields, headers=headers).status_code == 403
    for token in ("", "é", "x" * 43):
        refused = app.post("/capture", csrf=token, note="my <words>", **fields)
        assert refused.status_code == 403
        assert "my &lt;words&gt;" in refused.text
    assert app.get("/api/v1/captures").json()["items"] == []
    assert app.post("/capture", headers={"Origin": app.url}, **fields).status_code == 303


def test_a_body_over_the_limit_is_refused_with_or_without_its_length(app):
    body = json.dumps({"url": "https://stories.example/1", "title": "x" * (1 << 20)}).encode()
    for content in (body, iter([body])):
        sent = app.client.post("/api/v1/captures", content=content, headers={"Content-Type": "application/json"})
        assert sent.status_code == 413


def test_with_a_password_only_the_listed_routes_answer_a_stranger(app):
    set_password(app.context, PASSWORD)
    answered = set()
    for route in (route for router in (*routers.PAGES, *routers.MACHINES) for route in router.routes):
        if "GET" in getattr(route, "methods", ()):
            response = app.get(route.path.replace("{", "").replace("}", ""))
            if response.status_code not in (401, 404) and not response.headers.get("location", "").startswith("/login"):
                answered.add(route.path)
    assert answered == {"/login", "/manifest.webmanifest", "/worker.js", "/offline", "/healthz", "/healthcheck"}
    for path, operations in app.get("/openapi.json").json()["paths"].items():
        for method in operations if path.startswith("/api/") else ():
            assert app.client.request(method, path.replace("{", "").replace("}", "")).status_code == 401


def test_a_session_lasts_until_log_out_or_a_new_password(app):
    set_password(app.context, PASSWORD)
    stored = app.context.home / "password"
    assert stored.read_text().startswith("$argon2id$")
    assert stat.S_IMODE(stored.stat().st_mode) == 0o600
    assert app.get("/queue").headers["location"] == "/login?next=%2Fqueue"
    assert app.post("/login", password="wrong").status_code == 401

    entered = app.post("/login", password="correct ho\u0308rse", next="/queue")
    assert entered.headers["location"] == "/queue"
    assert "HttpOnly" in entered.headers["set-cookie"]
    assert app.get("/queue").status_code == 200
    secret = entered.cookies["serialist_session"]
    app.post("/logout")
    assert app.get("/queue", headers={"Cookie": f"serialist_session={secret}"}).status_code == 303

    app.post("/login", password=PASSWORD)
    set_password(app.context, "another password")
    assert app.get("/queue").status_code == 303


def test_other_software_uses_an_app_password_until_it_is_revoked(app):
    set_password(app.context, PASSWORD)
    app.post("/login", password=PASSWORD)
    secret = app_password(app)
    with httpx.Client(base_url=app.url, verify=False) as device:
        assert device.get("/opds").headers["www-authenticate"].startswith("Basic")
        assert device.get("/opds", auth=("any", secret)).status_code == 200
        assert device.get("/opds", auth=("any", PASSWORD)).status_code == 200
        assert device.get("/api/v1/works", headers={"Authorization": f"Bearer {secret}"}).status_code == 200
        app.post(app.page("/connect").css_first("form[action$=revoke]").attrs["action"])
        assert device.get("/opds", auth=("any", secret)).status_code == 401


@pytest.mark.parametrize("address", ["//other.example", "https://other.example", "/\\other.example", "/\t/x", ""])
def test_a_return_address_never_leaves_the_app(address):
    assert own_path(address) == "/"


def test_removing_the_password_of_an_exposed_server_locks_it(context):
    accounts = OnePassword(context, exposed=True)
    assert accounts.needs_login()
    assert accounts.verify("", "") is None
    assert accounts.for_subject("open") is None


@pytest.mark.parametrize("flags", [("--host", "0.0.0.0"), ("--allowed-hosts", "books.example")])
def test_serve_refuses_to_be_reachable_without_a_password(cli, flags):
    refused = cli("serve", *flags)
    assert refused.status == 2
    assert "serialist password" in refused.err


def test_serve_names_a_port_that_is_taken(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = cli("serve", "--port", taken.getsockname()[1])
    assert refused.status == 1
    assert "in use" in refused.err


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_serve_follows_in_the_background_and_stops_cleanly(cli, site):
    assert cli("follow", Serial(site, 3).url(2)).status == 0
    subprocess.run([*COMMAND, "password"], input=b"long enough\r\n", check=True, capture_output=True)
    arguments = [*COMMAND, "serve", "--port", "0", "--json"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            with httpx.Client(base_url=url, auth=("me", "long enough"), timeout=60, verify=False) as client:
                until(lambda: client.get("/api/v1/works").json()["items"][0]["chapters"] == 3)
        finally:
            server.send_signal(signal.SIGTERM)
        assert server.communicate(timeout=60) == ("", "")
        assert server.returncode == 0


def test_with_no_password_a_proxy_lets_no_other_machine_in(app):
    answers = [app.get("/", headers={"X-Forwarded-For": address}) for address in ("192.0.2.1", "127.0.0.1")]
    assert [answer.status_code for answer in answers] == [403, 200]


def test_with_no_password_a_proxy_lets_no_other_machines_koreader_in(app):
    account, keys = {"username": "kobo", "password": "key"}, {"x-auth-user": "kobo", "x-auth-key": "key"}
    for address, statuses in (("192.0.2.1", [402, 401]), ("127.0.0.1", [201, 200]), ("192.0.2.1", [402, 401])):
        with httpx.Client(base_url=app.url, verify=False, timeout=60, headers={"X-Forwarded-For": address}) as device:
            answers = device.post("/users/create", json=account), device.get("/users/auth", headers=keys)
        assert [answer.status_code for answer in answers] == statuses
