"""Makes one work of two ids."""

from dataclasses import replace

from serialist.model.intent import Correction, Follow
from serialist.model.works import Work
from serialist.store import intent, trash, work_records, works
from serialist.store.archive import chapters
from serialist.store.transaction import Tx


def unite(tx: Tx, work: Work, other_id: str) -> Work:
    """Makes one work of two ids, keeping `work`'s archive. Every device keeps the least followed id, so they agree."""
    other = works.by_id(tx, other_id, hidden_too=True)
    if other and other.pk != work.pk:
        if chapters.count(tx, other.pk):
            return work
        for alias in works.aliases(tx, other.pk):
            works.add_alias(tx, alias, work.pk)
        works.delete(tx, other.pk)
    follows = {follow.id: follow for name in (work.id, other_id) for follow in intent.find(tx, Follow, id=name)}
    kept = min(follows, default=work.id)
    lost = other_id if kept == work.id else work.id
    works.change(tx, work.pk, id=kept)
    works.add_alias(tx, lost, work.pk)
    if lost in follows:
        intent.drop(tx, follows[lost])
    if (correction := intent.one(tx, Correction, lost)) and not intent.one(tx, Correction, kept):
        intent.put(tx, replace(correction, id=kept))
    work_records.transfer(tx, lost, kept)
    trash.transfer(tx, lost, kept)
    return works.by_pk(tx, work.pk)
