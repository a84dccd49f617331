"""`send`."""

import click

from serialist.cli import doubts, shell
from serialist.library.export import mailing
from serialist.library.works.doubts import doubted_works
from serialist.model.errors import SerialistError
from serialist.model.exports import ExportOptions


@shell.command()
@click.argument("names", metavar="WORK...", nargs=-1, required=True)
@click.option("--unread", is_flag=True, help="Only what follows your place.")
@click.option("--chapters", metavar="RANGE", help="Numbers from `serialist show`, such as 1-50.")
@click.option("--eink", is_flag=True, help="Make images grey and small.")
@shell.setting("send_to", metavar="ADDRESS", help="The e-reader's address.")
def send(names: tuple[str, ...], unread: bool, chapters: str | None, eink: bool) -> None:
    """Mail books to a Kindle or PocketBook, in parts if they are large. It needs smtp_url, send_from and send_to."""
    context = shell.library()
    done = mailing.send(context, names, ExportOptions(unread=unread, chapters=chapters, eink=eink))
    failures = [f"{each.work.title}: {each.error}" for each in done if each.error]
    if not any(each.sent for each in done):
        raise SerialistError("\n".join(failures))
    gaps = [f"Not in the book: {gap.url}: {gap.reason}" for each in done for gap in each.missing]
    for line in (*failures, *gaps[:20]):
        shell.warn(line)
    for work, listed in (found for each in done for found in doubted_works(context, each.work.id)):
        doubts.show(work.title, listed, work.id, err=True)
    document = [
        {
            "work": each.work.id,
            "title": each.work.title,
            "sent": each.sent,
            "missing": [{"url": gap.url, "reason": gap.reason} for gap in each.missing],
            "error": each.error,
        }
        for each in done
    ]
    shell.answer({"works": document}, "\n".join(f"Sent {name}" for each in done for name in each.sent))
    shell.finish(shell.INCOMPLETE if failures or gaps else 0)
