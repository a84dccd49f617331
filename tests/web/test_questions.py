"""What a download asks of the reader, in their own app and on a shared server."""

from contextlib import contextmanager

import pytest

from serialist.library.reading import shelf
from serialist.library.server.job_dispatch import open_dispatcher
from tests.support.running_app import serving, until
from tests.support.shared_server import Server, stored
from tests.support.site import Serial
from tests.support.site.gates import put_gate
from tests.support.site.shelves import series_page


@contextmanager
def own_app(request, home):
    app = request.getfixturevalue("app")
    yield app, app.context, lambda: until(lambda: not any(job.is_active for job in app.jobs.recent(app.context)))


@contextmanager
def shared_app(request, home):
    with Server(home) as server, serving(server.context) as app:
        reader = server.user("ann", password="a long enough secret")
        assert app.post("/login", name="ann", password="a long enough secret").status_code == 303

        def finish():
            with open_dispatcher(server.context) as dispatcher:
                while offers := dispatcher.offers():
                    dispatcher.run_slice(min(offers, key=offers.get))

        yield app, reader, finish


@pytest.fixture(params=[own_app, shared_app])
def either(request, home):
    with request.param(request, home) as running:
        yield running


def test_the_reader_is_asked_their_age_once_for_a_site(either, site):
    app, reader, finish = either
    serial, other = Serial(site, 2), Serial(site, 2, seed=1)
    put_gate(site, "form")
    app.post("/works", url=serial.url(1))
    finish()
    shown = app.page("/jobs")
    assert "Are you of age?" in shown.text() and "--adult" not in shown.text() and not site.requests("/door")
    assert app.post(shown.css_first("form[action$=of-age]").attrs["action"]).status_code == 303
    finish()
    app.post("/works", url=other.url(1))
    finish()
    assert sorted(stored(reader)) == sorted(serial.urls() + other.urls())
    assert "Are you of age?" not in app.page("/jobs").text()


def test_the_reader_chooses_among_several_works(either, site):
    app, reader, finish = either
    url, works = series_page(site)
    app.post("/works", url=url)
    finish()
    path = app.page("/jobs").css_first("[data-state=question] a").attrs["href"]
    assert [node.text() for node in app.page(path).css("label bdi")] == [each.title for each in works]
    assert not shelf.shelf(reader)
    assert app.post(path, place=[0, 2]).status_code == 303
    finish()
    assert sorted(stored(reader)) == sorted(works[0].urls() + works[2].urls())
