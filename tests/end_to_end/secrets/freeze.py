"""Wrote `stored-0.1.0.zip`, with that release on the path: two synced devices, a kept book, and secrets in them all."""

import os
import shutil
import tempfile
from functools import partial
from pathlib import Path

from tests.end_to_end.formats.freeze import forget_this_machine, run
from tests.end_to_end.secrets.locked import behind_a_proxy
from tests.support.site import Site

STORED = Path(__file__).with_name("stored-0.1.0.zip")

if __name__ == "__main__":
    with Site("stories.example") as site, tempfile.TemporaryDirectory() as name:
        laptop, tablet = (partial(run, Path(name), home) for home in ("laptop", "tablet"))
        locked = behind_a_proxy(site, os.environ.__setitem__)
        laptop("sync", "init", "shared", "--name", "laptop")
        tablet("sync", "join", "shared", laptop("sync", "invite")["invite"], "--name", "tablet")
        laptop(
            "get", locked.full(locked.serial.url(2)).replace("://", "://me:" + locked.secret + "@"), "-o", "kept.epub"
        )
        laptop("capture", locked.full(locked.serial.url(3)), "--title", "Three", "--note", "Good", "--rating", "3")
        for device in (laptop, tablet, laptop, tablet):
            device("sync")
        forget_this_machine(Path(name))
        shutil.make_archive(str(STORED.with_suffix("")), "zip", name)
