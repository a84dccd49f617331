"""Every setting, with its default. docs/settings.md describes them."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Settings:
    database_url: str | None = field(default=None, repr=False)
    books_folder: Path | None = None
    notify: tuple[str, ...] = field(default=(), repr=False)

    smtp_url: str = field(default="", repr=False)
    send_from: str = ""
    send_to: str = ""
    send_megabytes: float = 25
    send_new: bool = False

    user_agent: str | None = None
    cookies: Path | None = None
    browser: str | None = None
    adult: bool = False
    max_wait: float = 600
    deadline: float = 60
    max_pages: int = 10_000

    min_window: int = 1
    max_window: int = 4
    egress_window: int = 32
    increase_after: int = 8
    decrease_percent: int = 70
    min_gap: float | None = None
    origin_by_network: bool = False

    host: str = "127.0.0.1"
    port: int = 8484
    allowed_hosts: tuple[str, ...] = ()

    model_url: str = ""
    model_name: str = ""

    sync_seconds: float = 60
    sync_compact_after: int = 500
    sync_lineage: int = 8
    sync_invite_hours: float = 72
    sync_images: bool = True
    sync_batch_megabytes: int = 256
    mailbox_megabytes: int = 1024
