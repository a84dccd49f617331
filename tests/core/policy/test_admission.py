from datetime import UTC, datetime

import pytest

from serialist.core.policy.admission import SOON, Balance, Denial, Prices, deny_hold, deny_lease, period_at
from tests.support.policy_documents import ABSENT, CAP, document

LIMITS = document().limits


def at(*parts):
    return int(datetime(*parts, tzinfo=UTC).timestamp())


@pytest.mark.parametrize(
    ("period", "start", "end"),
    [
        ("month", at(2028, 2, 1), at(2028, 3, 1)),
        ("week", at(2028, 2, 28), at(2028, 3, 6)),
        ("day", at(2028, 2, 29), at(2028, 3, 1)),
        ("hour", at(2028, 2, 29, 23), at(2028, 3, 1)),
        (600, at(2028, 2, 29, 23, 50), at(2028, 3, 1)),
    ],
)
def test_periods_follow_the_calendar(period, start, end):
    assert period_at(period, at(2028, 2, 29, 23, 59, 59)) == period_at(period, start) == (start, end)
    assert period_at(period, end)[0] == end


def test_charges_round_up():
    prices = Prices(fetch=10, megabyte=3, model_second=100)
    assert [prices.of_fetch(size) for size in (0, 1, 1_000_000, 1_000_001)] == [10, 11, 13, 14]
    assert prices.of_model(1001) == 101


def test_a_hold_may_fill_a_cap_but_not_pass_it():
    assert deny_hold(LIMITS, 100, Balance(800, 100), Balance(4900), 500) is None
    assert deny_hold(LIMITS, 101, Balance(900), Balance(), 500) == Denial("subject_budget", 900, 1000, 500, 101)
    assert deny_hold(LIMITS, 101, Balance(), Balance(4900), 500) == Denial("scope_budget", 4900, 5000, 500, 101)


def test_the_wait_is_short_when_only_holds_are_in_the_way():
    assert deny_hold(LIMITS, 100, Balance(0, 950), Balance(), 500).retry_after == SOON
    assert deny_hold(LIMITS, 100, Balance(0, 950), Balance(5000), 500).limit == "scope_budget"


def test_a_cap_of_zero_allows_nothing_and_no_cap_allows_all():
    assert deny_hold(document(**{CAP: 0}).limits, 0, Balance(), Balance(), 500).limit == "scope_budget"
    assert deny_hold(document(**{CAP: ABSENT}).limits, 1, Balance(), Balance(10**18), 500) is None


def test_the_concurrency_ceiling():
    assert deny_lease(LIMITS, 3) is None
    assert deny_lease(LIMITS, 4) == Denial("concurrency", 4, 4, SOON)
