import pytest

from tests.support.site import Serial


@pytest.fixture(autouse=True)
def no_pacing(home, monkeypatch):
    monkeypatch.setenv("SERIALIST_MIN_GAP", "0")


@pytest.fixture
def serial(site):
    return Serial(site, 6)
