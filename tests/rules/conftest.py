import pytest

from tests.rules.model_server import ScriptedModel


@pytest.fixture
def model():
    with ScriptedModel() as server:
        yield server
