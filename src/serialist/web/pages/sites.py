"""How each site is treating us, and how gently we are treating it."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response

from serialist.library.background import job_actions
from serialist.library.network.site_status import SiteStatus, list_sites
from serialist.web.middleware.access import Background, Reader
from serialist.web.views.paging import PageNumber, paging
from serialist.web.views.parameters import Text
from serialist.web.views.rendering import redirect, render

router = APIRouter()
SITES_A_PAGE = 30
_WIDTH, _HEIGHT, _MARGIN = 300, 60, 4
_SHORTEST_SPAN = 60


@dataclass(frozen=True, slots=True)
class Chart:
    """The window as steps, with a tick for each refusal, from `since` until the last thing that happened."""

    line: str
    ticks: list[float]
    since: float


def chart_of(site: SiteStatus, widest: int, now: float) -> Chart:
    refusals = [event.at for event in site.history if event.kind in ("refused", "bot_check")]
    moments = [*refusals, *(at for at, _ in site.trend), site.last_request or now]
    since, span = min(moments), max(max(moments) - min(moments), _SHORTEST_SPAN)
    windows = [window for _, window in site.trend] or [site.window]
    top = max(widest, *windows)

    def across(at: float) -> float:
        return round(_MARGIN + (at - since) / span * (_WIDTH - 4 * _MARGIN), 1)

    def up(window: int) -> float:
        return round(_HEIGHT - window / top * (_HEIGHT - _MARGIN), 1)

    steps = "".join(f"H{across(at)}V{up(window)}" for at, window in site.trend)
    return Chart(f"M0 {up(windows[0])}{steps}H{_WIDTH}", [across(at) for at in refusals], since)


@router.get("/sites")
def sites_page(request: Request, context: Reader, page: PageNumber = 1) -> Response:
    sites = list_sites(context)
    pages = paging(request, page, len(sites), SITES_A_PAGE)
    widest, now = context.settings.max_window, context.now()
    drawn = [(site, None if context.shared else chart_of(site, widest, now)) for site in sites[pages.span]]
    return render(request, "sites.html", sites=drawn, paging=pages, is_shared=context.shared)


@router.post("/sites/try-now")
def try_site(context: Reader, jobs: Background, origin: Text) -> Response:
    host = job_actions.try_site(context, jobs, origin)
    return redirect("/sites", f"Trying {host} now.")
