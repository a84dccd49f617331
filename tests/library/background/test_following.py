import queue
import socket
import threading
import time
from contextlib import contextmanager
from dataclasses import replace

import pytest

from serialist.library.background.notify import announce
from serialist.library.background.watch import watch
from serialist.library.opening import open_context
from serialist.library.works import schedule
from serialist.model.works import Result
from tests.support.site import Serial, epub_text, markers_in
from tests.support.stocked_library import Stock

DAY = 86_400


def notifying(context, *urls):
    return replace(context, settings=replace(context.settings, notify=urls))


def days_later(context, days):
    return replace(context, now=lambda: time.time() + days * DAY)


@contextmanager
def watching(context):
    stop, events = threading.Event(), queue.Queue()
    options = {"on_result": events.put, "on_warning": events.put, "tick": 0.02}
    thread = threading.Thread(target=watch, args=(context, stop), kwargs=options)
    thread.start()
    try:
        yield lambda: events.get(timeout=60)
    finally:
        stop.set()
        thread.join()


def test_the_next_check_survives_a_restart_but_not_a_wrong_clock(any_context, home):
    stock, now = Stock(any_context), any_context.now()
    with any_context.write() as tx:
        assert [due.work for due in schedule.due(tx, now)] == [stock.id]
        due_at = schedule.record_check(tx, stock.pk, now=now, new_chapters=0, failure=None)
    with open_context(home) as again, again.read() as tx:
        assert [len(schedule.due(tx, at)) for at in (due_at - 1, due_at, now - 400 * DAY)] == [0, 1, 1]


def test_status_names_news_failures_and_gaps(cli, any_context):
    stock, now = Stock(any_context, ["<p>One.</p>", None]), any_context.now()
    with any_context.write() as tx:
        schedule.record_check(tx, stock.pk, now=now, new_chapters=2, failure=None)
        for _ in range(3):
            schedule.record_check(tx, stock.pk, now=now, new_chapters=0, failure="the site is down")
    [state] = cli("status", "--json").json["works"]
    assert (state["work"], state["new"], state["unread"], state["failures"]) == (stock.id, 2, 1, 3)
    assert "last 3 checks failed: the site is down" in cli("status").out
    assert f"1 chapter missing ({stock.url(2)}): for patrons" in cli("status").out


def test_a_run_keeps_books_current_and_sends_one_message(cli, context, site, inbox):
    serials = [Serial(site, 3, seed=seed, host=f"{seed}.localhost") for seed in range(3)]
    books = [cli("get", serial.url(1), "--json").json["works"][0]["file"] for serial in serials]
    assert cli("unfollow", serials[2].title).status == 0
    for serial in serials:
        serial.add(2)
    requests = len(site.log)
    assert cli("watch", "--once", "--json").json == {"works": []}
    assert len(site.log) == requests
    watch(days_later(notifying(context, inbox[0]), 1), threading.Event(), once=True, tick=0.02)
    assert [markers_in(epub_text(b)) == s.markers() for b, s in zip(books, serials, strict=True)] == [True, True, False]
    [message] = inbox[1]
    assert message["title"] == "4 new chapters"
    assert sorted(message["message"].splitlines()) == sorted(f"{serial.title}: 2 new" for serial in serials[:2])
    assert cli("status", "--json").json["sites"][0]["requests"] > 0


def test_a_dead_site_delays_no_other_and_a_second_follower_stands_by(cli, context, site):
    serial = Serial(site, 3)
    try:
        silent = socket.create_server(("127.0.0.2", 0))
    except OSError:
        pytest.skip("this system has one loopback address")
    with silent:
        assert cli("follow", f"http://127.0.0.2:{silent.getsockname()[1]}/story", serial.url(1)).status == 0
        with watching(context) as next_event:
            result = next_event()
            assert (result.title, result.new) == (serial.title, 3)
            with watching(context) as second:
                assert "stands by" in second()


def test_a_failed_notification_is_named_without_its_token(context, inbox):
    url, messages = inbox
    context = notifying(context, "nonsense://secret", url.replace("token", "secret"), url)
    assert announce(context, [Result("u", title="Salt")]) is None
    warning = announce(context, [Result("u", title="Salt", new=1)])
    assert "number 1 is not" in warning and "number 2 could not" in warning
    assert "secret" not in warning and "3" not in warning
    assert messages[-1]["message"] == "Salt: 1 new"


def test_completion_scripts_complete_commands(cli, monkeypatch, capsys):
    assert all("_SERIALIST_COMPLETE" in cli("completion", name).out for name in ("bash", "zsh", "fish"))
    for name, value in {
        "_SERIALIST_COMPLETE": "bash_complete",
        "COMP_WORDS": "serialist expo",
        "COMP_CWORD": "1",
    }.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(SystemExit):
        cli()
    assert capsys.readouterr().out.split() == ["plain,export"]
