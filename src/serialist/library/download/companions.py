"""The style sheets and scripts that a work's pages link, each fetched once."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from http import HTTPStatus

from serialist.library.download.runner import Step
from serialist.model.network.fetching import Fetching, Outcome, Request, Response
from serialist.model.pages import SCRIPT_TYPE, SHEET_TYPE, Source
from serialist.model.urls import host_of
from serialist.pages.find.script_effects import LONGEST_SCRIPT, filled_by
from serialist.pages.parse.sheets import LONGEST_SHEET

_MOST = {SHEET_TYPE: 24, SCRIPT_TYPE: 8}


@dataclass(slots=True)
class Companions:
    kept: dict[str, Source] = field(default_factory=dict)
    """Every sheet, and the scripts that fill some element with what they fetch."""
    tried: int = 0
    """How many of those a page has been read with."""
    _requests: dict[str, dict[str, Future[Outcome] | None]] = field(default_factory=dict)
    """By type and address, since several chapters may wait for the same one. None once it has come."""

    def fetch(
        self,
        urls: Iterable[str],
        kind: str,
        request: Request,
        fetcher: Fetching,
        wait: Callable[[Future[Outcome]], Step[object]],
        files: dict[str, Response],
    ) -> Step[None]:
        """`request` is for the page that links them. `files` are shared with the browser."""
        domain, asked = host_of(request.url).split(".")[-2:], self._requests.setdefault(kind, {})
        for url in urls:
            if url in self.kept or host_of(url).split(".")[-2:] != domain:
                continue
            if url not in asked and url not in files and len(asked) < _MOST[kind]:
                asked[url] = fetcher.submit(
                    replace(request, url=url, reusable=True, purpose="feed", referer=request.url)
                )
            answer: object = files.get(url)
            if answer is None and (awaited := asked.get(url)):
                answer, asked[url] = (yield from wait(awaited)), None
            if answer is None:
                continue
            body = answer.body if isinstance(answer, Response) and answer.status == HTTPStatus.OK else b""
            if body and isinstance(answer, Response) and not request.secrets:
                files.update({url: answer} if kind == SCRIPT_TYPE or len(body) <= LONGEST_SHEET else {})
            body = body[: LONGEST_SHEET if kind == SHEET_TYPE else LONGEST_SCRIPT]
            if kind == SHEET_TYPE or filled_by(body.decode(errors="replace")):
                self.kept.setdefault(url, Source(url, body, kind))

    def untried(self) -> list[str]:
        """The addresses of those that no page has been read with yet."""
        return list(self.kept)[self.tried :]
