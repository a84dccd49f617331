"""One submitted request, from the queue to its outcome."""

import logging
from dataclasses import dataclass, field

from serialist.core.frontier.verdicts import Site
from serialist.core.liveness.requests import RequestWatch
from serialist.fetch import clock
from serialist.fetch.cookies import Jar
from serialist.model.network.fetching import Notice, NoticeKind, Request

_log = logging.getLogger(__name__)


@dataclass(slots=True, eq=False)
class FetchJob:
    request: Request
    typed: Site | None
    jar: Jar
    errand_for: "FetchJob | None" = None
    """Set for robots.txt, which is fetched on another job's behalf."""
    is_probe: bool = False
    script_headers: dict[str, str] = field(default_factory=dict)
    posted: bytes | None = None
    """These two are what a page's script asked the browser to send."""

    since: int = field(default_factory=clock.now)
    retries: int = 0
    """How many have failed."""
    watch: RequestWatch | None = None
    problem: str | None = None
    doubted_length: int = 0
    redirects: int = 0
    is_hopeless: bool = False
    """It failed in a way that any request to the site would, such as on its certificate."""
    used_cookies: bool = False
    told: dict[NoticeKind, int | None] = field(default_factory=dict)

    @property
    def is_dispensable(self) -> bool:
        """Whether it is for anything but a page, such as an image. A book is not kept waiting long for those."""
        return self.request.purpose != "page"

    def errand(self, *, is_probe: bool = False) -> "FetchJob":
        return FetchJob(self.request, self.typed, Jar(), self.errand_for or self, is_probe)

    def tell(
        self, kind: NoticeKind, site: Site, message: str, since: int | None = None, until: int | None = None
    ) -> None:
        """Passes a notice to the request's listener, without repeating one."""
        if self.errand_for is not None:
            if not self.is_probe:
                self.errand_for.tell(kind, site, message, since, until)
            return
        listener, stored_age = self.request.on_notice, self.request.stored_age
        if listener is None or (kind in self.told and self.told[kind] == until):
            return
        self.told[kind] = until
        if stored_age is not None:
            stored_age += (clock.now() - self.since) / 1000
        walls = (None if instant is None else clock.to_wall(instant) for instant in (since, until))
        try:
            listener(Notice(kind, site.host, message, next(walls), next(walls), stored_age))
        except Exception:
            _log.exception("A listener failed on a notice")
