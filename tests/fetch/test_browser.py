import pytest

from serialist.model.network.fetching import Rendering, Visit
from serialist.pages.browsing.steering import ReaderSteering
from serialist.pages.read import read_page
from tests.support.asking import get
from tests.support.site import Response, Site

STORY = "It was a long way down. " * 30
SHELL = '<!doctype html><div id="story"></div><img src="/big.png"><script src="/app.js"></script>'
FILL = "fetch('/text', OPTIONS).then(answer => answer.text()).then(text => { story.textContent = text })"


def script(site, text):
    site.put("/app.js", text, content_type="text/javascript")


def rendering(visit=None):
    return Rendering(ReaderSteering("story", read_page), visit or Visit())


def test_without_a_browser_the_reason_says_what_to_install(site, start):
    failure = get(start(browser="no-such-chromium"), site.put("/1", SHELL), render=rendering())
    assert (failure.kind, "Install" in failure.reason) == ("no_browser", True)


@pytest.mark.usefixtures("chromium")
def test_scripts_fill_the_page_and_all_that_they_ask_for_passes_the_frontier(site, start):
    site.robots("User-agent: *\nDisallow: /track")
    site.put("/text", lambda request: STORY if request.body == b"ch=1" else "")
    with Site() as unseen:
        unseen.robots("User-agent: *\nDisallow: /")
        stray = f"fetch('/track'); fetch('{unseen.url()}'); new WebSocket('ws://127.0.0.1:{unseen.port}/socket');"
        script(site, stray + FILL.replace("OPTIONS", "{method: 'POST', body: 'ch=1'}"))
        fetcher, visit = start(), Visit()
        pages = [get(fetcher, site.put(path, SHELL), render=rendering(visit)) for path in ("/1", "/2")]
        assert unseen.requests() == []
    assert all(STORY in page.body.decode() for page in pages)
    assert [request.path for request in site.requests()] == ["/1", "/app.js", "/text", "/2", "/text"]
    assert all(request.headers["User-Agent"].startswith("Serialist/") for request in site.log)
    assert site.peak == 1


@pytest.mark.usefixtures("chromium")
def test_a_page_whose_data_fails_is_not_passed_off_as_whole(site, start):
    script(site, FILL.replace("OPTIONS", "{}"))
    site.put("/text", Response("", 500))
    assert "500" in get(start(max_wait=0), site.put("/1", SHELL + STORY), render=rendering()).reason
