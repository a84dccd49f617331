"""A browser for a shared server's web app, in this process."""

from contextlib import closing

from fastapi.testclient import TestClient

from serialist.library.server.accounts import SharedAccounts
from serialist.library.server.jobs import SharedJobs
from serialist.web.app import create_app

CSRF = "x" * 43


def browser(server):
    app = create_app(server.context, SharedAccounts(server.context), SharedJobs())
    return server.enter_context(
        closing(TestClient(app, "http://localhost", cookies={"serialist_csrf": CSRF}, follow_redirects=False))
    )


def log_in(client, name, password="long enough"):
    return client.post("/login", data={"name": name, "password": password, "csrf": CSRF}).status_code
