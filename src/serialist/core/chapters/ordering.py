"""Where stored chapters stand, when no one list names them all: by their links, and then by their numbers."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from serialist.core.chapters.reconcile import Chapter
from serialist.model.labels.chapters import chapter_number
from serialist.model.sequences import merged


def joined(held: Sequence[Chapter], others: Sequence[Chapter]) -> list[Chapter]:
    """Merges `others` into `held`, whose order stands: beside their neighbours there, or else by their numbers."""
    if not others or not set(held).isdisjoint(others):
        return merged(held, others)
    first, last = chapter_number(others[0].title), chapter_number(others[-1].title)
    for at, each in enumerate(held):
        number = chapter_number(each.title)
        if first and last and number and number >= first:
            return [*held[:at], *others, *held[at:]] if number > last else [*held, *others]
    return [*held, *others]


def with_chapter(
    order: Sequence[Chapter],
    new: Chapter,
    after: Mapping[Chapter, Chapter],
    is_listed: Callable[[Chapter], bool],
) -> list[Chapter]:
    """Adds a chapter. `after` holds the links. If it joins two runs that stood apart, the later one comes along."""
    before = next((each for each in order if after.get(each) is new), None)
    following = after.get(new)
    if before is None:
        at = order.index(following) if following else None
        return joined(order, [new]) if at is None else [*order[:at], new, *order[at:]]
    run: list[Chapter] = []
    while following and following is not before and following not in run and not is_listed(following):
        run.append(following)
        following = after.get(following)
    return merged([each for each in order if each not in run], [before, new, *run])


def with_the_rest(planned: Sequence[Chapter], former: Sequence[Chapter]) -> list[Chapter]:
    """The site's order, with each chapter that it lacks after the one that it followed, unless the numbers object."""
    whole = merged(planned, former)
    if len(whole) == len(planned):
        return whole
    numbers = {each: number for each in whole if (number := chapter_number(each.title))}

    def rises(chapters: Sequence[Chapter]) -> bool:
        return all(a < b for a, b in pairwise(numbers[each] for each in chapters if each in numbers))

    named = set(planned)
    # Where numbers start again with each volume, they tell nothing.
    is_counted = len(set(numbers.values())) == len(numbers) and not named.isdisjoint(numbers)
    if rises(whole) or not (is_counted and rises(planned) and rises([each for each in whole if each not in named])):
        return whole
    return merged(merged(planned, sorted(numbers, key=numbers.__getitem__)), former)
