"""Gathers the texts that may answer one question, pooling the features of those that say the same."""

from collections.abc import Iterable, Iterator, Mapping

from selectolax.lexbor import LexborNode

from serialist.model.choice import Features, score
from serialist.model.pages import Name, Role
from serialist.pages.parse import roles
from serialist.pages.parse.document import ancestors
from serialist.pages.parse.text import squashed

_MOST_KEPT = 12


class Pool:
    def __init__(self) -> None:
        self._entries: dict[str, tuple[str, dict[str, float]]] = {}

    def add(self, text: str, **features: float) -> None:
        """Adds a text. Of equal ones it keeps each feature's maximum, and the first spelling not all in capitals."""
        if not (key := squashed(text)):
            return
        spelling, known = self._entries.get(key, (text, {}))
        known |= {name: float(value) for name, value in features.items() if value > known.get(name, 0)}
        self._entries[key] = (text if spelling.isupper() and not text.isupper() else spelling, known)

    def __iter__(self) -> Iterator[tuple[str, str, dict[str, float]]]:
        """Each text's squashed form, spelling and features."""
        return iter([(key, text, features) for key, (text, features) in self._entries.items()])

    def candidates(self) -> list[tuple[str | None, Features]]:
        """The texts with their features, for `choose`, after None for no name at all, which scores 0."""
        return [(None, {}), *self._entries.values()]

    def names(self, role: Role, tables: Iterable[Mapping[str, float]]) -> tuple[Name, ...]:
        """The texts that any of these tables of weights ranks highest, as `Name`s."""
        tables = list(tables)
        ranked = sorted(self._entries.values(), key=lambda entry: -max(score(entry[1], table) for table in tables))
        return tuple(Name(text, role, tuple(features.items())) for text, features in ranked[:_MOST_KEPT])


def zone_of(node: LexborNode, most: int) -> int:
    """What the names of the nearest elements around this one say about them."""
    zone = 0
    for outer in ancestors(node, most):
        if outer.tag not in ("body", "html"):
            zone |= roles.hints_of(outer.tag or "", outer.attributes)
    return zone


def class_words(node: LexborNode, most: int = 0) -> str:
    """The words in the classes and ids of the element, and of the nearest `most` around it."""
    nodes = (node, *(outer for outer in ancestors(node, most) if outer.tag not in ("body", "html")))
    return " , ".join(roles.words_of(roles.names_of(each)[:200]) for each in nodes)
