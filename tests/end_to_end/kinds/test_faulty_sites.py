"""Kinds of site crossed with faults. The book is exact, or the run says so and a plain `update` mends it.

`FAULT_SEEDS=300 pytest tests/end_to_end/kinds/test_faulty_sites.py` tries more of them.
"""

import os
import re
from dataclasses import replace
from random import Random

import pytest

from tests.support.site import Response, Serial
from tests.support.site import markup as m

CHAPTERS = 9
SEEDS = int(os.environ.get("FAULT_SEEDS", 3))
MARKUPS = [each for each in m.PROSE_MARKUPS if each is not m.DROP_DOWN]
# Without its contents, each of these has no other list.
CHAINS = [m.CLASSIC_BLOG, m.HOSTED_BLOG, m.HANDMADE, m.RUSSIAN]
NOTICES = [
    "Tämä luku ei ole vielä valmis, palaa pian takaisin.",
    "Ez a fejezet átmenetileg nem olvasható, köszönjük a türelmet.",
    "Sura hii bado inaandikwa, tafadhali rudi baadaye.",
]


def sound_site(site, random, ways=("both", "list", "chain")):
    way = random.choice(ways)
    if way == "chain":
        markup = random.choice(CHAINS).but(has_contents=False)
    else:
        markup = random.choice(MARKUPS).but(has_links=way == "both", newest_first=random.random() < 0.3)
    serial = Serial(site, CHAPTERS, theme=markup, seed=random.randrange(4), paragraphs=14)
    if way != "list" and random.random() < 0.3:
        for chapter in serial.chapters:
            chapter.title = chapter.name = f"{chapter.name}{' again' * (chapter.number > 5)}"
        serial.publish()
    return serial


def rewrite(serial, number, change):
    draw = serial.site.page(serial.url(number))
    serial.site.put(serial.url(number), lambda request: replace(page := draw(request), body=change(page.body)))


def with_paragraphs(serial, numbers, change):
    """Serves these chapters with other paragraphs, and returns the way to mend that."""
    whole = {number: serial[number].paragraphs for number in numbers}
    for number, paragraphs in whole.items():
        serial[number].paragraphs = change(paragraphs)
    serial.publish()

    def mend():
        for number, paragraphs in whole.items():
            serial[number].paragraphs = paragraphs

    return mend


def dead_page(serial, number, random):
    serial.site.remove(serial.url(number))


def teaser(serial, number, random):
    return with_paragraphs(serial, [number], lambda paragraphs: paragraphs[:2])


def notice(serial, number, random):
    words = random.choice(NOTICES)
    return with_paragraphs(serial, random.choice([[number], [number, number + 1], [CHAPTERS]]), lambda _: [words])


def short_list(serial, number, random):
    whole = serial.theme
    serial.theme = whole.but(listed=number)
    serial.publish()
    return lambda: setattr(serial, "theme", whole)


def stray_end_tag(serial, number, random):
    marker = serial[number].markers[random.randrange(2, 10)].encode()
    tag = random.choice([b"</div>", b"</div></div>", b"</article>", b"</section></div>"])
    rewrite(
        serial,
        number,
        lambda body: re.sub(
            marker + rb".*?(?=<(?:p|P|dd|div|br)\b)", lambda at: at[0] + tag, body, count=1, flags=re.S
        ),
    )


def changed_theme(serial, number, random):
    def restyle(body):
        body = re.sub(rb'\b(class|id)="([a-z])', rb'\1="n\2', body)
        return re.sub(rb"(<body[^>]*>)", rb'\1<div class="shell">', body)

    for later in range(number, CHAPTERS + 1):
        rewrite(serial, later, restyle)


def error_page(serial, number, random):
    title, words = random.choice([("Oops", "Something went wrong."), ("Virhe", "Sivua ei voitu näyttää juuri nyt.")])
    serial.site.put(serial.url(number), Response(f"<title>{title}</title><h1>{title}</h1><p>{words}</p>"))


FAULTS = [dead_page, teaser, notice, short_list, stray_end_tag, changed_theme, error_page]


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.__name__)
def test_a_book_is_exact_or_the_run_says_why_and_an_update_mends_it(site, reader, fault, seed):
    random = Random(f"{fault.__name__} {seed}")
    # A list that stops short, on a site with no links and no stated count, leaves no trace.
    serial = sound_site(site, random, ("both",) if fault is short_list else ("both", "list", "chain"))
    whole, number = serial.markers(), random.choice([3, 6])
    mend = fault(serial, number, random)
    starts = [serial.url(2), serial.url(5), serial.url(8), *[serial.contents_url] * serial.theme.has_contents]
    outcome = reader.get(random.choice(starts), "--max-wait", "1")
    kind = (serial.theme.template, serial.theme.has_links, serial.theme.has_contents, serial.titles()[0])
    if outcome.markers != whole:
        assert outcome.missing or outcome.doubts, kind
        assert outcome.markers == [marker for marker in whole if marker in outcome.markers], kind
    if mend:
        mend()
    serial.publish()
    outcome = reader.update()
    assert (outcome.markers, outcome.missing, outcome.doubts) == (whole, {}, []), (kind, outcome.said)
    assert outcome.result["chapters"] == CHAPTERS


@pytest.mark.parametrize("seed", range(3 * SEEDS))
def test_a_sound_site_draws_no_doubt_and_is_checked_in_two_requests(site, reader, seed):
    random = Random(seed)
    serial = sound_site(site, random)
    reader.assert_complete(reader.get(serial.url(random.randint(1, CHAPTERS))), serial)
    assert all(len(site.requests(url)) == 1 for url in serial.urls())
    site.log.clear()
    reader.assert_complete(reader.update(), serial)
    assert len(site.requests()) <= 2
