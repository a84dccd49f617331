"""What is still to be done about secrets that an earlier release stored or sent. Every command looks here."""

from typing import Literal

from sqlalchemy import select

from serialist.store.tables.secrets import secret_chores
from serialist.store.transaction import Tx

Chore = Literal["sweep", "compact"]


def projects_with(tx: Tx, chore: Chore) -> list[str]:
    return list(tx.sql.scalars(select(secret_chores.c.project).filter_by(chore=chore)))


def add(tx: Tx, chore: Chore) -> None:
    tx.insert_new(secret_chores, [{"project": tx.actor.project, "chore": chore}])


def take(tx: Tx, chore: Chore) -> bool:
    """Takes a chore off the list, and says whether it was there."""
    return tx.sql.execute(secret_chores.delete().filter_by(project=tx.actor.project, chore=chore)).rowcount > 0
