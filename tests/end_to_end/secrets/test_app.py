"""The reading app and a shared server."""

import pytest

from serialist.library.reading import shelf
from serialist.library.server.jobs import SharedJobs
from tests.end_to_end.secrets.locked import SECRET, Locked, tables_holding
from tests.library.server.test_jobs import work_off
from tests.support.postgres import fresh_database
from tests.support.running_app import serving, until
from tests.support.shared_server import Server, stored
from tests.support.site import Site


@pytest.mark.parametrize("action", ["form", "add", "archive"])
def test_the_app_shows_no_secret(context, site, home, action):
    locked = Locked(site)
    full = locked.full(locked.serial.url(2))
    with serving(context) as app:
        if action == "form":
            app.post("/works", url=full)
        else:
            page = site.page(locked.serial.url(2)).body.replace('chapter-3"', f'chapter-3?token={SECRET}"')
            app.post("/capture", {"page": page}, url=full, title="Two", action=action)
        until(lambda: not any(job.is_active for job in app.jobs.recent(context)))
        [work] = [each.work.id for each in shelf.shelf(context)]
        app.jobs.check(context, work)
        until(lambda: not any(job.is_active for job in app.jobs.recent(context)))
        assert stored(context) == locked.serial.urls()
        for path in (
            "/",
            "/jobs",
            "/opds",
            "/api/v1/jobs",
            "/api/v1/works",
            f"/works/{work}",
            app.chapter(f"/works/{work}", 2),
        ):
            assert SECRET not in app.get(path, follow_redirects=True).raise_for_status().text
    assert tables_holding(home) == {"full_addresses"}


@pytest.mark.parametrize("way", ["login", "token"])
def test_one_tenants_secret_is_never_used_for_another(home, site, way):
    locked, jobs = Locked(site, way), SharedJobs()
    with fresh_database() as url, Server(home, url) as server:
        ann, bob = server.user("ann"), server.user("bob")
        jobs.add(ann, locked.full(locked.serial.contents_url))
        work_off(server)
        jobs.add(bob, locked.serial.contents_url)
        work_off(server)
        assert (stored(bob), jobs.recent(bob)[0].state) == ([], "failed")
        locked.serial.add()
        jobs.check(ann, jobs.recent(ann)[0].work)
        work_off(server)
        assert stored(ann) == locked.serial.urls()
        assert SECRET not in repr(jobs.recent(ann))


@pytest.mark.usefixtures("chromium")
def test_a_pages_scripts_get_the_token_and_pass_it_to_nobody_else(quiet, site, home):
    locked = Locked(site, carries=False)
    with Site() as other:
        for url in locked.serial.urls()[:1]:
            site.put("/text", site.page(url))
            tell = f"fetch('{other.url('/count')}?from=' + encodeURIComponent(location.href), {{mode: 'no-cors'}})"
            fill = "fetch('/text' + location.search).then(r => r.text()).then(t => { root.innerHTML = t })"
            site.put(url, f'<!doctype html><div id="root"></div><script>{tell}; {fill}</script>')
        assert quiet("get", locked.full(url), "--json").json["works"][0]["chapters"] == 4
        assert other.requests("/count")
        assert not any(SECRET in f"{request.target} {request.headers}" for request in other.log)
    assert tables_holding(home) == {"full_addresses"}
