"""One file that can't be read, replaced or removed stops nothing but itself."""

import errno
import os
from pathlib import Path

import pytest

from serialist.model.intent import Note
from tests.library.sync.test_libraries import URL, notes, put
from tests.support.synced_libraries import form_group, rounds


@pytest.fixture
def trio(library, folder):
    group = [library(name) for name in "abc"]
    form_group(group, folder)
    rounds(group, 1)
    return group


@pytest.fixture
def stuck(monkeypatch):
    """The names of the files that each call refuses, as a cloud placeholder does."""
    names = {"open": set(), "unlink": set(), "replace": set()}

    def refusing(call):
        real = getattr(Path, call)

        def method(path, *arguments, **options):
            if (Path(arguments[0]) if call == "replace" else path).name in names[call]:
                raise OSError(errno.EDEADLK, os.strerror(errno.EDEADLK))
            return real(path, *arguments, **options)

        return method

    for call in names:
        monkeypatch.setattr(Path, call, refusing(call))
    return names


def write(library, text):
    put(library, Note(text, URL, text, 1.0))


def test_a_placeholder_is_named_and_the_rest_goes_both_ways(trio, folder, stuck):
    a, b, c = trio
    write(a, "a")
    a("sync")
    (parcel,) = folder.glob("*parcel*")
    write(b, "b")
    write(c, "c")
    stuck["open"].add(parcel.name)
    c.run("sync")
    finished = b.run("sync")
    assert (finished.status, parcel.name in finished.err, notes(b)) == (3, True, ["b", "c"])
    a("sync")
    assert notes(a) == ["a", "b", "c"]
    stuck["open"].clear()
    b("sync")
    assert notes(b) == ["a", "b", "c"]


def test_no_file_at_rest_holds_up_a_note(trio, folder, stuck):
    for number, path in enumerate(sorted(folder.iterdir())):
        for names in stuck.values():
            names.add(path.name)
        for each in trio:
            write(each, f"{each.home.name}{number}")
        assert {each.run("sync").status for each in trio * 2} <= {0, 3}
        assert [len(notes(each)) for each in trio] == [3 * number + 3] * 3


def test_an_earlier_state_does_not_publish_while_the_proof_is_unreadable(trio, folder, stuck):
    a = trio[0]
    earlier = (a.home / "library.db").read_bytes()
    before = set(folder.iterdir())
    write(a, "lost with the disk")
    a("sync")
    (a.home / "library.db").write_bytes(earlier)
    write(a, "would reuse its counter")
    after = set(folder.iterdir())
    stuck["open"].update(path.name for path in after - before)
    assert (a.run("sync").status, set(folder.iterdir())) == (1, after)
    stuck["open"].clear()
    assert "restored" in a.run("sync").err
