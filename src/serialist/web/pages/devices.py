"""The devices page: starting or joining a sync group, who is in it, and what waits for whom."""

import threading
from collections.abc import Callable
from contextlib import suppress

from fastapi import APIRouter, Request, Response

from serialist.core.liveness.requests import LATE_AFTER
from serialist.library.context import Context
from serialist.library.sync import devices, exchange, hosting
from serialist.library.sync.wiring import Waiter
from serialist.model.errors import SerialistError
from serialist.web.failures import status_of
from serialist.web.middleware.access import Reader
from serialist.web.views.parameters import Text
from serialist.web.views.rendering import redirect, render

router = APIRouter(prefix="/devices")
_SCREEN = Waiter(is_screen=True)


def _page(request: Request, context: Context, status: int = 200, **values: object) -> Response:
    shown = {"invitation": None, "evicting": None, "deleting": None, "typed": {}, "shared": context.shared} | values
    return render(
        request, "devices.html", status, sync=exchange.status(context), mailboxes=hosting.owned(context), **shown
    )


def _act(request: Request, context: Context, action: Callable[[], object], message: str, **typed: str) -> Response:
    try:
        action()
    except SerialistError as error:
        return _page(request, context, status_of(error), error=str(error), typed=typed)
    return redirect("/devices", message)


@router.get("")
def devices_page(request: Request, context: Reader) -> Response:
    return _page(request, context)


@router.post("/sync")
def sync_now(context: Reader) -> Response:
    """Starts a sync and waits only briefly, so that a slow server doesn't hold the page, which then follows it."""

    def run() -> None:
        # The exchange stores its own failure, which the page shows.
        with suppress(SerialistError):
            exchange.sync(context, _SCREEN)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(1.5 * LATE_AFTER / 1000)
    return redirect("/devices")


@router.post("/start")
def start_group(
    request: Request, context: Reader, location: Text = "", password: Text = "", name: Text = ""
) -> Response:
    def start() -> None:
        devices.start_group(context, location, name=name, credential=password, waiter=_SCREEN)

    return _act(request, context, start, "This library now syncs. Invite your other devices.", start=location)


@router.post("/join")
def join_group(
    request: Request, context: Reader, location: Text = "", invitation: Text = "", name: Text = ""
) -> Response:
    def join() -> None:
        devices.join(context, location, invitation, name=name, waiter=_SCREEN)

    return _act(request, context, join, "Asked to join.", join=location, invitation=invitation)


@router.post("/invite")
def invite_device(request: Request, context: Reader) -> Response:
    return _page(request, context, invitation=devices.invite(context))


@router.post("/compact")
def clear_history(request: Request, context: Reader) -> Response:
    return _act(request, context, lambda: exchange.compact(context, _SCREEN), "Asked for old history to be cleared.")


@router.post("/relocate")
def relocate(request: Request, context: Reader, location: Text = "", password: Text = "") -> Response:
    def move() -> None:
        devices.relocate(context, location, credential=password, waiter=_SCREEN)

    return _act(request, context, move, "This device now syncs there. Do the same on the others.", relocate=location)


@router.post("/leave")
def leave_group(request: Request, context: Reader) -> Response:
    return _act(
        request, context, lambda: devices.leave(context), "This library no longer syncs. Evict it on another device."
    )


@router.post("/rename")
def rename_device(request: Request, context: Reader, device: Text, name: Text = "") -> Response:
    return _act(request, context, lambda: devices.rename(context, device, name), "Renamed.")


@router.get("/mailboxes/{mailbox}/delete")
def confirm_deletion(request: Request, context: Reader, mailbox: str) -> Response:
    return _page(request, context, deleting=mailbox)


@router.get("/{device}/evict")
def confirm_eviction(request: Request, context: Reader, device: str) -> Response:
    return _page(request, context, evicting=devices.find_device(context, device))


@router.post("/{device}/evict")
def evict_device(request: Request, context: Reader, device: str) -> Response:
    return _act(request, context, lambda: devices.evict(context, device, _SCREEN), "The device is evicted.")


@router.post("/mailboxes/{mailbox}/delete")
def delete_mailbox(request: Request, context: Reader, mailbox: str) -> Response:
    return _act(request, context, lambda: hosting.remove(context, mailbox), "The mailbox is deleted.")
