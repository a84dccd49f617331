import io
import re

import pytest
from fastapi.testclient import TestClient

from serialist.library.server import admin
from serialist.library.server.jobs import SharedJobs
from tests.library.server.browsing import browser, log_in
from tests.support.postgres import cluster
from tests.support.shared_server import CAP


def test_the_operator_sets_up_a_server_from_the_command_line(cli, home, monkeypatch):
    assert "admin init" in cli("admin", "tenant", "add", "club").err
    assert cli("admin", "init", "--json").json["created"] and not cli("admin", "init", "--json").json["created"]
    club = cli("admin", "tenant", "add", "Club", "--json").json
    assert cli("admin", "project", "add", club["id"], "comics").status == 0
    monkeypatch.setattr("sys.stdin", io.StringIO("long enough\r\n"))
    assert cli("admin", "user", "add", "club", "ann", "--password", "--project", "comics").status == 0
    token = cli("admin", "token", "add", "ann", "--scope", "read", "--json").json
    for wrong in (
        ("tenant", "add", "club"),
        ("tenant", "add", "a/b"),
        ("user", "add", "none", "bob"),
        ("token", "revoke", "x"),
    ):
        assert cli("admin", *wrong).status == 2
    listed = cli("admin", "list", "--json")
    assert [user["name"] for user in listed.json["users"]] == ["ann", "owner"] and "argon2" not in listed.out
    assert token["id"] in cli("admin", "list").out
    kept = b"".join(path.read_bytes() for path in home.iterdir() if path.is_file())
    assert token["token"].encode() not in kept and b"long enough" not in kept
    assert cli("admin", "token", "revoke", token["id"]).status == 0
    assert "PostgreSQL" in cli("worker").err


def test_raising_the_token_floor_refuses_old_tokens_and_sessions_on_the_next_request(any_server):
    ann, bob = any_server.user("ann", password="long enough"), any_server.user("bob")
    script, session = browser(any_server), browser(any_server)
    old, others = any_server.token(ann), any_server.token(bob)
    assert log_in(session, "Ann") == 303
    assert (
        script.get("/api/v1/usage", headers=old).json()["user"] == session.get("/api/v1/usage").json()["user"] == "ann"
    )
    any_server.publish(ann, minimum_token_epoch=1)
    assert script.get("/api/v1/usage", headers=old).status_code == session.get("/api/v1/usage").status_code == 401
    for token in (any_server.token(ann), others):
        assert script.get("/api/v1/usage", headers=token).status_code == 200


def test_passwords_projects_and_disabled_users(server):
    ann = server.user("ann", "club", password="long enough")
    server.user("bob", "club", "comics")
    server.user("cy", "family", "recipes")
    client, token = browser(server), server.token(ann)
    assert [log_in(client, *wrong) for wrong in (("ann", "wrong"), ("nobody",), ("bob",), ("ann/recipes",))] == [
        401
    ] * 4
    client = browser(server)
    assert log_in(client, "ann/comics") == 303 and client.get("/api/v1/usage").json()["project"] == "comics"
    admin.set_password(server.context, "ann", "another one")
    assert client.get("/api/v1/usage").status_code == 401
    for disabled, status in ((True, 401), (False, 200)):
        admin.set_disabled(server.context, "ann", disabled)
        assert client.get("/api/v1/usage", headers=token).status_code == status


def test_a_read_token_cannot_write(server):
    client, token = browser(server), server.token(server.user("ann"), can_write=False)
    assert client.get("/api/v1/works", headers=token).status_code == 200
    assert client.post("/api/v1/works", json={"url": "http://a.localhost/"}, headers=token).status_code == 403


def test_over_a_limit_the_answer_is_429_and_reading_is_free(server):
    ann, client = server.user("ann"), browser(server)
    server.publish(ann, budget_limit_microdollars=0, **{CAP: 2_500_000})
    client.headers.update(server.token(ann))
    refused = client.post("/api/v1/works", json={"url": "http://a.localhost/"})
    assert refused.status_code == 429 and int(refused.headers["Retry-After"]) > 60
    assert re.search(r"Your budget.*\$0.00 of \$0.00.*Come back at", refused.json()["detail"])
    assert [job.state for job in SharedJobs().recent(ann)] == ["queued"]
    assert "$0.00 of $2.50" in client.get("/usage").text
    metrics = client.get("/metrics").text
    assert 'serialist_jobs{state="queued"} 1.0' in metrics and 'route="add_work",status="429"' in metrics


def test_metrics_can_be_put_behind_a_token(make_server, monkeypatch):
    client = browser(make_server(metrics_token_env="SCRAPER"))
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 401
    monkeypatch.setenv("SCRAPER", "secret")
    assert [
        client.get("/metrics", headers={"Authorization": f"Bearer {each}"}).status_code for each in ("x", "secret")
    ] == [401, 200]


def test_without_a_token_the_metrics_are_for_this_machine_alone(server):
    client = browser(server)
    assert client.get("/metrics").status_code == 200
    assert client.get("/metrics", headers={"X-Forwarded-For": "192.0.2.1"}).status_code == 403
    assert TestClient(client.app, "http://localhost", client=("192.0.2.1", 1)).get("/metrics").status_code == 403


def test_the_guess_limit_holds_for_every_user_and_one_password_on_many_is_many_guesses(server):
    ann, client = server.user("ann", password="long enough"), browser(server)
    working, unused = server.token(ann), server.token(ann)
    assert client.get("/opds", auth=("ann", "long enough")).status_code == 200
    assert client.get("/opds", headers=working).status_code == 200
    assert [log_in(client, name, "guess") for name in "aaaaaabcdef"] == [401] * 10 + [429]
    assert log_in(client, "ann") == client.get("/opds", auth=("ann", "long enough")).status_code == 429
    assert [client.get("/opds", headers=token).status_code for token in (working, unused)] == [200, 429]


@pytest.mark.timeout(300)
def test_without_the_database_the_answer_is_503_until_it_is_back(make_server):
    server = make_server("postgresql")
    client = browser(server)
    client.headers.update(server.token(server.user("ann")))
    cluster().stop()
    try:
        assert [client.get(path).status_code for path in ("/healthz", "/api/v1/works")] == [503, 503]
        assert "serialist_store_up 0.0" in client.get("/metrics").text
    finally:
        cluster().start()
    assert [client.get(path).status_code for path in ("/healthz", "/api/v1/works")] == [200, 200]
