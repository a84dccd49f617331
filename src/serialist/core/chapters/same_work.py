"""Tells whether a site still shows the work that the library has, from its list and a few of the newest chapters."""

from collections.abc import Sequence
from enum import Enum, auto

from msgspec import Struct

from serialist.core.chapters.reconcile import MATCHING, RELATED, Change, change_between
from serialist.core.chapters.similarity import FEW_WORDS, Copy, bare, likeness

MOST_WITNESSES = 3


class Witness(Struct, frozen=True):
    """A stored chapter, and what the site shows for it."""

    old: Copy
    new: Copy
    keeps_its_place: bool = True
    """The page still has the chapter's title or its links."""


class Testimony(Enum):
    MATCH = auto()
    NOTICE = auto()
    """Something else stands for the chapter, on what is still its page."""
    STAND_IN = auto()
    """A page that has nothing to do with the work, such as an advert."""
    STRANGER = auto()
    """Another story's chapter."""
    SHORTER = auto()
    """Another text on the chapter's own page, which may be a long notice."""
    NONE = auto()


class Refusal(Enum):
    ANOTHER_STORY = auto()
    STAND_IN = auto()
    UNPROVEN = auto()


class Signs(Struct, frozen=True):
    """What speaks for the work where no text does."""

    list_is_ours: bool = False
    """It names stored chapters by their addresses."""
    list_is_lost: bool = False
    carries_on: bool = False
    """It has the work's title, or numbers that follow the stored ones."""
    is_elsewhere: bool = False
    """It is on another site, which only a matching text can show to be the work's."""


def matches(old: Copy, new: Copy) -> bool:
    return likeness(old, new) >= MATCHING


def testimony(witness: Witness, all_of_them: Sequence[Witness], usual_words: int) -> Testimony:
    old, new = witness.old, witness.new
    if matches(old, new):
        return Testimony.MATCH
    is_shared = any(other is not witness and likeness(other.new, new) > 2 * RELATED for other in all_of_them)
    if old.is_pictures and new.is_pictures and witness.keeps_its_place:
        # Pictures move between servers, so only their titles can tell.
        return Testimony.NOTICE if bare(old.title) == bare(new.title) else Testimony.STRANGER
    if is_shared or new.words < min(FEW_WORDS, old.words / 2):
        return Testimony.NOTICE if witness.keeps_its_place else Testimony.STAND_IN
    if old.words < 0.4 * usual_words:
        return Testimony.NONE
    is_shorter = witness.keeps_its_place and change_between(old, new) is Change.STUB
    return Testimony.SHORTER if is_shorter else Testimony.STRANGER


def refusal(heard: Sequence[Testimony], signs: Signs) -> Refusal | None:
    """None if it is the same work."""
    if Testimony.MATCH in heard:
        return None
    if Testimony.STRANGER in heard or heard.count(Testimony.SHORTER) > (Testimony.NOTICE in heard):
        return Refusal.ANOTHER_STORY
    if signs.is_elsewhere:
        return Refusal.UNPROVEN
    if signs.list_is_ours or (Testimony.NOTICE in heard and not signs.list_is_lost):
        return None
    if Testimony.STAND_IN in heard or Testimony.NOTICE in heard:
        return Refusal.STAND_IN
    return None if signs.carries_on else Refusal.UNPROVEN
