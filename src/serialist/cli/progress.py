"""What the terminal shows during a download: a bar for each work, and in words what a site is doing."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Self

from serialist.cli import shell
from serialist.model.network.fetching import Notice
from serialist.model.text import printable
from serialist.model.works import Progress

if TYPE_CHECKING:
    from rich.progress import Progress as Bars
    from rich.progress import TaskID

    from serialist.library.download.batch import Options

_MOST_BARS = 12


class Display:
    def __init__(self) -> None:
        self._bars = _bars() if sys.stderr.isatty() else None
        self._tasks: dict[str, TaskID] = {}
        self._said: dict[tuple[str, str], str] = {}

    def __enter__(self) -> Self:
        if self._bars:
            self._bars.start()
            self._tasks[""] = self._bars.add_task("Looking for chapters", total=None)
        return self

    def __exit__(self, *_: object) -> None:
        if self._bars:
            self._bars.stop()

    def callbacks(self) -> "Options":
        return {"on_notice": self._tell, "on_progress": self._advance if self._bars else None}

    def _advance(self, progress: Progress) -> None:
        assert self._bars is not None
        if progress.url not in self._tasks:
            if "" in self._tasks or len(self._tasks) >= _MOST_BARS:
                self._bars.remove_task(self._tasks.pop(next(iter(self._tasks))))
            self._tasks[progress.url] = self._bars.add_task(printable(progress.title)[:40], total=None)
        self._bars.update(self._tasks[progress.url], completed=progress.done, total=progress.total)

    def _tell(self, notice: Notice) -> None:
        topic = (notice.host, notice.kind)
        if notice.kind in ("sent", "waiting") or self._said.get(topic) == notice.message:
            return
        if notice.kind == "late" and topic in self._said:
            return
        self._said[topic] = notice.message
        if self._bars:
            self._bars.console.print(printable(notice.message), style="yellow", markup=False, highlight=False)
        else:
            shell.warn(notice.message)


def _bars() -> "Bars":
    from rich import progress  # Heavy: only some output needs rich.
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True, emoji=False),
        transient=True,
    )


@contextmanager
def counting(words: str) -> Iterator[Callable[[int, int], None] | None]:
    """A bar that is told how many of how many are done. None where there is no terminal to show it on."""
    if not sys.stderr.isatty():
        yield None
        return
    with _bars() as bars:
        task = bars.add_task(words, total=None)
        yield lambda done, total: bars.update(task, completed=done, total=total)
