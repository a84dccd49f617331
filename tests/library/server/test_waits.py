"""A job waits only while its reason holds."""

import pytest

from serialist.library.background.job_actions import activity
from serialist.library.download.get import get_works
from serialist.library.opening import open_context
from serialist.library.policy import budgets
from serialist.library.reading import shelf
from serialist.library.server import usage
from serialist.library.server.job_dispatch import open_dispatcher
from serialist.library.server.jobs import SharedJobs
from serialist.library.server.services import open_services
from tests.library.server.test_jobs import work_off
from tests.support.shared_server import PRICE, stored
from tests.support.site import Serial

jobs = SharedJobs()
YEAR = 365 * 86400


def restart_with(server, old, new):
    path = server.home / "server.toml"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    server.context = server.enter_context(open_context(server.home))


def starve(server, site, budget=5 * PRICE):
    restart_with(server, "microdollars = 1000000\n", f"microdollars = {budget}\n")
    ann, serials = server.user("ann"), [Serial(site, 8, seed=seed, paragraphs=2) for seed in range(2)]
    for serial in serials:
        jobs.add(ann, serial.contents_url)
    work_off(server)
    assert ["budget has no room" in job.message for job in jobs.recent(ann)] == [True, True]
    return ann


@pytest.mark.parametrize(
    "change", [("microdollars = 50\n", "microdollars = 5000\n"), ("fetch = 10\n", "fetch = 0\n")], ids=["cap", "price"]
)
def test_room_made_in_server_toml_lets_the_waiting_jobs_run(any_server, site, change):
    ann = starve(any_server, site)
    restart_with(any_server, *change)
    work_off(any_server)
    assert [job.state for job in jobs.recent(ann)] == ["done", "done"] and len(stored(ann)) == 16


def test_the_library_page_says_what_waits_for_budget(server, site):
    ann = starve(server, site)
    for job in jobs.recent(ann):
        jobs.cancel(ann, job.id)
    jobs.check_all(ann, shelf.titles(ann))
    work_off(server)
    [waiting, *_] = activity(ann, jobs).held_up
    assert "budget has no room" in waiting.message


def test_a_cap_that_is_still_too_low_is_named_as_it_is_now(server, site):
    ann = starve(server, site)
    with open_dispatcher(server.context) as dispatcher:
        dispatcher.queue_due()
        assert dispatcher.offers() == {}
    restart_with(server, "microdollars = 50\n", "microdollars = 51\n")
    work_off(server)
    assert ["of $0.000051" in job.message for job in jobs.recent(ann)] == [True, True]


def test_the_app_drops_the_old_message_and_a_worker_that_is_replaced_leaves_no_wait(make_server, site):
    server = make_server("postgresql")
    ann = starve(server, site)
    with open_dispatcher(server.context) as old:
        restart_with(server, "microdollars = 50\n", "microdollars = 5000\n")
        with open_services(server.context, print):
            assert [job.message for job in jobs.recent(ann)] == ["", ""]
        with open_dispatcher(server.context) as new:
            old.run_slice(site.host)
            assert new.offers() == {}
            new.queue_due()
            assert site.host in new.offers()


def test_jobs_leases_and_holds_from_a_fast_clock_do_not_wait_for_it(any_server, site, clock):
    ann = any_server.user("ann")
    clock(YEAR)
    jobs.add(ann, Serial(site, 2).contents_url)
    with ann.write() as tx:
        budgets.reserve(tx, ann, budgets.take_lease(tx, ann, ann.actor), 100)
    clock(-YEAR)
    work_off(any_server)
    assert [job.state for job in jobs.recent(ann)] == ["done"]
    assert (usage.of(ann).in_flight, usage.of(ann).held) == (1, 100)
    clock(121)
    assert (usage.of(ann).in_flight, usage.of(ann).held) == (0, 0)


def test_a_budget_spent_under_a_fast_clock_holds_nothing_back(make_server, site, clock):
    server = make_server(budget_period="day")
    clock(YEAR)
    ann = starve(server, site)
    before = len(stored(ann))
    clock(-YEAR)
    work_off(server)
    assert len(stored(ann)) > before


def test_a_contents_page_cached_under_a_fast_clock_hides_no_new_chapter(server, site, clock):
    serial = Serial(site, 2)
    clock(YEAR)
    get_works(server.user("ann"), [serial.contents_url], write=False)
    clock(-YEAR)
    serial.add()
    assert get_works(server.user("bob"), [serial.contents_url], write=False)[0].chapters == 3
