"""The search alone, against sites that are only a table of pages."""

from dataclasses import dataclass, field
from random import Random

import pytest

from serialist.core.discovery.checkpoint import Checkpoint, WatchedPage
from serialist.core.discovery.events import DownloadOptions, Failed, Read, TextFacts
from serialist.core.discovery.search import Search
from serialist.model.pages import Link, Listing, Page

CONTENTS = "http://shelf.test/salt/"
DAY = 86_400


@dataclass
class World:
    chapters: list[str]
    pages: dict[str, Page]
    faults: list[str] = field(default_factory=list)


def world(random, *, is_sound):
    count = random.randint(4, 25)
    counts, is_numbered = random.random() < 0.5, random.random() < 0.6
    has_list, has_links = random.choice([(True, True), (True, False), (False, True)])
    words = ["".join(random.choices("abcdefgh", k=7)) for _ in range(count)]
    urls = [f"{CONTENTS}{f'c{n}' if counts else word}" for n, word in enumerate(words, 1)]
    titles = [f"Chapter {n}" if is_numbered else word for n, word in enumerate(words, 1)]
    around = [None, *urls, None] if has_links else [None] * (count + 2)
    pages = {
        url: Page(
            url, "chapter", title=titles[at], previous=around[at], next=around[at + 2], contents=(CONTENTS,) * has_list
        )
        for at, url in enumerate(urls)
    }
    links, made = [Link(url, title) for url, title in zip(urls, titles, strict=True)], World(urls, pages)
    for fault in () if is_sound else random.sample(["dead", "short", "skipped", "reversed", "shuffled"], 2):
        at = random.randrange(1, count - 1)
        if fault == "dead" and "short" not in made.faults:
            del pages[urls[at]]
        # A list that ends where the links die looks like any book whose last link leads nowhere yet.
        elif not (has_links and has_list) or fault == "dead" or (fault == "short" and len(pages) < count):
            continue
        elif fault == "shuffled":
            random.shuffle(links)
        else:
            links = {"short": links[: at + 1], "skipped": links[:at] + links[at + 1 :], "reversed": links[::-1]}[fault]
        made.faults.append(fault)
    if has_list:
        pages[CONTENTS] = Page(CONTENTS, "contents", title="Salt", listings=(Listing("contents", tuple(links)),))
    return made


def run(made, start, arrival):
    """Answers each round's wants in a random order. Returns the search and the pages that it asked for."""
    search, asked = Search(start, Checkpoint(), DownloadOptions(retry_everything=True), 0), []
    while (wants := search.wants()) is not None:
        while wants:
            want = wants.pop(arrival.randrange(len(wants)))
            asked.append(want.url)
            if page := made.pages.get(want.url):
                seen = Read(want, page, TextFacts(900, page.url), WatchedPage(page.url))
            else:
                seen = Failed(want, "gone", "The site answered 404.")
            wants += filter(None, [search.observe(seen)[1]])
    return search, asked


def start_in(made, random):
    return random.choice([url for url in made.chapters if url in made.pages])


@pytest.mark.parametrize("seed", range(60))
def test_a_sound_site_gives_its_book_with_no_doubt_and_no_spare_request(seed):
    random = Random(seed)
    made = world(random, is_sound=True)
    search, asked = run(made, start_in(made, random), random)
    assert ([slot.url for slot in search.plan.slots], search.doubts) == (made.chapters, [])
    assert set(asked) == made.pages.keys()


@pytest.mark.parametrize("seed", range(200))
def test_a_faulty_site_gives_its_book_or_a_doubt_whatever_order_the_answers_come_in(seed):
    random = Random(seed)
    made = world(random, is_sound=False)
    start = start_in(made, random)
    outcomes = [run(made, start, Random(order))[0] for order in range(3)]
    books = [([slot.url for slot in search.plan.slots], search.doubts) for search in outcomes]
    assert books[0] == books[1] == books[2]
    book, doubts = books[0]
    assert book == made.chapters or doubts, made.faults


def test_the_schedule_retries_doubts_ever_less_often():
    checkpoint, waits = Checkpoint(), []
    for _ in range(12):
        checkpoint.note_doubts(True, 0)
        waits.append(checkpoint.retry_at / DAY)
    assert waits == [0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, 64, 64, 64]


@pytest.mark.parametrize(("background", "now", "is_retried"), [(True, 0, False), (True, DAY, True), (False, 0, True)])
def test_a_check_retries_doubts_when_asked_or_when_due(background, now, is_retried):
    checkpoint = Checkpoint("contents", [WatchedPage(CONTENTS, "digest", "tag")], is_settled=True, tail_checked_at=now)
    checkpoint.note_doubts(True, 0)
    search = Search(CONTENTS, checkpoint, DownloadOptions(background=background), now, stored=list, has_doubts=True)
    [want] = search.wants()
    assert (want.since is None) == is_retried


@pytest.mark.parametrize("text", [None, "", "[]", '{"version": 99}', '{"version": 2, "list_pages": 3}'])
def test_a_damaged_checkpoint_is_an_empty_one(text):
    assert Checkpoint.from_json(text) == Checkpoint()
