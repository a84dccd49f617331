"""A real SMTP server on loopback, and the settings that lead to it."""

import email
import email.policy
import io
import socket
import zipfile
from contextlib import contextmanager

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult


class Postbox:
    """`answers` are given in turn, and then each message is taken. None drops the connection."""

    def __init__(self):
        self.answers, self.messages = [], []

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        answer = self.answers.pop(0) if self.answers else "250 OK"
        if answer is None:
            server.transport.abort()
        elif answer == "250 OK":
            self.messages.append(envelope.content)
        return answer or "421 Gone"

    def books(self):
        mails = (email.message_from_bytes(each, policy=email.policy.default) for each in self.messages)
        files = (file for mail in mails for file in mail.iter_attachments())
        books = {file.get_filename(): zipfile.ZipFile(io.BytesIO(file.get_content())) for file in files}
        return {
            name: "".join(book.read(each).decode(errors="replace") for each in book.namelist())
            for name, book in books.items()
        }


@contextmanager
def mail_server(monkeypatch, **options):
    def check(server, session, envelope, mechanism, given):
        return AuthResult(success=given.password == b"p@/ss", handled=False)

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options |= {"server_hostname": "localhost", "authenticator": check, "auth_require_tls": False}
    controller = Controller(box := Postbox(), "127.0.0.1", port, **options)
    controller.start()
    scheme = "smtps" if "ssl_context" in options else "smtp"
    monkeypatch.setenv("SERIALIST_SMTP_URL", f"{scheme}://me%40a.example:p%40%2Fss@127.0.0.1:{port}")
    monkeypatch.setenv("SERIALIST_SEND_FROM", "Me <me@a.example>")
    monkeypatch.setenv("SERIALIST_SEND_TO", "reader@b.example")
    try:
        yield box
    finally:
        controller.stop()
