"""The words that introduce an author or a title."""

import re

from serialist.pages.words.patterns import Pattern

BYLINE = Pattern(
    r"(?:(?:written |posted )?by:?|author(?:s?\s*[:：]|\(s\))|작성자|作\s*者\s*[:：]?|著者\s*[:：]?|작가\s*[:：]"
    r"|автор\s*:|tác giả\s*:|penulis\s*:|oleh"
    r"|autora?\s*:|auteur\s*:|par|von|por)(?:(?<![a-z])|\s)\s*(\S.{0,48})",
    re.IGNORECASE,
)
