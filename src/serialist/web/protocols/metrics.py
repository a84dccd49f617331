"""A shared server's figures. They are totals, and name no tenant, user, site or work."""

import time
from collections.abc import Iterator
from http import HTTPMethod

from fastapi import Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from serialist.library import server_log
from serialist.library.context import Context
from serialist.library.server import usage
from serialist.model.errors import StorageError

_OWN = CollectorRegistry()
_REQUESTS = Counter("serialist_http_requests", "Requests answered.", ["method", "route", "status"], registry=_OWN)
_SECONDS = Histogram("serialist_http_request_seconds", "Time to answer.", registry=_OWN)


class RequestMetrics:
    """Counts and logs each request by its route's name: a path or a query may hold a secret."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        status, started = 500, time.monotonic()

        async def send_and_note(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, send_and_note)
        finally:
            seconds, route = time.monotonic() - started, getattr(scope.get("route"), "name", "other")
            method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
            _REQUESTS.labels(method, route, status).inc()
            _SECONDS.observe(seconds)
            server_log.event("request", method=method, route=route, status=status, milliseconds=round(seconds * 1000))


class _Stored(Collector):
    """Collects the figures that are read from the database, so that they cover every worker."""

    def __init__(self, library: Context) -> None:
        self._library = library

    def collect(self) -> Iterator[GaugeMetricFamily]:
        try:
            figures = usage.figures(self._library)
        except StorageError:
            figures = None
        yield GaugeMetricFamily("serialist_store_up", "Whether the database answers.", figures is not None)
        if figures is None:
            return
        yield GaugeMetricFamily("serialist_policy_revision", "The revision in force.", figures.revision)
        yield GaugeMetricFamily("serialist_leases", "Live leases.", len(figures.leases))
        jobs = GaugeMetricFamily("serialist_jobs", "Jobs, with those that ended in the last week.", labels=["state"])
        for state in ("queued", "running", "done", "failed", "cancelled"):
            jobs.add_metric([state], figures.jobs.get(state, 0))
        yield jobs
        for name, field in (("microdollars", "microdollars"), ("fetches", "fetches"), ("bytes", "size")):
            total = sum(getattr(charge, field) for charge in figures.spending.values())
            yield GaugeMetricFamily(f"serialist_period_{name}", "Charged in this budget period.", total)


def exposition(library: Context) -> Response:
    return Response(generate_latest(_OWN) + generate_latest(_Stored(library)), media_type=CONTENT_TYPE_LATEST)
