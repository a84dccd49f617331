"""For whoever runs the server: a health check and Prometheus metrics."""

import hmac
import os

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse

from serialist.library.policy import server_config
from serialist.library.server.usage import check_health
from serialist.model.errors import NotFoundError, NotLoggedInError, StorageError
from serialist.web.middleware.access import Library, client_of, services_of
from serialist.web.middleware.guard import is_address, is_loopback
from serialist.web.protocols.metrics import exposition

router = APIRouter(include_in_schema=False)


@router.get("/healthz")
def health(library: Library) -> Response:
    try:
        check_health(library)
    except StorageError:
        # Anyone may ask, so the answer doesn't name the database.
        return JSONResponse({"status": "unavailable"}, 503)
    return JSONResponse({"status": "ok"})


def _is_from_elsewhere(request: Request) -> bool:
    client = client_of(request)
    is_passed_on = "x-forwarded-for" in request.headers or "forwarded" in request.headers
    return (
        is_passed_on or not is_loopback(request.url.hostname or "") or (is_address(client) and not is_loopback(client))
    )


@router.get("/metrics")
def metrics(request: Request, library: Library) -> Response:
    if not library.shared:
        raise NotFoundError("Only a shared server has metrics.")
    if variable := server_config.of(library).metrics_token_env:
        token, given = os.environ.get(variable), request.headers.get("authorization", "")
        is_right = bool(token) and hmac.compare_digest(given.encode(), f"Bearer {token}".encode())
        services_of(request).throttle.try_key(client_of(request), given, is_right=is_right)
        if not is_right:
            raise NotLoggedInError("Send the metrics token as a bearer token.")
    elif _is_from_elsewhere(request):
        # The totals count every tenant's work.
        raise HTTPException(403, "Other machines need a token for the metrics. Set metrics_token_env in server.toml.")
    return exposition(library)
