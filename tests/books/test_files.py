import os
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from serialist.books.files import OvertakenError, check_writable, draft_for
from serialist.books.names import free_path, safe_stem
from serialist.model.errors import StorageError


@pytest.mark.parametrize(
    ("title", "stem"),
    [
        ("Salt: A Road?", "Salt - A Road"),
        ("../../etc/x", "etc x"),
        ("CON", "CON_"),
        ("nul.txt", "nul_.txt"),
        ("Console", "Console"),
        ("-rf *. ", "rf"),
        ("???", "Untitled"),
        ("道" * 300, "道" * 36),
    ],
)
def test_titles_become_safe_names(title, stem):
    assert safe_stem(title) == stem


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters() | st.sampled_from("./\\ :"), max_size=200))
def test_every_name_is_portable(title):
    stem = safe_stem(title)
    assert 0 < len(stem.encode()) <= 111
    assert not re.search(r'[<>:"/\\|?*\x00-\x1f]|\.\.|^[. -]|[. ]$', stem)


def test_names_differ_by_more_than_case_and_our_own_file_is_found_again(tmp_path):
    (tmp_path / "CAFE\u0301.epub").touch()
    assert free_path(tmp_path, "Café", "epub", lambda _: False).name == "Café (2).epub"
    (tmp_path / "Café (3).epub").touch()
    assert free_path(tmp_path, "Café", "epub", lambda path: "3" in path.name).name == "Café (3).epub"


def test_a_failed_write_leaves_the_earlier_file_and_no_draft(tmp_path):
    path = tmp_path / "a.epub"
    path.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), draft_for(path) as draft:
        draft.path.write_bytes(b"new")
        raise KeyboardInterrupt
    assert [(found.name, found.read_bytes()) for found in tmp_path.iterdir()] == [("a.epub", b"old")]


@pytest.mark.parametrize("is_new", [True, False])
def test_a_file_that_is_written_meanwhile_is_not_replaced(tmp_path, is_new):
    path = tmp_path / "a.epub"
    if not is_new:
        path.write_bytes(b"old")
    with pytest.raises(OvertakenError), draft_for(path):
        path.write_bytes(b"theirs")
    assert [(found.name, found.read_bytes()) for found in tmp_path.iterdir()] == [("a.epub", b"theirs")]


def test_a_link_stays_a_link_and_old_drafts_are_swept(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real")
    draft = tmp_path / ".serialist-1-ab.part"
    draft.touch()
    os.utime(draft, (0, 0))
    with draft_for(tmp_path / "link") as new:
        new.path.write_bytes(b"new")
    assert (tmp_path / "real").read_bytes() == b"new"
    assert (tmp_path / "link").is_symlink() and not draft.exists()


def test_unwritable_places_are_named_early(tmp_path):
    (tmp_path / "file").touch()
    os.mkfifo(tmp_path / "pipe")
    for path in (tmp_path / "file" / "a.epub", tmp_path / "pipe", tmp_path / ("a" * 300)):
        with pytest.raises(StorageError, match="Can't write"):
            check_writable(path, is_folder=False)
    check_writable(tmp_path / "new" / "deep", is_folder=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["file", "pipe"]
