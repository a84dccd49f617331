from pathlib import Path

import pytest

from tests.end_to_end.secrets.locked import SECRET
from tests.support.synced_libraries import Library


@pytest.fixture
def quiet(cli):
    """Runs a command, which must end with this status and print no secret."""

    def run(*arguments, status=0):
        finished = cli(*arguments)
        assert SECRET not in finished.out + finished.err
        assert finished.status == status, finished.err
        return finished

    return run


@pytest.fixture
def library(cli, monkeypatch):
    return lambda name: Library(Path(name).absolute(), cli, monkeypatch)
