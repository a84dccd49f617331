"""`get` and `update`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import click

from serialist.cli import doubts, several_works, shell
from serialist.cli.progress import Display
from serialist.library.context import Context
from serialist.model.errors import InputError
from serialist.model.exports import destination
from serialist.model.text import counted
from serialist.model.urls import typed_url
from serialist.model.works import NOT_FETCHED, Result, other_gaps, other_warnings

_max_wait = shell.setting("max_wait", metavar="SECONDS", help="Give up after this long with no progress (600).")
_cookies = shell.setting("cookies", metavar="FILE", help="A cookies.txt with your own log-in.")
_adult = shell.setting("adult", is_flag=True, help="Say that you are of age, so that age gates are answered.")
_GAPS_SHOWN = 50
_SAMPLE_LENGTH = 600


@shell.command()
@click.argument("urls", metavar="URL...", nargs=-1, required=True)
@click.option("-o", "--output", metavar="PATH", help="The EPUB, or its folder (default: the current one).")
@click.option("--dry-run", is_flag=True, help="Show the chapter list and the start of one chapter; store nothing.")
@click.option("--one-page", is_flag=True, help="Take a page that leads to no other as a whole story.")
@click.option("--chapters", metavar="RANGES", help="Fetch only these, such as 1-50,60,300-.")
@several_works.ALL
@_adult
@_max_wait
@_cookies
@shell.setting("user_agent", metavar="TEXT", help="How Serialist names itself to sites.")
def get(
    urls: tuple[str, ...], output: str | None, dry_run: bool, one_page: bool, chapters: str | None, takes_all: bool
) -> None:
    """Get the whole book from the URL of any chapter or contents page, and follow it."""
    addresses = [typed_url(url) for url in urls]
    shell.expect_many_rows()

    from serialist.library.download.get import get_works  # Heavy: the downloader.

    context = shell.library()
    if dry_run:
        _preview(context, addresses, one_page)
    target, is_folder = destination(output)
    if takes_all and target and not is_folder and target.suffix.lower() == ".epub" and not target.is_dir():
        raise InputError(f"--all writes a book for each work, so give a folder in place of {target}.")

    def fetch(wanted: list[str], *, is_listed: bool = False) -> list[Result]:
        folder = target.parent if is_listed and target and target.suffix.lower() == ".epub" else target
        with Display() as display:
            return get_works(
                context,
                wanted,
                target=folder,
                is_folder=is_folder or is_listed or takes_all,
                one_page=one_page,
                is_listed=is_listed,
                chapters=chapters,
                **display.callbacks(),
            )

    report(several_works.with_listed(fetch(addresses), partial(fetch, is_listed=True), takes_all=takes_all))


@shell.command()
@click.argument("names", metavar="[WORK...]", nargs=-1)
@click.option("--recheck", is_flag=True, help="Also compare every stored chapter with the site.")
@click.option("--same-work", is_flag=True, help="Take the site's text, though it doesn't match the stored chapters.")
@_adult
@_max_wait
@_cookies
def update(names: tuple[str, ...], recheck: bool, same_work: bool) -> None:
    """Look for new chapters of these works, or of all that are followed."""
    shell.expect_many_rows()

    from serialist.library.background import notify  # Heavy: filelock loads asyncio.
    from serialist.library.download.get import update_works

    context = shell.library()
    with Display() as display:
        results = update_works(context, names, recheck=recheck, same_work=same_work, **display.callbacks())
    for warning in notify.announce_run(context, results):
        shell.warn(warning)
    report(results, only_changes=True)


def report(results: Sequence[Result], *, only_changes: bool = False) -> None:
    """Prints the results, and exits with the status that they call for."""

    def for_people() -> None:
        changed = [result for result in results if result.new or result.edited or result.removed]
        for result in changed if only_changes else (result for result in results if result.chapters):
            shell.say(_summary(result))
        if only_changes and (quiet := [result for result in results if not result.error and result not in changed]):
            doubted = sum(bool(result.doubts) for result in quiet)
            shell.say(f"{counted(len(quiet), 'work')} unchanged{f', {doubted:,} with doubts' if doubted else ''}.")
        if not results:
            shell.say("No work is followed. Add one with `serialist get URL`.")

    shell.answer({"works": [result_document(result) for result in results]}, for_people)
    for result in results:
        _complain(result)
    failed = [result for result in results if result.error or not result.chapters]
    if failed and len(failed) == len(results):
        shell.finish(2 if all(result.bad_input for result in failed) else 1)
    shell.finish(shell.INCOMPLETE if failed or any(result.missing or result.interrupted for result in results) else 0)


def _summary(result: Result) -> str:
    counts = (("new", result.new), ("edited", result.edited), ("gone from the site but kept", result.removed))
    changes = [f"{number:,} {name}" for name, number in (*counts, ("missing", len(other_gaps(result)))) if number]
    line = f"{result.title}: {', '.join([counted(result.chapters, 'chapter'), *changes])}."
    if result.doubts:
        line += f" It {doubts.verdict(result.doubts)}: {counted(len(result.doubts), 'doubt')}."
    return f"{line}\n{result.file}" if result.file else line


def result_document(result: Result) -> dict[str, object]:
    missing = [{"url": gap.url, "reason": gap.reason} for gap in result.missing]
    if result.error:
        missing.append({"url": result.url, "reason": result.error})
    plain = ("work", "title", "chapters", "new", "edited", "removed", "file", "url", "error", "warnings")
    return {name: getattr(result, name) for name in plain} | {
        "missing": missing,
        "doubts": doubts.documents(result.doubts),
        "listed": [
            {"title": link.title, "url": link.url} for link in (result.question.works if result.question else ())
        ],
    }


def _complain(result: Result, *, is_stored: bool = True) -> None:
    for warning in other_warnings(result):
        shell.warn(warning)
    gaps = other_gaps(result)
    for gap in gaps[:_GAPS_SHOWN]:
        shell.warn(f"Missing: {gap.url}: {gap.reason}")
    if len(gaps) > _GAPS_SHOWN:
        shell.warn(f"…and {len(gaps) - _GAPS_SHOWN:,} more. `serialist show {result.work}` has them all.")
    doubts.show(result.title or result.url, result.doubts, result.work if is_stored else None, err=True)
    if result.error:
        shell.say(f"{result.title or result.url}: {result.error}", err=True, fg="red")


def _preview(context: Context, urls: Sequence[str], one_page: bool) -> None:
    from serialist.library.download.get import preview_work  # Heavy: the downloader.

    with Display() as display:
        previews = [preview_work(context, url, one_page=one_page, **display.callbacks()) for url in urls]

    def for_people() -> None:
        for preview in previews:
            if work := preview.work:
                shell.say(f"{work.title}, by {work.author}" if work.author else work.title, bold=True)
                rows = [(number, each.title, each.url) for number, each in enumerate(preview.chapters, 1)]
                shell.table(["#", "Chapter", "Address"], rows)
                shell.say(f"\n{preview.sample_title}\n", bold=True)
                shell.say(f"{preview.sample[:_SAMPLE_LENGTH]}…\n")
                shell.say("Nothing was stored. If this looks wrong, see `serialist override --help`.")

    documents = [
        {
            "title": preview.result.title,
            "chapters": [{"title": chapter.title, "url": chapter.url} for chapter in preview.chapters],
            "sample": {"title": preview.sample_title, "text": preview.sample[:_SAMPLE_LENGTH]},
            "error": preview.result.error,
            "doubts": doubts.documents(preview.result.doubts),
        }
        for preview in previews
    ]
    shell.answer({"works": documents}, for_people)
    results = [preview.result for preview in previews]
    for result in results:
        _complain(
            replace(result, missing=tuple(gap for gap in result.missing if gap.reason != NOT_FETCHED)), is_stored=False
        )
    shell.finish(max(2 if result.bad_input else 1 if result.error else 0 for result in results))
