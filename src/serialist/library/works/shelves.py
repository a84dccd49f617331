"""Putting works on the reader's own shelves. A shelf is there for as long as it holds a work."""

from collections.abc import Sequence

from serialist.library.catalogue.lookup import resolve
from serialist.library.context import Context
from serialist.model.errors import InputError, NotFoundError
from serialist.model.text import one_line, printable
from serialist.model.works import Work
from serialist.store import shelves
from serialist.store.transaction import Tx

LONGEST_NAME = 60


def add(context: Context, name: str, works: Sequence[str]) -> tuple[str, list[Work]]:
    """Returns the shelf's name as it is spelled, and the works."""
    if not 0 < len(typed := printable(one_line(name))) <= LONGEST_NAME:
        raise InputError(f"A shelf needs a name, of at most {LONGEST_NAME} characters.")
    with context.write() as tx:
        found, spelled = [resolve(tx, each) for each in works], _spelled(tx, typed) or typed
        for work in found:
            shelves.put(tx, spelled, work.id, context.now())
        return spelled, found


def remove(context: Context, name: str, works: Sequence[str]) -> tuple[str, list[Work]]:
    with context.write() as tx:
        found, spelled = [resolve(tx, each) for each in works], _existing(tx, name)
        for work in found:
            shelves.drop(tx, spelled, work.id)
        return spelled, found


def holding(context: Context, name: str) -> set[str]:
    """The ids of the shelf's works."""
    with context.read() as tx:
        return shelves.by_name(tx).get(_spelled(tx, name) or "", set())


def everything(context: Context) -> dict[str, set[str]]:
    with context.read() as tx:
        return shelves.by_name(tx)


def of_work(context: Context, work: Work) -> list[str]:
    return [name for name, ids in everything(context).items() if work.id in ids]


def _spelled(tx: Tx, name: str) -> str | None:
    return next((each for each in shelves.by_name(tx) if each.casefold() == one_line(name).casefold()), None)


def _existing(tx: Tx, name: str) -> str:
    if spelled := _spelled(tx, name):
        return spelled
    names = ", ".join(shelves.by_name(tx))
    raise NotFoundError(f"There is no shelf {name!r}. {f'Yours are: {names}.' if names else 'You have none yet.'}")
