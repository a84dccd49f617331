"""Runs many downloads side by side on the caller's thread.

A download is a generator. It yields a request, or the future of one that is under way, and is resumed with the outcome.
Or it yields `Together`, and is resumed when all of those steps have ended. So it reads from top to bottom, while the
database and the parser stay synchronous.
"""

import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from threading import Event
from typing import Any, TypeVar

from serialist.model.network.fetching import Fetching, Outcome, Request

Value = TypeVar("Value")
_TICK_SECONDS = 0.25
_PATIENCE_SECONDS = 3
_MOST_STALLED = 32
_MOST_HELD_BACK = 4


class Interrupted(Exception):  # noqa: N818
    """Raised inside a download that must stop for now. What it has stored stays."""


@dataclass(slots=True)
class Together:
    steps: Iterable["Step[None]"]
    width: int
    """How many run at once. A step whose request stalls makes room, so that a few bad pages don't hold up a book."""


Step = Generator[Request | Future[Any] | Together, Any, Value]


@dataclass(slots=True, eq=False)
class _Task:
    step: Step[None]
    parent: "_Task | None"
    future: Future[Outcome] | None = None
    sent_at: float = 0
    waiting: Iterator[Step[None]] | None = None
    width: int = 0
    children: set["_Task"] = field(default_factory=set)


class Runner:
    def __init__(self, fetcher: Fetching, cancel: Event | None = None) -> None:
        self.on_tick: list[Callable[[], None]] = []
        """Called a few times a second."""
        self._fetcher = fetcher
        self._cancel = cancel or Event()
        self._arrived: SimpleQueue[tuple[_Task, Future[Outcome]]] = SimpleQueue()
        self._ready: list[tuple[_Task, object]] = []
        self._unsent: dict[_Task, Request] = {}
        self._parents: set[_Task] = set()
        self._is_done = False

    def run(self, step: Step[None]) -> None:
        """Runs a step to its end, or raises `Interrupted` if cancelled. Any exception drops all steps and requests."""
        root = _Task(step, None)
        self._ready.append((root, None))
        ticked = time.monotonic()
        try:
            while True:
                while self._ready:
                    self._advance(*self._ready.pop())
                if self._is_done:
                    return
                if self._cancel.is_set():
                    raise Interrupted("It was cancelled.")
                if self._arrived.empty() or len(self._unsent) >= _MOST_HELD_BACK:
                    self._send()
                self._receive()
                if time.monotonic() - ticked >= _TICK_SECONDS:
                    ticked = time.monotonic()
                    self._tick()
        finally:
            self._close(root)

    def _receive(self) -> None:
        try:
            task, future = self._arrived.get(timeout=_TICK_SECONDS)
        except Empty:
            return
        if task.future is future:
            task.future = None
            self._ready.append((task, Interrupted("It was cancelled.") if future.cancelled() else future.result()))

    def _tick(self) -> None:
        for callback in list(self.on_tick):
            callback()
        for parent in list(self._parents):
            self._spawn(parent)

    def _advance(self, task: _Task, value: object) -> None:
        if task.parent and task not in task.parent.children:
            return
        try:
            wish = task.step.throw(value) if isinstance(value, Exception) else task.step.send(value)
        except StopIteration:
            if task.parent:
                task.parent.children.remove(task)
                self._spawn(task.parent)
            else:
                self._is_done = True
        except Exception as error:
            if task.parent is None:
                raise
            self._drop_children(task.parent)
            self._ready.append((task.parent, error))
        else:
            if isinstance(wish, Together):
                task.waiting, task.width = iter(wish.steps), wish.width
                self._parents.add(task)
                self._spawn(task)
            elif isinstance(wish, Future):
                self._await(task, wish)
            else:
                self._unsent[task] = wish

    def _send(self) -> None:
        """Hands over the requests together, since each switch to the fetcher's thread and back has a cost."""
        unsent, self._unsent = self._unsent, {}
        for task, request in unsent.items():
            self._await(task, self._fetcher.submit(request))

    def _await(self, task: _Task, future: Future[Any]) -> None:
        task.future, task.sent_at = future, time.monotonic()
        future.add_done_callback(lambda done: self._arrived.put((task, done)))

    def _spawn(self, parent: _Task) -> None:
        if parent.waiting:
            long_ago = time.monotonic() - _PATIENCE_SECONDS
            stalled = sum(child.future is not None and child.sent_at < long_ago for child in parent.children)
            while len(parent.children) < parent.width + min(stalled, _MOST_STALLED):
                if (step := next(parent.waiting, None)) is None:
                    parent.waiting = None
                    break
                parent.children.add(child := _Task(step, parent))
                self._ready.insert(0, (child, None))
        if not parent.children:
            self._parents.discard(parent)
            self._ready.append((parent, None))

    def _drop_children(self, parent: _Task) -> None:
        children, parent.children, parent.waiting = parent.children, set(), None
        self._parents.discard(parent)
        for child in children:
            self._close(child)

    def _close(self, task: _Task) -> None:
        self._drop_children(task)
        self._unsent.pop(task, None)
        future, task.future = task.future, None
        if future:
            future.cancel()
        task.step.close()
