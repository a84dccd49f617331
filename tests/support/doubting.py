"""Doubts that a test chooses, on top of real downloads, for testing how they are shown."""

from dataclasses import replace

from serialist.library.download import get
from serialist.model.doubts import Doubt
from serialist.model.works import Gap
from serialist.store import doubts, works

LATE = Doubt("starts_late", "https://a.example/41", "It starts at <b>chapter</b> 41.", is_loss=True)
DEAD = Doubt("dead_link", "https://a.example/99", "The last next link is dead.")


def store(context, work, *given):
    with context.write() as tx:
        return doubts.replace(tx, works.by_id(tx, work).pk, given)


def end_downloads_with(monkeypatch, *given, warning=None):
    """Makes every `get` and `update` store and report these doubts, in the way that the downloader does its own."""

    def doubted(context, result):
        standing = store(context, result.work, *given)
        return replace(
            result,
            doubts=tuple(standing),
            warnings=(*result.warnings, *filter(None, [warning]), *(doubt.message for doubt in standing)),
            missing=(*result.missing, *(Gap(doubt.url, doubt.message) for doubt in standing if doubt.is_loss)),
        )

    def doubting(context, results):
        return real(context, [doubted(context, each) for each in results])

    real = get.without_hidden
    monkeypatch.setattr(get, "without_hidden", doubting)


def documents(*given):
    return [{"code": doubt.code, "url": doubt.url, "message": doubt.message} for doubt in given]
