"""Reading with no server: the service worker, and the list of pages that a browser should store."""

import json
import time
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from serialist.library.reading import offline
from serialist.model.ids import id_from
from serialist.web.middleware.access import Reader
from serialist.web.pages.reader import place_document
from serialist.web.views.rendering import STATIC, render, static_prefix

router = APIRouter()


@router.get("/worker.js")
def worker() -> Response:
    """At the root, since a worker serves only the pages below its own address."""
    files = sorted(path.relative_to(STATIC).as_posix() for path in STATIC.rglob("*.*") if path.suffix != ".txt")
    assets = json.dumps([f"{static_prefix()}/{name}" for name in files])
    code = f"const ASSETS = {assets};\n{(STATIC / 'worker.js').read_text(encoding='utf-8')}"
    return Response(code, media_type="text/javascript")


@router.get("/offline")
def offline_page(request: Request) -> Response:
    """Stands in for any page that is not stored. It is the same for everyone."""
    return render(request, "offline.html", flash="")


@router.get("/offline/contact", status_code=204)
def contact(context: Reader) -> None:
    """Shows that the server is back, and whether the log-in still holds."""


@router.get("/offline/plan")
def plan(
    context: Reader,
    full: bool = False,
    work: str | None = None,
    chapter: str | None = None,
    kept: Annotated[list[str] | None, Query()] = None,
) -> Response:
    """Each page's address with its version, the most needed first. One with no version is fetched every time."""
    now, release = time.time(), static_prefix()
    found = offline.plan(context, kept or (), work, chapter, with_others=full)
    pages, works = {}, []
    for each in found:
        home, position = f"/works/{each.entry.work.id}", each.entry.position
        for one, following in each.chapters:
            facts = (release, each.entry.work.title, one.title, one.version, one.state, following and following.id)
            pages[f"{home}/chapters/{one.id}"] = "" if one.id == chapter and not full else id_from(*map(str, facts))
        pages[home] = id_from(release, str(each.entry.work), position.chapter if position else "")
        pages |= {"/": "", "/more": release}
        first = each.chapters[0][0].id
        works.append(
            {
                "id": each.entry.work.id,
                "title": each.entry.work.title,
                "first": first,
                "place": place_document(position),
            }
        )
    document = {"now": now, "pages": pages | {"/": "", "/more": release}, "works": works}
    return Response(json.dumps(document), media_type="application/json")
