"""The app, put together."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager

from fastapi import Depends, FastAPI, Response
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Scope

from serialist.library.auth.passwords import Accounts
from serialist.library.background.jobs import Jobs
from serialist.library.context import Context
from serialist.model.version import __version__
from serialist.web import failures, routers
from serialist.web.middleware import csrf
from serialist.web.middleware.access import Services
from serialist.web.middleware.guard import Guard
from serialist.web.middleware.only_once import OnlyOnce
from serialist.web.protocols.metrics import RequestMetrics
from serialist.web.views.rendering import STATIC, static_prefix


class _Assets(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
        # Some systems' tables of types call scripts plain text, which browsers then refuse to run.
        if path.endswith(".js"):
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response


class _App(FastAPI):
    def build_middleware_stack(self) -> ASGIApp:
        """Wraps the whole stack in our middleware: `add_middleware` would put it inside the 500 page's layer."""
        guarded = Guard(OnlyOnce(super().build_middleware_stack()), self.state.names, routers.BODY_LIMITS)
        return RequestMetrics(guarded) if self.state.services.accounts.is_shared else guarded


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    yield
    app.state.services.presence.close()


def create_app(context: Context, accounts: Accounts, jobs: Jobs, names: Collection[str] = ()) -> FastAPI:
    """Builds the app. `names` are the host names to answer to, besides localhost and bare addresses."""
    app = _App(
        title="Serialist",
        version=__version__,
        summary="A library of web serials.",
        # Both of these load their scripts from another host.
        docs_url=None,
        redoc_url=None,
        lifespan=_lifespan,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.services, app.state.names = Services(context, accounts, jobs), names
    for router in routers.PAGES:
        app.include_router(router, dependencies=[Depends(csrf.require_token)], include_in_schema=False)
    for router in routers.MACHINES:
        app.include_router(router)
    app.mount(static_prefix(), _Assets(directory=STATIC))
    failures.install(app)
    return app
