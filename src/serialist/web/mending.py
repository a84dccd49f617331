"""A chapter's versions, and mending a wrong extraction."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from markupsafe import Markup

from serialist.library import works
from serialist.library.context import Context
from serialist.library.page_copy import inert_page
from serialist.model.pages import Overrides
from serialist.web.reader import CHAPTER, path_of
from serialist.web.rendering import render

router = APIRouter(prefix=CHAPTER)
Text = Annotated[str, Form()]


def _mend_page(
    request: Request, context: Context, opened: works.OpenChapter, overrides: Overrides, error: str | None = None
) -> Response:
    return render(
        request,
        "mend.html",
        400 if error else 200,
        opened=opened,
        path=path_of(opened),
        overrides=overrides,
        copy=Markup(inert_page(context, opened.work.id, opened.chapter.id)),
        error=error,
    )
