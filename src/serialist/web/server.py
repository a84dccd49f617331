"""Opens the socket and runs the app on it."""

import errno
import ipaddress
import signal
import socket
from collections.abc import Callable

import uvicorn

from serialist.library.auth.passwords import OnePassword
from serialist.library.context import Context
from serialist.library.server.services import open_services
from serialist.model.errors import InputError, SerialistError
from serialist.model.urls import host_of
from serialist.web.app import create_app
from serialist.web.middleware.guard import is_loopback

_GRACE_SECONDS = 5


def _address(host: str, port: int) -> tuple[socket.AddressFamily, str]:
    try:
        return socket.AF_INET6 if ipaddress.ip_address(host).version == 6 else socket.AF_INET, host
    except ValueError:
        if is_loopback(host):
            return socket.AF_INET, "127.0.0.1"
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    except (OSError, UnicodeError):
        raise InputError(f"Can't listen on {host!r}: it is not an address or a known name.") from None
    return family, str(address[0])


def _listen(family: socket.AddressFamily, address: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((address, port), family=family, backlog=512)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise SerialistError(f"Port {port} is in use. Is Serialist already running? Try --port.") from error
        raise SerialistError(f"Can't listen on {address}, port {port}: {error.strerror}.") from error
    # Connections inherit it. Without it, each small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(context: Context, announce: Callable[[str], None], warn: Callable[[str], None]) -> None:
    """Serves until interrupted."""
    settings = context.settings
    host = settings.host.strip("[]")
    family, address = _address(host, settings.port)
    names = [host_of(name if "//" in name else f"//{name}") for name in settings.allowed_hosts]
    # A name of its own means that a proxy lets others in, even if we listen on loopback.
    exposed = not all(map(is_loopback, (address, *names)))
    if exposed and not context.shared and not OnePassword(context).needs_login():
        where = f"as {names[0]}" if is_loopback(address) else f"on {host}"
        raise InputError(f"Other machines could reach the library {where}. Set a password first: `serialist password`.")
    if not is_loopback(address):
        names += [host, socket.gethostname(), f"{socket.gethostname()}.local"]
    with (
        _listen(family, address, settings.port) as listener,
        open_services(context, warn, exposed=exposed) as (accounts, jobs),
    ):
        app = create_app(context, accounts, jobs, names)
        server = uvicorn.Server(
            uvicorn.Config(
                app, log_config=None, access_log=False, server_header=False, timeout_graceful_shutdown=_GRACE_SECONDS
            )
        )
        # uvicorn raises a signal again when it has stopped. That must not cut short our own closing.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, server.handle_exit)
        shown = "localhost" if ipaddress.ip_address(address).is_unspecified else f"[{host}]" if ":" in host else host
        announce(f"http://{shown}:{listener.getsockname()[1]}/")
        server.run([listener])
