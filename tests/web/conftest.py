import pytest

from tests.support.running_app import serving
from tests.web.browsing import launched, opened


@pytest.fixture
def app(context):
    with serving(context) as running:
        yield running


# Not for the whole session: Playwright keeps an event loop running in this thread, which other tests would trip on.
@pytest.fixture(scope="module")
def browser(chromium):
    with launched(chromium) as running:
        yield running


@pytest.fixture
def page(browser, app):
    with opened(browser, app) as showing:
        yield showing
