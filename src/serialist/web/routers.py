"""Everything that the app serves."""

from fastapi import APIRouter

from serialist.web import api, files
from serialist.web.pages import (
    capture,
    connect,
    devices,
    importing,
    login,
    mending,
    reader,
    repairs,
    search,
    shelf,
    sites,
    teaching,
    trash,
    usage,
    work,
)
from serialist.web.protocols import feeds, health, koreader, mailbox

PAGES: list[APIRouter] = [
    login.router,
    shelf.router,
    work.router,
    reader.router,
    mending.router,
    repairs.router,
    files.router,
    search.router,
    sites.router,
    teaching.router,
    capture.router,
    importing.router,
    connect.router,
    devices.router,
    usage.router,
    trash.router,
]
"""For browsers. Each POST must carry the CSRF token."""

MACHINES: list[APIRouter] = [
    api.router,
    feeds.router,
    koreader.router,
    health.router,
    mailbox.router,
    usage.api,
]
"""For other software."""

BODY_LIMITS: dict[str, int] = {
    "/import": 64 << 20,
    "/capture": 32 << 20,
    "/works/": 16 << 20,
    "/mailbox/": 129 << 20,
}
"""Bytes by path prefix, where the default is too little."""
