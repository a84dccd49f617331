"""What the app says when something has gone wrong, also after a restart."""

import ast
import re
from pathlib import Path

import pytest

import serialist
from serialist.library.reading import shelf
from serialist.library.sync import devices, exchange
from serialist.model.errors import SerialistError
from serialist.web.views.advice import in_app
from tests.support.running_app import serving, until
from tests.support.site import Response, Serial, Stall

ADVICE = re.compile(r"`serialist|\bserialist [a-z]+|(?<![\w/-])--[a-z]{3}|pip install")


def idle(app):
    until(lambda: not any(job.is_active for job in app.jobs.recent(app.context)))


def stalled_download(app, site, serial):
    site.intercept = lambda request: Stall() if request.path.endswith("chapter-4") else None
    app.post("/works", url=serial.url(1))
    return until(lambda: next((job for job in app.jobs.recent(app.context) if job.work and job.done), None))


def test_a_failed_check_is_still_said_after_a_restart(context, site):
    with serving(context) as app:
        path = app.shelve(Serial(site, 2))
        site.intercept = lambda request: None if request.path == "/robots.txt" else Response("No", 403)
        app.post(f"{path}/check")
        idle(app)
    with serving(context) as app:
        status = app.page(path).css_first("#status").text()
        assert "The last check failed" in status and "Checked just now" not in status
        assert "failing" in app.page("/?show=trouble").css_first(".shelf").text()
        assert "Answering" not in app.page("/sites").css_first(".site").text()


def test_an_address_that_was_pasted_in_an_outage_is_fetched_after_a_restart(context, site):
    serial = Serial(site, 2)
    site.intercept = lambda request: Stall()
    with serving(context) as app:
        app.post("/works", url=serial.url(1))
        site.wait_for(lambda: site.log)
    site.intercept = None
    site.release()
    with serving(context) as app:
        app.jobs.resume(context)
        idle(app)
    assert [entry.chapters for entry in shelf.shelf(context)] == [2]


def test_a_cancelled_work_that_is_pasted_again_is_followed(app, site):
    serial = Serial(site, 4)
    app.post(f"/jobs/{stalled_download(app, site, serial).id}/cancel")
    until(lambda: not shelf.shelf(app.context)[0].work.following)
    idle(app)
    site.intercept = None
    site.release()
    app.post("/works", url=serial.url(1))
    idle(app)
    assert [(entry.chapters, entry.work.following) for entry in shelf.shelf(app.context)] == [(4, True)]


def test_a_work_that_is_removed_in_mid_download_is_not_said_to_be_kept(app, site):
    app.post(f"/works/{stalled_download(app, site, Serial(site, 4)).work}/remove")
    idle(app)
    assert "is kept" not in app.page("/").css_first("#jobs").text() and shelf.shelf(app.context) == []


def test_stopped_sync_shows_in_the_library_until_the_group_is_moved(app, tmp_path):
    app.post("/devices/start", location=str(tmp_path / "old"), name="Desk")
    (tmp_path / "old").rename(tmp_path / "new")
    with pytest.raises(SerialistError):
        exchange.sync(app.context)
    assert not ADVICE.search(app.page("/").css_first("[data-state=sync-stopped]").text())
    app.post("/devices/relocate", location=str(tmp_path / "new"))
    app.post("/devices/rename", device=devices.find_device(app.context, "Desk").id, name="Attic")
    assert not app.page("/").css("[data-state=sync-stopped]") and "Attic" in app.page("/devices").text()
    app.post("/devices/leave")
    assert exchange.status(app.context).phase == "off"


def test_cookies_that_are_given_in_the_app_fetch_a_members_chapter(app, site):
    serial = Serial(site, 3)
    site.intercept = lambda request: (
        Response("Members only", 403)
        if request.path.endswith("chapter-3") and "member=yes" not in request.headers.get("cookie", "")
        else None
    )
    path = app.shelve(serial)
    app.post(f"{path}/cookies", pasted="stories.localhost\tFALSE\t/\tFALSE\t0\tmember\tyes\n")
    idle(app)
    assert shelf.entry(app.context, path[7:]).chapters == 3


def test_no_message_of_the_library_advises_a_command_in_the_app():
    files = (path for path in Path(serialist.__file__).parent.rglob("*.py") if path.parent.name != "cli")
    nodes = (node for path in files if path.stem != "advice" for node in ast.walk(ast.parse(path.read_bytes())))
    texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    messages = [text for text in texts if "`serialist" in text or " --" in text]
    assert len(messages) > 50 and [text for text in messages if re.search("`serialist| --[a-z]{3}", in_app(text))] == []
