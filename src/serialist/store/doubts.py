"""Each work's doubts, and which of them the reader has dismissed."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from sqlalchemy import bindparam, select

from serialist.model.doubts import Doubt
from serialist.model.ids import id_from
from serialist.model.text import storable
from serialist.store.intent import mine
from serialist.store.tables.works import doubts as table
from serialist.store.tables.works import works
from serialist.store.transaction import Tx

_OF_WORK = table.c.work_pk == bindparam("work")
_STANDING = select(*table.c["code", "url", "message", "is_loss"]).where(~table.c.is_dismissed).order_by(table.c.ordinal)
_STANDING_OF_WORK = _STANDING.where(_OF_WORK)
_ROWS = select(table).where(_OF_WORK).order_by(table.c.ordinal)
_CLEAR = table.delete().where(_OF_WORK)


def of_work(tx: Tx, work_pk: int) -> list[Doubt]:
    """The work's doubts that are not dismissed, in the order in which they were given."""
    return [Doubt(*row) for row in tx.sql.execute(_STANDING_OF_WORK, {"work": work_pk})]


def by_work(tx: Tx, work_pks: Collection[int] | None = None) -> dict[int, list[Doubt]]:
    """The doubts that are not dismissed, of these works or of all the project's. A work with none has no entry."""
    query = _STANDING.add_columns(table.c.work_pk).join(works).where(mine(tx, works))
    found = defaultdict(list)
    for row in tx.sql.execute(query if work_pks is None else query.where(table.c.work_pk.in_(work_pks))):
        found[row.work_pk].append(Doubt(row.code, row.url, row.message, row.is_loss))
    return dict(found)


def replace(tx: Tx, work_pk: int, doubts: Sequence[Doubt], *, of_sources: bool = False) -> list[Doubt]:
    """Sets the doubts about the work's own site, or about its other sources. Returns all that are not dismissed.

    A dismissal lasts for as long as the same code, address and message are given again.
    """
    held, dismissed = _held(tx, work_pk)
    others = [doubt for doubt in held if doubt.code.startswith("source_") != of_sources]
    return _write(tx, work_pk, [*others, *doubts] if of_sources else [*doubts, *others], dismissed)


def merge(tx: Tx, source_pk: int, target_pk: int) -> None:
    """Adds one work's doubts and dismissals to another's, when the two become one."""
    (ours, dismissed), (theirs, dismissed_there) = _held(tx, target_pk), _held(tx, source_pk)
    _write(tx, target_pk, [*ours, *theirs], dismissed | dismissed_there)


def dismiss(tx: Tx, work_pk: int, doubts: Sequence[Doubt]) -> None:
    if doubts:
        one = table.update().where(_OF_WORK, table.c.id == bindparam("doubt")).values(is_dismissed=True)
        tx.sql.execute(one, [{"work": work_pk, "doubt": id_of(doubt)} for doubt in doubts])


def id_of(doubt: Doubt) -> str:
    """A short name, which changes when the doubt's evidence does."""
    return id_from(doubt.code, doubt.url, doubt.message)


def _held(tx: Tx, work_pk: int) -> tuple[list[Doubt], set[str]]:
    """All the work's doubts, and the ids of the dismissed ones."""
    rows = tx.sql.execute(_ROWS, {"work": work_pk}).all()
    dismissed = {row.id for row in rows if row.is_dismissed}
    return [Doubt(row.code, row.url, row.message, row.is_loss) for row in rows], dismissed


def _write(tx: Tx, work_pk: int, doubts: Sequence[Doubt], dismissed: set[str]) -> list[Doubt]:
    fit = (Doubt(each.code, storable(each.url), storable(each.message), each.is_loss) for each in doubts)
    by_id = {id_of(doubt): doubt for doubt in fit}
    rows = [
        {"work_pk": work_pk, "id": name, "ordinal": ordinal, "is_dismissed": name in dismissed}
        | {"code": doubt.code, "url": doubt.url, "message": doubt.message, "is_loss": doubt.is_loss}
        for ordinal, (name, doubt) in enumerate(by_id.items())
    ]
    tx.sql.execute(_CLEAR, {"work": work_pk})
    tx.insert_new(table, rows)
    return [doubt for name, doubt in by_id.items() if name not in dismissed]
