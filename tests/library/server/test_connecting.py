"""Through PgBouncer, and with options of the URL's own."""

import os
import shutil
import subprocess
from contextlib import closing, contextmanager

import pytest
from sqlalchemy import make_url, text

from serialist.library.reading.search import search
from serialist.library.server.jobs import SharedJobs
from serialist.model.actor import OWNER
from serialist.model.errors import StorageError
from serialist.store.database import Database
from tests.support.postgres import cluster, fresh_database, query
from tests.support.shared_server import Server, eventually, stored
from tests.support.site import Serial

pytestmark = pytest.mark.timeout(400)
IN_BOOKS = "&options=-c%20search_path%3Dbooks"
_POOLER = """
[databases]
* = host={folder} user=serialist
[pgbouncer]
unix_socket_dir = {folder}
listen_port = 6432
auth_type = any
pool_mode = transaction
server_round_robin = 1
"""


@pytest.fixture
def url():
    with fresh_database() as address:
        yield address


@contextmanager
def pooled(url):
    """PgBouncer, on a Unix socket beside the cluster's."""
    program, folder = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin"), cluster().folder
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs PgBouncer (Debian: apt install pgbouncer)")
    (folder / "pooler.ini").write_text(_POOLER.format(folder=folder))
    user = "postgres" if os.geteuid() == 0 else None
    with subprocess.Popen([program, "--quiet", folder / "pooler.ini"], user=user) as process:
        try:
            eventually((folder / ".s.PGSQL.6432").exists)
            yield f"{url}&port=6432"
        finally:
            process.terminate()


def download_by_worker(server, site):
    serial, ann, jobs = Serial(site, 12, paragraphs=2), server.user("ann"), SharedJobs()
    jobs.add(ann, serial.contents_url)
    worker = server.worker()
    server.wait_for_workers()
    eventually(lambda: not jobs.recent(ann)[0].is_active or "failed" in worker.log.read_text())
    assert "failed" not in worker.log.read_text()
    assert stored(ann) == serial.urls() and search(ann, serial[1].markers[0])


def test_a_server_and_its_worker_run_through_a_pooler_of_transactions(url, home, site):
    with pooled(url) as address, Server(home, address) as server:
        download_by_worker(server, site)


def test_the_urls_search_path_is_obeyed_beside_another_programs_tables(url, home, site):
    query(url, "CREATE SCHEMA books; CREATE TABLE procrastinate_jobs (theirs int)")
    with Server(home, url + IN_BOOKS) as server:
        download_by_worker(server, site)
    assert query(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == [("procrastinate_jobs",)]


@pytest.mark.parametrize(("own", "limit"), [("", "20s"), ("-c idle_in_transaction_session_timeout=90s", "90s")])
def test_every_transaction_has_a_limit_on_idling(url, own, limit):
    with closing(Database(make_url(url).update_query_dict({"options": own}).render_as_string())) as database:
        for begin in (database.read, database.write):
            with begin(OWNER) as tx:
                assert tx.sql.scalar(text("SHOW idle_in_transaction_session_timeout")) == limit


def test_a_search_path_that_leads_nowhere_is_named(url):
    with pytest.raises(StorageError, match=r"search path \(books\).*Create the schema"):
        Database(url + IN_BOOKS)


def test_a_library_made_while_the_search_path_was_ignored_is_not_passed_over_for_an_empty_one(url):
    Database(url).close()
    query(url, "CREATE SCHEMA books; CREATE SCHEMA second")
    Database(f"{url}&options=-csearch_path%3Dsecond").close()
    query(url, "UPDATE serialist_version SET version_num = '0004'")
    with pytest.raises(StorageError, match="has a library in the schema public"):
        Database(url + IN_BOOKS)
    assert query(url, "SELECT 1 FROM pg_tables WHERE schemaname = 'books'") == []
