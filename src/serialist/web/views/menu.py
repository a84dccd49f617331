"""The links on the More page."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class MoreLink:
    path: str
    title: str
    summary: str
    shared_only: bool = False
    personal_only: bool = False


MORE_LINKS = [
    MoreLink("/usage", "Usage", "What you have spent, and your limits.", shared_only=True),
    MoreLink("/captures", "Captures and rules", "Pages that you have read, and how each site's titles are understood."),
    MoreLink("/import", "Import", "Bring in bookmarks, history and other tools' libraries."),
    MoreLink("/trash", "Trash", "Works that you removed in the last 30 days."),
    MoreLink("/devices", "Devices", "Keep your library the same on several devices."),
    MoreLink("/connect", "Connect", "The bookmarklet, e-readers, feeds and the API."),
]
