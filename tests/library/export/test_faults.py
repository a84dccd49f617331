"""A kill or a full disk, in a real process, at chosen moments."""

import errno
import os
import random
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.site import Serial, epub_text, markers_in
from tests.support.stocked_library import Stock

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")

# Writes past the limit fail as on a full disk. With the signal's default action, they kill the process instead.
LIMITED = """
import resource, signal, sys
from serialist.cli.main import run
sys.dont_write_bytecode = True
fault, limit, *arguments = sys.argv[1:]
signal.signal(signal.SIGXFSZ, signal.SIG_DFL if fault == "killed" else signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (int(limit), int(limit)))
sys.exit(run(arguments))
"""


def run_into(fault, limit, *arguments):
    command = [sys.executable, "-c", LIMITED, fault, str(limit), *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True)
    if fault == "killed":
        assert result.returncode == -signal.SIGXFSZ, result.stderr
    else:
        assert result.returncode in (1, 3) and "Can't write" in result.stderr, result.stderr
        assert "Traceback" not in result.stderr
        assert not list(Path().glob(".serialist-*"))


@pytest.mark.parametrize("fault", ["killed", "full"])
@pytest.mark.parametrize("command", [("export", "salt", "-o", "out"), ("backup", "out")])
def test_the_earlier_file_and_the_library_stay_whole(cli, context, command, fault):
    stock = Stock(context, [f"<p>{random.Random(n).randbytes(30_000).hex()}</p>" for n in range(20)])
    assert cli(*command).status == 0
    earlier = Path("out").read_bytes()
    stock.add("<p>More.</p>")
    run_into(fault, len(earlier) - 200_000, *command)
    assert Path("out").read_bytes() == earlier
    assert cli("check").status == cli(*command).status == 0
    assert Path("out").read_bytes() != earlier


@pytest.mark.parametrize("fault", ["killed", "full"])
def test_an_update_that_is_cut_off_loses_nothing_and_a_rerun_completes_it(cli, site, fault):
    serial = Serial(site, 3)
    book, earlier = cli("get", serial.url(1), "--json").json["works"][0]["file"], serial.markers()
    serial.add(40)
    run_into(fault, 250_000, "update")
    assert markers_in(epub_text(book)) == earlier
    assert cli("check").status == cli("update").status == 0
    assert markers_in(epub_text(book)) == serial.markers()


def test_the_next_update_finishes_a_book_that_could_not_be_written(cli, site, monkeypatch):
    serial = Serial(site, 3)
    book = cli("get", serial.url(1), "--json").json["works"][0]["file"]
    serial.add(1)

    def full_disk(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patched:
        patched.setattr(os, "fsync", full_disk)
        result = cli("update")
    assert (result.status, "disk is full" in result.err) == (3, True), result.err
    assert cli("update").status == 0
    assert markers_in(epub_text(book)) == serial.markers()
