"""A second device gets a long work through a mailbox: `python -m benchmarks.sync_archive [--chapters 5000]`.

Each device is the real command, in a process of its own. The sender finishes before the receiver starts, which is the
mailbox's worst case.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import zstandard
from sqlalchemy import func, select

from serialist.library.opening import open_context
from serialist.library.sync import hosting
from serialist.store.archive import blobs
from serialist.store.tables import works as tables
from tests.support.site import Serial, Site, epub_text, markers_in
from tests.support.synced_libraries import serving

# A child's peak starts from its parent's size, so each reports its own.
PROGRAM = """import re, sys
from serialist.cli.main import run
status = run(sys.argv[1:])
print(re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1], file=sys.stderr)
sys.exit(status)"""


class Device:
    def __init__(self, home):
        self.home, self.megabytes, self.seconds = home, 0, 0

    def __call__(self, *arguments):
        environment, started = (
            os.environ | {"SERIALIST_HOME": str(self.home), "SERIALIST_MIN_GAP": "0"},
            time.monotonic(),
        )
        command = [sys.executable, "-c", PROGRAM, *map(str, arguments), "--json"]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
        if arguments[0] == "sync":
            self.megabytes = max(self.megabytes, int(done.stderr.split()[-1]) / 1024)
            self.seconds += time.monotonic() - started
        return json.loads(done.stdout)

    def archive_bytes(self):
        """As it is stored, and its texts and pages compressed as one stream."""
        columns = tables.versions.c.html, tables.blobs.c.data
        stream, pages = zstandard.ZstdCompressor().compressobj(), tables.version_pages
        both = (
            select(*columns)
            .select_from(tables.versions)
            .join(pages)
            .join(tables.blobs, tables.blobs.c.hash == pages.c.hash)
        )
        with open_context(self.home) as context, context.read() as tx:
            stored = sum(tx.sql.scalar(select(func.sum(func.length(column)))) for column in columns)
            solid = sum(len(stream.compress(blobs.unpack(packed))) for row in tx.sql.execute(both) for packed in row)
        return stored, solid + len(stream.flush())


def measure(root, site, host, server, chapters):
    first, second, serial = Device(root / "first"), Device(root / "second"), Serial(site, chapters, paragraphs=40)
    work = first("get", serial.contents_url, "-o", root / "first.epub")["works"][0]["work"]
    site.log.clear()
    sizes, write = [0], hosting.write

    def measured(*arguments):
        write(*arguments)
        sizes.append(sum(hosting.owned(host).values()))

    with patch.object(hosting, "write", measured):
        first("sync", "init", server)
        second("sync", "join", server, first("sync", "invite")["invite"])
        for device in [first, second] * 4:
            device("sync")
    second("export", work, "-o", root / "second.epub")
    is_whole, requests = markers_in(epub_text(root / "second.epub")) == serial.markers(), len(site.requests())
    second("update")
    (stored, solid), most = first.archive_bytes(), max(sizes)
    print(f"{chapters:,} chapters, {'all' if is_whole else 'NOT all'} in the second device's book")
    print(f"requests to the site: {requests}, and {len(site.requests())} in its next update")
    for name, device in (("sender", first), ("receiver", second)):
        print(f"{name}: {device.megabytes:.0f} MB of memory at most (target 200), {device.seconds:.0f} s in all")
    print(f"mailbox: {most / 1e6:.1f} MB at most, and {sum(hosting.owned(host).values()):,} bytes afterwards")
    print(f"  {most / stored:.2f} times the archive as it is stored ({stored / 1e6:.1f} MB); target 1.2")
    print(f"  {most / solid:.2f} times the archive compressed as one stream ({solid / 1e6:.1f} MB)")
    return is_whole and not requests and max(first.megabytes, second.megabytes) < 200 and most <= 1.2 * stored


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chapters", type=int, default=5000)
    chapters = parser.parse_args().chapters
    with (
        tempfile.TemporaryDirectory() as folder,
        Site() as site,
        open_context(Path(folder, "host")) as host,
        serving(host) as server,
    ):
        return not measure(Path(folder), site, host, server, chapters)


if __name__ == "__main__":
    raise SystemExit(main())
