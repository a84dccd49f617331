import statistics

from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.following_year import ACTIVE, simulate
from serialist.core.schedule.habit import DAY, HOUR, hourly_weights
from serialist.core.schedule.rhythm import (
    LONGEST_WAIT,
    SHORTEST_WAIT,
    Rhythm,
    after_failure,
    after_success,
    next_check,
    pace,
)

NOW = 20_000 * DAY


def followed(published):
    return after_success(Rhythm(NOW), NOW, len(published), published)


def wait(rhythm, now=NOW, **options):
    return next_check(rhythm, now, "work", **options) - now


DAILY_AT_SIX = followed([NOW - day * DAY + 6 * HOUR for day in range(1, 15)])


def test_checks_gather_around_the_authors_hour():
    assert wait(DAILY_AT_SIX, NOW + 6 * HOUR) < 2 * HOUR
    assert wait(DAILY_AT_SIX, NOW + 12 * HOUR) > 7 * HOUR


def test_dates_without_a_time_show_no_habit():
    assert hourly_weights(tuple(float(NOW - day * DAY) for day in range(1, 15))) == (1.0,)


def test_silence_backs_off_and_a_new_chapter_ends_that():
    waits = [wait(DAILY_AT_SIX, NOW + days * DAY) for days in (12, 30, 200, 500)]
    assert waits == sorted(waits)
    assert [pace(DAILY_AT_SIX, NOW + days * DAY) for days in (1, 30, 500)] == ["active", "dormant", "finished"]
    later = NOW + 500 * DAY
    revived = after_success(after_success(DAILY_AT_SIX, later - 14 * DAY, 0), later, 1)
    assert wait(revived, later) < 12 * HOUR


def test_a_work_marked_finished_is_left_alone():
    assert wait(DAILY_AT_SIX, finished=True) > 6 * DAY


def test_failures_are_retried_soon_and_then_daily():
    rhythm, waits = DAILY_AT_SIX, []
    for _ in range(2000):
        rhythm = after_failure(rhythm)
        waits.append(wait(rhythm))
    assert waits[0] < HOUR
    assert waits == sorted(waits)
    assert waits[-1] == DAY
    assert after_success(rhythm, NOW + 1, 0).failures == 0


def test_a_batch_is_one_release_and_a_backdated_chapter_counts_as_now():
    assert len(followed([NOW - 100, NOW - 90, NOW - 80]).releases) == 1
    rhythm = after_success(DAILY_AT_SIX, NOW + 2 * HOUR, 1, [NOW - 900 * DAY])
    assert rhythm.releases[-1] == NOW + HOUR


def test_the_first_download_of_an_undated_work_is_no_release():
    assert after_success(Rhythm(NOW), NOW, 300).releases == ()


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.tuples(st.floats(-DAY, 400 * DAY), st.integers(-1, 3), st.lists(st.floats(), max_size=5))))
def test_the_wait_is_bounded_whatever_the_clock_and_the_site_say(events):
    rhythm, now = Rhythm(NOW), NOW
    for step, new, published in events:
        now += step
        rhythm = after_failure(rhythm) if new < 0 else after_success(rhythm, now, new, published)
        assert SHORTEST_WAIT - 1 <= wait(rhythm, now) <= LONGEST_WAIT + 1
        assert list(rhythm.releases) == sorted(rhythm.releases)


def test_a_season_of_active_works_is_prompt_and_cheap():
    result = simulate(ACTIVE, works=30, days=120)
    assert statistics.median(result.active_waits()) < 2 * HOUR
    assert result.share_of_hourly / (1 + result.rechecks_per_check) < 0.25
    assert result.rechecks_per_check < 0.25
