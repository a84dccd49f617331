"""A page that lists several works: takes all of them, or asks which."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace

import click

from serialist.cli import shell
from serialist.model.errors import InputError
from serialist.model.labels.ranges import chosen_spans, holds
from serialist.model.pages import Link
from serialist.model.works import Result

ALL = click.option("--all", "takes_all", is_flag=True, help="Take each work that a series or an author's page lists.")


def with_listed(
    results: Sequence[Result], get: Callable[[list[str]], list[Result]], *, takes_all: bool
) -> list[Result]:
    """The results, with each list's works in its place. A list that nobody chose from stays as an error."""
    urls, kept = [], []
    for result in results:
        question = result.question
        if question and question.works and (chosen := question.works if takes_all else _ask(question.works)):
            urls += [link.url for link in chosen]
            kept += [
                replace(result, error=f"The list may have more works. {each}", bad_input=False)
                for each in question.unread[:1]
            ]
        else:
            kept.append(result)
    listed = get(urls) if urls else []
    return list({each.work or each.url: each for each in (*kept, *listed)}.values()) if urls else kept


def _ask(works: Sequence[Link]) -> Sequence[Link]:
    if not sys.stdin.isatty():
        return ()
    for number, link in enumerate(works, 1):
        shell.say(f"{number:4}  {link.title}", err=True)
    while True:
        answer = (
            click.prompt("Which works? Give numbers such as 1-3,5, or all, or none", "all", err=True).strip().lower()
        )
        if answer in ("all", "none"):
            return works if answer == "all" else ()
        try:
            spans = chosen_spans(answer)
        except InputError:
            spans = []
        if spans and all(each.first <= len(works) for each in spans):
            return [link for number, link in enumerate(works, 1) if holds(spans, number)]
        shell.warn(f"The works count from 1 to {len(works):,}.")
