"""The teaching editor as sessions, for a front end to draw. Each call takes a session's id and returns its view.

Sessions live in this process's memory. Nothing is written until `save`.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field

from serialist.core.rules.addresses import Spot
from serialist.core.rules.drafts import Marks, depict, texts_of
from serialist.core.rules.editor import Editor
from serialist.core.rules.forms import SIDES, Field, Seen, Side
from serialist.core.rules.locating import occurrences
from serialist.core.rules.projection import project
from serialist.core.rules.proposer.evidence import Evidence
from serialist.core.rules.verification import Suggestion
from serialist.library.captures.rules.editor_view import EditorView, view_of
from serialist.library.captures.rules.model.coordinator import Snapshot, coordinator_of
from serialist.library.captures.rules.saving import save_in
from serialist.library.captures.rules.suggestions import refuse_articles
from serialist.library.catalogue import rule_records
from serialist.library.catalogue.site_pages import typed_site
from serialist.library.context import Context
from serialist.model.errors import InputError, NotFoundError
from serialist.model.ids import new_id
from serialist.model.text import counted, one_line
from serialist.model.urls import page_key

NO_SUGGESTION = "No suggestion available."
_MOST_SESSIONS = 16
_SIDE_NAMES = {"title": "title", "url": "address"}


class UnsettledError(InputError):
    """Saving needs the reader's acknowledgement."""


@dataclass(slots=True)
class _Session:
    editor: Editor
    version: str
    pending: Future[Suggestion | None] | None = None


@dataclass(slots=True)
class _Sessions:
    """One reader's open editors, the longest unused first."""

    by_id: OrderedDict[str, _Session] = field(default_factory=OrderedDict)
    lock: threading.RLock = field(default_factory=threading.RLock)


def open_editor(context: Context, host: str, url: str | None = None, *, prefill: bool = True) -> EditorView:
    """Opens on this captured page, or else on the newest chapter."""
    coordinator = coordinator_of(context)
    snapshot = coordinator.look(context, typed_site(host))
    refuse_articles(snapshot)
    site, sides = snapshot.site, snapshot.untaught if prefill else ()
    found = coordinator.built_in(snapshot, sides) if sides else None
    page = _page(snapshot.pages, url) if url else _newest_chapter(snapshot, found)
    now = time.monotonic()
    editor = Editor.open(site, snapshot.pages, page, snapshot.version.rules, now, coordinator.dismissed(site))
    pending = coordinator.from_model(context, snapshot, sides, "open") if sides and not found else None
    session_id = new_id()
    sessions = _sessions_of(context)
    with sessions.lock:
        offered = editor.offer(found, now) if found else editor
        sessions.by_id[session_id] = _Session(offered, snapshot.version.id, pending)
        while len(sessions.by_id) > _MOST_SESSIONS:
            sessions.by_id.popitem(last=False)
    return view(context, session_id)


def view(context: Context, session: str) -> EditorView:
    """The editor's present state. Ask again shortly while `is_waiting`."""
    return _act(context, session, lambda editor: editor)


def mark(context: Context, session: str, side: Side, chip: str, field: Field | None) -> EditorView:
    """Marks a chip (a piece of the title or address) as the work or the chapter, or with None as neither."""
    return _act(context, session, lambda editor: editor.mark(side, _chip(editor, side, chip), field))


def split_chip(context: Context, session: str, side: Side, chip: str) -> EditorView:
    return _act(context, session, lambda editor: editor.split(side, _chip(editor, side, chip)))


def mark_texts(context: Context, session: str, side: Side, work: str | None, chapter: str | None) -> EditorView:
    """Marks the work and the chapter in the title or address by their texts, each of which must occur there once."""

    def change(editor: Editor) -> Editor:
        wanted: dict[Field, str | None] = {"work": work, "chapter": chapter}
        marks: Marks = {name: _only_place(editor, side, text) for name, text in wanted.items() if text}
        return editor.set_marks(side, marks)

    return _act(context, session, change)


def set_one_work(context: Context, session: str, name: str | None) -> EditorView:
    """Says that the site is one work of this name; None or nothing takes that back."""
    tidied = one_line(name or "")[:300] or None
    return _act(context, session, lambda editor: editor.set_one_work(tidied))


def set_adding(context: Context, session: str, is_adding: bool) -> EditorView:
    """Sets whether marks add a layout, or replace the one that reads this page."""
    return _act(context, session, lambda editor: editor.set_adding(is_adding))


def turn_to(context: Context, session: str, url: str) -> EditorView:
    return _act(context, session, lambda editor: editor.turn_to(_page(editor.pages, url)))


def set_aside(context: Context, session: str, url: str, is_aside: bool) -> EditorView:
    return _act(context, session, lambda editor: editor.set_aside(_page(editor.pages, url), is_aside))


def clear(context: Context, session: str, side: Side) -> EditorView:
    return _act(context, session, lambda editor: editor.clear(side))


def suggest(context: Context, session: str) -> EditorView:
    """Asks for suggested rules and applies them. With a model, this may take as long as one attempt."""
    coordinator = coordinator_of(context)
    snapshot = coordinator.look(context, _session(context, session).editor.host)
    found = (
        coordinator.built_in(snapshot, SIDES) or coordinator.from_model(context, snapshot, SIDES, "request").result()
    )
    if found is None or not _session(context, session).editor.can_apply(found):
        return _act(
            context, session, lambda editor: editor, " ".join((NO_SUGGESTION, *coordinator.why_none(snapshot.site)))
        )
    return _act(context, session, lambda editor: editor.apply(found))


def check_marks(context: Context, session: str) -> None:
    if _session(context, session).editor.obstacle(acknowledged=True) == "no_form":
        raise InputError("No rule fits these marks. The work and the chapter must be apart, with some text between.")


def save(context: Context, session: str, *, acknowledged: bool = False) -> EditorView:
    """Saves the rules and regroups the pages. The session stays open on them. `saving.undo` takes it back."""
    state = _session(context, session)
    editor = state.editor
    check_marks(context, session)
    if editor.obstacle(acknowledged) == "unsettled":
        pages = counted(editor.projection.count("unsettled"), "page")
        raise UnsettledError(
            f"This rule doesn't say which chapter {pages} would be. Mark a chapter, or acknowledge that."
        )
    with context.write() as tx:
        if rule_records.current(tx, editor.host).id != state.version:
            raise InputError(f"The rules for {editor.host} were changed elsewhere. Open the editor again.")
        is_as_suggested = editor.suggestion and editor.suggestion.over(editor.stored) == editor.rules
        save_in(tx, {editor.host: editor.rules}, "suggested" if is_as_suggested else "taught", context.now())
        state.version = rule_records.current(tx, editor.host).id
    saved = Editor.open(
        editor.host, editor.pages, editor.page, editor.rules, editor.opened_at, editor.dismissed_by_saving()
    )
    state.pending = None
    return _act(context, session, lambda _: saved)


def _act(context: Context, session: str, change: Callable[[Editor], Editor], message: str | None = None) -> EditorView:
    with _sessions_of(context).lock:
        state = _session(context, session)
        before = state.editor
        editor = change(before)
        if state.pending and state.pending.done():
            if not state.pending.exception() and (found := state.pending.result()):
                editor = editor.offer(found, time.monotonic())
            state.pending = None
        state.editor = editor
    if editor.dismissed != before.dismissed:
        coordinator_of(context).set_dismissed(context, editor.host, editor.dismissed)
    return view_of(session, editor, state.pending is not None, message)


def _session(context: Context, session: str) -> _Session:
    sessions = _sessions_of(context)
    with sessions.lock:
        if session not in sessions.by_id:
            raise NotFoundError("This editor is no longer open. Open it again.")
        sessions.by_id.move_to_end(session)
        return sessions.by_id[session]


def _sessions_of(context: Context) -> _Sessions:
    return context.kept(_Sessions, context.actor.project, context.actor.user)


def _page(pages: tuple[Seen, ...], url: str) -> Seen:
    key = page_key(url.strip() if "://" in url else f"https://{url.strip()}")
    if page := next((page for page in pages if page.key == key), None):
        return page
    raise NotFoundError(f"{url[:200]} is not a captured page of this site. `serialist captures` lists them.")


def _newest_chapter(snapshot: Snapshot, found: Suggestion | None) -> Seen:
    rules = found.over(snapshot.version.rules) if found else snapshot.version.rules
    for reading in project(rules, snapshot.pages, snapshot.site).readings if rules.is_taught else ():
        if reading.status == "placed" and all(depict(rules.side(side), reading.page) is not None for side in SIDES):
            return reading.page
    likely = {clue.page for clue in Evidence(snapshot.site, snapshot.pages[:100]).pool}
    return next((page for page in snapshot.pages if page in likely), snapshot.pages[0])


def _chip(editor: Editor, side: Side, chip_id: str) -> Spot:
    if chip := next((each for each in editor.chips(side) if each.id == chip_id), None):
        return chip.spot
    raise InputError("That piece is no longer there. Try again.")


def _only_place(editor: Editor, side: Side, text: str) -> Spot:
    texts = texts_of(side, editor.page)
    places = occurrences(text, texts)
    whole = [place for place in places if place.end - place.start == len(texts[place.part])]
    if len(places) == 1 or len(whole) == 1:
        return (whole or places)[0]
    problem = f"occurs {len(places)} times" if places else "is not"
    shown = texts[0] if side == "title" else editor.page.url
    raise InputError(f"{text!r} {problem} in the {_SIDE_NAMES[side]} {shown!r}. Copy a text that occurs there once.")
