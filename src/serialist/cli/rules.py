"""`rules`: teach, show, suggest, undo and share a site's rules."""

import sys
from pathlib import Path

import click

from serialist.cli import shell
from serialist.core.rules.describing import describe_title, describe_url
from serialist.core.rules.forms import Rules
from serialist.library.captures.rules import editing, export_file, saving, sharing, suggestions
from serialist.library.captures.rules.editor_view import ProjectionView, projection_view
from serialist.model.errors import InputError
from serialist.model.text import counted

_PAGES_SHOWN = 5


@click.group(cls=shell.Group)
def rules() -> None:
    """Teach how a site names its works and chapters, so that captured pages become a library."""


@rules.command()
@click.argument("site", metavar="HOST")
@click.option("--page", metavar="URL", help="The captured page to mark. Default: the newest chapter.")
@click.option("--work", metavar="TEXT", help="The work's name, copied from the title.")
@click.option("--chapter", metavar="TEXT", help="The chapter, copied from the title.")
@click.option("--url-work", metavar="TEXT", help="What identifies the work in the address.")
@click.option("--url-chapter", metavar="TEXT", help="What numbers the chapter in the address.")
@click.option("--one-work", metavar="NAME", help="The site is one work, of this name.")
@click.option("--aside", metavar="URL", multiple=True, help="A page that is not a chapter.")
@click.option("--add", is_flag=True, help="Add a layout, and keep the one that reads this page now.")
@click.option("--unsettled", is_flag=True, help="Accept that some pages get no chapter.")
@click.option("--dry-run", is_flag=True, help="Show the result, and save nothing.")
@click.option("--yes", is_flag=True, help="Save without asking.")
def teach(
    site: str,
    page: str | None,
    one_work: str | None,
    aside: tuple[str, ...],
    add: bool,
    unsettled: bool,
    dry_run: bool,
    yes: bool,
    **texts: str | None,
) -> None:
    """Mark the work and the chapter on one captured page, see what that makes of the site, and confirm."""
    context = shell.library()
    view = editing.open_editor(context, site, page, prefill=False)
    session = view.session
    if not (any(texts.values()) or one_work or aside):
        texts = _ask_for_marks(view.page.title, view.page.url)
    editing.set_adding(context, session, add)
    if one_work:
        editing.set_one_work(context, session, one_work)
    if texts["work"] or texts["chapter"]:
        editing.mark_texts(context, session, "title", texts["work"], texts["chapter"])
    if texts["url_work"] or texts["url_chapter"]:
        editing.mark_texts(context, session, "url", texts["url_work"], texts["url_chapter"])
    for url in aside:
        editing.set_aside(context, session, url, True)
    view = editing.view(context, session)
    editing.check_marks(context, session)
    if not shell.wants_json():
        shell.say(f"Title:   {view.title.rule or 'no rule'}\nAddress: {view.url.rule or 'no rule'}")
        _show_projection(view.projection)
    is_saved = view.is_changed and not dry_run
    if is_saved:
        if (count := view.projection.unsettled.total) and not unsettled:
            problem = f"This rule doesn't say which chapter {counted(count, 'page')} would be."
            if yes or not sys.stdin.isatty():
                raise InputError(f"{problem} Mark one with --chapter or --url-chapter, or add --unsettled.")
            shell.confirm(f"{problem} Accept that?", yes=False)
        shell.confirm("Save these rules?", yes=yes)
        editing.save(context, session, acknowledged=True)
    document = {"host": view.host, "title_rule": view.title.rule, "url_rule": view.url.rule, "saved": is_saved}
    shell.answer(
        document | _counts(view.projection),
        f"\nSaved. `serialist rules undo {view.host}` takes it back." if is_saved else "\nNothing was changed.",
    )


@rules.command()
@click.argument("site", metavar="[HOST]", required=False)
def show(site: str | None) -> None:
    """Show a site's rules, their versions and what they make of its pages; or list the sites."""
    context = shell.library()
    if site is None:
        listed = [_described(each.host, each.rules) | {"captures": each.captures} for each in saving.sites(context)]
        rows = [
            (each["host"], each["captures"], *(("articles", "") if each["mode"] == "articles" else _sides(each)))
            for each in listed
        ]
        headings = ["Site", "Captures", "Title", "Address"]
        shell.answer(listed, (lambda: shell.table(headings, rows)) if rows else "No page has been captured yet.")
        return
    detail = saving.site_detail(context, site)
    document, projection = _described(detail.host, detail.rules), projection_view(detail.projection)

    def for_people() -> None:
        _show_rules(document)
        for number, version in enumerate(detail.versions, 1):
            shell.say(f"Version {number}: {version.source}, {shell.when(version.at)}")
        _show_projection(projection)

    versions = [
        _described(detail.host, each.rules) | {"source": each.source, "at": each.at} for each in detail.versions
    ]
    shell.answer(document | _counts(projection) | {"versions": versions}, for_people)


@rules.command()
@click.argument("site", metavar="[HOST]", required=False)
@click.option("--all", "everywhere", is_flag=True, help="Every site that lacks a rule.")
@click.option("--accept", is_flag=True, help="Save the suggestions.")
@shell.setting("model_url", metavar="URL", help="A local model's server, asked where the built-in proposer fails.")
def suggest(site: str | None, everywhere: bool, accept: bool) -> None:
    """Suggest rules that hold for every captured page of a site."""
    shell.expect_many_rows()
    if everywhere == (site is not None):
        raise click.UsageError("Give a HOST, or --all.")
    context = shell.library()
    found = suggestions.suggest_all(context) if site is None else filter(None, [suggestions.suggest(context, site)])
    offers = suggestions.accept(context, found) if accept else list(found)
    for why in suggestions.why_none(context, site):
        shell.warn(why)
    listed: list[dict[str, object]] = [
        {"host": each.host, "title_rule": each.title_rule, "url_rule": each.url_rule} for each in offers
    ]

    def for_people() -> None:
        for offer, document in zip(offers, listed, strict=True):
            _show_rules(document)
            if site:
                _show_projection(suggestions.preview(context, offer))
        done = "Saved. `serialist rules undo HOST` takes a site's back." if accept else "Add --accept to save."
        shell.say(f"\n{done}" if offers else "No suggestion available. `serialist rules teach HOST` teaches a site.")

    shell.answer(listed, for_people)


@rules.command()
@click.argument("site", metavar="HOST")
def undo(site: str) -> None:
    """Take back the last change to a site's rules."""
    document = _described(site, saving.undo(shell.library(), site))
    shell.answer(document, lambda: _show_rules(document))


@rules.command()
@click.argument("site", metavar="HOST")
@click.option("--off", is_flag=True, help="Take that back.")
def articles(site: str, off: bool) -> None:
    """Say that a site has no serials, so that its pages form no works and nothing is suggested."""
    saving.set_articles(shell.library(), site, not off)
    said = f"{site} may hold serials again." if off else f"{site} is now a site of articles."
    shell.answer({"host": site, "mode": "serials" if off else "articles"}, said)


@rules.command("export")
@click.argument("hosts", nargs=-1, required=True)
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Default: standard output.")
def export_rules(hosts: tuple[str, ...], output: Path | None) -> None:
    """Write sites' rules and overrides to a file that other readers can import. It holds no captures."""
    context = shell.library()
    text = sharing.export_sites(context, hosts)
    if output is None:
        click.echo(text)
        return
    export_file.write(context, f"{text}\n", output)
    shell.answer({"file": str(output)}, f"Wrote {output}.")


@rules.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def import_rules(file: Path) -> None:
    """Take sites' rules and overrides from an exported file."""
    with file.open("rb") as stream:
        hosts = sharing.import_sites(shell.library(), stream.read(sharing.LARGEST_FILE + 1), file.name)
    shell.answer({"hosts": hosts}, f"Imported what was shared for {', '.join(hosts)}.")


def _ask_for_marks(title: str, url: str) -> dict[str, str | None]:
    if not sys.stdin.isatty():
        raise InputError(f"Say what to mark, as in --work TEXT --chapter TEXT. The page is {title!r} at {url}")
    shell.say(f"Title:   {title}\nAddress: {url}\nCopy each text from above, or leave it empty.", err=True)
    questions = {
        "work": "The work's name, in the title",
        "chapter": "The chapter, in the title",
        "url_work": "The work, in the address",
        "url_chapter": "The chapter, in the address",
    }
    return {name: click.prompt(text, default="", show_default=False, err=True) for name, text in questions.items()}


def _described(host: str, found: Rules) -> dict[str, object]:
    return {
        "host": host,
        "mode": found.mode,
        "title_rule": describe_title(found.title),
        "url_rule": describe_url(found.url),
    }


def _sides(document: dict[str, object]) -> tuple[object, object]:
    return document["title_rule"] or "no rule", document["url_rule"] or "no rule"


def _show_rules(document: dict[str, object]) -> None:
    shell.say(f"{document['host']}{' (a site of articles)' if document.get('mode') == 'articles' else ''}", bold=True)
    shell.say("  Title:   {}\n  Address: {}".format(*_sides(document)))


def _counts(projection: ProjectionView) -> dict[str, object]:
    return {
        "works": [{"title": work.name, "pages": work.total} for work in projection.works],
        "work_count": projection.work_count,
        "unsettled": projection.unsettled.total,
        "aside": projection.aside.total,
        "unread": projection.unread.total,
    }


def _show_projection(projection: ProjectionView) -> None:
    rest = {"No chapter": projection.unsettled, "Not a chapter": projection.aside, "Not placed": projection.unread}
    for heading, listed in (*((work.name, work) for work in projection.works), *rest.items()):
        if listed.total:
            shell.say(f"\n{heading} ({counted(listed.total, 'page')})", bold=True)
            for page in listed.pages[:_PAGES_SHOWN]:
                shell.say(f"  {' '.join((page.chapter or page.title or page.url).split())}")
            if listed.total > _PAGES_SHOWN:
                shell.say(f"  and {listed.total - _PAGES_SHOWN:,} more")
    if hidden := projection.work_count - len(projection.works):
        shell.say(f"\nAnd {counted(hidden, 'more work')}.")
