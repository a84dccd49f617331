"""The `serialist` command. A command's module is imported only when it runs, so that start-up stays quick."""

import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence

import click
from click.shell_completion import CompletionItem

from serialist.model.errors import InputError, SerialistError
from serialist.model.secrets.url_parts import without_secrets
from serialist.model.text import printable
from serialist.model.version import __version__

# Heading -> command -> (module, summary).
SECTIONS = {
    "Books": {
        "get": ("get", "Get the whole book from any chapter's URL."),
        "export": ("export", "Write a book from the archive, offline."),
        "send": ("send", "Mail books to an e-reader."),
        "demo": ("demo", "Try it on a small built-in site, offline."),
    },
    "Library": {
        "list": ("listing", "List the library."),
        "show": ("works", "Show a work's chapters, position and notes."),
        "search": ("search", "Search chapters and notes."),
        "edit": ("works", "Correct a work's title, author or cover."),
        "queue": ("works", "Show or change what to read next."),
        "mark-read": ("works", "Say that you are caught up with a work."),
        "shelf": ("shelves", "Keep works on shelves of your own."),
        "merge": ("regroup", "Make several works one."),
        "split": ("regroup", "Move pages into a work of their own."),
        "remove": ("trash", "Move works to the trash."),
        "trash": ("trash", "List, restore or delete the removed works."),
        "serve": ("serve", "Run the reading app."),
    },
    "Following": {
        "follow": ("following", "Follow works, without fetching them now."),
        "unfollow": ("following", "Stop checking works, and keep them."),
        "update": ("get", "Look for new chapters now."),
        "watch": ("watch", "Keep checking for new chapters."),
        "status": ("status", "Show what needs attention, what is new, and each site's pace."),
        "diff": ("versions", "Show how a chapter was edited."),
        "revert": ("versions", "Restore an earlier version of a chapter."),
        "move": ("following", "Say that a work has a new address."),
        "source": ("source", "Read a work from another site too."),
    },
    "History": {
        "capture": ("captures", "Record that a page was read."),
        "captures": ("captures", "List the captured pages."),
        "import": ("importing", "Import history, bookmarks, lists and books."),
        "rules": ("rules", "Teach how a site names its works and chapters."),
    },
    "Mending": {
        "doubts": ("doubts", "List or dismiss what may be wrong with a book."),
        "chapter": ("chapter", "Hide, rename or move chapters."),
        "inspect": ("inspect", "Show what Serialist sees in saved pages, and why."),
        "override": ("mending", "Tell Serialist where a site keeps its text and links."),
        "reextract": ("mending", "Read the archived pages again, offline."),
    },
    "Upkeep": {
        "sync": ("sync", "Keep several devices the same."),
        "backup": ("backup", "Back up the library."),
        "restore": ("backup", "Restore a backup."),
        "check": ("backup", "Verify the archive, and rebuild what is derived."),
        "password": ("serve", "Set the reading app's password."),
        "completion": ("completion", "Print a shell completion script."),
    },
    "Shared server": {
        "admin": ("admin", "Manage tenants, projects, users and tokens."),
        "policy": ("policy", "Compare, publish and show budgets."),
        "worker": ("worker", "Run a shared server's jobs."),
    },
}
MODULES = {name: module for section in SECTIONS.values() for name, (module, _) in section.items()}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in MODULES:
            return None
        members = vars(importlib.import_module(f"serialist.cli.{MODULES[cmd_name]}")).values()
        return next(member for member in members if isinstance(member, click.Command) and member.name == cmd_name)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        """Completes a command's name without importing the commands."""
        names = ((name, summary) for section in SECTIONS.values() for name, (_, summary) in section.items())
        commands = [CompletionItem(name, help=summary) for name, summary in names if name.startswith(incomplete)]
        return commands + click.Command.shell_complete(self, ctx, incomplete)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, section in SECTIONS.items():
            with formatter.section(heading):
                for name, (_, summary) in section.items():
                    formatter.write(f"  {name:<12}{summary}\n")


@click.group("serialist", cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="serialist %(version)s")
def root() -> None:
    """A library for web serials: any chapter's URL in, the whole book out."""


def run(arguments: Sequence[str] | None = None) -> int:
    """Runs one command, and returns its exit status."""
    try:
        status = root.main(arguments, prog_name="serialist", standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        error.show(usage := io.StringIO())
        return _fail(usage.getvalue().rstrip(), error.exit_code)
    except (click.Abort, KeyboardInterrupt):
        return _fail("Stopped. What was fetched is kept; run the command again to carry on.", 130)
    except SerialistError as error:
        return _fail(str(error), 2 if isinstance(error, InputError) else 1)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        return _fail(f"{error.filename or 'Input or output failed'}: {error.strerror or error}.", 1)
    except Exception as error:
        if os.environ.get("SERIALIST_DEBUG"):
            raise
        cause = f"{type(error).__name__}: {str(error).partition(chr(10))[0]}"
        return _fail(f"This is a fault in Serialist ({cause}).\nSet SERIALIST_DEBUG=1 for details to report.", 1)
    return status if isinstance(status, int) else 0


def _fail(message: str, status: int) -> int:
    click.echo(printable(without_secrets(message)), err=True)
    return status


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="backslashreplace")
    # The default looks for cycles far more often than there are any.
    gc.set_threshold(50_000, 10, 20)
    status = run()
    gc.freeze()  # spares the exit a last walk through all of them
    sys.exit(status)
