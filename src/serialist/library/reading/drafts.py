"""Unsent notes, kept for a reader who has logged out so that they need not stay in the browser."""

from serialist.library.context import Context
from serialist.model.ids import id_from
from serialist.model.text import storable
from serialist.store.web import drafts


def keep(context: Context, page: str, text: str) -> None:
    """Stores the page's unsent note, or with no text forgets it."""
    with context.database.write(context.actor) as tx:
        if text:
            drafts.save(tx, id_from(page), storable(text))
        else:
            drafts.drop(tx, id_from(page))


def kept(context: Context, page: str) -> str:
    with context.read() as tx:
        return drafts.find(tx, id_from(page)) or ""
