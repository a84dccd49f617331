"""Captured pages, site by site, and the editor in which a reader teaches a site's rules."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response

from serialist.core.rules.describing import describe_title, describe_url
from serialist.core.rules.forms import Side
from serialist.library.captures.recording import captures
from serialist.library.captures.rules import editing, saving, suggestions
from serialist.library.captures.rules.editor_view import EditorView
from serialist.library.context import Context
from serialist.model.errors import InputError
from serialist.model.text import counted
from serialist.web.middleware.access import Reader, services_of
from serialist.web.views.paging import PageNumber, paging
from serialist.web.views.parameters import Flag, Text
from serialist.web.views.rendering import redirect, render
from serialist.web.views.wording import segment

router = APIRouter()
ROWS_A_PAGE = 50
Tool = Literal["work", "chapter", "split"]


def _site_path(host: str) -> str:
    return f"/captures/{segment(host)}"


@router.get("/captures")
def captured_sites(request: Request, context: Reader, page: PageNumber = 1) -> Response:
    services_of(request).presence.touch(context, has_news="x-refresh" not in request.headers)
    sites = saving.sites(context)
    pages = paging(request, page, len(sites), ROWS_A_PAGE)
    rows = [(site, suggestions.has_suggestion(context, site.host)) for site in sites[pages.span]]
    return render(request, "rules/captures.html", sites=rows, paging=pages)


@router.post("/captures")
def accept_all(context: Reader) -> Response:
    offers = list(suggestions.suggest_all(context))
    suggestions.accept(context, offers)
    taught = f"Taught {counted(len(offers), 'site')}. Each can be undone on its own page."
    return redirect(
        "/captures", taught if offers else " ".join((editing.NO_SUGGESTION, *suggestions.why_none(context)))
    )


@router.get("/captures/{host}")
def captured_site(request: Request, context: Reader, host: str, page: PageNumber = 1) -> Response:
    site = saving.site_detail(context, host)
    listed = captures(context, host) if site.projection.readings else []
    pages = paging(request, page, len(listed), ROWS_A_PAGE)
    return render(
        request,
        "rules/captured_site.html",
        site=site,
        title_rule=describe_title(site.rules.title),
        url_rule=describe_url(site.rules.url),
        can_undo=bool(site.versions and site.versions[-1].undoes_to is not None),
        pages=listed[pages.span],
        total=len(listed),
        paging=pages,
    )


@router.post("/captures/{host}/undo")
def undo(context: Reader, host: str, version: Text = "") -> Response:
    saving.undo(context, host, version)
    return redirect(_site_path(host), "The last change is undone.")


@router.post("/captures/{host}/redo")
def redo(context: Reader, host: str, version: Text = "") -> Response:
    saving.redo(context, host, version)
    return redirect(_site_path(host), "The change is back.")


@router.post("/captures/{host}/articles")
def set_articles(context: Reader, host: str, articles: Flag) -> Response:
    saving.set_articles(context, host, articles)
    return redirect(_site_path(host))


@router.get("/captures/{host}/teach")
def open_editor(context: Reader, host: str, url: str | None = None) -> Response:
    return redirect(f"/editor/{editing.open_editor(context, host, url).session}")


def _draw(request: Request, view: EditorView, tool: Tool = "work", error: str | None = None) -> Response:
    return render(request, "rules/editor.html", 400 if error else 200, view=view, tool=tool, error=error)


@router.get("/editor/{session}")
def editor(request: Request, context: Reader, session: str) -> Response:
    return _draw(request, editing.view(context, session))


def _press(context: Context, session: str, side: Side, chip_id: str, tool: Tool) -> EditorView:
    """Splits a chip or gives it the tool's mark. A chip that already has that mark loses it."""
    if tool == "split":
        return editing.split_chip(context, session, side, chip_id)
    view = editing.view(context, session)
    chips = view.title.chips if side == "title" else view.url.chips
    is_marked = any(chip.id == chip_id and chip.field == tool for chip in chips)
    return editing.mark(context, session, side, chip_id, None if is_marked else tool)


@router.post("/editor/{session}")
def act(
    request: Request,
    context: Reader,
    session: str,
    action: Text,
    tool: Annotated[Tool, Form()] = "work",
    one_work: Text = "",
    acknowledged: Flag = False,
) -> Response:
    """Carries out an editor button. `action` is a verb, a space and its object, since a button sends only one value."""
    verb, _, target = action.partition(" ")
    try:
        match verb:
            case "title" | "url":
                view = _press(context, session, "title" if verb == "title" else "url", target, tool)
            case "clear":
                view = editing.clear(context, session, "title" if target == "title" else "url")
            case "suggest":
                view = editing.suggest(context, session)
            case "one-work":
                view = editing.set_one_work(context, session, one_work)
            case "adding":
                view = editing.set_adding(context, session, target == "on")
            case "turn":
                view = editing.turn_to(context, session, target)
            case "aside" | "restore":
                view = editing.set_aside(context, session, target, verb == "aside")
            case "save":
                view = editing.save(context, session, acknowledged=acknowledged)
                return redirect(_site_path(view.host), "Saved. The site's pages are regrouped.")
            case _:
                raise InputError("The editor has no such action.")
    except InputError as error:
        return _draw(request, editing.view(context, session), tool, str(error))
    return _draw(request, view, tool)
