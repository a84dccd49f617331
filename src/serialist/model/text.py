"""Text from sites and users: decoded, and made fit for a database or a terminal."""

from serialist.model.patterns import lazy_pattern

_UNSTORABLE = lazy_pattern("[\0\ud800-\udfff]")
_CONTROLS = lazy_pattern("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def decode_file(data: bytes) -> str:
    """The text of a user's file, in the encoding that a browser would find: by its mark, as UTF-8, or by its bytes."""
    from w3lib.encoding import html_to_unicode  # Heavy: a compiled detector, which most commands never need.

    return html_to_unicode(None, data)[1]


def storable(text: str) -> str:
    """The text with U+FFFD in place of the NULs and lone surrogates that databases refuse."""
    return _UNSTORABLE.sub("\ufffd", text)


def printable(text: str) -> str:
    """The text with U+FFFD in place of the characters that would steer a terminal."""
    return _CONTROLS.sub("\ufffd", text)


def one_line(text: str) -> str:
    """The text with single spaces and no line breaks, fit for a database."""
    return " ".join(storable(text).split())


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def word_set(*rows: str) -> frozenset[str]:
    return frozenset(" ".join(rows).split())
