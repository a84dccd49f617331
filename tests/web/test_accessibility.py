import os
from pathlib import Path

import pytest

from serialist.library.auth.passwords import set_password
from tests.web.browsing import DESKTOP, opened
from tests.web.furnishing import furnish

AXE = Path(os.environ.get("AXE_CORE") or Path(__file__).parents[2] / ".cache/axe/node_modules/axe-core/axe.min.js")
# The second pass has other colours and another width, so only the rules that depend on those run again.
SCAN = """async (only) => {
  const found = await axe.run({ resultTypes: ["violations"], ...(only && { runOnly: only }) });
  return found.violations.map((each) => `${each.impact} ${each.id}: ${each.nodes[0].html.slice(0, 120)}`);
}"""


@pytest.fixture
def axe():
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("axe-core is not installed; see docs/web.md")
    return AXE.read_text(encoding="utf-8")


@pytest.mark.timeout(600)
def test_axe_finds_nothing_on_any_page_and_none_is_wider_than_a_phone(app, site, browser, axe):
    faults = []
    with opened(browser, app) as page:

        def scan(name):
            page.evaluate(f"() => {{ if (!window.axe) {{ {axe} }} }}")
            faults.extend(f"{name}: {fault}" for fault in page.evaluate(SCAN))
            if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
                faults.append(f"{name}: scrolls sideways")
            phone = page.viewport_size
            page.emulate_media(color_scheme="dark")
            page.set_viewport_size(DESKTOP)
            faults.extend(f"{name}, dark: {fault}" for fault in page.evaluate(SCAN, ["color-contrast"]))
            page.emulate_media(color_scheme="light")
            page.set_viewport_size(phone)

        page.goto("/")
        scan("empty")
        addresses = furnish(app, site)
        for name, address in addresses.items():
            page.goto(address)
            scan(name)
        page.goto(addresses["chapter"])
        page.get_by_role("button", name="Type and theme").click()
        scan("type")
        page.get_by_label("Sepia").check()
        page.keyboard.press("Escape")
        scan("sepia")
        set_password(app.context, "long enough")
        page.evaluate("localStorage.clear()")
        page.goto("/")
        scan("login")
    assert faults == []
