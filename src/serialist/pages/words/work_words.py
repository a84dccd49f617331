"""The words on a page that lists several works, and on a story that has one chapter."""

from serialist.model.patterns import lazy_pattern
from serialist.pages.words.patterns import pattern

STATUS = pattern(
    r"\b(?:complete[d]?|ongoing|in progress|work in progress|hiatus|one.?shot|finished|terminée?|en cours"
    r"|abgeschlossen|in arbeit|complet[ao]|en curso|em andamento"
    r"|заверш[её]н\w*|закончен\w*|в процессе|tamat|hoàn thành)\b",
    r"完[结結本]|[连連][载載]|短編|완결|연재",
)
SHELF_TITLE = pattern(
    r"\b(?:works|stories|fictions|novels|books|serials|fanfics?|bookmarks?|favou?rites|reading list|library|profile"
    r"|series|collection|obras|historias|histórias|histoires|œuvres|geschichten|werke|работы|произведения|книги|закладки)\b",
    r"作品|[书書]架|[书書][单單]|ブックマーク|シリーズ|작품",
)
OWNED_TITLE = pattern(
    r"\b(?:works|stories|fictions|fanfics?|bookmarks?|favou?rites) (?:by|of|from)\b"
    r"|['’]s? (?:works|stories|fictions|bookmarks|favou?rites|profile|reading list)\b|\bbookmarks\b"
)
OWNED_ADDRESS = lazy_pattern(
    r"(?i)/(?:users?|authors?|profiles?|members?|u|bookmarks|favou?rites|reading-?lists?)(?:/|$|\?)|/@"
)
ONE_CHAPTER = pattern(r"\W*(?:(?:type|status|format|length): ?)?(?:one.?shot|stand.?alone|短編|短篇|단편)\W*")
"""Matches a whole label."""
