"""`admin`."""

import sys
from dataclasses import asdict

import click

from serialist.cli import shell
from serialist.library.context import SERVER_CONFIG_FILE
from serialist.library.policy import budgets
from serialist.library.server import admin as operations
from serialist.library.server import usage
from serialist.library.server.move_database import move_to_postgresql
from serialist.model.text import counted

_project_option = click.option("--project", help="One of the tenant's projects.")


def _read_password() -> str:
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline().rstrip("\r\n")


@click.group(cls=shell.Group)
def admin() -> None:
    """Manage a shared server. Tenants, projects and users are given by name or id."""


@admin.command()
def init() -> None:
    """Make this library a shared server. What it holds stays with the user `owner`."""
    context = shell.library()
    created, path = operations.make_shared(context), context.home / SERVER_CONFIG_FILE
    words = f"{'Wrote' if created else 'Kept'} {path}. Next: `serialist admin tenant add NAME`."
    shell.answer({"file": str(path), "created": created}, words)


@admin.command("list")
def list_all() -> None:
    """List tenants, projects, users and tokens, with each user's spending in this period."""
    context = shell.library()
    found, spending = operations.directory(context), usage.figures(context).spending
    names = found.names
    spent = {
        user.id: sum(c.microdollars for actor, c in spending.items() if actor.user == user.id) for user in found.users
    }

    def for_people() -> None:
        rows = [(names[each.tenant], each.tenant, each.name, each.id) for each in found.projects]
        shell.table(["Tenant", "Tenant id", "Project", "Project id"], sorted(rows))
        shell.say("")
        users = [
            (u.name + " (disabled)" * u.disabled, names[u.tenant], names[u.project], budgets.dollars(spent[u.id]))
            for u in found.users
        ]
        shell.table(["User", "Tenant", "Project", "Spent"], users)
        if found.tokens:
            shell.say("")
            tokens = [
                (
                    t.id,
                    names[t.actor.user],
                    names[t.actor.project],
                    "write" if t.can_write else "read",
                    t.mint_epoch,
                    t.label,
                )
                for t in found.tokens
            ]
            shell.table(["Token", "User", "Project", "Scope", "Epoch", "Label"], tokens)

    public = ("id", "name", "tenant", "project", "disabled")
    document = asdict(found)
    document["users"] = [
        {key: user[key] for key in public} | {"spent": spent[user["id"]]} for user in document["users"]
    ]
    shell.answer(document, for_people)


@admin.command()
@click.argument("url")
def move(url: str) -> None:
    """Copy this SQLite library into the empty PostgreSQL database at URL, verify it, and switch to it."""
    moved = move_to_postgresql(shell.library(), url)
    words = f"Moved {counted(moved.rows, 'row')} to PostgreSQL. {moved.advice}"
    shell.answer({"rows": moved.rows, "switched": moved.switched}, words)


@admin.group()
def tenant() -> None:
    """Households and clubs."""


@tenant.command("add")
@click.argument("name")
def add_tenant(name: str) -> None:
    """Add a tenant, with one project named `library`."""
    added, first = operations.add_tenant(shell.library(), name)
    shell.answer(asdict(added) | {"project": first.id}, f"Added the tenant {added.name} ({added.id}).")


@admin.group()
def project() -> None:
    """A tenant's libraries."""


@project.command("add")
@click.argument("tenant")
@click.argument("name")
def add_project(tenant: str, name: str) -> None:
    """Add a project to a tenant."""
    added = operations.add_project(shell.library(), tenant, name)
    shell.answer(asdict(added), f"Added the project {added.name} ({added.id}).")


@admin.group()
def user() -> None:
    """People. A password is asked for on a terminal, and otherwise read from standard input."""


@user.command("add")
@_project_option
@click.option("--password", "with_password", is_flag=True, help="Set a password now.")
@click.argument("tenant")
@click.argument("name")
def add_user(tenant: str, name: str, project: str | None, with_password: bool) -> None:
    """Add a user to a tenant."""
    added = operations.add_user(shell.library(), tenant, name, project, _read_password() if with_password else None)
    advice = "" if with_password else f" To let them log in: `serialist admin user password {added.name}`."
    document = {"id": added.id, "name": added.name, "tenant": added.tenant, "project": added.project}
    shell.answer(document, f"Added the user {added.name}.{advice}")


@user.command()
@click.argument("name")
def password(name: str) -> None:
    """Set a user's password, and end their sessions."""
    operations.set_password(shell.library(), name, _read_password())
    shell.answer({"user": name}, "The password is set.")


@user.command()
@click.option("--undo", is_flag=True, help="Let them in again.")
@click.argument("name")
def disable(name: str, undo: bool) -> None:
    """Refuse a user's password and tokens, and cancel their jobs. Their notes and places are kept."""
    operations.set_disabled(shell.library(), name, not undo)
    shell.answer({"user": name, "disabled": not undo}, f"{name} is {'enabled' if undo else 'disabled'}.")


@admin.group()
def token() -> None:
    """API tokens, each for one user in one project."""


@token.command("add")
@_project_option
@click.option("--scope", type=click.Choice(["read", "write"]), default="write", show_default=True)
@click.option("--label", default="", help="What it is for.")
@click.argument("user")
def add_token(user: str, project: str | None, scope: str, label: str) -> None:
    """Mint a token, and print it this once."""
    minted, secret = operations.mint_token(shell.library(), user, project, can_write=scope == "write", label=label)
    shell.answer({"id": minted.id, "token": secret, "scope": scope, "mint_epoch": minted.mint_epoch}, secret)


@token.command()
@click.argument("token_id", metavar="ID")
def revoke(token_id: str) -> None:
    """Refuse a token from now on."""
    operations.revoke_token(shell.library(), token_id)
    shell.answer({"revoked": token_id}, "The token is revoked.")
