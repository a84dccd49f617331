"""`policy`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import click

from serialist.cli import shell
from serialist.core.policy.document import PolicyError
from serialist.library.policy import policy_files, revisions, server_config
from serialist.library.server import admin
from serialist.model.text import counted

_FILE = click.Path(path_type=Path, readable=False)
_dry_run = click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
_note = click.option("--note", default="", help="A line for the history.")


@contextmanager
def _faults_as_json() -> Iterator[None]:
    try:
        yield
    except PolicyError as error:
        if shell.wants_json():
            shell.answer({"error": {"kind": error.kind, "field": error.field, "resource": error.resource}}, "")
        raise


@click.group(cls=shell.Group)
def policy() -> None:
    """Compare, publish and show a shared server's budgets and limits."""


@policy.command()
@click.argument("old", type=_FILE)
@click.argument("new", type=_FILE)
def diff(old: Path, new: Path) -> None:
    """Classify the change between two documents, offline."""
    with _faults_as_json():
        transition = policy_files.diff(old, new)
    words = f"{transition.severity}: {', '.join(transition.reasons) or 'no change'}"
    shell.answer({"class": transition.severity, "reasons": transition.reasons}, words)


@policy.command()
@_dry_run
@_note
@click.argument("files", nargs=-1, required=True, type=_FILE)
def publish(files: tuple[Path, ...], dry_run: bool, note: str) -> None:
    """Make these documents, or a folder of them, the whole policy. Scopes left out lose their documents."""
    _publish(files, dry_run=dry_run, note=note, migrate=False)


@policy.command()
@_note
@click.argument("files", nargs=-1, type=_FILE)
def migrate(files: tuple[Path, ...], note: str) -> None:
    """Reconcile the ledgers, and publish FILES in the same step. A scope cap can come or go only this way."""
    if files:
        _publish(files, dry_run=False, note=note, migrate=True)
    else:
        count = revisions.reconcile(shell.library())
        shell.answer({"reconciled": count}, f"Reconciled {counted(count, 'capped scope')}.")


def _publish(files: tuple[Path, ...], *, dry_run: bool, note: str, migrate: bool) -> None:
    with _faults_as_json():
        plan = revisions.publish(shell.library(), files, note=note, dry_run=dry_run, migrate=migrate)
    changes = [
        {
            "scope": each.scope.key,
            "document": "added" if not each.before else "withdrawn" if not each.after else "kept",
            "class": each.transition.severity,
            "reasons": each.transition.reasons,
        }
        for each in plan.changes
    ]
    obstacle = {"refused": "Refused: nothing was published."}
    if not migrate:
        obstacle["migration-required"] = "Nothing was published. Give the same files to `serialist policy migrate`."

    def for_people() -> None:
        rows = [(c["scope"], c["document"], c["class"], ", ".join(c["reasons"])) for c in changes]
        shell.table(["Scope", "Document", "Class", "Reasons"], rows)
        if plan.published:
            shell.say(f"Published revision {plan.revision} ({plan.severity}).")
        elif dry_run or plan.severity not in obstacle:
            shell.say(f"Dry run: {plan.severity}." if dry_run else f"Revision {plan.revision} already says this.")

    summary = {"class": plan.severity, "published": plan.published, "revision": plan.revision}
    shell.answer(summary | {"changes": changes}, for_people)
    if plan.severity in obstacle and not dry_run:
        shell.warn(obstacle[plan.severity])
        shell.finish(1)


@policy.command()
@click.option("--revision", type=click.IntRange(1), help="An earlier revision's number.")
def show(revision: int | None) -> None:
    """Show the published documents, and the limits of tenants that have none."""
    context = shell.library()
    with _faults_as_json():
        found = revisions.show(context, revision)
    documents = sorted(found.documents.values(), key=lambda document: document.scope.key)
    fallback = {name: value for name, value in asdict(server_config.of(context).limits).items() if value is not None}

    def for_people() -> None:
        names = admin.directory(context).names
        shell.say(f"Revision {found.number}" if found.number else "Nothing is published.", bold=True)
        sections = [
            ("/".join(names.get(part, part) for part in (each.scope.tenant, each.scope.project) if part), each.fields())
            for each in documents
        ]
        for heading, fields in (*sections, ("Everyone else (server.toml)", fallback)):
            shell.say(f"\n# {heading}")
            for name, value in fields.items():
                shell.say(f'{name} = "{value}"' if isinstance(value, str) else f"{name} = {value}")

    listed = [document.fields() for document in documents]
    shell.answer({"revision": found.number, "documents": listed, "bootstrap": fallback}, for_people)


@policy.command()
def history() -> None:
    """List the published revisions."""
    found = revisions.history(shell.library())
    keys = ("revision", "published", "documents", "class", "note")
    rows = [(each.number, shell.when(each.published), each.documents, each.severity, each.note) for each in found]
    shell.answer(
        [dict(zip(keys, asdict(each).values(), strict=True)) for each in found],
        (lambda: shell.table([key.title() for key in keys], rows)) if rows else "Nothing is published.",
    )
