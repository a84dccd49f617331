import pytest

from tests.library.captures.model_server import ScriptedModel


@pytest.fixture
def model():
    with ScriptedModel() as server:
        yield server
