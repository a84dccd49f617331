"""`export`."""

import re
from pathlib import Path

import click

from serialist.cli import doubts, shell
from serialist.cli.progress import counting
from serialist.library.context import Context
from serialist.library.export import export as exporting
from serialist.library.works.doubts import doubted_works
from serialist.model.errors import InputError
from serialist.model.exports import FORMATS, Exported, ExportOptions, Format, destination
from serialist.model.works import Gap

_SIZE = re.compile(r"(\d{1,12}(?:\.\d+)?)\s*(?:([kmg])(i?)b?|(b))?", re.IGNORECASE)
_MOST_SHOWN = 20


def _bytes(_context: click.Context, _parameter: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    if not (found := _SIZE.fullmatch(text.strip())):
        raise click.BadParameter(f"{text!r} is not a size. Write it like 25MB or 800KB.")
    unit = (found[2] or found[4] or "m").lower()
    return int(float(found[1]) * (1024 if found[3] else 1000) ** "bkmg".index(unit))


@shell.command()
@click.argument("work", required=False)
@click.option("--all", "everything", is_flag=True, help="A book for every work, into a folder.")
@click.option("--output", "-o", metavar="PATH", help="A file, or a folder. Default: the current folder.")
@click.option(
    "--format", "kind", type=click.Choice(FORMATS, case_sensitive=False), help="Default: PATH's extension, or epub."
)
@click.option("--chapters", metavar="RANGE", help="Numbers from `serialist show`, such as 1-50,60,70-.")
@click.option("--volume", metavar="NAME", help="One volume, by title or number.")
@click.option("--unread", is_flag=True, help="Only what follows your place.")
@click.option("--split", callback=_bytes, metavar="SIZE", help="Write parts of at most this size, such as 25MB.")
@click.option("--no-author-notes", is_flag=True, help="Leave out author's notes.")
@click.option("--no-images", is_flag=True, help="Leave out images.")
@click.option("--eink", is_flag=True, help="Make images grey and small.")
@click.option("--notes", is_flag=True, help="Write your own notes as Markdown, and not the book.")
def export(
    work: str | None,
    everything: bool,
    output: str | None,
    kind: Format | None,
    chapters: str | None,
    volume: str | None,
    unread: bool,
    split: int | None,
    no_author_notes: bool,
    no_images: bool,
    eink: bool,
    notes: bool,
) -> None:
    """Write a book from the archive, offline. WORK is its id, one of its URLs, or part of its title."""
    from serialist.library.export.note_files import export_notes  # Heavy: markdownify.

    options = ExportOptions(
        format=kind,
        chapters=chapters,
        volume=volume,
        unread=unread,
        split_bytes=split,
        author_notes=not no_author_notes,
        images=not no_images,
        eink=eink,
    )
    if notes and options not in (ExportOptions(), ExportOptions(format="md")):
        raise click.UsageError("--notes writes all your notes as Markdown, and takes only -o.")
    if everything == (work is not None):
        raise click.UsageError("Give a WORK, or --all.")
    target, is_folder = destination(output)
    if everything and (notes or chapters or volume):
        raise click.UsageError("--all can't be given with --notes, --chapters or --volume.")
    if everything and target and target.suffix[1:] in FORMATS and not (is_folder or target.is_dir()):
        raise click.UsageError("--all writes a book for each work, so -o must be a folder.")
    context = shell.library()
    if work is None:
        names, done = _export_all(context, target, options)
    elif notes:
        names, done = [], export_notes(context, work, target, is_folder=is_folder)
    else:
        names, done = [work], exporting.export(context, work, target, options, is_folder=is_folder)
    for gaps in (done.missing, done.missing_images):
        for gap in gaps[:_MOST_SHOWN]:
            shell.warn(f"Not in the book: {gap.url}: {gap.reason}")
        if len(gaps) > _MOST_SHOWN:
            shell.warn(f"And {len(gaps) - _MOST_SHOWN:,} more; --json lists them all.")
    doubted = [found for name in names for found in doubted_works(context, name)]
    for found, listed in doubted:
        doubts.show(found.title, listed, found.id, err=True)
    document = {
        "files": [str(path) for path in done.files],
        "missing": [{"url": gap.url, "reason": gap.reason} for gap in done.missing],
        "missing_images": [{"url": gap.url, "reason": gap.reason} for gap in done.missing_images],
        "warnings": [],
        "doubts": doubts.documents(doubt for _, listed in doubted for doubt in listed),
    }
    shell.answer(document, "\n".join(f"Wrote {path}" for path in done.files) or "There is nothing to export.")
    if done.missing or done.missing_images:
        shell.finish(shell.INCOMPLETE)


def _export_all(context: Context, folder: Path | None, options: ExportOptions) -> tuple[list[str], Exported]:
    """A work that can't be made into a book is named as missing, and stops no other."""
    chosen, done = exporting.with_something_to_export(context, only_unread=options.unread), []
    with counting("Writing") as advance:
        for work in chosen:
            try:
                done.append(exporting.export(context, work.id, folder, options, is_folder=True))
            except InputError as error:
                done.append(Exported((), (Gap(work.url, str(error)),)))
            if advance:
                advance(len(done), len(chosen))
    return [work.id for work in chosen], Exported(
        tuple(path for each in done for path in each.files),
        tuple(gap for each in done for gap in each.missing),
        tuple(gap for each in done for gap in each.missing_images),
    )
