"""One page of a long list, and the links to its others."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Query, Request
from starlette.datastructures import URL

PageNumber = Annotated[int, Query(ge=1, le=1_000_000)]


@dataclass(frozen=True, slots=True)
class Paging:
    address: URL
    number: int
    last: int
    size: int

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    @property
    def span(self) -> slice:
        return slice(self.offset, self.offset + self.size)

    @property
    def stops(self) -> list[int | None]:
        """The pages worth a link, with None for each gap. Halfway pages bring any page within a few taps."""
        here = self.number
        wanted = {1, (1 + here) // 2, here - 1, here, here + 1, (here + self.last + 1) // 2, self.last}
        stops: list[int | None] = []
        for page in sorted(page for page in wanted if 1 <= page <= self.last):
            if stops and stops[-1] != page - 1:
                stops.append(None)
            stops.append(page)
        return stops

    def link(self, page: int) -> str:
        return str(self.address.include_query_params(page=page))


def paging(request: Request, page: int, total: int, size: int, path: str | None = None) -> Paging:
    last = max(1, -(-total // size))
    return Paging(URL(f"{path or request.url.path}?{request.url.query}"), min(page, last), last, size)
