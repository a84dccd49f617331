"""`python -m evaluation FOLDER`."""

import argparse
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from evaluation.command import run
from evaluation.labels import EvaluationError, PageLabel, SiteLabel, is_set_aside, read_labels
from evaluation.network import keep_to_loopback
from evaluation.pages import score_pages
from evaluation.report import report
from evaluation.sites import score_site


def _options(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m evaluation", description="Score Serialist on labelled pages and sites.")
    parser.add_argument("folders", metavar="FOLDER", nargs="+", type=Path, help="holds pages/, sites/ or both")
    parser.add_argument("--only", choices=["pages", "sites"])
    parser.add_argument("--part", choices=["tuning", "aside"], help="default: both")
    parser.add_argument("--all-aside", action="store_true", help="set every host aside, and print only totals")
    parser.add_argument("--name", action="append", default=[], help="only this tuning host or site; may be repeated")
    parser.add_argument(
        "--command", type=shlex.split, default=[sys.executable, "-m", "serialist"], help="another Serialist to score"
    )
    return parser.parse_args(arguments)


def _score(options: argparse.Namespace) -> None:
    def is_aside(name: str) -> bool:
        return options.all_aside or is_set_aside(name)

    def is_wanted(kind: str, name: str) -> bool:
        part = "aside" if is_aside(name) else "tuning"
        return options.only in (None, kind) and options.part in (None, part) and name in (options.name or [name])

    if hidden := next(filter(is_aside, options.name), None):
        raise EvaluationError(f"{hidden} is set aside, so it is scored only in the total.")
    pages, sites = {}, []
    for folder in options.folders:
        page_labels = read_labels(folder / "pages/pages.jsonl", PageLabel)
        site_labels = read_labels(folder / "sites/sites.jsonl", SiteLabel)
        if not (page_labels or site_labels):
            raise EvaluationError(f"{folder} has no labels in pages/pages.jsonl or sites/sites.jsonl.")
        pages[folder / "pages"] = [label for label in page_labels if is_wanted("pages", label.host)]
        sites += [(folder / "sites", label) for label in site_labels if is_wanted("sites", label.name)]
    if not (sites or any(pages.values())):
        raise EvaluationError("No page or site is left by those options.")
    if sites:
        keep_to_loopback()
    with TemporaryDirectory() as home:
        if (answer := run(options.command or [""], Path(home), "list")).document != []:
            raise EvaluationError(f"`{shlex.join(options.command)}` is not a working Serialist. {answer.complaint}")
    if verdicts := [each for folder, labels in pages.items() for each in score_pages(options.command, folder, labels)]:
        print(*report("Pages", verdicts, is_aside), sep="\n", flush=True)
    if verdicts := [each for folder, label in sites for each in score_site(options.command, folder, label)]:
        print(*report("Sites", verdicts, is_aside), sep="\n")


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        _score(_options(arguments))
    except (EvaluationError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
