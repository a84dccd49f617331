"""A mailbox on `serialist serve`: the same files as in a folder, behind a token."""

import base64
import hashlib
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

import msgspec

from serialist.model.sync import FILE_NAME, UNKNOWN_ROOM, FullError, TransportError
from serialist.sync.transport import Reply

if TYPE_CHECKING:
    from serialist.sync.http_client import Server


@dataclass(frozen=True, slots=True)
class Mailbox:
    server: "Server"
    group: str
    token: str

    def create(self, credential: str | None) -> None:
        """`credential` is the reader's log-in to the server. The server learns only a hash of the mailbox's token."""
        body = hashlib.sha256(self.token.encode()).digest()
        # Basic, because the server takes both passwords and tokens that way.
        log_in = base64.b64encode(f":{credential or ''}".encode(errors="replace")).decode()
        reply = self.server.call("PUT", f"/mailbox/v1/{self.group}", f"Basic {log_in}", body)
        if reply.status in (401, 403):
            raise TransportError(
                f"{self.server.url} needs a log-in to make a mailbox. Pass its password or a token with --token."
            )
        if reply.status == 507:
            raise TransportError(f"You have too many mailboxes on {self.server.url}. Delete one on its devices page.")
        self._accepted(reply)

    def files(self) -> list[str]:
        try:
            names = msgspec.json.decode(self._accepted(self._call("GET", "")), type=list[str])
        except msgspec.DecodeError:
            raise self._not_a_mailbox() from None
        return [name for name in names if re.fullmatch(FILE_NAME, name)]

    def read(self, file: str) -> bytes | None:
        reply = self._call("GET", f"/{file}")
        return None if reply.status == 404 else self._accepted(reply)

    def write(self, name: str, data: bytes) -> str:
        self._accepted(self._call("PUT", f"/{name}", data))
        return name

    def room(self) -> int:
        reply = self._call("GET", "/room")
        return int(reply.body) if reply.status == 200 and reply.body.isdigit() else UNKNOWN_ROOM

    def delete(self, file: str) -> None:
        self._accepted(self._call("DELETE", f"/{file}"))

    def _call(self, method: str, path: str, body: bytes | None = None) -> Reply:
        return self.server.call(method, f"/mailbox/v1/{self.group}{path}", f"Bearer {self.token}", body)

    def _accepted(self, reply: Reply) -> bytes:
        if reply.status in (200, 204):
            return reply.body
        if reply.status in (401, 403):
            raise TransportError(
                f"{self.server.url} has no mailbox for this sync group. Check the address; if the server has lost "
                f"its data, run `serialist sync relocate {self.server.url}`."
            )
        if reply.status in (413, 507):
            raise FullError(
                "The sync server has no room for this group's files. Run `serialist sync compact`, "
                "or raise `mailbox_megabytes` on the server."
            )
        raise self._not_a_mailbox(f" (HTTP {reply.status})")

    def _not_a_mailbox(self, detail: str = "") -> TransportError:
        return TransportError(
            f"{self.server.url} does not answer as `serialist serve` does{detail}. "
            "Give the address of its front page, with no redirect before it, under a name in its `allowed_hosts`."
        )
