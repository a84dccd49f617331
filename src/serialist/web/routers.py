"""Everything that the app serves."""

from importlib import import_module
from pkgutil import iter_modules

from fastapi import APIRouter

from serialist.web import api, files, pages
from serialist.web.pages import usage
from serialist.web.protocols import feeds, health, koreader, mailbox

_MODULES = [import_module(f"{pages.__name__}.{each.name}") for each in iter_modules(pages.__path__)]
PAGES: list[APIRouter] = [files.router, *(module.router for module in _MODULES)]
"""For browsers: every module in `pages`. Each POST must carry the CSRF token."""

MACHINES: list[APIRouter] = [api.router, feeds.router, koreader.router, health.router, mailbox.router, usage.api]
"""For other software."""

BODY_LIMITS: dict[str, int] = {
    "/import": 64 << 20,
    "/capture": 32 << 20,
    "/works/": 16 << 20,
    "/mailbox/": 129 << 20,
}
"""Bytes by path prefix, where the default is too little."""
