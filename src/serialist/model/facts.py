"""What a site says of a work, besides its names and its summary. The names of the fields are a stored format."""

import json
from dataclasses import asdict, dataclass, fields, replace
from typing import Literal, Self

from serialist.model.search import fold

Status = Literal["ongoing", "complete", "paused"]


@dataclass(frozen=True, slots=True)
class Facts:
    tags: tuple[str, ...] = ()
    status: Status | None = None
    series: str | None = None
    series_index: int | None = None
    words: int | None = None
    published: str | None = None
    updated: str | None = None
    """These two are days, in ISO 8601."""
    own_tags: tuple[str, ...] = ()
    """Those of `tags` that came with an imported book, which the reader may have given it."""

    def over(self, earlier: Self) -> Self:
        """These facts, with what an imported book brought and the site doesn't state."""
        own = tuple(dict.fromkeys((*earlier.own_tags, *self.own_tags)))
        series = self if self.series else earlier
        tags = (*self.tags, *(tag for tag in own if not self.has_tag(tag)))
        return replace(self, tags=tags, own_tags=own, series=series.series, series_index=series.series_index)

    def has_tag(self, tag: str) -> bool:
        return fold(tag.strip()) in map(fold, self.tags)

    def to_json(self) -> str:
        return json.dumps({"version": 1} | {name: value for name, value in asdict(self).items() if value})

    @classmethod
    def from_json(cls, text: str | None) -> Self:
        stored = json.loads(text or "{}")
        stored |= {name: tuple(stored.get(name, ())) for name in ("tags", "own_tags")}
        return cls(**{field.name: stored[field.name] for field in fields(cls) if field.name in stored})


NO_FACTS = Facts()
