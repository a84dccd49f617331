import pytest

from serialist.fetch.browser.programs import find_program, usual_places


@pytest.mark.parametrize(
    ("platform", "place"),
    [
        ("linux", "microsoft-edge"),
        ("darwin", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"),
        ("darwin", "/Users/a/Applications/Chromium.app/Contents/MacOS/Chromium"),
        ("win32", r"C:\x86\Microsoft\Edge\Application\msedge.exe"),
    ],
)
def test_each_system_is_searched_where_it_keeps_browsers(platform, place):
    assert place in usual_places(platform, {"HOME": "/Users/a", "PROGRAMFILES(X86)": r"C:\x86"})


def test_a_browser_that_the_reader_names_is_never_replaced_by_another(tmp_path, monkeypatch):
    (tmp_path / "chromium").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert (find_program(None), find_program("vivaldi")) == (str(tmp_path / "chromium"), None)
