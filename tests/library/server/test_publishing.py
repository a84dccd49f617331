import json

import pytest
from sqlalchemy import text

from serialist.core.policy.server_config import ServerConfig
from serialist.library.opening import open_context
from serialist.library.policy import revisions, server_config
from serialist.library.server import usage
from serialist.model.errors import InputError, StorageError
from tests.support.policy_documents import fields
from tests.support.shared_server import CAP, toml


def test_diff_needs_no_library_and_reads_files_as_they_are_saved(cli, tmp_path, home):
    (tmp_path / "old.json").write_text(json.dumps(fields()), "utf-16")
    changed = fields(epoch=6, budget_limit_microdollars=1, lease_ttl_seconds=99)
    (tmp_path / "new.toml").write_text("# café\n" + toml(changed), "utf-8-sig", newline="\r\n")
    done = cli("policy", "diff", "old.json", "new.toml", "--json")
    assert (done.status, done.json) == (0, {"class": "drain", "reasons": ["budget_lowered", "lease_ttl_extended"]})
    refused = cli("policy", "diff", "new.toml", "old.json")
    assert (refused.status, refused.out) == (0, "refused: epoch_regressed\n")
    assert not home.exists()


@pytest.mark.parametrize(
    ("content", "kind", "field"),
    [
        (json.dumps(fields(colour=1)), "incompatible", "colour"),
        (json.dumps(fields(on_unavailable="allow")), "damaged", "on_unavailable"),
        (json.dumps(fields())[:-1] + ', "epoch": 6}', "damaged", "epoch"),
        ("{", "damaged", None),
        ("[" * 100_000, "damaged", None),
        (None, "damaged", None),
    ],
    ids=["unknown", "bootstrap", "repeated", "cut", "deep", "missing"],
)
def test_diff_names_what_it_cannot_read(cli, tmp_path, content, kind, field):
    if content:
        (tmp_path / "bad.json").write_text(content)
    done = cli("policy", "diff", "bad.json", "bad.json", "--json")
    assert (done.status, done.json["error"]) == (2, {"kind": kind, "field": field, "resource": "bad.json"})
    assert "bad.json" in done.err


def test_publish_show_and_history(any_server, cli):
    ann = any_server.user("ann")
    files = any_server.draft(ann, budget_limit_microdollars=5, **{CAP: 9})
    assert cli("policy", "publish", *files, "--dry-run", "--json").json["class"] == "drain"
    assert cli("policy", "history", "--json").json == []
    assert "Published revision 1" in cli("policy", "publish", *files, "--note", "first").out
    assert "already" in cli("policy", "publish", *files).out
    assert usage.of(ann).limit == 5
    files = any_server.draft(ann, **{CAP: None})
    stopped = cli("policy", "publish", *files)
    assert stopped.status == 1 and "policy migrate" in stopped.err
    assert cli("policy", "migrate", *files, "--json").json["revision"] == 2
    assert cli("policy", "show", "--json").json["documents"] == list(any_server.documents.values())
    assert f"{CAP} = 9" in cli("policy", "show", "--revision", 1).out
    assert [(each["revision"], each["note"]) for each in cli("policy", "history", "--json").json] == [
        (1, "first"),
        (2, ""),
    ]
    assert cli("policy", "migrate", "--json").json == {"reconciled": 0}


def test_one_refused_document_publishes_none(server, cli):
    ann, bob = server.user("ann"), server.user("bob")
    server.publish(ann, minimum_token_epoch=2)
    server.draft(bob, budget_limit_microdollars=5)
    files = server.draft(ann, minimum_token_epoch=1)
    for command in ("publish", "migrate"):
        done = cli("policy", command, *files)
        assert done.status == 1 and "token_floor_lowered" in done.out
    assert (len(revisions.history(server.context)), usage.of(bob).limit) == (1, 1_000_000)


def test_a_document_for_an_unknown_tenant_is_refused(server, cli, tmp_path):
    (tmp_path / "club.json").write_text(json.dumps(fields()))
    assert cli("policy", "publish", "club.json", "--json").json["error"]["field"] == "tenant_id"


@pytest.mark.parametrize(
    ("damage", "kind", "field"),
    [
        ("UPDATE policy_documents SET body = replace(body, '120', '121')", "damaged", "content"),
        ("UPDATE policy_documents SET body = replace(body, '.v1', '.v2')", "incompatible", "schema"),
        ("UPDATE policy_documents SET tenant = 'x'", "damaged", "scope"),
        ("DELETE FROM policy_documents", "damaged", "documents"),
    ],
)
def test_a_stored_revision_is_checked_when_loaded(server, cli, damage, kind, field):
    ann = server.user("ann")
    server.publish(ann, epoch=3)
    with server.context.write() as tx:
        tx.sql.execute(text(damage))
    error = cli("policy", "show", "--json").json["error"]
    assert (error["kind"], error["field"]) == (kind, field)
    with pytest.raises(StorageError, match=kind):
        usage.of(ann)
    if kind == "damaged":
        assert cli("policy", "publish", *server.draft(ann, epoch=2)).status == 1
        server.publish(ann, epoch=4)
        assert usage.of(ann).limit == 1_000_000


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("budget_periode = 'day'", "'budget_periode' is not a setting; the file takes backend, dsn_env"),
        ("budget_period = 'fortnight'", "budget_period must be hour, day, week, month or a number"),
        ("budget_period = 0", "budget_period must be hour"),
        ("on_unavailable = true", "on_unavailable must be deny or allow"),
        ("create_table = 'no'", "create_table must be true or false"),
        ("slice_seconds = true", "slice_seconds must be a whole number from 0"),
        ("metrics_token_env = '$TOKEN.x'", "metrics_token_env must be the name of an environment variable"),
        ("allowed_networks = ['nas.lan']", "allowed_networks: 'nas.lan'"),
        ("allowed_networks = [10]", "allowed_networks must be a list such as"),
        ("prices = 5", "prices must be a table"),
        ("[prices]\nfetch = 0.5", "fetch must be a whole number from 0"),
        ("[prices]\nfetches = 5", "'fetches' is not a setting; .prices. takes fetch, megabyte"),
        ("[limits]\nbudget_limit_microdollars = 5", "reservation_ttl_seconds"),
        ("[limits]\nepoch = 5", "'epoch' is not a setting; .limits. takes budget_limit"),
        ("backend = 'postgresql'", "postgresql"),
        ("dsn_env = 'SERIALIST_NO_SUCH_VARIABLE'", "SERIALIST_NO_SUCH_VARIABLE"),
    ],
)
def test_a_fault_in_server_toml_is_named_with_what_is_allowed(tmp_path, content, named):
    (tmp_path / "server.toml").write_text(content)
    with pytest.raises(InputError, match=rf"server\.toml.*{named}"):
        open_context(tmp_path)


def test_the_template_states_the_defaults(tmp_path):
    (tmp_path / "server.toml").write_text(server_config.TEMPLATE)
    assert server_config.load(tmp_path / "server.toml") == ServerConfig()


def test_a_running_server_keeps_the_settings_that_it_was_opened_with(server):
    (server.home / "server.toml").write_text("[limits")
    assert usage.of(server.user("ann")).limit == 1_000_000
