"""Gets whole works and keeps them current. docs/discovery.md has the method."""

from serialist.library.download.batch import Options
from serialist.library.download.get import get, preview, update

__all__ = ["Options", "get", "preview", "update"]
