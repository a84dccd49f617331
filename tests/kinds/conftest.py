import pytest

pytest.register_assert_rewrite("tests.kinds.reader", "tests.kinds.plain")

from tests.kinds.reader import Reader  # noqa: E402


@pytest.fixture
def reader(cli, tmp_path):
    return Reader(cli, tmp_path / "books")
