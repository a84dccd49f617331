"""A download's news reaches the reader in the same way on each kind of deployment."""

from contextlib import ExitStack
from dataclasses import replace

import pytest

from serialist.core.liveness import servers
from serialist.library import server_log
from serialist.library.opening import open_context
from serialist.library.server import job_slice
from serialist.library.server.services import open_services
from tests.support.doubting import DEAD, LATE, end_downloads_with
from tests.support.running_app import until
from tests.support.shared_server import Server
from tests.support.site import Reset, Serial, Stall

HOST = "127.0.0.1"


class Reader:
    def __init__(self, context, jobs):
        self.context, self.jobs = context, jobs

    def add(self, url):
        self.jobs.add(self.context, url)

    def try_now(self, host):
        self.jobs.try_now(self.context, host)

    def job_when(self, condition):
        return until(lambda: condition(job := self.jobs.recent(self.context)[0]) and job, 20)

    def ended(self):
        return self.job_when(lambda job: not job.is_active)

    def told(self, kind):
        return self.job_when(lambda job: job.notice and job.notice.kind == kind)


@pytest.fixture(params=["personal", "shared"])
def start(request, home, monkeypatch):
    monkeypatch.setattr(servers, "FIRST_PROBE_WAIT", 600_000)  # So only "try now" finds a site again.
    monkeypatch.setattr(job_slice, "_TICK", 0.05)
    monkeypatch.setattr(server_log, "configure", lambda: None)

    def start(**settings):
        if request.param == "shared":
            context = stack.enter_context(Server(home)).user("ann")
        else:
            context = stack.enter_context(open_context(home))
        context = replace(context, settings=replace(context.settings, **settings))
        return Reader(context, stack.enter_context(open_services(context, print))[1])

    with ExitStack() as stack:
        yield start


def test_a_finished_job_keeps_its_warnings_and_doubts(start, site, monkeypatch):
    end_downloads_with(monkeypatch, LATE, DEAD, warning="The cover is a guess.")
    reader = start()
    reader.add(Serial(site, 2).contents_url)
    job = reader.ended()
    assert (job.state, job.new, job.message) == ("done", 2, "The cover is a guess.")
    assert (job.doubts, job.missing) == ((LATE, DEAD), 1)


def test_a_page_that_is_no_work_fails_with_its_reason(start, site):
    reader = start()
    reader.add(site.url("/nothing"))
    job = reader.ended()
    assert job.state == "failed" and "404" in job.message


def test_no_answer_stands_while_the_request_is_sent_again(start, site):
    serial, reader = Serial(site, 2, host=HOST), start()
    site.fail(serial.contents_url, *[Reset()] * 3, Stall())
    reader.add(serial.contents_url)
    site.wait_for(lambda: len(site.requests(serial.contents_url)) == 4)
    assert reader.job_when(lambda job: job.notice).notice.kind == "abandoned"
    site.release()
    job = reader.ended()
    assert (job.state, job.notice) == ("done", None)


def test_try_now_reaches_a_job_that_waits_for_its_site(start, site):
    serial, reader = Serial(site, 2, host=HOST), start()
    site.off()
    reader.add(serial.contents_url)
    host = reader.told("unreachable").notice.host
    site.on()
    reader.try_now(host)
    job = reader.ended()
    assert (job.state, job.new, job.notice) == ("done", 2, None)


def test_a_job_that_gave_up_still_says_unreachable_and_try_now_gives_the_next_one_a_chance(start, site):
    serial, reader = Serial(site, 2, host=HOST), start(max_wait=1)
    site.off()
    reader.add(serial.contents_url)
    job = reader.ended()
    assert (job.state, job.notice and (job.notice.kind, job.notice.until)) == ("failed", ("unreachable", None))
    site.on()
    reader.try_now(HOST)
    reader.add(serial.contents_url)
    assert reader.ended().new == 2
