"""Two devices' versions of one chapter as one history, with each text once."""

from collections.abc import Callable, Container, Sequence

from serialist.core.chapters.reconcile import Change, change_between
from serialist.core.chapters.similarity import Copy
from serialist.store.archive.synced import SyncedVersion


def united(
    ours: Sequence[SyncedVersion],
    theirs: Sequence[SyncedVersion],
    copy_of: Callable[[SyncedVersion], Copy | None],
    *,
    they_lead: bool,
) -> list[SyncedVersion]:
    """Ours, with those of theirs that are new and at hand. It marks what has turned out to be a stub."""
    twins: dict[SyncedVersion, SyncedVersion] = {}
    for version in theirs:
        same = (each for each in ours if each.text_digest == version.text_digest and each not in twins.values())
        if twin := next(same, None):
            twins[version] = twin
    history, start = list(ours), 0
    for at, version in enumerate(theirs):
        if version in twins:
            start = max(start, history.index(twins[version]) + 1)
        elif copy_of(version):
            end = min((history.index(twins[each]) for each in theirs[at:] if each in twins), default=len(history))
            while start < end and _comes_first(history[start], version, on_a_tie=they_lead):
                start += 1
            history.insert(start, version)
            start += 1
    if all(each.is_stub for each in history):
        return []  # The text that they stand for has yet to come.
    _mark_stubs(history, ours, {twin: version for version, twin in twins.items()}, copy_of)
    return history


def _comes_first(ours: SyncedVersion, theirs: SyncedVersion, *, on_a_tie: bool) -> bool:
    """A text from an imported book counts as older than any from the site. One page read twice makes a tie."""
    ages = (ours.has_pages, ours.fetched_at), (theirs.has_pages, theirs.fetched_at)
    return on_a_tie if ages[0] == ages[1] else ages[0] < ages[1]


def _mark_stubs(
    history: Sequence[SyncedVersion],
    ours: Container[SyncedVersion],
    twins: dict[SyncedVersion, SyncedVersion],
    copy_of: Callable[[SyncedVersion], Copy | None],
) -> None:
    """A device that came late took the site's notice for the chapter, as it had nothing to compare it with."""
    whole = None
    for version in history:
        if whole and not version.is_stub:
            on_one_device = (whole in ours and version in ours) or all(
                each in twins or each not in ours for each in (whole, version)
            )
            if version in twins and twins[version].is_stub:
                version.is_stub = True
            elif not on_one_device and whole.fetched_at != version.fetched_at:
                old, new = copy_of(whole), copy_of(version)
                version.is_stub = bool(old and new and change_between(old, new) is Change.STUB)
        whole = whole if version.is_stub else version
