"""Chromium, which can reach nothing but loopback."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

PHONE = {"width": 360, "height": 780}
DESKTOP = {"width": 1280, "height": 800}
_ARGUMENTS = [
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def launched(path, **options):
    expect.set_options(timeout=45_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_ARGUMENTS, **options)
        yield browser
        browser.close()


@contextmanager
def opened(browser, app, *, stores_pages=False, **options):
    """A page on the app. A script error, a blocked resource or a request to another host fails the test."""
    faults = []
    with browser.new_context(base_url=app.url, **{"viewport": PHONE} | options) as profile:
        profile.set_default_timeout(45_000)
        if not stores_pages:  # That would fetch eleven chapters for each one that is opened.
            profile.add_init_script("delete Navigator.prototype.serviceWorker")
        page = profile.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(app.url) or faults.append(request.url))
        yield page
    assert faults == []
