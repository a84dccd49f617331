"""A chapter's text as it is stored, and how two texts relate."""

import re
from collections.abc import Sequence

from serialist.model.ids import id_from
from serialist.model.pages import Page, Post, Source
from serialist.store.archive import Text

_ID = re.compile(r'( id="| href="#)')
_TAG_OR_TEXT = re.compile(r"<[^>]*>")
_SIGNATURE = re.compile(r"(?<=\.\w{3})\?.*|(?<=\.\w{4})\?.*")
_SHINGLE = 24
_STUB_SHARE = 0.4
_NOTICE_WORDS = 150


def text_of(title: str, pieces: Sequence[Page | Post], sources: Sequence[Source]) -> Text:
    """One chapter from its pages, in order."""
    html = pieces[0].html + "".join(_own_ids(piece.html, part) for part, piece in enumerate(pieces[1:], 2))
    images = [url for piece in pieces for url in piece.images]
    plain = "\n".join(piece.text for piece in pieces)
    # Image addresses often have a host or a signature that changes with each visit.
    digest = id_from(plain, *(_SIGNATURE.sub("", url).split("/", 3)[-1] for url in images))
    return Text(title, html, digest, count_words(plain), images, sources)


def _own_ids(html: str, part: int) -> str:
    """Each page numbers its footnotes from one."""
    return _TAG_OR_TEXT.sub(lambda tag: _ID.sub(rf"\1part{part}-", tag[0]), html) if ' id="' in html else html


def count_words(plain: str) -> int:
    """Roughly. Two characters count as a word in scripts that have no spaces."""
    spaces = plain.count(" ") + plain.count("\n")
    return spaces + 1 if spaces * 12 > len(plain) else len(plain) // 2


def likeness(one_html: str, other_html: str) -> float:
    """The share of the shorter text that is also in the longer."""
    shorter, longer = sorted(("".join(_TAG_OR_TEXT.sub("", html).split()) for html in (one_html, other_html)), key=len)
    step = max(_SHINGLE, len(shorter) // 100)
    samples = [shorter[start : start + _SHINGLE * 2] for start in range(0, len(shorter) - _SHINGLE, step)]
    return sum(sample in longer for sample in samples) / len(samples) if samples else 0


def is_stub(new: Text, old_html: str, old_words: int) -> bool:
    """Whether the site has put a notice or a sample where the chapter was."""
    if "<img" in old_html and old_words < _NOTICE_WORDS:
        return not new.images
    if new.words < _STUB_SHARE * old_words:
        return True
    return new.words < min(_NOTICE_WORDS, old_words) and likeness(new.html, old_html) < 0.2
