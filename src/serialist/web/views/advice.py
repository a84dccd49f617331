"""The library's messages advise commands and flags. This says the same of the app's own pages and buttons."""

import re

_TOOLS = "under the work’s “More tools”"
_REWRITES = [
    (re.compile(said), instead)
    for said, instead in (
        (r"use `serialist update \S+ --same-work`", f"choose “It is the same work” {_TOOLS}"),
        (r"use `serialist move`", f"give its new address {_TOOLS}"),
        (r"(?:pass|use) --cookies(?: FILE)?", f"give your cookies {_TOOLS}"),
        (r"Pass your own with --cookies FILE", f"Give your cookies {_TOOLS}"),
        (r"add --one-page", "take it as one below"),
        (r"(?:with )?`serialist override --(?:body|drop|next)`", "with “Wrong text?” at the chapter’s foot"),
        (r"`serialist override` can", "“Wrong text?” at a chapter’s foot can"),
        (r"`serialist update`", "The next check"),
        (r"Run `serialist update \S+` first|Fetch it with `serialist get[^`]*`(?: first)?", "Use “Check now” first"),
        (r"run `serialist get FULL-URL`, or add", "add"),
        (r"`serialist revert [^`]*`", "Its “Versions” page"),
        (r"`serialist trash restore \S+`", "The trash, under More,"),
        (r"use `serialist edit`", "use “Edit or remove”"),
        (r"`serialist edit`", "“Edit or remove”"),
        (r"import again with --dates.*", "choose a date order, and import again"),
        (r"add --encoding utf-16-le", "save it as UTF-8"),
        (r"[Rr]un `serialist sync relocate[^`]*`", "use “Move the group” on the Devices page"),
        (r"run `serialist sync leave`", "use “Stop syncing” on the Devices page"),
        (
            r"run `serialist sync invite` on another device, then `serialist sync join` here",
            "invite this device from another, join here",
        ),
        (r"with `serialist sync invite`", "with “Invite a device”"),
        (r"Join it with `serialist sync join`", "Join it"),
        (r"Run `serialist sync compact`", "Use “Clear old history”"),
        (r"Run `serialist sync` on", "Sync on"),
        (r"(?:a )?`serialist serve`", "a Serialist server"),
        (r"[Pp]ass (its password or a token|the password) with --token", r"give \1 in the field for it"),
        (r"(and the browser extra): pip install \S+?'", r"\1, where Serialist runs"),
    )
]
_ADVISES = re.compile(r"`serialist\b|(?<![\w/-])--[a-z]{3}")
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+")


def in_app(message: str) -> str:
    """Advice that has no counterpart in the app is left out."""
    if not _ADVISES.search(message) and "pip install" not in message:
        return message
    for said, instead in _REWRITES:
        message = said.sub(instead, message)
    sentences = _SENTENCE_END.split(message)
    kept = [each for each in sentences if not _ADVISES.search(each)] or [_ADVISES.split(sentences[0])[0].strip(" ,:;")]
    return " ".join([kept[0], *(each[:1].upper() + each[1:] for each in kept[1:])])
