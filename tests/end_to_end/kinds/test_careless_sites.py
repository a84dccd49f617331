"""Hand-kept sites and blogs, whose lists and orders have slips."""

import io

import pytest
from PIL import Image

from tests.support.plain_site import Plain, assert_has, items, link, marks, page, prose
from tests.support.site import picture


def relist(serial, rows):
    body = "<h1>The Salt Road</h1>" + items(link(*row) for row in rows)
    return serial.site.put(serial.site.url(serial.contents), page("The Salt Road", body))


def rows_of(serial, names):
    return [(serial.path(name), serial.title(name)) for name in names]


def publish_blog(site, posts, category="The Salt Road"):
    """`posts` are names and titles, in the order of their posting."""
    paths = [f"/2031/03/{day:02}/{str(name).lower()}/" for day, (name, _) in enumerate(posts, 1)]
    for at, (name, title) in enumerate(posts):
        ways = f'<a rel="prev" href="{paths[at - 1]}">« {posts[at - 1][1]}</a>' if at else ""
        ways += f'<a rel="next" href="{paths[at + 1]}">{posts[at + 1][1]} »</a>' if at + 1 < len(posts) else ""
        filed = f'<a rel="category tag" href="/category/tale/">{category}</a>'
        dated = f'<time datetime="2031-03-{at + 1:02}">March {at + 1}, 2031</time>'
        body = f"<article><h1>{title}</h1>{dated}<div class=entry-content>{prose(name)}</div><footer>{filed}</footer>"
        site.put(paths[at], page(f"{title} - Ida writes", f'{body}</article><nav class="post-navigation">{ways}</nav>'))
    listed = items(link(path, title) for path, (_, title) in reversed(list(zip(paths, posts, strict=True))))
    site.put("/category/tale/", page(f"{category} - Ida writes", f"<h1>Category: {category}</h1>{listed}"))
    return [site.url(path) for path in paths]


def test_a_shuffled_list_is_read_by_its_numbers(site, reader):
    serial = Plain(site, 8, has_links=False)
    assert_has(reader.get(relist(serial, rows_of(serial, [1, 2, 6, 3, 4, 8, 5, 7]))), serial.marks())


def test_a_list_sorted_by_name_has_its_prologue_and_epilogue_put_in_place(site, reader):
    serial = Plain(site, 4, has_links=False)
    serial.order, serial.titles = ["Dawn", 1, 2, 3, 4, "Dusk"], {"Dawn": "Prologue", "Dusk": "Epilogue"}
    serial.publish()
    assert_has(reader.get(relist(serial, rows_of(serial, [1, 2, 3, 4, "Dusk", "Dawn"]))), serial.marks())


@pytest.mark.parametrize(("posted", "wanted"), [("E12345", "12345E"), ("52E413", "12345E"), ("123E45", "123E45")])
def test_an_epilogue_ends_the_book_unless_it_was_posted_in_its_turn(site, reader, posted, wanted):
    posts = [(name, "Epilogue" if name == "E" else f"Chapter {name}") for name in posted]
    assert_has(reader.get(publish_blog(site, posts)[posted.index("3")]), list(wanted))


def test_an_epilogue_stays_before_the_extras_that_follow_it(site, reader):
    posts = [*((name, f"Chapter {name}") for name in "1234"), ("E", "Epilogue"), ("X", "Side story: The Ferry")]
    assert_has(reader.get(publish_blog(site, posts)[2]), list("1234EX"))


@pytest.mark.parametrize("blurb", ["", prose("Blurb", 3)], ids=["bare", "with_a_blurb"])
def test_a_row_that_leads_back_to_the_list_is_a_missing_chapter(site, reader, blurb):
    serial = Plain(site, 8, has_links=False)
    serial.paths[2] = "/salt/unguessable.html"
    serial.publish()
    rows = rows_of(serial, serial.order)
    rows[1] = serial.contents, "Chapter 2"
    body = f"<h2>The Salt Road</h2><div class=t>{blurb}{items(link(*row) for row in rows)}</div>"
    outcome = reader.get(site.put(site.url(serial.contents), page("The Salt Road", body)))
    # The blurb is the work's summary, on the title page.
    assert (marks(outcome.book), outcome.status) == (["Blurb"] * bool(blurb) + list("1345678"), 3)


def test_a_first_post_with_no_number_opens_its_serial(site, reader):
    titles = ["The Salt Road", "Soup again", *(f"The Salt Road, part {n}" for n in range(2, 6))]
    posts = list(zip(["1", "Soup", "2", "3", "4", "5"], titles, strict=True))
    outcome = reader.get(publish_blog(site, posts, "Fiction")[3])
    assert (marks(outcome.book), outcome.result["title"]) == (list("12345"), "The Salt Road")


def test_posts_that_share_only_a_genre_are_doubted(site, reader):
    posts = [(name, f"The {name}") for name in ("Ferry", "Orchard", "Lamp", "Debt", "Well")]
    assert "mixed" in reader.get(publish_blog(site, posts, "Fiction")[2]).doubts


def test_the_page_that_lists_the_chapters_may_be_the_first_of_them(site, reader):
    serial = Plain(site, 6)
    serial.paths[1] = serial.contents
    serial.publish()
    others = items(link(*row) for row in rows_of(serial, serial.order[1:]))
    body = f"<h2>Chapter 1</h2><div class=t>{prose(1)}</div><div>{link(serial.path(2), 'Next')}</div>{others}"
    site.put(site.url(serial.contents), page("Chapter 1 - The Salt Road", body))
    assert_has(reader.get(serial.url(4)), serial.marks())


def test_story_in_a_block_that_is_named_as_clutter_is_kept_or_doubted(site, reader):
    serial = Plain(site, 7)
    for name in serial.order:
        html = site.page(serial.url(name)).body
        site.put(serial.url(name), html.replace("</body>", f"<div class=meta>{prose(f'{name}b', 12)}</div></body>"))
    outcome = reader.get(serial.url(3))
    assert "3b" in marks(outcome.book) or "text_left_out" in outcome.doubts


def test_a_strip_is_told_from_the_picture_and_the_blurb_that_every_page_has(site, reader):
    mascot = site.put("/files/moth.png", picture(900, 900))
    for number in range(1, 9):
        art = site.put(f"/files/{number}.png", picture(400 + number, 300))
        ways = link(f"/{number - 1}.html", "Previous") * (number > 1)
        ways += link(f"/{number + 1}.html", "Next") * (number < 8)
        body = f'<div class=a><img src="{mascot}" width=900 height=900></div><h2>Page {number}</h2>'
        body += f'<div class=b><img src="{art}"></div><div>{ways}</div><div class=c>{prose("Blurb", 3)}</div>'
        site.put(f"/{number}.html", page(f"Page {number} - Moth Town", body))
    outcome = reader.get(site.url("/4.html"))
    widths = [Image.open(io.BytesIO(data)).width for _, data in outcome.book.images() if data.startswith(b"\x89PNG")]
    assert ([width for width in widths if width < 1000][-8:], marks(outcome.book)) == (list(range(401, 409)), [])
    assert 900 not in widths
    assert reader.update("--recheck").result["edited"] == 0


def test_prose_that_is_posted_on_a_comics_site_is_kept_with_its_pictures(site, reader):
    for number in range(1, 7):
        plate, sketch = (site.put(f"/comics/{number}/{name}.png", picture(600 + number, 300)) for name in "ab")
        ways = link(f"/comic/{number - 1}/", "Previous") * (number > 1)
        ways += link(f"/comic/{number + 1}/", "Next") * (number < 6)
        words = f'{prose(number, 20)}<p><img src="{sketch}"></p>{prose(f"{number}b", 20)}'
        body = f'<div id=comic><img class=comic-image src="{plate}"></div><div>{ways}</div><h1>{number}. Stage</h1>'
        site.put(f"/comic/{number}/", page(f"{number}. Stage - Moth Comics", f"{body}<div id=words>{words}</div>"))
    outcome = reader.get(site.url("/comic/3/"))
    assert marks(outcome.book) == [f"{number}{half}" for number in range(1, 7) for half in ("", "b")]
    assert {f"/comics/3/{name}.png" for name in "ab"} <= {request.path for request in site.requests()}
