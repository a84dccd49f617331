"""Which edition a device holds now.

KOReader keeps a book's first digest when the file is replaced under it, and a file's name fits many editions. So the
report itself must tell: whether its document exists, and whether its percentage fits.
"""

from serialist.store.archive import chapters, saving
from serialist.store.transaction import Tx
from serialist.store.web import koreader
from serialist.store.web.koreader import Edition

# Pages are not words, so a percentage fits within the first of these, and is wrong only beyond the second.
_FITS, _IS_WRONG = 0.01, 0.04
_WORDS_OF_A_PAGE_BREAK = 100


def edition_in_hand(tx: Tx, named: Edition, index: int, percentage: float) -> Edition:
    """`index` is the document of the spine that the device is in."""
    is_there = index < len(named.spine)
    chapter = named.spine[index] if is_there else None
    rivals = [
        each._replace(is_kepub=named.is_kepub)
        for each in koreader.editions_of(tx, named.work_pk)
        if index < len(each.spine) and each.spine[index] != chapter
    ]
    if not rivals:
        return named
    texts = saving.shown_texts(tx, named.work_pk)
    words = {each.id: texts[each.pk][0] for each in chapters.of_work(tx, named.work_pk) if each.pk in texts}

    def misfit(edition: Edition) -> float:
        sizes = [words.get(each, 0) + _WORDS_OF_A_PAGE_BREAK if each else 0 for each in edition.spine]
        start, whole = sum(sizes[:index]), sum(sizes) or 1
        return max(start / whole - percentage, percentage - (start + sizes[index]) / whole, 0)

    if is_there:
        fitting = (each for each in rivals if misfit(each) < _FITS)
        return next(fitting, named) if misfit(named) > _IS_WRONG else named
    held = set(named.spine)
    grown = [each for each in rivals if 2 * len(held.intersection(each.spine)) > len(held)]
    return next((each for each in (*grown, *rivals) if misfit(each) < _IS_WRONG), [*grown, named][0])
