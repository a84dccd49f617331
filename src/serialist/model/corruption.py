"""A part of the archive that is gone, or no longer what was stored."""

from typing import Literal, NamedTuple

Part = Literal["text", "older text", "original page", "image", "cover"]


class Damage(NamedTuple):
    work: str
    title: str
    url: str
    part: Part
    blob: str | None = None
