from concurrent.futures import Future
from threading import Event

import pytest

from serialist.library.download.runner import Interrupted, Runner, Together
from serialist.model.network.fetching import Request, Response


class Echo:
    """Answers at once, except for the address `never`."""

    def __init__(self):
        self.futures = []

    def submit(self, request):
        self.futures.append(future := Future())
        if request.url != "never":
            future.set_result(Response(request.url, 200, b""))
        return future


def test_no_more_steps_run_at_once_than_were_asked_for():
    running, peaks, answers = set(), [], []

    def step(name):
        running.add(name)
        peaks.append(len(running))
        answers.append((yield Request(name, name)).url)
        running.remove(name)

    def everything():
        yield Together((step(str(number)) for number in range(20)), 3)
        yield Together([], 3)

    Runner(Echo()).run(everything())
    assert (max(peaks), sorted(map(int, answers))) == (3, list(range(20)))


def test_a_failure_reaches_the_parent_and_drops_its_siblings_requests():
    fetcher, caught = Echo(), []

    def step(url):
        yield Request(url, url)
        raise KeyError(url)

    def parent():
        try:
            yield Together([step("never"), step("quick")], 2)
        except KeyError as error:
            caught.extend(error.args)

    Runner(fetcher).run(parent())
    assert caught == ["quick"]
    assert fetcher.futures[0].cancelled()


def test_cancelling_drops_what_is_in_flight():
    fetcher, cancel = Echo(), Event()

    def step(*urls):
        for url in urls:
            yield Request(url, url)
            cancel.set()

    def everything():
        yield Together([step("never"), step("quick", "too late")], 2)

    with pytest.raises(Interrupted):
        Runner(fetcher, cancel).run(everything())
    assert [future.cancelled() for future in fetcher.futures] == [True, False]
