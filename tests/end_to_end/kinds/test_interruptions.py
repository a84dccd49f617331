"""A real process is killed, interrupted or starved of disk in mid-book."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from serialist.store.database import FILE_NAME
from tests.support.site import Serial, Stall, epub_text
from tests.support.site import markup as m

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals and limits")


@contextmanager
def serialist(*arguments, first=""):
    # A shell starts background jobs with SIGINT ignored, and children inherit that.
    program = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n{first}\n"
    program += "from serialist.cli.main import main; main()"
    with subprocess.Popen([sys.executable, "-c", program, *arguments], stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def fetched(site, serial):
    return {url for url in serial.urls() if site.requests(url)}


@pytest.mark.parametrize(
    ("markup", "moment"),
    [(m.NOVEL_PORTAL, 2), (m.NOVEL_PORTAL, 22), (m.HOSTED_BLOG.but(has_contents=False), 20)],
    ids=["at_the_start", "in_a_list", "in_a_chain"],
)
def test_after_kill_9_a_rerun_fetches_at_most_eight_chapters_again(site, reader, markup, moment):
    serial = Serial(site, 28, theme=markup, paragraphs=4)
    with serialist("get", serial.url(15)):
        site.wait_for(lambda: len(site.requests()) >= moment)
    before = fetched(site, serial)
    site.log.clear()
    # A run that waited for the dead process's slots would give up.
    reader.assert_complete(reader.get(serial.url(15), "--max-wait", "10"), serial)
    assert len(before & fetched(site, serial)) <= 8


def test_ctrl_c_does_not_wait_for_a_stalled_request(site, reader):
    serial = Serial(site, 6)
    site.fail(serial.url(6), Stall())
    with serialist("get", serial.url(1)) as process:
        site.wait_for(lambda: site.requests(serial.url(6)))
        process.send_signal(signal.SIGINT)
        _, said = process.communicate(timeout=20)
    assert process.returncode == 130
    assert "Traceback" not in said
    reader.assert_complete(reader.get(serial.url(1)), serial)


def test_a_full_disk_is_named_and_loses_nothing(site, reader, home):
    serial = Serial(site, 3, paragraphs=200)
    kept = reader.get(serial.url(2))
    serial.add(30)
    room = (home / FILE_NAME).stat().st_size
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
    with serialist("get", serial.url(2), "-o", kept.result["file"], first=limit) as process:
        _, said = process.communicate(timeout=120)
    assert process.returncode == 1
    assert "Traceback" not in said
    assert "disk" in said.lower()
    assert epub_text(kept.result["file"]) == kept.book.text
    reader.assert_complete(reader.get(serial.url(2)), serial)
