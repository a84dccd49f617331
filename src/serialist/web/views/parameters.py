"""What handlers ask for: form fields, and the work or chapter that the path names."""

from typing import Annotated

from fastapi import Depends, Form

from serialist.library.reading import shelf
from serialist.model.works import Work
from serialist.web.middleware.access import Reader


def _work(context: Reader, work: str) -> Work:
    return shelf.entry(context, work).work


def _chapter(context: Reader, work: str, chapter: str) -> shelf.OpenChapter:
    return shelf.open_chapter(context, work, chapter)


Text = Annotated[str, Form()]
Flag = Annotated[bool, Form()]
PathWork = Annotated[Work, Depends(_work)]
PathChapter = Annotated[shelf.OpenChapter, Depends(_chapter)]
