"""A user's spending and limits on a shared server."""

from fastapi import APIRouter, Request, Response

from serialist.library.policy.budgets import dollars
from serialist.library.server import usage
from serialist.web.middleware.access import Reader
from serialist.web.views.rendering import render

router = APIRouter()
api = APIRouter(prefix="/api/v1", tags=["usage"])


@router.get("/usage")
def usage_page(request: Request, context: Reader) -> Response:
    return render(request, "usage.html", usage=usage.of(context), dollars=dollars)


@api.get("/usage", responses={401: {"description": "Not logged in"}, 404: {"description": "Not a shared server"}})
def get_usage(context: Reader) -> usage.Usage:
    """What you have spent in this budget period, and your limits."""
    return usage.of(context)
