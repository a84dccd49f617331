"""A chapter's versions, and mending a wrong extraction."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Request, Response
from markupsafe import Markup

from serialist.library.catalogue import overrides
from serialist.library.context import Context
from serialist.library.reading import shelf
from serialist.library.reading.page_copy import inert_page
from serialist.library.works import mending, versions
from serialist.model.errors import InputError
from serialist.model.pages import Overrides
from serialist.model.text import counted
from serialist.model.urls import host_of
from serialist.web.middleware.access import Reader
from serialist.web.pages.reader import CHAPTER, path_of
from serialist.web.views.parameters import PathChapter, Text
from serialist.web.views.rendering import redirect, render

router = APIRouter(prefix=CHAPTER)
Passage = list[tuple[str, str]]
"""Runs of text, each marked "same", "removed" or "added"."""
_WORD = re.compile(r"[\u3000-\u9fff]|\w+\s*|.", re.DOTALL)


def _mend_page(
    request: Request, opened: shelf.OpenChapter, chosen: Overrides, status: int = 200, **values: object
) -> Response:
    return render(request, "work/mend.html", status, opened=opened, path=path_of(opened), overrides=chosen, **values)


def _copy(context: Context, opened: shelf.OpenChapter) -> dict[str, Markup]:
    copy = inert_page(context, opened.work.id, opened.chapter.id)
    return {} if copy is None else {"copy": Markup(copy)}


@router.get("/mend")
def mend_page(request: Request, context: Reader, opened: PathChapter) -> Response:
    chosen = overrides.of_host(context, host_of(opened.chapter.url))
    return _mend_page(request, opened, chosen, 200, **_copy(context, opened))


@router.post("/mend")
def mend(
    request: Request,
    context: Reader,
    opened: PathChapter,
    step: Annotated[Literal["try", "mark", "save", "undo"], Form()] = "try",
    body: Text = "",
    onward: Annotated[str, Form(alias="next")] = "",
    drop: Text = "",
    keep: Text = "",
) -> Response:
    host = host_of(opened.chapter.url)
    before = overrides.of_host(context, host)
    dropped, kept = (tuple(filter(None, map(str.strip, lines.split("\n")))) for lines in (drop, keep))
    chosen = replace(before, body=body.strip() or None, next=onward.strip() or None, drop=dropped, keep=kept)
    if step == "mark":
        return _mend_page(request, opened, chosen, 200, **_copy(context, opened))
    if step == "undo":
        restored = sum(result.edited for result in mending.apply(context, host, chosen))
        return redirect(path_of(opened), f"Undone, in {counted(restored, 'chapter')}.")
    try:
        trial = mending.try_out(context, host, chosen, opened.chapter.pk)
    except InputError as error:
        return _mend_page(request, opened, chosen, 400, error=str(error), **_copy(context, opened))
    if step == "try":
        return _mend_page(request, opened, chosen, trial=trial)
    return _mend_page(request, opened, before, results=mending.apply(context, host, chosen))


def _passages(lines: list[str]) -> Iterator[Passage]:
    """A unified diff as prose, with the changed words marked."""
    for is_change, group in groupby(lines, lambda line: line.startswith(("-", "+"))):
        run = list(group)
        if not is_change:
            yield from ([("same", "…" if line.startswith("@") else line[1:])] for line in run)
            continue
        old, new = (_WORD.findall("\n\n".join(line[1:] for line in run if line[0] == sign)) for sign in "-+")
        matcher = difflib.SequenceMatcher(None, old, new)
        # Words that two different texts share by chance would only break both up.
        steps = matcher.get_opcodes() if matcher.ratio() > 0.6 else [("replace", 0, len(old), 0, len(new))]
        passage: Passage = []
        for step, old_start, old_end, new_start, new_end in steps:
            before, after = "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
            passage += [("same", before)] if step == "equal" else [("removed", before), ("added", after)]
        yield [(kind, text) for kind, text in passage if text]


@router.get("/versions")
def versions_page(
    request: Request, context: Reader, opened: PathChapter, version: Annotated[int | None, Query(ge=2)] = None
) -> Response:
    history = versions.history(context, opened.work.id, opened.chapter.id)
    difference = versions.diff(context, opened.work.id, opened.chapter.id, new=version) if history[1:] else None
    return render(
        request,
        "work/versions.html",
        opened=opened,
        path=path_of(opened),
        history=history,
        difference=difference,
        passages=list(_passages(difference.lines[1:])) if difference else [],
    )


@router.post("/versions")
def revert(context: Reader, opened: PathChapter, version: Annotated[int, Form(ge=1)]) -> Response:
    versions.revert(context, opened.work.id, opened.chapter.id, version)
    return redirect(
        f"{path_of(opened)}/versions", f"Version {version} is shown, until the site edits the chapter again."
    )
