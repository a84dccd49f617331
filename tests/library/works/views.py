"""Books and listings, as the numbers that the test site gave its chapters."""

from pathlib import Path

from tests.support.site import epub_text, markers_in


def numbers_in(path, serial):
    """The chapters that the file holds, in its order. Each must be whole."""
    path = Path(path)
    found = markers_in(epub_text(path) if path.suffix == ".epub" else path.read_text(encoding="utf-8"))
    first = {chapter.markers[0]: chapter for chapter in serial.chapters}
    chapters = [first[marker] for marker in found if marker in first]
    assert found == [marker for chapter in chapters for marker in chapter.markers]
    return [chapter.number for chapter in chapters]


def listing(shown, serial):
    """From `show`: negative for a hidden chapter, and the title for a renamed one."""
    numbers = {chapter.title: chapter.number for chapter in serial.chapters}
    return [
        each["title"] if each["site_title"] else numbers[each["title"]] * (-1 if each["hidden"] else 1)
        for each in shown["chapters"]
    ]
