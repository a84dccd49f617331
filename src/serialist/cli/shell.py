"""What every command shares: `--json`, a flag for each setting, the open library, and safe output."""

import gc
import json
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import click

from serialist.model.errors import InputError
from serialist.model.settings import Settings
from serialist.model.text import printable

if TYPE_CHECKING:
    from serialist.library.context import Context

Function = TypeVar("Function", bound=Callable[..., Any])
INCOMPLETE = 3


def _remember(context: click.Context, parameter: click.Parameter, value: object) -> None:
    if value is not None and value is not False:
        context.meta.setdefault("settings", {})[parameter.name] = value


def _remember_json(context: click.Context, _: click.Parameter, value: bool) -> None:
    context.meta["json"] = value or context.meta.get("json", False)


def setting(name: str, **attributes: Any) -> Callable[[Function], Function]:
    """Shows a setting's flag in a command's help. Its value arrives in `library().settings`."""
    return click.option(f"--{name.replace('_', '-')}", name, expose_value=False, callback=_remember, **attributes)


def _add_common_options(command: click.Command) -> None:
    """Adds `--json`, and a hidden flag for each setting that the command has no option of its own for."""
    taken = {name for parameter in command.params for name in (parameter.name, *parameter.opts)}
    for field in fields(Settings):
        if taken.isdisjoint((field.name, f"--{field.name.replace('_', '-')}")):
            setting(field.name, hidden=True, is_flag=field.name == "adult")(command)
    summary = "Print one JSON document."
    option = click.Option(["--json"], is_flag=True, expose_value=False, callback=_remember_json, help=summary)
    command.params.insert(0, option)


class Command(click.Command):
    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        _add_common_options(self)


class Group(click.Group):
    command_class, group_class = Command, type

    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        if self.invoke_without_command:
            _add_common_options(self)


command = partial(click.command, cls=Command)


def flags() -> dict[str, object]:
    """The settings that were given on the command line."""
    return dict(click.get_current_context().meta.get("settings", {}))


def library(*, is_checked: bool = False) -> "Context":
    """The library, open until the command ends."""
    from serialist.library.opening import open_context  # Heavy: SQLAlchemy.

    command = click.get_current_context()
    said: list[str] = command.meta.setdefault("warnings", [])

    def tell(warning: str) -> None:
        said.append(warning)
        warn(warning)

    return command.with_resource(open_context(flags=flags(), is_checked=is_checked)).warning_to(tell)


def expect_many_rows() -> None:
    """Rows and links make no cycles, so looking for any among 100,000 of them is wasted time."""
    click.get_current_context().call_on_close(partial(gc.set_threshold, *gc.get_threshold()))
    gc.set_threshold(200_000, 50, 100)


def wants_json() -> bool:
    return bool(click.get_current_context().meta.get("json"))


def answer(document: object, for_people: str | Callable[[], None]) -> None:
    """Prints the command's result, as JSON if that was asked for. What the library warned of is in its `warnings`."""
    if wants_json():
        if isinstance(document, dict) and (said := click.get_current_context().meta.get("warnings")):
            document = document | {"warnings": [*document.get("warnings", ()), *said]}
        click.echo(json.dumps(document))
    elif isinstance(for_people, str):
        say(for_people)
    else:
        for_people()


def say(text: str, **style: Any) -> None:
    click.secho(printable(text), **style)


def warn(text: str) -> None:
    say(text, err=True, fg="yellow")


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns, numbers to the right. On a terminal, the widest column gives way to fit."""
    from rich.cells import cell_len, set_cell_size  # Heavy: only some output needs rich.

    values = list(rows)
    lines = [[" ".join(printable("" if cell is None else str(cell)).split()) for cell in row] for row in values]
    widths = [max(cell_len(line[column]) for line in (headings, *lines)) for column in range(len(headings))]
    numeric = [any(type(row[column]) is int for row in values) for column in range(len(headings))]
    while (
        sys.stdout.isatty() and sum(widths) + 2 * len(widths) > shutil.get_terminal_size().columns and max(widths) > 20
    ):
        widths[widths.index(max(widths))] -= 1

    def fit(cell: str, width: int, to_right: bool) -> str:
        if cell_len(cell) > width:
            return set_cell_size(cell, width - 1) + "…"
        return cell.rjust(width) if to_right else set_cell_size(cell, width)

    heading, *body = ("  ".join(map(fit, line, widths, numeric)).rstrip() for line in (headings, *lines))
    click.secho(heading, bold=True)
    if body:
        click.echo("\n".join(body))


def when(moment: float | None) -> str:
    """Local time, to the minute."""
    return "never" if moment is None else time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))


def confirm(question: str, *, yes: bool) -> None:
    """Returns if the user agrees. With no terminal to ask on, only `--yes` agrees."""
    if yes:
        return
    if not sys.stdin.isatty():
        raise InputError(f"{question} Add --yes to go ahead.")
    if not click.confirm(printable(question), err=True):
        warn("Nothing was changed.")
        finish(1)


def finish(status: int) -> NoReturn:
    click.get_current_context().exit(status)
