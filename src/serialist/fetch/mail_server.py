"""The client of the reader's own mail server."""

import smtplib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from email.message import EmailMessage
from urllib.parse import unquote, urlsplit

from serialist.core.frontier.addresses import classify
from serialist.model.errors import InputError, SerialistError
from serialist.model.text import one_line, printable
from serialist.system.trust import tls_context

_PORTS = {"smtp": 587, "smtps": 465}
_FORM = "smtp_url must look like smtps://NAME:PASSWORD@HOST or smtp://NAME:PASSWORD@HOST:587, with %2F for / and so on."


class MailError(SerialistError):
    """The server has not said that it took the message."""


class MailServer:
    """Each message has a connection of its own, so one that fails spoils no other."""

    def __init__(self, url: str, seconds: float) -> None:
        try:
            self._url = urlsplit(url.strip())
            self._host, self._port = self._url.hostname or "", self._url.port or _PORTS[self._url.scheme]
        except (ValueError, KeyError):
            raise InputError(_FORM) from None
        if not self._host or self._url.scheme not in _PORTS or self._url.path.strip("/") or self._url.fragment:
            raise InputError(_FORM)
        self._seconds = seconds

    def largest_message(self) -> int | None:
        with self._session() as session:
            stated = session.esmtp_features.get("size", "")
            return int(stated) or None if stated.isdecimal() else None

    def send(self, message: EmailMessage) -> None:
        with self._session() as session:
            session.send_message(message)

    @contextmanager
    def _session(self) -> Iterator[smtplib.SMTP]:
        try:
            with closing(self._connect()) as session:
                self._open(session)
                yield session
                with suppress(OSError):  # The message is taken, however the server says goodbye.
                    session.quit()
        except (OSError, UnicodeError) as error:
            raise MailError(f"The mail server {self._host} {_trouble(error)}.") from None

    def _connect(self) -> smtplib.SMTP:
        if self._url.scheme == "smtps":
            return smtplib.SMTP_SSL(self._host, self._port, "localhost", timeout=self._seconds, context=tls_context())
        return smtplib.SMTP(self._host, self._port, "localhost", self._seconds)

    def _open(self, session: smtplib.SMTP) -> None:
        session.ehlo_or_helo_if_needed()
        if self._url.scheme == "smtp" and session.has_extn("starttls"):
            session.starttls(context=tls_context())
            session.ehlo()
        elif self._url.scheme == "smtp" and self._host != "localhost" and classify(self._host) != "loopback":
            raise MailError(f"The mail server {self._host} offers no encryption, so nothing was sent. Try smtps://.")
        if self._url.username:
            session.login(unquote(self._url.username), unquote(self._url.password or ""))


def _trouble(error: Exception) -> str:
    match error:
        case smtplib.SMTPAuthenticationError():
            return "refused the name or password in smtp_url"
        case smtplib.SMTPRecipientsRefused():
            return f"refused the address: {_said(*next(iter(error.recipients.values())))}"
        case smtplib.SMTPResponseException():
            return f"refused it: {_said(error.smtp_code, error.smtp_error)}"
        case smtplib.SMTPServerDisconnected():
            return "broke off before it said that it had the message"
        case UnicodeError():
            return "can't be given a name or password with letters outside ASCII"
    return f"can't be used: {one_line(str(error)).rstrip('.')}"


def _said(code: int, words: bytes | str) -> str:
    text = words.decode(errors="replace") if isinstance(words, bytes) else words
    return f"{code} {printable(one_line(text))[:200]}".rstrip(".")
