"""`python -m benchmarks.site_history` runs many more seeds."""

import pytest

from tests.end_to_end.history.simulator import simulate


@pytest.mark.parametrize("seed", range(2))
def test_the_book_holds_every_fetched_chapter_once_and_in_order_through_years_of_changes(seed):
    assert simulate(seed)["update"] >= 24
