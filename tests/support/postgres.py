"""A throwaway PostgreSQL cluster: one for each test process, and a fresh database for each test."""

import atexit
import functools
import itertools
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

_numbers = itertools.count()
_SETTINGS = """
listen_addresses = ''
unix_socket_directories = '{folder}'
max_connections = 300
shared_buffers = 32MB
fsync = off
"""


def binaries():
    """The folder with initdb and pg_ctl. Debian keeps them off PATH."""
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    found = installed[-1] if installed else shutil.which("initdb")
    return Path(found).parent if found else None


class Cluster:
    """Listens only on a Unix socket in its own folder."""

    def __init__(self):
        # Not pytest's folder: a socket's path must be short, and the postgres user must be able to enter it.
        self.folder = Path(tempfile.mkdtemp(prefix="serialist-pg-"))
        self._data = self.folder / "data"
        self._user = "postgres" if os.geteuid() == 0 else None  # PostgreSQL won't run as root.
        if self._user:
            shutil.chown(self.folder, self._user)
        # A linguistic collation, as on real servers, shows up queries that count on byte order.
        collation = ["--locale-provider=icu", "--icu-locale=en-US"]
        self._run("initdb", "-U", "serialist", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", *collation, "--no-sync")
        with (self._data / "postgresql.conf").open("a") as settings:
            settings.write(_SETTINGS.format(folder=self.folder))
        self.start()

    def _run(self, program, *arguments):
        command = [binaries() / program, "-D", self._data, *arguments]
        done = subprocess.run(command, user=self._user, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    def start(self):
        self._run("pg_ctl", "-w", "-t", "120", "-l", self.folder / "log", "start")

    def stop(self, mode="fast"):
        """`immediate` is a crash: the next start recovers from the log."""
        self._run("pg_ctl", "-w", "-m", mode, "stop")

    def remove(self):
        if (self._data / "postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self.folder, ignore_errors=True)

    def url(self, name):
        return f"postgresql://serialist@/{name}?host={self.folder}"

    @contextmanager
    def database(self):
        name = f"test_{next(_numbers)}"
        query(self.url("postgres"), f"CREATE DATABASE {name}")
        try:
            yield self.url(name)
        finally:
            query(self.url("postgres"), f"DROP DATABASE {name} WITH (FORCE)")


def query(url, statement, parameters=None):
    """Runs one statement on a connection of its own, and returns its rows."""
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement, parameters)
        return cursor.fetchall() if cursor.description else []


@functools.cache
def cluster():
    """This process's cluster. Without PostgreSQL the test is skipped, or fails in CI."""
    from importlib.util import find_spec

    if binaries() is None or find_spec("psycopg") is None:
        refuse = pytest.fail if os.environ.get("CI") else pytest.skip
        refuse("needs PostgreSQL 15 or later (Debian: apt install postgresql) and serialist[server]")
    started = Cluster()
    atexit.register(started.remove)
    return started


def fresh_database():
    """A context manager that gives the URL of an empty database, and drops it afterwards."""
    return cluster().database()
