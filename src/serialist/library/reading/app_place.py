"""Takes the app's reports of the place. The rules are in `web/static/place.js`; this turns away a late report."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from serialist.library.context import Context
from serialist.library.reading import places
from serialist.library.reading.shelf import OpenChapter
from serialist.model.intent import Place
from serialist.model.works import Position
from serialist.store import reading


@dataclass(frozen=True, slots=True)
class Report:
    point: places.Point
    seen: Collection[str] = ()
    """The ids of the places that the page knew of."""
    is_asked_for: bool = False
    """The reader has pressed "Read from here"."""


def report(context: Context, opened: OpenChapter, said: Report) -> tuple[Position, bool]:
    """The place afterwards, and whether it is the report's. A page that has missed a move can only go forward."""
    pk, point = opened.work.pk, said.point
    with context.write() as tx:
        position, _ = places.positions(tx, pk).get(pk, (None, 0))
        if position and position.id == point.id:
            return position, True
        if position and not (said.is_asked_for or position.id in said.seen or _is_onward(opened, point, position)):
            return position, False
        places.move_in(context, tx, places.locate(tx, opened.chapter), point, context.now(), notes_gaps=True)
        return places.positions(tx, pk)[pk][0], True


def _is_onward(opened: OpenChapter, point: places.Point, position: Position) -> bool:
    if opened.chapter.id != position.chapter:
        return not opened.is_behind(position)
    return (point.paragraph, point.share, bool(point.finished)) >= (
        position.paragraph,
        position.share,
        bool(position.finished),
    )


def catch_up(context: Context, opened: OpenChapter) -> None:
    """Notes that the reader has read a chapter which arrived after they had passed it."""
    with context.write() as tx:
        for place in reading.of_work(tx, Place, opened.work.pk):
            if opened.chapter.id in (passed := place.passed.split()):
                places.put(tx, replace(place, passed=" ".join(each for each in passed if each != opened.chapter.id)))
