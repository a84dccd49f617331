"""Real worker processes on a real PostgreSQL."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from procrastinate.schema import SchemaManager

from serialist.library.server import usage
from serialist.library.server.job_dispatch import prepare_queue
from serialist.library.server.jobs import SharedJobs
from tests.support.postgres import cluster, query
from tests.support.shared_server import CAP, PRICE, eventually, stored
from tests.support.site import Serial, Stall

pytestmark = pytest.mark.timeout(400)
jobs = SharedJobs()


@pytest.fixture
def server(make_server):
    return make_server("postgresql", slice_seconds=1)


def finished(reader):
    eventually(lambda: not any(job.is_active for job in jobs.recent(reader)))
    return [job.state for job in jobs.recent(reader)]


def events_of(process):
    return [json.loads(line) for line in process.log.read_text().splitlines()]


def versions(server):
    return query(server.url, "SELECT count(*) FROM versions")[0][0]


def test_four_workers_and_fifty_clients_stay_inside_every_limit(server, site, monkeypatch):
    monkeypatch.setenv("SERIALIST_MAX_WINDOW", "2")
    club, family = ([server.user(f"{tenant}{n}", tenant) for n in range(2)] for tenant in ("club", "family"))
    server.publish(club[0], budget_limit_microdollars=25 * PRICE, max_in_flight_per_subject=2)
    server.publish(family[0], max_in_flight_per_subject=2, **{CAP: 45 * PRICE})
    readers, orders = club + family, []
    for number in range(50):
        site.listen_on(host := f"127.0.1.{number + 1}")
        orders.append((readers[number % 4], Serial(site, 3, host=host, paragraphs=3)))
    site.delay = 0.05
    for _ in range(4):
        server.worker()
    address, tokens = server.serve(), {reader.actor: server.token(reader) for reader in readers}
    server.wait_for_workers()

    def order(reader, serial):
        body, token = {"url": serial.contents_url}, tokens[reader.actor]
        return client.post(f"{address}/api/v1/works", json=body, headers=token)

    with httpx.Client(timeout=120) as client, ThreadPoolExecutor(50) as pool:
        answers = list(pool.map(order, *zip(*orders, strict=True)))
    assert all(each.status_code == 202 or (each.status_code == 429 and each.headers["Retry-After"]) for each in answers)

    def all_wait_for_budget():
        assert all(usage.of(reader).in_flight <= 2 for reader in readers)
        due = "SELECT 1 FROM server_jobs WHERE ended IS NULL AND due < extract(epoch from now()) + 60"
        return not query(server.url, due) and not usage.figures(server.context).leases

    eventually(all_wait_for_budget)
    seen = {}
    for reader in readers:
        hosts = {serial.host for owner, serial in orders if owner is reader}
        requests = [request for request in site.log if request.host in hosts]
        seen[reader.actor] = len(requests)
        assert usage.of(reader).spent.microdollars == len(requests) * PRICE
        for moment in (request.started for request in requests):
            assert len({each.host for each in requests if each.started <= moment < each.finished}) <= 2
    assert [seen[reader.actor] for reader in club] == [25, 25]
    assert sum(seen[reader.actor] for reader in family) == 45
    assert sum(len(jobs.recent(reader)) for reader in readers) == 50

    # The running processes adopt a new revision.
    server.publish(family[0], **{CAP: 50 * PRICE})
    eventually(all_wait_for_budget)
    assert server.charged() == len(site.log) == 100

    # More workers mean no more load on one origin, even under several names.
    site.log.clear()
    others = [server.user(f"user{n}") for n in range(8)]
    for number, reader in enumerate(others):
        jobs.add(reader, Serial(site, 6, host=f"blog{number}.localhost", paragraphs=3).contents_url)
    assert [finished(reader) for reader in others] == [["done"]] * 8
    assert site.peak <= 2, "one worker alone would keep to max_window"

    secrets = [orders[0][1].title, orders[0][1].host, *(token["Authorization"][7:] for token in tokens.values())]
    for process in (*server.workers, server.web):
        process.terminate()
    for process in (*server.workers, server.web):
        assert process.wait(60) == 0
        assert not any(secret in process.log.read_text() for secret in secrets)
    assert not any(event["event"] == "job_failed" for process in server.workers for event in events_of(process))


def test_a_book_survives_a_killed_worker_a_database_crash_and_a_graceful_stop(server, site):
    ann, serial = server.user("ann"), Serial(site, 40, paragraphs=3)
    server.publish(ann, lease_ttl_seconds=3, reservation_ttl_seconds=3, max_in_flight_per_subject=1)

    def held_up_at(number):
        site.wait_for(lambda: site.requests(serial.url(number)), 120)

    for number in (5, 18, 33):
        site.fail(serial.url(number), Stall())
    jobs.add(ann, serial.contents_url)
    first = server.worker()
    held_up_at(5)
    first.kill()
    first.wait()
    left = "SELECT expires - extract(epoch from clock_timestamp()) FROM "
    assert all(seconds <= 3 for (seconds,) in query(server.url, f"{left} leases UNION {left} budget_holds"))
    eventually(lambda: (usage.of(ann).held, usage.of(ann).in_flight) == (0, 0))
    second = server.worker()

    held_up_at(18)
    cluster().stop("immediate")
    try:
        site.release()
    finally:
        cluster().start()

    held_up_at(33)
    second.terminate()
    eventually(lambda: "worker_stopping" in second.log.read_text())
    site.release()
    assert second.wait(90) == 0
    assert (usage.of(ann).in_flight, jobs.recent(ann)[0].state) in [(0, "queued"), (0, "done")]

    server.worker()
    assert finished(ann) == ["done"]
    assert (stored(ann), versions(server)) == (serial.urls(), 40)


def test_a_worker_that_was_stopped_past_its_lease_writes_nothing_and_then_works_again(server, site):
    ann, serial = server.user("ann"), Serial(site, 3, paragraphs=3)
    server.publish(ann, lease_ttl_seconds=3, reservation_ttl_seconds=3)
    site.fail(serial.url(3), Stall())
    sleeper = server.worker()
    jobs.add(ann, serial.contents_url)
    site.wait_for(lambda: site.requests(serial.url(3)), 120)
    sleeper.send_signal(signal.SIGSTOP)
    os.waitpid(sleeper.pid, os.WUNTRACED)  # The signal takes a moment, in which it could still store the page.
    site.release()
    eventually(lambda: usage.of(ann).in_flight == 0)
    sleeper.send_signal(signal.SIGCONT)

    # The page reached the sleeper, but only a new slice under a new lease may store it.
    assert finished(ann) == ["done"]
    eventually(lambda: '"done"' in sleeper.log.read_text())
    slices = [event for event in events_of(sleeper) if event["event"].startswith("slice_")]
    assert slices[0]["event"] == "slice_cut_short" and sum(each.get("new", 0) for each in slices) >= 1
    assert (stored(ann), versions(server)) == (serial.urls(), 3)


def test_the_periodic_tasks_retry_a_dead_workers_entry_and_delete_old_jobs(server, site):
    ann, serial = server.user("ann"), Serial(site, 2, paragraphs=2)
    jobs.cancel(ann, jobs.add(ann, site.url("/old")).id)
    query(server.url, "UPDATE server_jobs SET ended = 0")
    prepare_queue(server.context, SchemaManager.get_schema())
    columns = "queue_name, task_name, lock, queueing_lock, status"
    left = f"'serialist', 'turn', '{site.host}', '{site.host}', 'doing'"
    query(server.url, f"INSERT INTO procrastinate_jobs ({columns}) VALUES ({left})")
    jobs.add(ann, serial.contents_url)
    server.worker()
    eventually(lambda: usage.figures(server.context).jobs == {"done": 1})
    eventually(lambda: not query(server.url, "SELECT 1 FROM procrastinate_jobs WHERE task_name = 'turn'"))


def test_a_worker_whose_own_clock_is_set_back_keeps_to_its_timetable(server, site):
    ann, serial = server.user("ann"), Serial(site, 2, paragraphs=2)
    fast_until_signalled = (
        "import signal, time; real, ahead = time.time, [86400]; time.time = lambda: real() + sum(ahead); "
        "signal.signal(signal.SIGUSR1, lambda *_: ahead.clear())"
    )
    worker = server.worker(prelude=fast_until_signalled)
    server.wait_for_workers()
    eventually(lambda: query(server.url, "SELECT 1 FROM procrastinate_periodic_defers"))
    worker.send_signal(signal.SIGUSR1)
    is_sane = "SELECT 1 FROM procrastinate_periodic_defers WHERE defer_timestamp < extract(epoch from now()) + 60"
    eventually(lambda: query(server.url, is_sane))
    jobs.add(ann, serial.contents_url)
    assert finished(ann) == ["done"]
