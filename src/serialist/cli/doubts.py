"""`doubts`, and how every command shows a doubt."""

from collections.abc import Iterable, Sequence

import click

from serialist.cli import shell
from serialist.library.works import doubts as stored
from serialist.library.works.doubts import doubted_works
from serialist.model.doubts import Doubt
from serialist.model.text import counted

_MOST_SHOWN = 20


def documents(listed: Iterable[Doubt]) -> list[dict[str, str]]:
    return [{"code": doubt.code, "url": doubt.url, "message": doubt.message} for doubt in listed]


def line(doubt: Doubt) -> str:
    return f"{doubt.message} ({doubt.code}, at {doubt.url})"


def verdict(listed: Sequence[Doubt]) -> str:
    """What these doubts mean for a book, to follow its title."""
    return "is probably not whole" if any(doubt.is_loss for doubt in listed) else "may not be right"


def show(title: str, listed: Sequence[Doubt], work: str | None, *, err: bool = False) -> None:
    """Prints a work's doubts, if it has any, and how to dismiss them. `work` is None if it is not stored."""
    if not listed:
        return
    shown = listed if work is None else listed[:_MOST_SHOWN]
    lines = [f"{title} {verdict(listed)}:", *(f"  {line(doubt)}" for doubt in shown)]
    if len(listed) > len(shown):
        lines.append(f"  …and {len(listed) - len(shown):,} more. `serialist doubts {work}` has them all.")
    if work is not None:
        lines.append(f"  `serialist update {work}` looks again. If it is right: `serialist doubts dismiss {work}`.")
    shell.say("\n".join(lines), err=err, fg="yellow")


@shell.command()
@click.argument("work", required=False)
def list_doubts(work: str | None) -> None:
    """List the doubts of WORK, or of every work."""
    found = doubted_works(shell.library(), work)

    def for_people() -> None:
        for each, listed in found:
            shell.say(f"{each.title} ({each.id}) {verdict(listed)}:", bold=True)
            shell.say("".join(f"  {line(doubt)}\n" for doubt in listed))
        shell.say("`serialist update` looks again. If a book is right: `serialist doubts dismiss WORK [CODE]`.")

    rows = [{"work": each.id, "title": each.title} | row for each, listed in found for row in documents(listed)]
    shell.answer(rows, for_people if rows else "There are no doubts.")


class _ListingGroup(shell.Group):
    """Takes a first word that names no subcommand as the WORK to list."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        return super().resolve_command(ctx, args) if args[0] in self.commands else ("", list_doubts, args)


@click.group(cls=_ListingGroup, invoke_without_command=True, subcommand_metavar="[WORK] | dismiss WORK [CODE]")
@click.pass_context
def doubts(invocation: click.Context) -> None:
    """List what Serialist could not show to be right about WORK, or about every work."""
    if invocation.invoked_subcommand is None:
        invocation.invoke(list_doubts)


@doubts.command()
@click.argument("work")
@click.argument("code", required=False)
def dismiss(work: str, code: str | None) -> None:
    """Say that WORK is right as it is. Its doubts, or those with this CODE, stay away until their evidence changes."""
    found, dismissed = stored.dismiss(shell.library(), work, code)
    words = f"Dismissed {counted(len(dismissed), 'doubt')} about {found.title}."
    document = {"work": found.id, "title": found.title, "dismissed": documents(dismissed)}
    shell.answer(document, words if dismissed else f"{found.title} has no doubts.")
