import sqlite3
from contextlib import closing, nullcontext

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine, make_url, select

from serialist.library.opening import open_context
from serialist.model.actor import OWNER
from serialist.model.doubts import Doubt
from serialist.model.errors import InputError, StorageError, StoreUnavailableError
from serialist.model.intent import Note
from serialist.model.urls import page_key
from serialist.store import doubts, intent, schema, works
from serialist.store.database import Database
from serialist.store.tables import metadata, whole_schema
from serialist.store.transaction import Tx
from tests.support.postgres import fresh_database


def differences_after_migrating(url):
    engine = create_engine(url)
    with engine.begin() as connection:
        schema.migrate(Tx(connection, OWNER))
        found = compare_metadata(
            MigrationContext.configure(connection, opts={"version_table": schema.VERSION_TABLE}), whole_schema()
        )
    engine.dispose()
    return found


def test_the_migrations_build_the_schema_that_the_code_uses_on_sqlite(tmp_path):
    assert differences_after_migrating(f"sqlite:///{tmp_path}/library.db") == []
    with open_context(tmp_path) as context, context.read() as tx:
        assert intent.everything(tx) == []


def test_the_migrations_build_the_schema_that_the_code_uses_on_postgresql():
    with fresh_database() as url:
        assert differences_after_migrating(make_url(url).set(drivername="postgresql+psycopg")) == []


def newer(path):
    Database(path).close()
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(f"UPDATE {schema.VERSION_TABLE} SET version_num = '9999'")


def foreign(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (newer, "newer Serialist"),
        (foreign, "not a Serialist"),
        (lambda path: path.write_text("x" * 999), "not a Serialist"),
    ],
)
def test_a_database_that_is_not_ours_is_refused_untouched(home, cli, make, words):
    home.mkdir()
    make(path := home / "library.db")
    before = path.read_bytes()
    done = cli("list")
    assert (done.status, done.out) == (1, "")
    assert words in done.err
    assert path.read_bytes() == before


def test_a_new_library_is_private(context):
    assert context.database.path.stat().st_mode & 0o777 == 0o600
    assert context.home.stat().st_mode & 0o777 == 0o700


def test_a_failed_transaction_leaves_nothing(any_context):
    with pytest.raises(ZeroDivisionError), any_context.write() as tx:
        intent.put(tx, Note("n", "https://a.example/1", "lost", 1))
        raise ZeroDivisionError
    with any_context.read() as tx:
        assert intent.find(tx, Note) == []


def test_a_reader_keeps_its_view_while_another_writes(any_context):
    with any_context.read() as reading:
        assert intent.find(reading, Note) == []
        with any_context.write() as tx:
            intent.put(tx, Note("n", "https://a.example/1", "later", 1))
        assert intent.find(reading, Note) == []


def test_a_full_database_is_named_as_such(context):
    with pytest.raises(StorageError, match="disk is full"), context.write() as tx:
        tx.sql.exec_driver_sql("PRAGMA max_page_count=1")
        intent.put(tx, Note("n", "https://a.example/1", "x" * 900_000, 1))


def test_an_absent_server_is_unavailable_and_its_password_stays_hidden(tmp_path):
    with pytest.raises(StoreUnavailableError) as refusal:
        Database(f"postgresql://reader:sesame@/books?host={tmp_path}")
    assert "sesame" not in str(refusal.value)


@pytest.mark.parametrize("url", ["mysql://host/books", "nonsense", "sqlite://"])
def test_other_database_urls_are_refused(url):
    with pytest.raises(InputError, match="postgresql://"):
        Database(url)


def test_a_postgresql_library_of_the_first_schema_is_upgraded_when_it_is_opened(monkeypatch):
    with fresh_database() as url:
        engine = create_engine(make_url(url).set(drivername="postgresql+psycopg"))
        with monkeypatch.context() as earlier, engine.begin() as connection:
            earlier.setattr(schema, "HEAD", "0001")
            schema.migrate(Tx(connection, OWNER))
            connection.execute(filled("works", project=OWNER.project, pk=(work := 1), url="https://a.example/salt"))
        engine.dispose()
        doubt = Doubt("starts_late", "https://a.example/salt/41", "It starts at chapter 41.")
        with closing(Database(url)) as database, database.write(OWNER) as tx:
            assert doubts.replace(tx, work, [doubt]) == doubts.of_work(tx, work) == [doubt]


@pytest.mark.parametrize("backend", ["sqlite", "postgresql"])
def test_an_upgrade_tells_apart_visits_to_routes_that_once_had_one_key(backend, tmp_path, monkeypatch):
    urls = ["https://a.example/#/tale/1", "https://a.example/#/tale/2?b=1&a=2", "https://a.example/#top"]
    with fresh_database() if backend == "postgresql" else nullcontext(f"sqlite:///{tmp_path}/old.db") as url:
        engine = create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
        with monkeypatch.context() as earlier, engine.begin() as connection:
            earlier.setattr(schema, "HEAD", "0011")
            schema.migrate(Tx(connection, OWNER))
            old = {"project": OWNER.project, "reader": OWNER.user, "key": page_key("https://a.example/")}
            for at, each in enumerate(urls):
                connection.execute(filled("captures", **old, id=str(at), url=each))
            connection.execute(filled("placements", **old, url=urls[0]))
        with engine.begin() as connection:
            schema.migrate(Tx(connection, OWNER))
            for table in ("captures", "placements"):
                assert set(connection.scalars(select(metadata.tables[table].c.key))) == set(map(page_key, urls))
        engine.dispose()


@pytest.mark.parametrize("backend", ["sqlite", "postgresql"])
def test_an_upgraded_work_is_found_by_its_address_and_by_its_contents_page(backend, tmp_path, monkeypatch):
    with fresh_database() if backend == "postgresql" else nullcontext(f"sqlite:///{tmp_path}/old.db") as url:
        engine = create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
        with monkeypatch.context() as earlier, engine.begin() as connection:
            earlier.setattr(schema, "HEAD", "0014")
            schema.migrate(Tx(connection, OWNER))
            for name, contents in (("salt", "https://a.example/salt/"), ("weir", None)):
                row = {"id": name, "url": f"https://www.a.example/{name}/1", "contents_url": contents}
                connection.execute(filled("works", project=OWNER.project, **row))
        engine.dispose()
        with closing(Database(url)) as database, database.write(OWNER) as tx:

            def found(path):
                work = works.starting_at(tx, page_key(f"http://a.example/{path}"), hidden_too=True)
                return work and work.id

            assert [found(path) for path in ("salt", "salt/1", "weir/1", "weir")] == ["salt", "salt", "weir", None]
            works.change(tx, works.by_id(tx, "salt", hidden_too=True).pk, url="http://a.example/2", contents_url=None)
            assert [found(path) for path in ("salt", "salt/1", "2")] == [None, None, "salt"]


def filled(name, **values):
    """An insertion, with empty values in the other columns that need one."""
    table = metadata.tables[name]
    needed = {each.name: each.type.python_type() for each in table.c if not each.nullable and each.name != "pk"}
    return table.insert().values(needed | values)
