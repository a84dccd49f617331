"""The real `get`, on the demo's site and a library that is thrown away."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from serialist.demo.site import serve_demo
from serialist.library import download
from serialist.library.context import Context
from serialist.library.download.calls import Options
from serialist.model.settings import Settings
from serialist.model.works import Result
from serialist.store.database import FILE_NAME, Database


def run_demo(target: Path | None, is_folder: bool, on_serving: Callable[[str], None], options: Options) -> list[Result]:
    with (
        _without_proxy(),
        serve_demo() as url,
        tempfile.TemporaryDirectory(prefix="serialist-") as folder,
        # Default settings, because the user's may name their own database or books folder.
        Context(Path(folder), Settings(), Database(Path(folder, FILE_NAME))) as context,
    ):
        on_serving(url)
        return download.get(context, [url], target=target, is_folder=is_folder, **options)


@contextmanager
def _without_proxy() -> Iterator[None]:
    """A proxy on another machine can't reach this one's loopback address."""
    former = os.environ.get("no_proxy")
    os.environ.update(no_proxy="*")
    try:
        yield
    finally:
        del os.environ["no_proxy"]
        if former is not None:
            os.environ.update(no_proxy=former)
