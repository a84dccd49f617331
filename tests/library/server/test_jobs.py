"""Jobs, with the test itself running the slices that workers would."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from serialist.core.policy.fairness import by_turn, share_out
from serialist.library.reading import shelf
from serialist.library.server import usage
from serialist.library.server.job_dispatch import open_dispatcher
from serialist.library.server.jobs import SharedJobs, queue_due_checks
from serialist.model.actor import Actor
from serialist.model.errors import NotFoundError, OverLimitError
from tests.support.doubting import end_downloads_with
from tests.support.shared_server import PRICE, stored
from tests.support.site import Reset, Serial, Stall

jobs = SharedJobs()
ANN, BOB, CY = Actor("club", "p", "ann"), Actor("club", "p", "bob"), Actor("family", "q", "cy")


def work_off(server):
    with open_dispatcher(server.context) as dispatcher:
        while offers := dispatcher.offers():
            dispatcher.run_slice(min(offers, key=offers.get))


def test_a_tenant_gets_no_more_turns_for_having_more_users():
    assert by_turn([ANN, BOB, CY], {ANN: 2, CY: 1}) == [CY, BOB, ANN]


def test_a_tenant_with_many_origins_does_not_go_ahead_of_one_with_few():
    wanted = [(f"site-{number}", ANN) for number in range(1000)] + [("blog", CY), ("site-2", CY)]
    assert share_out(wanted, {ANN: 3, CY: 4}, [BOB]) == {"site-0": 1, "site-1": 2, "site-2": 1, "blog": 0}


def test_two_tenants_get_a_work_that_the_site_serves_once(any_server, site):
    serial, readers = Serial(site, 5), [any_server.user("ann"), any_server.user("bob")]
    for reader in readers:
        assert jobs.add(reader, serial.contents_url) == jobs.add(reader, serial.contents_url)
    work_off(any_server)
    for reader in readers:
        (job,) = jobs.recent(reader)
        assert (job.state, job.title, job.new, stored(reader)) == ("done", serial.title, 5, serial.urls())
    assert [len(site.requests(url)) for url in (serial.contents_url, *serial.urls())] == [1] * 6
    assert any_server.charged() == len(site.log)


def test_over_budget_a_job_waits_and_loses_nothing(server, site):
    serial, ann = Serial(site, 12), server.user("ann")
    server.publish(ann, budget_limit_microdollars=7 * PRICE)
    jobs.add(ann, serial.contents_url)
    work_off(server)
    (job,) = jobs.recent(ann)
    assert job.state == "queued" and "budget has no room" in job.message
    assert len(site.log) <= 7 and 0 < len(stored(ann)) < 12
    with pytest.raises(OverLimitError, match="is queued"):
        jobs.add(ann, Serial(site, 2, seed=1).contents_url)
    server.publish(ann, budget_limit_microdollars=1000)
    work_off(server)
    assert [(job.state, job.new) for job in jobs.recent(ann)] == [("done", 2), ("done", 12)]
    assert [len(site.requests(url)) for url in serial.urls()] == [1] * 12


def test_a_long_import_gives_way_to_another_tenant(make_server, site):
    server = make_server(slice_seconds=0)
    ann, bob, long, short = (
        server.user("ann"),
        server.user("bob"),
        Serial(site, 400, paragraphs=3),
        Serial(site, 2, seed=1),
    )
    site.delay = 0.05
    jobs.add(ann, long.contents_url)
    jobs.add(bob, short.contents_url)
    with open_dispatcher(server.context) as dispatcher:
        while jobs.recent(bob)[0].is_active:
            dispatcher.run_slice(site.host)
    assert stored(bob) == short.urls() and jobs.recent(ann)[0].state == "queued"
    assert 0 < len(stored(ann)) < 400
    assert all(len(site.requests(url)) <= 1 for url in long.urls())


def test_a_running_job_can_be_cancelled_by_its_owner_alone(server, site):
    serial, ann, bob = Serial(site, 3), server.user("ann", "club"), server.user("bob", "club")
    site.fail(serial.url(3), Stall())
    job = jobs.add(ann, serial.contents_url)
    with ThreadPoolExecutor() as pool:
        slices = pool.submit(work_off, server)
        site.wait_for(lambda: site.requests(serial.url(3)))
        queue_due_checks(server.context)
        with pytest.raises(NotFoundError):
            jobs.cancel(bob, job.id)
        jobs.cancel(ann, job.id)
        slices.result(60)
    assert usage.figures(server.context).jobs == {"cancelled": 1}
    assert (jobs.recent(ann)[0].state, jobs.recent(bob), usage.of(ann).in_flight) == ("cancelled", [], 0)


def test_a_worker_whose_lease_ran_out_stores_nothing_more(any_server, site, clock):
    serial, ann = Serial(site, 3), any_server.user("ann")
    site.fail(serial.url(3), Stall())
    jobs.add(ann, serial.contents_url)
    with ThreadPoolExecutor() as pool, open_dispatcher(any_server.context) as dispatcher:
        running = pool.submit(dispatcher.run_slice, site.host)
        site.wait_for(lambda: site.requests(serial.url(3)))
        clock(121)
        site.release()
        running.result(60)
        assert serial.url(3) not in stored(ann)
        dispatcher.sweep()
        dispatcher.run_slice(site.host)
    assert (jobs.recent(ann)[0].state, stored(ann)) == ("done", serial.urls())


def test_followed_works_are_checked_when_due(server, site):
    serial, ann = Serial(site, 3), server.user("ann")
    jobs.add(ann, serial.contents_url)
    work_off(server)
    serial.add(1)
    for _ in range(2):
        queue_due_checks(replace(server.context, now=lambda: 4e9))
    assert usage.figures(server.context).jobs == {"done": 1, "queued": 1}
    work_off(server)
    assert stored(ann) == serial.urls() and len(shelf.shelf(ann)) == 1


def test_the_command_line_is_bound_by_the_budget_too(server, site, cli):
    assert cli("admin", "init").status == 0
    server.publish(server.context, budget_limit_microdollars=4 * PRICE)
    done = cli("get", Serial(site, 8).contents_url)
    assert done.status != 0 and "budget" in done.out + done.err
    assert len(site.log) == server.charged() <= 4


def test_a_warning_outlives_the_slice_that_gave_it_and_the_pause_is_no_warning(any_server, site, monkeypatch):
    serial, ann = Serial(site, 8, paragraphs=2), any_server.user("ann")
    any_server.publish(ann, budget_limit_microdollars=6 * PRICE)
    jobs.add(ann, serial.contents_url)
    with monkeypatch.context() as patch:
        end_downloads_with(patch, warning="The cover is a guess.")
        work_off(any_server)
    assert jobs.recent(ann)[0].state == "queued"
    any_server.publish(ann, budget_limit_microdollars=1000)
    work_off(any_server)
    assert [(job.state, job.new, job.message) for job in jobs.recent(ann)] == [("done", 8, "The cover is a guess.")]


def test_a_job_that_is_put_off_still_says_no_answer_until_try_now_runs_it(any_server, site):
    serial, ann = Serial(site, 2), any_server.user("ann")
    any_server.context = replace(any_server.context, settings=replace(ann.settings, max_wait=0.1))
    site.fail(serial.contents_url, *[Reset()] * 3)
    jobs.add(ann, serial.contents_url)
    work_off(any_server)
    (job,) = jobs.recent(ann)
    assert (job.state, job.notice.kind) == ("queued", "abandoned")
    jobs.try_now(ann, job.notice.host)
    any_server.context = replace(any_server.context, settings=ann.settings)
    work_off(any_server)
    assert [(job.state, job.notice) for job in jobs.recent(ann)] == [("done", None)]
