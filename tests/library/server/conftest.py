from contextlib import ExitStack

import pytest

from tests.support.postgres import fresh_database
from tests.support.shared_server import Server


@pytest.fixture
def make_server(home):
    with ExitStack() as stack:

        def make(backend="sqlite", **settings):
            url = stack.enter_context(fresh_database()) if backend == "postgresql" else None
            return stack.enter_context(Server(home, url, **settings))

        yield make


@pytest.fixture
def server(make_server):
    return make_server()


@pytest.fixture(params=["sqlite", "postgresql"])
def any_server(request, make_server):
    return make_server(request.param)


@pytest.fixture
def clock(monkeypatch):
    """Moves the database's clock on, by `clock(seconds)`."""
    from serialist.store.server import locks

    real, moves = locks._then_now, []
    monkeypatch.setattr(locks, "_then_now", lambda *given, **named: real(*given, **named) + sum(moves))
    return moves.append
