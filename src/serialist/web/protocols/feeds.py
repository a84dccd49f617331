"""The OPDS 1.2 catalogue, and the Atom feed of new chapters."""

from fastapi import APIRouter, Request, Response

from serialist.library.context import Context
from serialist.library.reading import shelf
from serialist.library.reading.overview import new_chapters, with_text
from serialist.library.reading.search import named_like
from serialist.model.errors import NotFoundError
from serialist.model.works import ShelfEntry
from serialist.web.files import cover, download_book
from serialist.web.middleware.access import Reader
from serialist.web.views.paging import PageNumber, paging
from serialist.web.views.rendering import render_xml

router = APIRouter(include_in_schema=False)
NAVIGATION = "application/atom+xml;profile=opds-catalog;kind=navigation"
ACQUISITION = "application/atom+xml;profile=opds-catalog;kind=acquisition"
BOOKS_A_PAGE = 50
SHELVES = {
    "reading": ("Continue reading", "What you have begun, latest first."),
    "new": ("Recently updated", "The works with the newest chapters first."),
    "queue": ("Queue", "What to read next, in your order."),
    "all": ("All works", "The whole library, by title."),
}


def _last_change(context: Context, entries: list[ShelfEntry]) -> float:
    return max((entry.work.changed_at for entry in entries), default=context.now())


def _catalogue(request: Request, template: str, kind: str, title: str, **values: object) -> Response:
    return render_xml(
        request,
        template,
        kind,
        title=title,
        address=request.url,
        kind=kind,
        navigation=NAVIGATION,
        acquisition=ACQUISITION,
        **values,
    )


def _books(request: Request, context: Context, title: str, entries: list[ShelfEntry], page: int) -> Response:
    # A work that was only read on its site has no book to give.
    stored = with_text(context)
    entries = [entry for entry in entries if entry.work.pk in stored]
    pages = paging(request, page, len(entries), BOOKS_A_PAGE)
    return _catalogue(
        request,
        "feeds/opds_books.xml",
        ACQUISITION,
        title,
        updated=_last_change(context, entries),
        entries=entries[pages.span],
        total=len(entries),
        paging=pages,
    )


@router.get("/opds")
def catalogue(request: Request, context: Reader) -> Response:
    updated = _last_change(context, shelf.shelf(context))
    return _catalogue(request, "feeds/opds_start.xml", NAVIGATION, "Serialist", updated=updated, shelves=SHELVES)


@router.get("/opds/search.xml")
def search_description(request: Request, context: Reader) -> Response:
    return render_xml(request, "feeds/opensearch.xml", "application/opensearchdescription+xml", acquisition=ACQUISITION)


@router.get("/opds/search")
def search_books(request: Request, context: Reader, q: str = "", page: PageNumber = 1) -> Response:
    return _books(request, context, f"Search: {q}", named_like(shelf.shelf(context), q), page)


@router.get("/opds/{name}")
def books(request: Request, context: Reader, name: str, page: PageNumber = 1) -> Response:
    if name not in SHELVES:
        raise NotFoundError("The catalogue has no such shelf.")
    entries = shelf.shelf(context)
    if name == "reading":
        entries = shelf.being_read(entries)
    elif name == "new":
        entries.sort(key=lambda entry: -entry.work.changed_at)
    elif name == "queue":
        entries = shelf.queued(context)
    return _books(request, context, SHELVES[name][0], entries, page)


# Under /opds too, where a missing log-in is answered with a challenge and not with a page.
# KOReader's "Sync catalog" stops at a link that it has seen, so each edition has its own. All give the newest book.
for _folder in ("/opds/works/{work}", "/opds/works/{work}/{edition}"):
    router.add_api_route(f"{_folder}/book.{{extension}}", download_book, methods=["GET", "HEAD"])
router.add_api_route("/opds/works/{work}/cover", cover)


@router.get("/feed.atom")
def feed(request: Request, context: Reader) -> Response:
    arrivals = new_chapters(context)
    updated = arrivals[0].at if arrivals else context.now()
    return render_xml(
        request,
        "feeds/atom.xml",
        "application/atom+xml",
        arrivals=arrivals,
        updated=updated,
        project=context.actor.project,
    )
