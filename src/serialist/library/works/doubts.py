"""What Serialist could not show to be right about the library's works, and the reader's word that it is."""

from collections.abc import Iterable

from serialist.library.catalogue.hidden_chapters import standing_doubts
from serialist.library.catalogue.lookup import resolve
from serialist.library.context import Context
from serialist.model.doubts import Doubt
from serialist.model.errors import NotFoundError
from serialist.model.works import Work
from serialist.store import doubts, works


def of_work(context: Context, work: Work) -> list[Doubt]:
    with context.read() as tx:
        return standing_doubts(tx, {work.pk: doubts.of_work(tx, work.pk)}).get(work.pk, [])


def by_row(context: Context, listed: Iterable[Work]) -> dict[int, list[Doubt]]:
    """The doubts of one page of works, by `Work.pk`. A work with none has no entry."""
    with context.read() as tx:
        return standing_doubts(tx, doubts.by_work(tx, [work.pk for work in listed]))


def doubted_works(context: Context, name: str | None = None) -> list[tuple[Work, list[Doubt]]]:
    """The works that have doubts, by title; with a name, at most that one."""
    with context.read() as tx:
        listed = works.on_shelf(tx) if name is None else [resolve(tx, name)]
        found = standing_doubts(tx, doubts.by_work(tx))
    listed.sort(key=lambda work: work.title.casefold())
    return [(work, found[work.pk]) for work in listed if work.pk in found]


def dismiss(context: Context, name: str, code: str | None = None) -> tuple[Work, list[Doubt]]:
    """Dismisses the work's doubts, or those with this code, until their evidence changes. Returns which they were."""
    with context.write() as tx:
        work = resolve(tx, name)
        standing = standing_doubts(tx, {work.pk: doubts.of_work(tx, work.pk)}).get(work.pk, [])
        chosen = [doubt for doubt in standing if code in (None, doubt.code)]
        if code is not None and not chosen:
            codes = ", ".join(dict.fromkeys(doubt.code for doubt in standing)) or "none"
            raise NotFoundError(f"{work.title} has no doubt {code!r}. It has {codes}.")
        doubts.dismiss(tx, work.pk, chosen)
    return work, chosen
