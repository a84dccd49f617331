from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from serialist.core.liveness.requests import RequestWatch, StateReport, retry_wait
from serialist.core.liveness.servers import Outage, Reachability


def test_each_state_is_reported_when_it_is_reached():
    watch = RequestWatch(100, deadline=5_000)
    readings = [watch.read(now) for now in (100, 499, 500, 5_099, 5_100, 9_000)]
    assert readings == [
        StateReport("sent", 0),
        None,
        StateReport("late", 400),
        None,
        StateReport("abandoned", 5_000),
        None,
    ]


def test_a_first_reading_past_the_deadline_reports_abandoned_alone():
    watch = RequestWatch(0, deadline=5_000)
    assert [watch.read(6_000), watch.read(6_001)] == [StateReport("abandoned", 6_000), None]


def test_waiting_for_the_frontier_is_not_the_requests_age():
    watch = RequestWatch(0, deadline=5_000)
    watch.postpone(60_000)
    assert watch.read(60_100) == StateReport("sent", 100)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 6_000)))
def test_no_state_is_repeated_or_taken_back(moments):
    watch, order = RequestWatch(0, deadline=5_000), {"sent": 0, "late": 1, "abandoned": 2}
    reached = [order[report.state] for now in moments if (report := watch.read(now))]
    assert reached == sorted(set(reached))


def test_a_call_has_three_attempts_inside_its_deadline():
    assert [retry_wait(made, 60_000, 0) for made in (1, 2, 3)] == [500, 1_000, None]
    assert retry_wait(1, 60_000, 1) == 375
    assert retry_wait(1, 500, 0) is None


def test_two_abandonments_in_a_row_make_an_outage_and_any_answer_resets_the_count():
    server = Reachability()
    assert [server.abandoned(1, "slow"), server.answered(), server.abandoned(2, "slow")] == [False] * 3
    assert server.abandoned(3, "slow")
    assert not server.absent(4, "refused")
    assert server.outage == Outage(3, "slow", 2_003)
    assert server.answered()
    assert server.outage is None


def test_probes_double_up_to_five_minutes_for_an_hour_until_the_reader_asks_again():
    server, probes = Reachability(), [0]
    assert server.absent(0, "refused")
    while (due := server.outage.next_probe) is not None:
        probes.append(due)
        server.probe_failed(due, jitter=0)
    waits = [(later - earlier) // 1000 for earlier, later in pairwise(probes)]
    assert waits == [2, 4, 8, 16, 32, 64, 128, 256] + [300] * 10
    server.reader_asked(9_000_000)
    assert server.outage == Outage(0, "refused", 9_002_000)
    server.reader_asked(9_000_001, at_once=True)
    assert server.outage.next_probe == 9_000_001
