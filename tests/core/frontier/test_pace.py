import pytest

from serialist.core.frontier.limits import Politeness
from serialist.core.frontier.verdicts import Admit, Defer
from serialist.model.errors import InputError
from tests.core.frontier.world import ORIGIN, answer, frontier, know, permit, site, ticket


def pace(gate):
    return gate.limit(ORIGIN).pace


@pytest.mark.parametrize(
    "setting",
    [
        {"min_window": 0},
        {"min_window": 5},
        {"egress_window": 0},
        {"increase_after": 0},
        {"decrease_percent": 0},
        {"decrease_percent": 101},
        {"min_gap": -1},
    ],
)
def test_a_senseless_setting_is_refused_by_name(setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        Politeness(**setting)


def test_eight_successes_add_one_up_to_the_most_and_a_failure_leaves_seventy_percent():
    gate = frontier("a")
    answer(gate, times=7)
    answer(gate, "cache_hit", times=20)
    assert pace(gate).window == 1
    answer(gate)
    assert pace(gate).window == 2
    answer(gate, times=100)
    windows = [pace(gate).window]
    for _ in range(3):
        answer(gate, "failure")
        windows.append(pace(gate).window)
    assert windows == [4, 2, 1, 1]


def test_the_default_gap_is_half_a_second_except_on_loopback():
    gate = frontier("a", min_gap=None)
    know(gate, "b", "127.0.0.1")
    answer(gate, name="b", times=2)
    answer(gate)
    assert gate.judge(ticket(), 0) == Defer("rate_limited", 500, ORIGIN)


def test_a_later_header_can_only_lengthen_a_pause():
    gate = frontier("a", min_window=3)
    for held, retry_after, expected in zip([permit(gate) for _ in range(3)], (5, 1, 9), (5, 5, 9), strict=True):
        gate.complete(held, "refusal", 0, retry_after * 1000)
        assert pace(gate).paused_until == expected * 1000


def test_bare_refusals_in_a_row_double_the_pause_up_to_an_hour():
    gate, now, pauses = frontier(), 0, []
    for result in ["refusal"] * 12 + ["success", "refusal"]:
        know(gate, "a", now=now)
        answer(gate, result, now=now)
        pauses.append((pace(gate).paused_until - now) // 1000)
        now += 4_000_000
    assert pauses[:12] == [5, 10, 20, 40, 80, 160, 320, 640, 1280, 2560, 3600, 3600]
    assert pauses[-1] == 5


def test_bot_checks_that_passed_for_successes_double_the_pause_too():
    gate = frontier("a")
    for now, until in (0, 5_000), (5_000, 15_000):
        answer(gate, now=now)
        gate.found_bot_check(site(), now)
        gate.found_bot_check(site(), now + 1)
        assert pace(gate).paused_until == until


def test_a_refused_level_is_probed_after_32_successes_then_64_then_128():
    gate, now, successes = frontier("a"), 0, []
    for _ in range(4):
        before = 0
        while pace(gate).window < 3:
            answer(gate, now=now)
            before += 1
        successes.append(before)
        answer(gate, "refusal", now=now, retry_after=0)
    assert successes == [16, 32, 64, 128]


def test_a_ceiling_that_has_gone_is_forgotten():
    gate = frontier("a")
    answer(gate, times=16)
    answer(gate, "refusal", retry_after=0)
    answer(gate, times=64)
    assert (pace(gate).window, pace(gate).ceiling) == (4, 0)


def test_nothing_follows_the_first_request_at_a_wider_window_until_it_could_be_refused():
    gate = frontier("a", trial_time=50)
    answer(gate, times=8)
    first, _ = permit(gate), permit(gate)
    gate.complete(first, "success", 1)
    assert gate.judge(ticket(), 1) == Defer("rate_limited", 50, ORIGIN)


def test_a_site_that_counts_requests_is_soon_asked_at_a_pace_that_it_accepts():
    gate, now, last, refusals, served = frontier(min_gap=500), 0, -10_000, 0, 0
    while served < 500:
        know(gate, "a", now=now)
        verdict = gate.admit(ticket(), now)
        if not isinstance(verdict, Admit):
            now = verdict.resume_at
        elif now - last < 1_500:
            refusals += 1
            gate.complete(verdict.permit, "refusal", now, 0)
        else:
            served, last = served + 1, now
            gate.complete(verdict.permit, "success", now)
    assert refusals <= 7
    assert now < 500 * 1_500 * 1.5


def test_a_learned_gap_narrows_again_once_the_site_is_calm():
    gate, now = frontier("a"), 0
    answer(gate, "refusal", retry_after=0)
    assert pace(gate).gap == 250
    for _ in range(100):
        now += 250
        answer(gate, now=now)
    assert pace(gate).gap == 0
