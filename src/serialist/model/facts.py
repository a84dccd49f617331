"""What a site says of a work, besides its names and its summary. The names of the fields are a stored format."""

import json
from dataclasses import asdict, dataclass, fields
from functools import lru_cache
from typing import Literal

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

    def has_tag(self, tag: str) -> bool:
        return fold(tag.strip()) in map(fold, self.tags)

    def to_json(self) -> str:
        return json.dumps({"version": 1} | {name: value for name, value in asdict(self).items() if value})

    @staticmethod
    @lru_cache(maxsize=4096)  # The library's page reads every work's.
    def from_json(text: str | None) -> "Facts":
        stored = json.loads(text or "{}")
        stored["tags"] = tuple(stored.get("tags", ()))
        return Facts(**{field.name: stored[field.name] for field in fields(Facts) if field.name in stored})


NO_FACTS = Facts()
