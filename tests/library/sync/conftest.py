import pytest

from serialist.library.opening import open_context
from tests.support.synced_libraries import Library, form_group, serving


@pytest.fixture
def library(tmp_path, cli, monkeypatch):
    return lambda name: Library(tmp_path / name, cli, monkeypatch)


@pytest.fixture
def host(tmp_path):
    with open_context(tmp_path / "host") as context:
        yield context


@pytest.fixture
def server(host):
    with serving(host) as address:
        yield address


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "shared"


@pytest.fixture
def pair(library, folder):
    both = [library("a"), library("b")]
    form_group(both, folder)
    return both


@pytest.fixture(params=["folder", "mailbox"])
def place(request, folder):
    return request.getfixturevalue("server") if request.param == "mailbox" else folder
