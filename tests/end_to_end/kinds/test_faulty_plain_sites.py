"""The trial of `test_faulty_sites.py` in bare markup, with faults at the book's ends too."""

import os
import re
from random import Random

import pytest

from tests.support.plain_site import Plain, marks, page, prose

SEEDS = int(os.environ.get("FAULT_SEEDS", 3))
NAMES = ["Ash", "Rope", "Tea", "Thaw", "Crows", "Dune", "Bell", "Moth", "Kiln", "Sedge"]
WAYS = ["list", "paged", "newest", "newest-paged", "panel", "volumes", "select", "chain", "chain"]
ADDRESSES = ["/salt/c{}.html", "/read.php?story=7&chapter={}", "/salt/{name}.html", "/salt/{id}/"]
NOTICE = "Tämä luku on poistettu tilapäisesti. Se julkaistaan uudelleen, kun tekijä on korjannut sen. Kiitos."
STORY = re.compile(r"(?<=<div class=t>).*?(?=</div>)", re.DOTALL)


def sound_site(site, random):
    way, address = random.choice(WAYS), random.choice(ADDRESSES)
    is_numbered = random.random() < 0.6
    has_links = way == "chain" or random.random() < 0.7 or ("newest" in way and not is_numbered)
    serial = Plain(site, len(NAMES), way, has_links=has_links, per_page=4)
    for number, name in zip(serial.order, NAMES, strict=True):
        serial.titles[number] = f"Chapter {number}: {name}" if is_numbered else name
        serial.paths[number] = address.format(number, name=name.lower(), id=random.randrange(10**5, 10**6))
        serial.texts[number] = prose(number, random.randint(9, 14)) + f"<p>Mark{number}endx went out.</p>"
    serial.publish()
    return serial


def with_story(text):
    return lambda body: STORY.sub(lambda story: text(story[0]), body, count=1)


FAULTS = {
    "dead page": None,
    "teaser": with_story(lambda story: "</p>".join(story.split("</p>")[:2]) + "</p>"),
    "notice": with_story(lambda _: f"<p>{NOTICE}</p>"),
    "no text": with_story(lambda _: ""),
    "another chapter's text": with_story(lambda _: "{other}"),
    "stray end tag": with_story(lambda story: story.replace("</p>", "</p></div>", 1)),
    "second block": with_story(lambda story: story.replace("</p><p>", "</p></div><div class=u><p>", 1)),
    "bare error": lambda _: "<title>Virhe</title><h1>Virhe</h1><p>Sivua ei voitu näyttää juuri nyt.</p>",
    "themed error": lambda _: page("Virhe - The Salt Road", f"<h2>Virhe</h2><div class=t><p>{NOTICE * 3}</p></div>"),
    "new theme": lambda body: body.replace("<div class=t>", "<div class=words>").replace("h2>", "h1>"),
}


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("fault", FAULTS)
def test_a_book_is_exact_or_the_run_says_why_and_an_update_mends_it(site, reader, fault, seed):
    random = Random(f"{fault} {seed}")
    serial = sound_site(site, random)
    whole = [mark for number in serial.order for mark in (str(number), f"{number}end")]
    number = random.choice([1, 4, 7, 10])
    if (change := FAULTS[fault]) is None:
        site.remove(serial.url(number))
    else:
        body = change(site.page(serial.url(number)).body)
        site.put(serial.url(number), body.replace("{other}", serial.texts[number % 10 + 1]))
    outcome = reader.get(serial.url(random.choice([3, 6, 9])), "--max-wait", "1")
    kind = (serial.way, serial.has_links, serial.path(number), serial.title(number))
    assert marks(outcome.book) == whole or outcome.missing or outcome.doubts, kind
    serial.publish()
    outcome = reader.update()
    assert (marks(outcome.book), outcome.missing, outcome.doubts) == (whole, {}, []), (kind, outcome.said)


@pytest.mark.parametrize("seed", range(3 * SEEDS))
def test_a_sound_site_draws_no_doubt(site, reader, seed):
    serial = sound_site(site, random := Random(seed))
    outcome = reader.get(serial.url(random.choice(serial.order)))
    kind = (serial.way, serial.has_links, serial.path(1), serial.title(1))
    assert (marks(outcome.book)[::2], outcome.missing, outcome.doubts) == (serial.marks(), {}, []), (kind, outcome.said)
