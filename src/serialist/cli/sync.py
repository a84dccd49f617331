"""`sync` and its subcommands."""

from dataclasses import asdict

import click

from serialist.cli import shell
from serialist.library.context import Context
from serialist.library.sync import devices, exchange
from serialist.library.sync.wiring import Waiter
from serialist.model.network.fetching import Notice
from serialist.model.sync import Exchange, SyncStatus
from serialist.model.text import counted

_name_option = click.option("--name", help="What the other devices call this one. Default: the machine's name.")
_token_option = click.option(
    "--token", envvar="SERIALIST_SYNC_TOKEN", help="The server's password or a token, if it asks for a log-in."
)


@click.group(invoke_without_command=True, cls=shell.Group)
@click.pass_context
def sync(invocation: click.Context) -> None:
    """Keep several devices the same. With no subcommand, exchange changes, chapters and images once."""
    if invocation.invoked_subcommand is None:
        context = shell.library()
        done = exchange.sync(context, _waiter())
        said = f"Sent {counted(done.sent, 'change')}, and received {done.received:,}."
        if done.archive_sent or done.archive_received:
            said += f" Of chapters and images, sent {done.archive_sent:,} and received {done.archive_received:,}."
        _report(context, done, said)


@sync.command()
@click.argument("folder")
@_name_option
@_token_option
def init(folder: str, name: str | None, token: str | None) -> None:
    """Start a group in a shared FOLDER, or at the URL of a `serialist serve`."""
    context = shell.library()
    done = devices.start_group(context, folder, name=name, credential=token, waiter=_waiter())
    _report(context, done, "This library now syncs. Add a device with `serialist sync invite`.")


@sync.command()
def invite() -> None:
    """Make an invitation, which lets one device join."""
    invitation, expires = devices.invite(shell.library())
    shell.answer({"invite": invitation, "expires": expires}, invitation)
    if not shell.wants_json():
        shell.warn(
            f"It works once, until {shell.when(expires)}. On the new device run `serialist sync join FOLDER INVITE`, "
            "then sync this one before that time."
        )


@sync.command()
@click.argument("folder")
@click.argument("invite")
@_name_option
def join(folder: str, invite: str, name: str | None) -> None:
    """Join the group in FOLDER, or at a server's URL. What this library holds is merged with the group's."""
    context = shell.library()
    done = devices.join(context, folder, invite, name=name, waiter=_waiter())
    _report(context, done, "Now run `serialist sync` on the other devices, and then here.")


@sync.command()
def compact() -> None:
    """Clear old history and deleted text. It is done once every device has synced a few times."""
    context = shell.library()
    _report(context, exchange.compact(context, _waiter()), "Asked for old history to be cleared.")


@sync.command()
@click.argument("device")
def evict(device: str) -> None:
    """Take a lost or retired DEVICE (its id or name) out of the group."""
    context = shell.library()
    found, done = devices.evict(context, device, _waiter())
    _report(context, done, f"Evicted {found.name} ({found.id}). It keeps what it already had.")


@sync.command()
@click.argument("folder")
@_token_option
def relocate(folder: str, token: str | None) -> None:
    """Say that the group's FOLDER or server is now somewhere else."""
    context = shell.library()
    done = devices.relocate(context, folder, credential=token, waiter=_waiter())
    _report(context, done, "This device now syncs there. Each device must be told for itself.")


@sync.command()
@click.option("--yes", is_flag=True, help="Don't ask first.")
def leave(yes: bool) -> None:
    """Stop syncing this library. It keeps everything that it holds."""
    shell.confirm("Stop syncing this library?", yes=yes)
    devices.leave(shell.library())
    shell.answer(
        {"phase": "off"}, "This library no longer syncs. Evict it on another device, or they will wait for it."
    )


@sync.command()
def status() -> None:
    """Show the devices, and what is waiting for which."""
    now = exchange.status(shell.library())

    def for_people() -> None:
        shell.say(now.summary)
        if now.phase == "off":
            shell.say("Start a group with `serialist sync init FOLDER`.")
            return
        if now.backlog.summary:
            shell.say(now.backlog.summary)
        shell.say(f"Through {now.location or 'nothing'}; last synced {shell.when(now.synced_at)}.")
        shell.say(f"The replica takes {counted(now.replica_bytes, 'byte')}.\n")
        rows = [
            (
                each.id,
                each.name + (" (leaving)" if each.leaving else " (joining)" if each.joining else ""),
                "this device" if each.id == now.device else shell.when(each.heard),
            )
            for each in now.devices
        ]
        shell.table(["Device", "Name", "Last news"], rows)
        if now.phase != "joining" and now.waiting_for:
            shell.say("\nIf a device is gone for good, run `serialist sync evict DEVICE`.")
        for line in filter(None, [now.trouble, *(f"Set aside {each.name}: {each.reason}." for each in now.set_aside)]):
            shell.warn(line)

    shell.answer(_document(now), for_people)


def _waiter() -> Waiter:
    said = set()

    def tell(notice: Notice) -> None:
        # The other states end the command, whose error says the same.
        if notice.kind in ("late", "recovered") and notice.kind not in said:
            said.add(notice.kind)
            shell.warn(notice.message)

    return Waiter(tell)


def _report(context: Context, done: Exchange, headline: str) -> None:
    now = exchange.status(context)
    for each in done.set_aside:
        shell.warn(f"Set aside {each.name}: {each.reason}.")
    document = _document(now) | {"sent": done.sent, "received": done.received}
    document |= {"archive_sent": done.archive_sent, "archive_received": done.archive_received}
    lines = [headline, now.summary * (now.phase != "idle"), now.backlog.summary]
    shell.answer(document, "\n".join(filter(None, lines)))
    if any(each.needed for each in done.set_aside):
        shell.finish(shell.INCOMPLETE)


def _document(now: SyncStatus) -> dict[str, object]:
    return {
        "device": now.device,
        "devices": [each.id for each in now.devices if not each.joining],
        "names": {each.id: each.name for each in now.devices},
        "generation": now.generation,
        "phase": now.phase,
        "waiting_for": list(now.waiting_for),
        "replica_bytes": now.replica_bytes,
        "archive_incoming": now.backlog.incoming,
        "archive_outgoing": now.backlog.outgoing,
        "seal": now.seal,
        "synced_at": now.synced_at,
        "trouble": now.summary if now.parting else now.trouble,
        "set_aside": [asdict(each) for each in now.set_aside],
    }
