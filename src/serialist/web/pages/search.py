"""Searching titles, authors, chapters and notes."""

from fastapi import APIRouter, Request, Response

from serialist.library.reading import shelf
from serialist.library.reading.search import named_like, search
from serialist.model.errors import InputError
from serialist.web.middleware.access import Reader
from serialist.web.views.paging import PageNumber, paging
from serialist.web.views.rendering import render

router = APIRouter()
HITS_A_PAGE = 30


@router.get("/search")
def search_page(request: Request, context: Reader, q: str = "", page: PageNumber = 1) -> Response:
    offset, error = (page - 1) * HITS_A_PAGE, None
    entries = named_like(shelf.shelf(context), q) if q.strip() and page == 1 else []
    try:
        hits = search(context, q, limit=HITS_A_PAGE + 1, offset=offset) if q.strip() else []
    except InputError as refusal:
        hits, error = [], str(refusal)
    pages = paging(request, page, offset + len(hits), HITS_A_PAGE)
    return render(
        request,
        "search.html",
        query=q,
        entries=entries[:HITS_A_PAGE],
        hits=hits[:HITS_A_PAGE],
        paging=pages,
        error=error,
    )
