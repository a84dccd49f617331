"""A work that keeps failing reaches the reader: by one notification, and at the top of `status`."""

import os
import subprocess
import sys
import threading
import time
from dataclasses import replace
from random import Random

import pytest

from serialist.library.background.notify import announce_failing
from serialist.library.background.watch import watch
from serialist.library.opening import open_context
from serialist.library.works import following, schedule
from serialist.store.tables.books import checks
from tests.support.doubting import DEAD, store
from tests.support.running_app import until
from tests.support.site import Serial
from tests.support.stocked_library import Stock, numbered

HOUR, DAY = 3600, 86_400


def take_down(site, serial):
    for url in (serial.contents_url, *serial.urls()):
        site.remove(url)


def check(stock, now, failure=None):
    with stock.context.write(durable=False) as tx:
        return schedule.record_check(tx, stock.pk, now=now, new_chapters=0, failure=failure)


def notifying(context, *urls, now=time.time):
    return replace(context, settings=replace(context.settings, notify=urls), now=now)


@pytest.fixture
def followed(cli, site, inbox, monkeypatch):
    monkeypatch.setenv("SERIALIST_NOTIFY", inbox[0])
    monkeypatch.setenv("SERIALIST_MIN_GAP", "0")
    serial = Serial(site, 3)
    assert cli("get", serial.url(1)).status == 0
    return serial


def test_update_tells_once_for_each_run_of_failures_and_never_of_a_blip(cli, site, inbox, followed):
    def messages_after(failures):
        take_down(site, followed)
        assert [cli("update").status for _ in range(failures)] == [1] * failures
        followed.publish()
        assert cli("update").status == 0
        return len(inbox[1])

    assert [messages_after(failures) for failures in (1, 2, 1, 6, 1, 3)] == [0, 0, 0, 1, 1, 2]
    assert inbox[1][0]["title"] == "A work keeps failing"
    assert followed.title in inbox[1][0]["message"] and "404" in inbox[1][0]["message"]


def test_watch_from_cron_tells_once(home, site, inbox, followed):
    take_down(site, followed)
    sent = []
    for day in range(1, 7):
        with open_context(home) as context:
            later = replace(context, now=lambda day=day: time.time() + 2 * day * DAY)
            watch(later, threading.Event(), once=True, tick=0.02)
        sent.append(len(inbox[1]))
    assert sent == [0, 0, 1, 1, 1, 1]


def test_serve_tells_too(cli, context, site, inbox, followed):
    take_down(site, followed)
    cli("update"), cli("update")
    with context.write() as tx:
        tx.sql.execute(checks.update().values(due_at=0))
    command = [sys.executable, "-m", "serialist", "serve", "--port", "0"]
    with subprocess.Popen(command, env=os.environ, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            until(lambda: inbox[1])
        finally:
            server.terminate()
    cli("update")
    assert [message["title"] for message in inbox[1]] == ["A work keeps failing"]


def test_a_message_that_no_service_took_is_tried_again(any_context, inbox):
    (url, messages), stock = inbox, Stock(any_context)
    refusing = url.replace("token", "secret")
    for _ in range(3):
        check(stock, time.time(), "It is down.")
    assert announce_failing(any_context) is None
    assert "could not be reached" in announce_failing(notifying(any_context, refusing))
    assert "number 1 could not" in announce_failing(notifying(any_context, refusing, url))
    assert announce_failing(notifying(any_context, refusing, url)) is None
    assert len(messages) == 3


def test_an_unfollowed_work_needs_no_attention(cli, context, inbox):
    stock = Stock(context, numbered(1, 2))
    for _ in range(3):
        check(stock, time.time(), "It is down.")
    following.unfollow(context, [stock.id])
    announce_failing(notifying(context, inbox[0]))
    assert (inbox[1], cli("status", "--problems").out) == ([], "No work needs attention.\n")


def test_a_work_that_fails_later_and_by_itself_gets_its_own_message(context, inbox):
    first, second = (Stock(context, title=name, name=name) for name in ("first", "second"))
    for step in range(8):
        check(first, time.time(), "It is down.")
        check(second, time.time(), "It is down." if step > 3 else None)
        announce_failing(notifying(context, inbox[0]))
    assert [message["message"].split()[0] for message in inbox[1]] == ["first", "second"]


@pytest.mark.parametrize(("sites", "most_messages"), [(1, 1), (15, 2)])
def test_an_outage_that_the_schedule_meets_work_by_work_is_no_stream_of_messages(context, inbox, sites, most_messages):
    random, start = Random(1), time.time()
    stocks = [
        Stock(context, title=f"Work {number}", name=f"s{number % sites}.example/{number}") for number in range(30)
    ]
    due = {stock: check(stock, start - random.uniform(0, 3.3 * HOUR)) for stock in stocks}
    while (now := due[stock := min(due, key=due.get)]) < start + 4 * DAY:
        due[stock] = check(stock, now, "No answer.")
        announce_failing(notifying(context, inbox[0], now=lambda now=now: now))
    assert 1 <= len(inbox[1]) <= most_messages
    assert "works keep failing" in inbox[1][0]["title"]


def test_status_of_300_works_leads_with_those_that_need_attention(cli, context, inbox):
    bodies = {200: [*numbered(1, 1), None]}
    stocks = [Stock(context, bodies.get(n, numbered(1, 1)), f"Work {n:03}", f"site{n}") for n in range(300)]
    with context.write() as tx:
        schedule.record_check(tx, stocks[7].pk, now=time.time(), new_chapters=1, failure=None)
    check(stocks[250], time.time(), "It is \x1b[31mdown.")
    store(context, stocks[100].id, DEAD)
    troubled = ["Work 250", "Work 200", "Work 100"]

    works = cli("status", "--json").json["works"]
    assert ([work["title"] for work in works[:4]], len(works)) == ([*troubled, "Work 007"], 300)
    assert [work["title"] for work in works if work["needs_attention"]] == troubled
    only = cli("status", "--problems", "--json").json
    assert [work | {"next_check": 0} for work in only["works"]] == [work | {"next_check": 0} for work in works[:3]]

    everything, problems = cli("status").out, cli("status", "--problems").out
    assert problems.startswith("3 of 300 works need attention: 1 failing, 1 with gaps, 1 with doubts.")
    assert all(title in problems for title in troubled) and "Work 007" not in problems and "\x1b" not in problems
    assert everything.index(DEAD.message) < everything.index("Work 007")
    assert "--problems" in everything.splitlines()[-1]

    for stock in stocks * 3:
        check(stock, time.time(), "No network.")
    announce_failing(notifying(context, inbox[0]))
    [message] = inbox[1]
    assert message["title"] == "300 works keep failing" and "and 280 more works" in message["message"]
