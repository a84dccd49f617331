"""Lists of words and of patterns, written as rows."""

import re

from serialist.model.patterns import lazy_pattern


def phrases(*rows: str) -> frozenset[str]:
    return frozenset(phrase for row in rows for phrase in row.split("|"))


def pattern(*rows: str) -> re.Pattern[str]:
    return lazy_pattern("|".join(rows))
