import os

import pytest

from serialist.system.atomic_write import atomic_write


def test_a_draft_is_private_while_empty_and_on_disk_before_it_replaces_anything(tmp_path, monkeypatch):
    target, synced = tmp_path / "secret", []
    target.write_text("old")
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append((os.read(descriptor, 9), target.read_text())))
    with atomic_write(target) as draft:
        assert (draft.stat().st_mode & 0o777, draft.read_bytes()) == (0o600, b"")
        draft.write_text("new")
    assert (synced, target.read_text(), list(tmp_path.iterdir())) == ([(b"new", "old")], "new", [target])


def test_an_interrupted_write_leaves_the_old_file_and_no_draft(tmp_path):
    target = tmp_path / "secret"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_write(target) as draft:
        draft.write_text("ne")
        raise KeyboardInterrupt
    assert (target.read_text(), list(tmp_path.iterdir())) == ("old", [target])
