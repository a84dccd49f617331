"""Where Chromium, Chrome and Edge are installed."""

import os
import shutil
import sys
from collections.abc import Iterator, Mapping

_ON_PATH = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "microsoft-edge-stable",
    "msedge",
)
_LINUX = ("/opt/google/chrome/chrome", "/opt/microsoft/msedge/msedge", "/snap/bin/chromium")
_MAC = ("Chromium", "Google Chrome", "Microsoft Edge")
_WINDOWS = (
    r"Google\Chrome\Application\chrome.exe",
    r"Chromium\Application\chrome.exe",
    r"Microsoft\Edge\Application\msedge.exe",
)


def find_program(named: str | None) -> str | None:
    """The browser that the reader has named, or else the first that the system has."""
    names = [os.path.expanduser(named)] if named else usual_places(sys.platform, os.environ)  # noqa: PTH111
    return next(filter(None, map(shutil.which, names)), None)


def usual_places(platform: str, environment: Mapping[str, str]) -> Iterator[str]:
    yield from _ON_PATH
    if platform == "darwin":
        for folder in ("", environment.get("HOME", "")):
            yield from (f"{folder}/Applications/{name}.app/Contents/MacOS/{name}" for name in _MAC)
    elif platform == "win32":
        folders = filter(None, map(environment.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")))
        yield from (f"{folder}\\{name}" for folder in folders for name in _WINDOWS)
    else:
        yield from _LINUX
