"""`serve` and `password`."""

import sys

import click

from serialist.cli import shell
from serialist.library.auth.passwords import set_password


@shell.command()
@shell.setting("host", metavar="ADDRESS", help="Where to listen. Any address but loopback needs a password.")
@shell.setting("port", metavar="PORT", help="The port; 0 picks a free one.")
def serve() -> None:
    """Run the reading app, and follow works and sync in the background."""
    from serialist.web.server import run  # Heavy: the web app.

    run(
        shell.library(), lambda url: shell.answer({"url": url}, f"Serialist is at {url} (Ctrl+C stops it)."), shell.warn
    )


@shell.command()
@click.option("--remove", is_flag=True, help="Take the password away.")
def password(remove: bool) -> None:
    """Set the reading app's password. With no terminal, it is read from standard input.

    This logs every browser out, and ends every app password.
    """
    if remove:
        chosen = None
    elif sys.stdin.isatty():
        chosen = click.prompt("New password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        chosen = sys.stdin.readline().removeprefix("\ufeff").rstrip("\r\n")
    set_password(shell.library(), chosen)
    shell.answer({"password": not remove}, "The password is removed." if remove else "The password is set.")
