"""Regular expressions that are compiled on first use. There are hundreds, and a run that meets no oddity needs few."""

import re
from typing import AnyStr, cast


class _LazyPattern:
    def __init__(self, source: str | bytes, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> object:
        """Keeps the compiled pattern's method, so that later calls go straight to it."""
        value = vars(self)[name] = getattr(re.compile(self._source, self._flags), name)
        return value


def lazy_pattern(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """As `re.compile`. Call the result's methods: the functions of `re` don't take it."""
    return cast("re.Pattern[AnyStr]", _LazyPattern(source, flags))
