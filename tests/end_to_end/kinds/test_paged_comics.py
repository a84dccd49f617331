"""A comic whose chapters are spread over many pages, one picture on each."""

import io

import pytest
from PIL import Image

from tests.support.plain_site import items, link, page
from tests.support.site import picture

CHAPTERS, PAGES = range(1, 5), range(1, 4)
ADDRESSES = {
    "folders": "/manga/heron/{chapter}/{page}",
    "query": "/manga/heron/chapter-{chapter}?page={page}",
    "names": "/heron-chapter-{chapter}-page-{page}.html",
}


def publish(site, address, turn):
    def path(chapter, number=1):
        return address.format(chapter=chapter, page=number)

    for chapter in CHAPTERS:
        for number in PAGES:
            art = site.put(f"/art/{chapter}/{number:02}.png", picture(400 + 10 * chapter + number, 600))
            ways = link(path(chapter - 1), "Previous chapter") * (chapter > 1) + link("/manga/heron/", "All chapters")
            ways += link(path(chapter + 1), "Next chapter") * (chapter < CHAPTERS[-1])
            if turn == "links":
                ways += link(path(chapter, number - 1), "Previous page") * (number > 1)
                ways += link(path(chapter, number + 1), "Next page") * (number < PAGES[-1])
            else:
                options = (f'<option value="{path(chapter, n)}"{" selected" * (n == number)}>{n}' for n in PAGES)
                ways += f'<select name="page" onchange="location=this.value">{"".join(options)}</select>'
            body = f'<h1>Chapter {chapter}</h1><div>{ways}</div><div class="reader"><img id="manga" src="{art}"></div>'
            site.put(path(chapter, number), page(f"Chapter {chapter} - Heron", body))
    listed = items(link(path(chapter), f"Chapter {chapter}") for chapter in CHAPTERS)
    site.put("/manga/heron/", page("Heron", f"<h1>Heron</h1>{listed}"))
    return site.url(path(2, 2))


@pytest.mark.parametrize("start", ["page", "contents"])
@pytest.mark.parametrize("turn", ["links", "select"])
@pytest.mark.parametrize("address", ADDRESSES.values(), ids=ADDRESSES)
def test_every_page_of_every_chapter_is_in_the_book(site, reader, address, turn, start):
    middle = publish(site, address, turn)
    outcome = reader.get(middle if start == "page" else site.url("/manga/heron/"))
    widths = [Image.open(io.BytesIO(data)).width for _, data in outcome.book.images() if data.startswith(b"\x89PNG")]
    assert widths[1:] == [400 + 10 * chapter + number for chapter in CHAPTERS for number in PAGES]
    assert (outcome.missing, outcome.doubts) == ({}, [])
