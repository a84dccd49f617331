"""A shared server for tests and benchmarks: its files, users, policy and worker processes."""

import json
import os
import re
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack

from serialist.core.policy.document import SCHEMA
from serialist.library.opening import open_context
from serialist.library.policy import revisions
from serialist.library.reading import shelf
from serialist.library.server import admin, usage
from serialist.model.actor import Actor

PRICE = 10
CAP = "namespace_budget_limit_microdollars"
LIMITS = {
    "budget_limit_microdollars": 1_000_000,
    "reservation_ttl_seconds": 120,
    "max_in_flight_per_subject": 4,
    "lease_ttl_seconds": 120,
    "minimum_token_epoch": 0,
}
# A period that no test can outlast.
SETTINGS = {"budget_period": 1_000_000_000, "allowed_networks": ["127.0.0.0/8"]}
PRICES = {"fetch": PRICE, "megabyte": 0, "model_second": 1000}


def toml(table):
    return "".join(f"{name} = {json.dumps(value)}\n" for name, value in table.items())


def eventually(condition, timeout=120):
    started = time.monotonic()
    while not (found := condition()):
        waited = time.monotonic() - started
        assert waited < timeout, "what the test waited for never happened"
        time.sleep(max(0.1, waited / 10))
    return found


def stored(reader):
    """The URLs of the chapters that the reader's project holds."""
    listed = (shelf.chapter_list(reader, entry.work.id)[0] for entry in shelf.shelf(reader))
    return [chapter.url for chapters in listed for chapter in chapters if chapter.state == "stored"]


class Server(ExitStack):
    def __init__(self, home, url=None, prices=PRICES, **settings):
        super().__init__()
        home.mkdir(exist_ok=True)
        (home / "server.toml").write_text(
            f"{toml(SETTINGS | settings)}[prices]\n{toml(prices)}[limits]\n{toml(LIMITS)}"
        )
        (home / "config.toml").write_text(toml({"database_url": url} if url else {}))
        self.home, self.url = home, url
        self.context = self.enter_context(open_context(home))
        self.documents = {}
        self.workers = []

    def user(self, name, tenant=None, project=None, password=None):
        """The library as a new user sees it. Without `tenant`, they get one of their own."""
        tenant = tenant or name
        if tenant not in admin.directory(self.context).names.values():
            admin.add_tenant(self.context, tenant)
        if project:
            admin.add_project(self.context, tenant, project)
        added = admin.add_user(self.context, tenant, name, project, password)
        return self.context.acting_as(Actor(added.tenant, added.project, added.id))

    def draft(self, reader, *, own_project=False, **limits):
        """Writes the next document of the reader's tenant or project, and returns the files of the whole policy."""
        scope = {"tenant_id": reader.actor.tenant} | ({"project_id": reader.actor.project} if own_project else {})
        path = self.home / f"{'-'.join(scope.values())}.json"
        last = self.documents.get(path, {"schema": SCHEMA, **scope, "epoch": 0, **LIMITS})
        changed = last | {"epoch": last["epoch"] + 1} | limits
        self.documents[path] = {name: value for name, value in changed.items() if value is not None}
        path.write_text(json.dumps(self.documents[path]))
        return list(self.documents)

    def publish(self, reader, **limits):
        plan = revisions.publish(self.context, self.draft(reader, **limits), migrate=True)
        assert plan.published, plan
        return plan

    def charged(self):
        """Requests in the ledger."""
        return sum(charge.fetches for charge in usage.figures(self.context).spending.values())

    def _start(self, *arguments, prelude=""):
        path = self.home / f"{uuid.uuid4()}.log"
        command = [sys.executable, "-c", f"{prelude}\nfrom serialist.cli.main import main; main()", *arguments]
        with path.open("w") as log:
            environment = os.environ | {"SERIALIST_HOME": str(self.home)}
            process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        process.log = path
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def worker(self, slots=8, prelude=""):
        self.workers.append(self._start("worker", f"--slots={slots}", prelude=prelude))
        return self.workers[-1]

    def wait_for_workers(self):
        for process in self.workers:
            eventually(lambda each=process: "worker_started" in each.log.read_text() or each.poll() is not None)
            assert "worker_started" in process.log.read_text(), process.log.read_text()

    def serve(self):
        """Starts the web app in a process of its own, and returns its address."""
        process = self._start("serve", "--port=0")
        self.web = process
        return eventually(lambda: re.search(r"http://[\d.:]+", process.log.read_text()))[0]

    def token(self, reader, **details):
        _, secret = admin.mint_token(self.context, reader.actor.user, **details)
        return {"Authorization": f"Bearer {secret}"}
