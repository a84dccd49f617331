"""What the API's answers share."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Generic, Self, TypeVar

from fastapi import Depends, Query, Request
from pydantic import BaseModel, Field

from serialist.model import doubts

Item = TypeVar("Item")


class Problem(BaseModel):
    detail: str = Field(description="The cause, and what to do.")


class Doubt(BaseModel):
    """Something that Serialist could not show to be right about a book."""

    code: str
    url: str
    message: str = Field(description="What was seen, and what to do.")

    @classmethod
    def all_of(cls, listed: Sequence[doubts.Doubt]) -> list[Self]:
        return [cls(code=doubt.code, url=doubt.url, message=doubt.message) for doubt in listed]


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next: str | None = Field(description="The address of the next page; null on the last.")


@dataclass
class _Window:
    request: Request
    offset: Annotated[int, Query(ge=0, le=1_000_000_000)] = 0
    limit: Annotated[int, Query(ge=1, le=500)] = 100

    @property
    def span(self) -> slice:
        """The slice for a page and one more item, which tells whether there is a next page."""
        return slice(self.offset, self.offset + self.limit + 1)

    def page(self, items: Sequence[Item]) -> Page[Item]:
        """Makes the page, with a link to the next, from the items in `span`."""
        onward = self.request.url.include_query_params(offset=self.offset + self.limit)
        return Page(items=list(items[: self.limit]), next=str(onward) if len(items) > self.limit else None)


Window = Annotated[_Window, Depends()]


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
