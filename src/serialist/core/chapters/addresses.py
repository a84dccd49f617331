"""Carries what has changed in one chapter's address, such as the host or the work's slug, over to the others."""

from collections.abc import Sequence
from itertools import takewhile

from msgspec import Struct

from serialist.model.patterns import lazy_pattern

_TOKEN = lazy_pattern(r"[^\W_]+|.")


class Respelling(Struct, frozen=True):
    old: str
    new: str

    @classmethod
    def between(cls, old_url: str, new_url: str) -> "Respelling":
        old, new = _TOKEN.findall(old_url), _TOKEN.findall(new_url)
        start = _shared(old, new)
        end = _shared(old[start:][::-1], new[start:][::-1])
        if not any(map(str.isalnum, old[start : len(old) - end])):
            # A mere insertion needs the word that it is joined to.
            start, end = (start, end - 1) if old[start - 1] in "/=." else (start - 1, end)
        # The marks on both sides keep it from matching within a word.
        start, end = max(start - 1, 0), max(end - 1, 0)
        return cls("".join(old[start : len(old) - end]), "".join(new[start : len(new) - end]))

    def __call__(self, url: str) -> str:
        return url.replace(self.old, self.new, 1) if self.old not in self.new or self.new not in url else url


def shown_by_link(url: str, neighbours: Sequence[str], link: str) -> Respelling:
    """The least change that explains a page's link: to one of its neighbours, or to a new one in a changed folder."""
    own_folder, folder = (each.rstrip("/").rpartition("/")[0] for each in (url, link))
    changes = [Respelling.between(each, link) for each in neighbours]
    changes += [Respelling.between(f"{own_folder}/", f"{folder}/")] * (own_folder != folder)
    return min(changes, key=lambda change: (change(url) == url, len(change.old)))


def _shared(one: Sequence[str], other: Sequence[str]) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))
