"""Which works are followed, and where they live. Nothing here uses the network."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from serialist.core.discovery.checkpoint import Checkpoint
from serialist.imports.records import RecordFile, Skipped
from serialist.library import url_secrets
from serialist.library.catalogue.lookup import at_url, resolve
from serialist.library.context import Context
from serialist.library.works import trash
from serialist.model.errors import InputError, NotFoundError
from serialist.model.ids import id_from
from serialist.model.intent import Follow
from serialist.model.secrets.url_parts import without_secrets
from serialist.model.text import storable
from serialist.model.urls import clean_url, host_of, page_key, typed_url
from serialist.model.works import Work
from serialist.store import intent, works
from serialist.store.transaction import Tx


def follow(context: Context, name: str, title: str | None = None) -> tuple[Work, bool]:
    """Follows a work of the library, or a new one by any of its URLs. True if it was not followed before."""
    with context.write() as tx:
        return follow_in(tx, name, title, context.now())


def follow_all(
    context: Context, names: Sequence[str], files: Sequence[Path]
) -> tuple[list[tuple[Work, bool]], list[tuple[str, str]]]:
    """Follows these works and every URL in the files. Returns the works, and where and why a line was skipped."""
    from serialist.imports.formats import open_file  # Heavy: the file readers.

    wanted, skipped = [(name, "") for name in names], []
    for path in files:
        try:
            with open_file(path) as file:
                if not isinstance(file, RecordFile) or file.is_history:
                    raise InputError("it is no list of works. Use `serialist import` for it")
                for row in file.records():
                    if isinstance(row, Skipped):
                        skipped.append((f"{path}, {row.where}", row.reason))
                    else:
                        wanted.append((row.url, row.title))
        except InputError as error:
            raise InputError(f"Can't follow {path}: {error}.") from error
    with context.write() as tx:
        return follow_each(tx, wanted, context.now()), skipped


def follow_each(tx: Tx, wanted: Sequence[tuple[str, str]], now: float) -> list[tuple[Work, bool]]:
    """Follows each name, given with a title that may be empty. Returns each work, and whether it is newly followed."""
    names = url_secrets.told_apart(name for name, _ in wanted)
    return [follow_in(tx, name, title, now) for name, (_, title) in zip(names, wanted, strict=True)]


def follow_in(tx: Tx, name: str, title: str | None, now: float) -> tuple[Work, bool]:
    work: Work | None = None
    if "/" not in name:
        with suppress(NotFoundError):
            work = resolve(tx, name)
    given = work.url if work else clean_url(typed_url(name))
    url = given if work else url_secrets.take(tx, given, now)
    work = work or at_url(tx, url, hidden_too=True)
    work = work and trash.take_back(tx, work)
    is_new = not (work and work.following)
    if work is None or is_new:
        title = without_secrets(storable(title or "")).strip() or page_key(url)
        work = record(tx, work, url=url, home=url, title=title, now=now)
    url_secrets.give(tx, work, given, now)
    return work, is_new


def record(tx: Tx, work: Work | None, *, url: str, home: str, title: str, now: float) -> Work:
    """Stores that a work is followed, making it if need be. A new id comes from `home`, so devices mostly agree."""
    if work is None:
        work_id = id_from("work", page_key(home))
        work = works.by_id(tx, work_id, hidden_too=True)
        work = work or works.by_pk(tx, works.create(tx, work_id, title=title, url=url, now=now))
    trash.take_back(tx, work)
    earlier = intent.one(tx, Follow, work.id)
    intent.put(tx, replace(earlier, following=True) if earlier else Follow(work.id, url, work.title, True, now))
    if earlier is None:
        works.change(tx, work.pk, url=url, host=host_of(url))
    return works.by_pk(tx, work.pk)


def follow_again(context: Context, found: Sequence[Work]) -> None:
    """Follows those of these works that were unfollowed."""
    if found:
        with context.write() as tx:
            intent.put(
                tx, *(replace(each, following=True) for work in found for each in intent.find(tx, Follow, id=work.id))
            )


def unfollow(context: Context, names: Sequence[str]) -> list[Work]:
    """Stops checking these works. Their chapters stay."""
    with context.write() as tx:
        found = [resolve(tx, name) for name in names]
        for work in found:
            intent.put(tx, *(replace(each, following=False) for each in intent.find(tx, Follow, id=work.id)))
        return found


def move(context: Context, name: str, new_url: str) -> Work:
    """Takes the reader's word that the work now lives at this address. The next update looks there."""
    from serialist.library.archive.relocation import absorb_twin, new_start, relocate  # Heavy: the page reader.
    from serialist.library.archive.stored_work import StoredWork

    given = clean_url(typed_url(new_url))
    with context.write() as tx:
        work, url = resolve(tx, name), url_secrets.take(tx, given, context.now())
        stored_work = StoredWork(context, work.pk, tx)
        former = [work.contents_url or work.url, *(entry.url for entry in stored_work.entries)]
        ending = url.rstrip("/").rpartition("/")[2]
        twin = next((old for old in former if old.rstrip("/").rpartition("/")[2] == ending), former[0])
        work = relocate(tx, work, stored_work, Checkpoint(), new_start(twin, url))
        works.change(tx, work.pk, url=url, host=host_of(url), contents_url=None)
        earlier = intent.one(tx, Follow, work.id)
        intent.put(tx, Follow(work.id, url, work.title, True, earlier.at if earlier else context.now()))
        work = works.by_pk(tx, work.pk)
        url_secrets.give(tx, work, given, context.now())
    return absorb_twin(context, work)
