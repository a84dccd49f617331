"""Lists, links, numbers and addresses check each other, and what none of them proves is said."""

from itertools import pairwise

import pytest

from tests.support.plain_site import Plain, assert_has, items, link, marks, page, prose
from tests.support.site import Response

NAMES = dict(enumerate(["Ash", "Rope", "Tea", "Thaw", "Crows", "Dune", "Bell", "Moth"], 1))


def unnumbered(site, count, way, **traits):
    serial = Plain(site, count, way, **traits)
    serial.titles, serial.paths = dict(NAMES), {n: f"/salt/{name.lower()}.html" for n, name in NAMES.items()}
    serial.publish()
    return serial


def edit(site, url, old, new):
    body = site.page(url).body
    assert old in body
    site.put(url, body.replace(old, new))


def contents(site, serial, numbers, more=""):
    listed = items(link(serial.path(n), serial.title(n)) for n in numbers)
    return site.put(site.url(serial.contents), page("The Salt Road", f"<h1>The Salt Road</h1>{listed}{more}"))


def test_links_put_a_list_that_runs_backwards_in_order(site, reader):
    serial = unnumbered(site, 6, "newest")
    assert_has(reader.get(site.url(serial.contents)), serial.marks())


def test_an_alphabetical_index_is_no_reading_order(site, reader):
    serial = unnumbered(site, 8, "list")
    contents(site, serial, sorted(serial.order, key=serial.title))
    assert marks(reader.get(serial.url(4)).book) == serial.marks()


def test_a_page_that_the_list_holds_by_mistake_leaves_nothing_in_the_book(site, reader):
    serial = Plain(site, 6)
    site.put("/about/me.html", page("About me", f"<h2>About me</h2><div class=t>{prose('Other')}</div>"))
    edit(site, site.url(serial.contents), "</ul>", f"<li>{link('/about/me.html', 'About me')}</li></ul>")
    outcome = reader.get(serial.url(2))
    assert (marks(outcome.book), outcome.result["new"], outcome.status) == (serial.marks(), 6, 0)
    assert reader.json("search", "MarkOtherx") == []
    assert reader.cli("check").status == 0


def test_a_dead_link_between_slugs_is_said_and_an_update_mends_it(site, reader):
    serial = unnumbered(site, 7, "chain")
    site.remove(serial.url(2))
    site.remove(serial.url(6))
    outcome = reader.get(serial.url(4))
    assert (marks(outcome.book), outcome.doubts, outcome.status) == (list("345"), ["dead_link"] * 2, 3)
    assert list(outcome.missing) == [serial.url(2)]
    assert [doubt["code"] for doubt in reader.json("show", reader.work)["doubts"]] == ["dead_link"] * 2
    serial.publish()
    assert_has(reader.update(), serial.marks())


def test_a_sitemap_is_asked_only_on_a_doubt_and_finds_the_rest(site, reader):
    serial = unnumbered(site, 7, "chain")
    urls = "".join(f"<url><loc>{serial.url(n)}</loc></url>" for n in (7, 1, 5, 3, 2, 6, 4))
    site.put("/sitemap.xml", f"<urlset>{urls}</urlset>", content_type="application/xml")
    assert_has(reader.get(serial.url(2)), serial.marks())
    assert site.requests("/sitemap.xml") == []
    reader.cli("remove", reader.work, "--forever", "--yes")
    site.remove(serial.url(4))
    outcome = reader.get(serial.url(2))
    assert (marks(outcome.book), outcome.status) == (list("123567"), 3)
    assert serial.url(4) in outcome.missing


def test_a_chain_with_only_next_links_has_no_proven_start(site, reader):
    serial = unnumbered(site, 5, "chain")
    for number in range(2, 6):
        edit(site, serial.url(number), link(serial.path(number - 1), "Previous"), "")
    assert_has(reader.get(serial.url(3)), list("345"), doubts=["unproven_start"])


def test_a_link_to_the_latest_chapter_shows_that_the_chain_broke(site, reader):
    serial = unnumbered(site, 6, "chain")
    for number in range(1, 6):
        edit(site, serial.url(number), "Next</a>", f"Next</a> {link(serial.path(6), 'Latest')}")
    edit(site, serial.url(3), link(serial.path(4), "Next").strip(), "")
    assert_has(reader.get(serial.url(2)), serial.marks())


def test_a_page_that_both_neighbours_skip_is_found_by_its_address(site, reader):
    serial = Plain(site, 12, "chain")
    serial.titles = {n: f"{NAMES[n % 8 + 1]} {'again' * (n > 8)}" for n in serial.order}
    serial.publish()
    edit(site, serial.url(4), serial.path(5), serial.path(6))
    edit(site, serial.url(6), serial.path(5), serial.path(4))
    assert marks(reader.get(serial.url(2)).book) == serial.marks()


def test_a_book_that_starts_late_says_so_until_the_reader_dismisses_it(site, reader):
    serial = Plain(site, 6)
    serial.order = [41, 42, 43, 44]
    serial.publish()
    outcome = reader.get(serial.url(42))
    assert (marks(outcome.book), outcome.doubts, outcome.status) == (serial.marks(), ["starts_late"], 3)
    assert reader.update().status == 3
    assert reader.cli("doubts", "dismiss", reader.work).status == 0
    site.log.clear()
    assert_has(reader.update(), serial.marks())
    assert len(site.requests()) == 1
    serial.add()
    assert_has(reader.update(), serial.marks())


def test_a_list_of_the_latest_is_completed_by_counting_addresses(site, reader):
    serial = Plain(site, 9, has_links=False)
    assert_has(reader.get(contents(site, serial, [7, 8, 9])), serial.marks())


def test_a_stated_count_that_the_list_lacks_is_a_loss(site, reader):
    serial = unnumbered(site, 8, "list", has_links=False)
    url = contents(site, serial, range(1, 5), "<p>8 chapters</p><button onclick='more()'>Show more chapters</button>")
    outcome = reader.get(url)
    assert (marks(outcome.book), outcome.doubts, outcome.status) == (list("1234"), ["short_list"], 3)
    serial.publish()
    assert_has(reader.update(), serial.marks())


def test_a_load_more_address_is_followed(site, reader):
    serial = unnumbered(site, 8, "list", has_links=False)
    site.put("/salt/more?from=5", "".join(f"<li>{link(serial.path(n), serial.title(n))}</li>" for n in range(5, 9)))
    url = contents(site, serial, range(1, 5), '<button hx-get="/salt/more?from=5">Show more</button>')
    assert_has(reader.get(url), serial.marks())


@pytest.mark.parametrize("start", ["contents", "post"])
def test_announcements_lead_to_their_chapters(site, reader, start):
    serial = Plain(site, 5)
    for number in serial.order:
        site.put(
            f"/read/{number}", page(f"Chapter {number}", f"<h2>Chapter {number}</h2><article>{prose(number)}</article>")
        )
        serial.texts[number] = (
            f"<p>Sponsored by nobody.</p><p>{link(f'/read/{number}', f'Read chapter {number} here')}</p>"
        )
    serial.publish()
    assert_has(reader.get(serial.url(3) if start == "post" else site.url(serial.contents)), serial.marks())
    assert_has(reader.update("--recheck"), serial.marks())


@pytest.mark.parametrize(
    "forward", ['<meta http-equiv=Refresh content="1; URL={}">', "<script>window.location.href = '{}';</script>"]
)
def test_a_page_that_forwards_is_no_chapter(site, reader, forward):
    serial = Plain(site, 4)
    site.put("/moved/two", site.page(serial.url(2)).body)
    site.put(serial.url(2), f"<title>One moment</title>{forward.format('/moved/two')}<p>Taking you there.</p>")
    assert_has(reader.get(serial.url(3)), serial.marks())


@pytest.mark.parametrize("way", ["list", "chain"])
def test_chapters_on_a_second_host_are_in_the_book(site, reader, way):
    serial = Plain(site, 6, way)
    elsewhere = {n: site.url(f"/tl/salt-{n}", "second.localhost") for n in (5, 6)}
    for number, url in elsewhere.items():
        body = site.page(serial.url(number)).body.replace('href="/', f'href="{site.url("/")}')
        site.put(url, body.replace(serial.url(5), elsewhere[5]).replace(serial.url(6), elsewhere[6]))
        site.remove(serial.url(number))
    edit(site, serial.url(4), serial.path(5), elsewhere[5])
    for number in elsewhere if way == "list" else ():
        edit(site, site.url(serial.contents), serial.path(number), elsewhere[number])
    assert_has(reader.get(serial.url(2)), serial.marks())


def test_of_two_translations_the_book_has_the_given_chapters(site, reader):
    ours, theirs = Plain(site, 5, path="/salt/a{}"), Plain(site, 5, path="/salt/b{}")
    theirs.texts = {n: prose(f"Other{n}") for n in theirs.order}

    def publish():
        ours.publish()
        theirs.publish()
        rows = (link(each.path(n), each.title(n)) for n in ours.order for each in (theirs, ours))
        site.put(site.url("/salt/"), page("The Salt Road", f"<h1>The Salt Road</h1>{items(rows)}"))

    publish()
    assert_has(reader.get(ours.url(3)), ours.marks())
    ours.order, theirs.order, theirs.texts[6] = [*ours.order, 6], [*theirs.order, 6], prose("Other6")
    publish()
    assert_has(reader.update(), ours.marks())


def test_two_parts_that_share_a_number_are_both_kept(site, reader):
    serial = Plain(site, 6)
    serial.titles = {n: f"Chapter {(n + 1) // 2}: {NAMES[n]}" for n in serial.order}
    serial.publish()
    assert_has(reader.get(serial.url(3)), serial.marks())


def test_a_sign_in_page_is_no_chapter_and_no_list(site, reader):
    serial = Plain(site, 5)
    panel = items(link(f"/works/{name}", name) for name in NAMES.values())
    form = "<h1>Welcome back</h1><form method=post><input name=who><input type=password name=key></form>"
    site.put("/door", page("Welcome back", f"{form}<aside><h3>Trending</h3>{panel}</aside>"))
    for number in (4, 5):
        site.redirect(serial.url(number), "/door", 302)
    outcome = reader.get(serial.url(2))
    assert (marks(outcome.book), outcome.status) == (list("123"), 3)
    assert reader.states() == ["stored"] * 3 + ["locked"] * 2
    serial.publish()
    assert_has(reader.get(serial.url(2)), serial.marks())


@pytest.mark.parametrize("way", ["list", "chain"])
def test_one_short_text_at_several_addresses_is_a_notice_in_any_language(site, reader, way):
    serial = Plain(site, 7, way)
    serial.texts = dict.fromkeys([5, 6], "<p>Pennod hon heb ei chyhoeddi eto, dewch yn ôl yfory.</p>")
    serial.publish()
    outcome = reader.get(serial.url(2))
    assert (marks(outcome.book), list(outcome.missing)) == (list("12347"), [serial.url(5), serial.url(6)])
    assert "Pennod" not in outcome.book.text
    del serial.texts[5]
    serial.publish()
    assert list(reader.update().missing) == [serial.url(6)]
    serial.texts.clear()
    serial.publish()
    assert_has(reader.update(), serial.marks())


def test_a_blog_whose_next_is_the_older_post_reads_forwards(site, reader):
    def publish(count):
        for n in range(1, count + 1):
            ways = link(f"/2031/0{n + 1}/salt/", "Previous post") * (n < count)
            ways += link(f"/2031/0{n - 1}/salt/", "Next post") * (n > 1)
            body = f"<h2>Salt-{n}</h2><article>{prose(n)}</article><nav class=post-navigation>{ways}</nav>"
            site.put(f"/2031/0{n}/salt/", page(f"Salt-{n}", body))

    publish(5)
    assert marks(reader.get(site.url("/2031/03/salt/")).book) == list("12345")
    publish(7)
    assert marks(reader.update().book) == list("1234567")


def test_a_volumes_own_list_gives_way_to_the_whole_book(site, reader):
    serial = Plain(site, 8, "volumes", has_links=False, per_page=4)
    for number in serial.order:
        edit(site, serial.url(number), 'href="/salt/"', f'href="/salt/volume-{(number + 3) // 4}.html"')
    assert_has(reader.get(serial.url(2)), serial.marks())


def test_a_calendar_after_the_last_chapter_is_left_out(site, reader):
    serial = Plain(site, 4)
    for day in range(1, 6):
        days = link(f"/salt/day-{day - 1}.html", "Previous") * (day > 1) + link(f"/salt/day-{day + 1}.html", "Next")
        site.put(f"/salt/day-{day}.html", page("Calendar", f"<h2>Calendar</h2><p>Nothing is planned.</p>{days}"))
    edit(site, serial.url(4), "Contents</a>", f"Contents</a> {link('/salt/day-1.html', 'Next')}")
    outcome = reader.get(serial.url(2))
    assert (marks(outcome.book), outcome.result["chapters"]) == (serial.marks(), 4)


def test_an_unreachable_contents_page_is_said(site, reader):
    serial = Plain(site, 4)
    site.put(site.url(serial.contents), Response("", 500))
    assert_has(reader.get(serial.url(2), "--max-wait", "1"), serial.marks(), doubts=["list_page"])


def test_chapters_that_arrive_together_share_one_request_for_a_sheet(site, reader):
    serial = Plain(site, 12)
    site.put("/look.css", ".soft { font-style: italic }", content_type="text/css")
    for number in serial.order[:5] + serial.order[6:]:
        edit(
            site,
            serial.url(number),
            "came home",
            '<link rel="stylesheet" href="/look.css"><span class="soft">came</span> home',
        )
    assert_has(reader.get(serial.url(6)), serial.marks())
    assert len(site.requests(site.url("/look.css"))) == 1


def test_a_volume_that_links_no_chapters_is_named_and_is_no_chapter(site, reader):
    serial = Plain(site, 9, "volumes", per_page=3, has_links=False)
    for number in (7, 8, 9):
        site.remove(serial.url(number))
    cover = (
        '<img src="/salt/cover-3.jpg" width="600" height="800"><p>Chapter 7, Chapter 8 and Chapter 9 are to come.</p>'
    )
    site.put(
        site.url("/salt/volume-3.html", serial.host),
        page("Volume 3", f"<h1>Volume 3</h1>{cover}{link('volume-2.html', 'Previous')}"),
    )
    assert_has(reader.get(site.url(serial.contents)), serial.marks()[:6], doubts=["list_page"])


def test_two_languages_in_one_list_give_the_one_that_was_asked_for(site, reader):
    editions = {"Chapter": Plain(site, 6), "Kapitel": Plain(site, 6, path="/salt/k{}.html")}
    german = editions["Kapitel"]
    german.titles, german.texts = (
        {n: text(n) for n in german.order} for text in ("Kapitel {}".format, lambda n: prose(f"k{n}"))
    )
    german.publish()
    listed = items(link(each.path(n), f"{word} {n}") for word, each in editions.items() for n in each.order)
    site.put(site.url("/salt/", german.host), page("The Salt Road", f"<h1>The Salt Road</h1>{listed}"))
    assert_has(reader.get(german.url(3)), [f"k{n}" for n in german.order])


def test_links_from_chapter_to_chapter_leave_the_listed_sections_between(site, reader):
    serial = Plain(site, 1, has_links=False)
    serial.order = [f"{chapter}{section}" for chapter in range(1, 9) for section in ("", "a", "b")]
    serial.titles = {
        name: f"{name[0]}{['', '.1', '.2'][at % 3]} {NAMES[at % 8 + 1]}" for at, name in enumerate(serial.order)
    }
    serial.publish()
    for one, other in [*pairwise(serial.order[::3]), *zip(serial.order[1::3], serial.order[2::3], strict=True)]:
        edit(site, serial.url(one), "Contents</a>", f"Contents</a> {link(serial.path(other), 'Next')}")
    assert_has(reader.get(serial.url("4a")), serial.marks())


def test_short_chapters_all_through_a_book_are_the_authors_way(site, reader):
    serial = Plain(site, 30)
    serial.texts = {n: prose(n, 1 if n % 6 == 0 else 12) for n in serial.order}
    serial.publish()
    assert_has(reader.get(serial.url(4)), serial.marks())
