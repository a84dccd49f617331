import pytest

pytest.register_assert_rewrite("tests.end_to_end.kinds.reader")

from tests.end_to_end.kinds.reader import Reader  # noqa: E402


@pytest.fixture
def reader(cli, tmp_path):
    return Reader(cli, tmp_path / "books")
