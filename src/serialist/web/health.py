"""For whoever runs the server: a health check and Prometheus metrics."""

import hmac
import os

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse

from serialist.model.errors import NotFoundError, StorageError
from serialist.model.limits import NotLoggedInError
from serialist.web.access import Library

router = APIRouter(include_in_schema=False)


@router.get("/healthz")
def health(library: Library) -> Response:
    from serialist.library.server.usage import check_health

    try:
        check_health(library)
    except StorageError:
        # Anyone may ask, so the answer doesn't name the database.
        return JSONResponse({"status": "unavailable"}, 503)
    return JSONResponse({"status": "ok"})


@router.get("/metrics")
def metrics(request: Request, library: Library) -> Response:
    if not library.shared:
        raise NotFoundError("Only a shared server has metrics.")
    from serialist.library.server import bootstrap

    if variable := bootstrap.of(library).metrics_token_env:
        token, given = os.environ.get(variable), request.headers.get("authorization", "")
        if not token or not hmac.compare_digest(given.encode(), f"Bearer {token}".encode()):
            raise NotLoggedInError("Send the metrics token as a bearer token.")
    from serialist.web.metrics import exposition

    return exposition(library)
