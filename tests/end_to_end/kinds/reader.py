"""A person at the command line, and what they expect to find in the book."""

from dataclasses import dataclass

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.support.site import Epub, markers_in


def over(*markups, **named):
    """Runs a test on each markup."""
    cases = {markup.template: markup for markup in markups} | named
    return pytest.mark.parametrize("markup", cases.values(), ids=list(cases))


def squeezed(text):
    return "".join(text.split())


def text_of(element):
    return "".join(element.itertext())


@dataclass
class Outcome:
    status: int
    result: dict
    said: str
    book: Epub | None

    @property
    def markers(self):
        return markers_in(self.book.text)

    @property
    def missing(self):
        return {gap["url"]: gap["reason"] for gap in self.result["missing"]}

    @property
    def doubts(self):
        return [doubt["code"] for doubt in self.result["doubts"]]

    def document(self, chapter):
        """The body of the one document that holds this chapter."""
        bodies = [document.find("{*}body") for document in self.book.documents.values()]
        [body] = [body for body in bodies if chapter.markers[0] in text_of(body)]
        return body


class Reader:
    def __init__(self, cli, folder):
        self.cli = cli
        self.folder = folder

    def get(self, url, *flags):
        run = self.cli("get", url, "-o", f"{self.folder}/", "--json", *flags)
        assert run.status in (0, 3), run.err
        [result] = run.json["works"]
        self.work = result["work"]
        return Outcome(run.status, result, run.err, Epub(result["file"]) if result["file"] else None)

    def update(self, *flags):
        run = self.cli("update", "--json", *flags)
        assert run.status in (0, 3), run.err
        [result] = run.json["works"]
        return Outcome(run.status, result, run.err, self.export())

    def export(self, *flags):
        self.json("export", self.work, "-o", self.folder / "exported.epub", *flags)
        return Epub(self.folder / "exported.epub")

    def json(self, *arguments):
        run = self.cli(*arguments, "--json")
        assert run.status in (0, 3), run.err
        return run.json

    def chapters(self):
        return self.json("show", self.work)["chapters"]

    def states(self):
        return [chapter["state"] for chapter in self.chapters()]

    def assert_complete(self, outcome, serial, doubts=(), warnings=()):
        """Every paragraph once, in order, in the right number of chapters, and no gap, doubt or warning but these."""
        assert (outcome.missing, outcome.doubts) == ({}, list(doubts)), outcome.said
        of_doubts = [doubt["message"] for doubt in outcome.result["doubts"]]
        assert sorted(outcome.result["warnings"]) == sorted([*warnings, *of_doubts])
        assert outcome.markers == serial.markers()
        assert outcome.result["chapters"] == len(serial.chapters)
        assert outcome.status == 0, outcome.said

    def assert_exact(self, outcome, serial, doubts=(), warnings=()):
        """Complete, and each chapter is one clean heading and its own words: none lost, none of the site's."""
        self.assert_complete(outcome, serial, doubts, warnings)
        for chapter, shown in zip(serial.chapters, self.chapters(), strict=True):
            assert shown["title"] in (chapter.title, chapter.name, f"{chapter.number}. {chapter.name}")
            story = "".join(LexborHTMLParser(paragraph).text() for paragraph in chapter.paragraphs)
            assert squeezed(text_of(outcome.document(chapter))) == squeezed(shown["title"] + story)
        assert outcome.result["title"] == serial.title

    def assert_gets_exactly(self, serial, start=3):
        outcome = self.get(serial.url(start) if start else serial.contents_url)
        self.assert_exact(outcome, serial)
        return outcome
