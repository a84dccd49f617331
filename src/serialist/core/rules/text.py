"""Titles as rules see them: tidied, and cut into segments."""

import re
import unicodedata
from functools import lru_cache

Span = tuple[int, int]

OPENERS = "([{（［【「『《〈〔“«"
CLOSERS = ")]}）］】」』》〉〕”»"
SPACES = " \u3000"
IDEOGRAPHS = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
LONGEST_TITLE = 600

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u200c\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_WHITESPACE = re.compile(r"\s{2,}|[^\S \u3000]")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_BRACKET = re.compile(f"[{re.escape(OPENERS + CLOSERS)}]")
_WIDE = f"{IDEOGRAPHS}\uac00-\ud7af\u3001-\u303f\uff01-\uff60"
_MARKS = r"-–—―−－·•/／»«›‹>＞<~‧‐ㅣ=≫≪\\\u2190-\u21ff\u25a0-\u27bf"  # The ranges are arrows and ornaments.
# A bare hyphen or underscore joins Latin words, but parts the fields of a title in scripts without spaces.
_DELIMITER = re.compile(
    rf"[ \u3000]?(?:[|｜│]+|(?<=\s)(?:[{_MARKS}]{{1,2}}|:{{1,2}}|：)(?=\s))[ \u3000]?"
    rf"|(?<=[{_WIDE}])(?:[_−－]|--?)(?!$)|(?<=[^\s_-])(?:[_−－]|--?)(?=[{_WIDE}])| _ "
)
_NO_TITLE = re.compile(
    r"(?:https?://|(?:just a moment|attention required|one moment, please|please wait|checking your browser"
    r"|(?:error )?(?:40[34]|429|50[0234])\b ?[-:|]? ?(?:not found|forbidden|bad gateway|service|too many|internal)"
    r"|(?:page )?not found|access denied|problem loading page|untitled|loading|redirecting|error)(?:\W*$|\W+[|–—-] )"
    r"|(?:40[34]|50[023]) (?:not found|forbidden|bad gateway|service|internal)|[\w.-]+\.[a-z]{2,}/\S*$|$)",
    re.IGNORECASE,
)


_NOT_FOUND = re.compile(
    r"(?:^|[|–—·:-] )(?:(?:error |http )?(?:404|410)\W*(?:error|(?:page |file )?not found|gone)|error\W*404"
    r"|(?:page|chapter|file) not found|^404|^not found)\W*(?:$|[|–—·-] )",
    re.IGNORECASE,
)


def tidy(title: str) -> str:
    """The title in one spelling: composed, without invisible characters, and with single spaces."""
    title = title[:LONGEST_TITLE]
    if not (title.isascii() and title.isprintable()):
        title = unicodedata.normalize("NFC", _INVISIBLE.sub("", title))
    elif "  " not in title:
        return title.strip()
    return _WHITESPACE.sub(lambda run: "\u3000" if "\u3000" in run[0] else " ", title).strip()


def is_untitled(title: str) -> bool:
    """Whether the title says nothing: it is blank, the address itself, or that of an error page."""
    return _NO_TITLE.match(title) is not None or is_not_found(title)


def is_not_found(title: str) -> bool:
    """Whether the title says that there is no such page."""
    return ("404" in title or "410" in title or "ound" in title.lower()) and _NOT_FOUND.search(title) is not None


@lru_cache(maxsize=4096)
def squash(text: str) -> str:
    """Letters and digits alone, so that a name can be compared with its slug and its other spellings."""
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKD", text).casefold())


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """A key that is equal for two spellings of one name. Accents and voicing marks count, unlike in `squash`."""
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKC", name).casefold()) or name


def brackets(text: str) -> list[Span]:
    """The outermost pairs of brackets, with the brackets themselves."""
    pairs: list[Span] = []
    opened: list[int] = []
    for found in _BRACKET.finditer(text):
        if found[0] in OPENERS:
            opened.append(found.start())
        elif opened:
            start = opened.pop()
            while pairs and pairs[-1][0] > start:
                pairs.pop()
            pairs.append((start, found.end()))
    return pairs


def is_balanced(text: str) -> bool:
    found = _BRACKET.findall(text)
    return 2 * sum(bracket in OPENERS for bracket in found) == len(found)


@lru_cache(maxsize=1024)
def delimiters(title: str) -> tuple[Span, ...]:
    """What parts a title's fields, such as ` - ` and ` | `, outside brackets."""
    pairs = brackets(title)
    found = (match.span() for match in _DELIMITER.finditer(title))
    return tuple(span for span in found if not any(start < span[0] < end for start, end in pairs))


def segments(title: str) -> list[Span]:
    edges = [0, *(edge for span in delimiters(title) for edge in span), len(title)]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]


def trim(text: str, span: Span, characters: str = SPACES) -> Span:
    start, end = span
    while start < end and text[start] in characters:
        start += 1
    while start < end and text[end - 1] in characters:
        end -= 1
    return start, end


def overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]
