"""Mailboxes for other libraries' sync groups. The host sees only names, sizes and ciphertext."""

import hashlib
import hmac
import re

from serialist.library.context import Context
from serialist.model.errors import InputError, NotFoundError, NotLoggedInError, SerialistError
from serialist.model.sync import FILE_NAME, LEAST_FILE_BYTES
from serialist.store.web import mailboxes

_MOST_MAILBOXES = 16


class MailboxFullError(SerialistError):
    pass


def create(context: Context, mailbox: str, token_hash: bytes) -> None:
    """Repeating the call changes nothing."""
    if not re.fullmatch(r"[0-9a-f]{8}", mailbox) or len(token_hash) != 32:
        raise InputError("That is not a request for a mailbox.")
    with context.write() as tx:
        if mailboxes.token_hash(tx, mailbox) is None and len(mailboxes.owned(tx)) >= _MOST_MAILBOXES:
            raise MailboxFullError(f"You have {_MOST_MAILBOXES} mailboxes here. Delete one on the devices page.")
        mailboxes.create(tx, mailbox, token_hash)
        if not hmac.compare_digest(mailboxes.token_hash(tx, mailbox) or b"", token_hash):
            raise SerialistError("Another sync group has that mailbox.")


def owned(context: Context) -> dict[str, int]:
    """The reader's mailboxes, with the bytes in each."""
    with context.read() as tx:
        return mailboxes.owned(tx)


def remove(context: Context, mailbox: str) -> None:
    with context.write() as tx:
        if mailbox not in mailboxes.owned(tx):
            raise NotFoundError("There is no such mailbox.")
        mailboxes.remove(tx, mailbox)


def authorise(context: Context, mailbox: str, token: str) -> None:
    """A missing mailbox and a wrong token look alike."""
    with context.read() as tx:
        expected = mailboxes.token_hash(tx, mailbox) if re.fullmatch(r"[0-9a-f]{8}", mailbox) else None
    if not hmac.compare_digest(expected or b"", hashlib.sha256(token.encode(errors="replace")).digest()):
        raise NotLoggedInError("No mailbox has that name and token.")


def files(context: Context, mailbox: str) -> list[str]:
    with context.read() as tx:
        return sorted(mailboxes.sizes(tx, mailbox))


def room(context: Context, mailbox: str) -> int:
    with context.read() as tx:
        return max(_left(context, mailboxes.sizes(tx, mailbox)), 0)


def read(context: Context, mailbox: str, name: str) -> bytes:
    with context.read() as tx:
        data = mailboxes.read(tx, mailbox, _checked(name))
    if data is None:
        raise NotFoundError("That file is not in the mailbox.")
    return data


def write(context: Context, mailbox: str, name: str, data: bytes) -> None:
    with context.database.write(context.actor, lock=f"mailbox {mailbox}") as tx:
        if mailboxes.token_hash(tx, mailbox) is None:
            raise NotLoggedInError("That mailbox was deleted.")
        sizes = mailboxes.sizes(tx, mailbox) | {_checked(name): len(data)}
        if _left(context, sizes) < 0:
            raise MailboxFullError("The mailbox is full.")
        mailboxes.write(tx, mailbox, name, data)


def delete(context: Context, mailbox: str, name: str) -> None:
    with context.database.write(context.actor, lock=f"mailbox {mailbox}") as tx:
        mailboxes.delete(tx, mailbox, _checked(name))


def _left(context: Context, sizes: dict[str, int]) -> int:
    return (context.settings.mailbox_megabytes << 20) - sum(max(size, LEAST_FILE_BYTES) for size in sizes.values())


def _checked(name: str) -> str:
    if not re.fullmatch(FILE_NAME, name):
        raise InputError("That is not the name of a sync file.")
    return name
