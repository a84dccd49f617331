import gc
import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from serialist.cli.main import run
from serialist.library.opening import open_context

pytest.register_assert_rewrite("tests.support")

from tests.support import compiled_sql  # noqa: E402
from tests.support.postgres import fresh_database  # noqa: E402
from tests.support.site import Site  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("seeded")

QUICK_FOLDERS = {"books", "core", "demo", "imports", "model", "pages", "system"}
SLOW_FILES = {"test_bad_input", "test_properties", "test_search", "test_wrong_clock"}
SLOW_FIXTURES = {"any_context", "chromium", "epubcheck"}


def pytest_collection_finish():
    """Saves the time that would go on walking the collected tests, and on compiling the same SQL for each library."""
    gc.freeze()
    gc.set_threshold(50_000, 10, 20)
    compiled_sql.share_between_libraries()


def pytest_itemcollected(item):
    """Marks the tests that `-m quick` runs."""
    folder = item.path.relative_to(Path(__file__).parent).parts[0]
    if folder in QUICK_FOLDERS and item.path.stem not in SLOW_FILES and SLOW_FIXTURES.isdisjoint(item.fixturenames):
        item.add_marker("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, request):
    """Keeps every test away from the user's library, settings, proxies, browser and working folder."""
    for name in list(os.environ):
        if name.startswith("SERIALIST_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("SERIALIST_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SERIALIST_DEBUG", "1")
    if "chromium" not in request.fixturenames:
        monkeypatch.setenv("SERIALIST_BROWSER", "no-such-browser")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture
def context(home):
    with open_context(home) as opened:
        yield opened


@pytest.fixture(params=["sqlite", "postgresql"])
def any_context(request, home, monkeypatch):
    """A library on each database in turn. The `cli` fixture then uses the same one."""
    if request.param == "sqlite":
        yield request.getfixturevalue("context")
        return
    with fresh_database() as url:
        monkeypatch.setenv("SERIALIST_DATABASE_URL", url)
        with open_context(home) as opened:
            yield opened


@pytest.fixture
def site():
    with Site() as running:
        yield running


@dataclass
class Finished:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, f"exit {self.status} with no output: {self.err}"
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Runs `serialist` in this process: `cli("list", "--json").json`."""

    def call(*arguments):
        capsys.readouterr()
        status = run([str(argument) for argument in arguments])
        return Finished(status, *capsys.readouterr())

    return call


def program(*names):
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")


@pytest.fixture(scope="session")
def chromium():
    """The browser's path."""
    return program("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="session")
def epubcheck():
    """The command, as a list. Debian installs a bare jar, which the kernel may not know how to run."""
    path = program("epubcheck")
    jar = os.path.realpath(path)
    return [program("java"), "-XX:TieredStopAtLevel=1", "-jar", jar] if jar.endswith(".jar") else [path]
