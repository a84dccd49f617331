"""The real `get`, on the demo's site and a library that is thrown away."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from serialist.demo.site import serve_demo
from serialist.library.context import scratch_context
from serialist.library.download.batch import Options
from serialist.library.download.get import get_works
from serialist.model.ids import id_from
from serialist.model.intent import Follow
from serialist.model.settings import Settings
from serialist.model.works import Result
from serialist.store import intent, works

_WORK = id_from("demo")


def run_demo(target: Path | None, is_folder: bool, on_serving: Callable[[str], None], options: Options) -> list[Result]:
    # Default settings, because the user's may name their own books folder.
    with _without_proxy(), serve_demo() as url, scratch_context(Settings()) as context:
        on_serving(url)
        # A work's id comes from its address, whose port changes, and each run would then leave one more book.
        with context.write() as tx:
            works.create(tx, _WORK, title="", url=url, now=context.now())
            intent.put(tx, Follow(_WORK, url, "", True, context.now()))
        return get_works(context, [url], target=target, is_folder=is_folder, **options)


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
