"""The sync mailbox. Making one needs the reader's log-in; using one needs only its own token."""

from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from starlette.concurrency import run_in_threadpool

from serialist.library.context import Context
from serialist.library.sync import hosting
from serialist.web.middleware.access import Library, Reader

router = APIRouter(prefix="/mailbox/v1/{mailbox}", include_in_schema=False)


def _token_holder(mailbox: str, request: Request, context: Library) -> Context:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        raise HTTPException(401, "Send the mailbox's token.")
    hosting.authorise(context, mailbox, token)
    return context


Holder = Annotated[Context, Depends(_token_holder)]


# Bodies are read inside the handlers, so that none is read before its sender has been checked.
@router.put("", status_code=204)
async def create_mailbox(mailbox: str, request: Request, context: Reader) -> None:
    try:
        await run_in_threadpool(hosting.create, context, mailbox, await request.body())
    except hosting.MailboxFullError as error:
        raise HTTPException(507, str(error)) from None


@router.put("/{name}", status_code=204)
async def write_mailbox_file(mailbox: str, name: str, request: Request, context: Holder) -> None:
    try:
        await run_in_threadpool(hosting.write, context, mailbox, name, await request.body())
    except hosting.MailboxFullError as error:
        raise HTTPException(507, str(error)) from None


@router.get("")
def list_mailbox(mailbox: str, context: Holder) -> list[str]:
    return hosting.files(context, mailbox)


@router.get("/room")
def room_in_mailbox(mailbox: str, context: Holder) -> int:
    return hosting.room(context, mailbox)


@router.get("/{name}")
def read_mailbox_file(mailbox: str, name: str, context: Holder) -> Response:
    return Response(hosting.read(context, mailbox, name), media_type="application/octet-stream")


@router.delete("/{name}", status_code=204)
def delete_mailbox_file(mailbox: str, name: str, context: Holder) -> None:
    hosting.delete(context, mailbox, name)
