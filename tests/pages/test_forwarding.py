import pytest

from serialist.model.pages import Source
from serialist.pages.learning import learn_template
from serialist.pages.read import read_page
from tests.pages.samples import SITE, prose, read, themed

TEXT = f"{SITE}/pages/w-2"
NEWS = "<p>Late again, because the boiler broke and took my evenings with it. Thank you for waiting.</p>"


def post(story, title="Chapter 2: Mud"):
    bar = '<nav><a href="/weir/chapter-1">Previous</a> <a href="/weir/chapter-3">Next</a></nav>'
    return read(f'<a href="/">Tales</a><main><h1>{title}</h1><div class="entry">{story}</div>{bar}</main>', title=title)


@pytest.mark.parametrize(
    "head",
    [
        '<meta http-equiv="refresh" content="0;URL=/pages/w-2">',
        """<meta http-equiv="Refresh" content="5; url='../pages/w-2'">""",
        "<script>location.href = '/pages/w-2';</script>",
        '<script>setTimeout(function () { window.location.assign("/pages/w-2") }, 3000)</script>',
        '<script>var to = "\\/pages\\/w-2"; document.location = to;</script>',
        '<script>location.replace("/pages/w-2" + location.hash)</script>',
    ],
)
def test_a_refresh_or_a_script_forwards(head):
    page = read("<p>One moment.</p>", head=head)
    assert (page.kind, page.forwards_to) == ("other", TEXT)


@pytest.mark.parametrize(
    ("head", "body"),
    [
        ('<meta http-equiv="refresh" content="300">', "<p>Wait.</p>"),
        ('<meta http-equiv="refresh" content="600; url=/pages/w-2">', "<p>Wait.</p>"),
        ('<meta http-equiv="refresh" content="3; url=/">', "<p>No such page.</p>"),
        ('<meta http-equiv="refresh" content="3; url=?checked=1">', "<p>Checking.</p>"),
        ('<noscript><meta http-equiv="refresh" content="0; url=/plain"></noscript>', "<div id=app></div>"),
        ("<script>onkeydown = () => location.href = '/pages/w-2'</script>", "<p>A short poem.</p>"),
        ("<script>if (screen.width < 500) location.href = '/m/2'</script>", "<p>A short poem.</p>"),
        ("<script>location.href = '/pages/w-2'</script>", prose()),
    ],
)
def test_other_refreshes_and_scripts_do_not(head, body):
    assert read(body, head=head).forwards_to is None


@pytest.mark.parametrize(
    ("link", "url"),
    [
        ('<p><a href="/pages/w-2">Chapter 2</a></p>', TEXT),
        ('<p><a href="/pages/w-2">Read chapter 2 »</a></p>', TEXT),
        ('<p>You can read it <a href="/p/x">here</a>.</p>', f"{SITE}/p/x"),
        ('<p><a href="/p/x">点击阅读</a></p>', f"{SITE}/p/x"),
        (
            '<p><a href="/p/x">Lisez le chapitre 2</a></p><p><a href="https://tips.example/me">Support me</a></p>',
            f"{SITE}/p/x",
        ),
        ('<p><a href="/pages/w-2">დააჭირეთ</a></p>', TEXT),
        ('<a href="/pages/w-2"><img src="/button.png" alt="Read now"></a>', TEXT),
        ('<p><a href="https://friend.example/2031/mud">Chapter 2: Mud</a></p>', "https://friend.example/2031/mud"),
    ],
)
def test_an_announcement_forwards_to_its_chapter(link, url):
    page = post(NEWS + link)
    assert (page.kind, page.forwards_to, page.next) == ("other", url, f"{SITE}/weir/chapter-3")


@pytest.mark.parametrize(
    "story",
    [
        prose() + '<p><a href="/pages/w-2">Read chapter 2 here</a></p>',
        prose(1, 2) + '<p>She found it in <a href="/lore/weir">the old survey</a>.</p>',
        prose(1, 2) + '<p><a href="/songs/2">Listen to the song</a></p>',
        prose(1, 2) + '<p><a href="https://tips.example/me">Read ahead here</a></p>',
        prose(1, 2) + '<p><a href="/board/2">Discuss chapter 2</a></p>',
        prose(1, 2) + '<p><a href="/weir/chapter-3">Click here to read Chapter 3</a></p>',
        '<p>The geese left.</p><p><a href="/weir/chapter-3">Continue reading</a></p>',
        '<p>Under construction.</p><p><a href="/read/me">Go back and read the rest</a></p>',
        NEWS + '<p>Meanwhile, <a href="/p/y">read chapter 1</a> again.</p>',
        NEWS + '<p><a href="/p/a">Chapter 2, first half</a></p><p><a href="/p/b">Chapter 2, second half</a></p>',
    ],
)
def test_a_chapter_that_holds_a_link_does_not(story):
    assert post(story).forwards_to is None


def test_announcements_forward_when_they_were_the_templates_samples():
    def announcement(number):
        return themed(number, f'{prose(number, 2)}<p><a href="/pages/w-{number}">Read Chapter {number}</a></p>')

    template = learn_template([announcement(number) for number in (3, 4, 5)])
    assert read_page(announcement(2), template=template).forwards_to == TEXT


@pytest.mark.parametrize(("path", "frame"), [("/weir/", "side.html"), ("/weir/two.html", "t2.html")])
def test_a_frameset_stands_for_its_menu_or_its_text(path, frame):
    markup = (
        b'<title>Weir</title><frameset><frame name="menu" src="side.html"><frame name="b" src="t2.html"></frameset>'
    )
    page = read_page(Source(SITE + path, markup))
    assert (page.forwards_to, page.contents[0]) == (f"{SITE}/weir/{frame}", f"{SITE}/weir/side.html")


def test_an_announcement_in_a_blogs_theme_with_no_number_in_its_title():
    comments = "".join(f'<li class="comment"><a href="/u/{n}">Reader {n}</a>{prose(n, 2)}</li>' for n in range(6))
    body = f"""<header><nav><a href="/">Tales</a> <a href="/about">About</a></nav></header><main><article>
    <h1>A new chapter at last</h1><div class="entry-meta">by <a href="/author/ann">Ann</a></div>
    <div class="entry-content">{NEWS}<p><a href="/pages/w-2">The Weir, Chapter 2</a></p>
    <div class="share-bar"><a href="https://birds.example/post">Post</a></div></div></article>
    <nav class="post-navigation"><a rel="prev" href="/2031/01/older">Older news</a></nav>
    <ol id="comments">{comments}</ol></main>"""
    assert read(body, "/2031/02/at-last", "A new chapter at last | Tales").forwards_to == TEXT


def test_a_short_unnumbered_page_that_links_a_chapter_is_kept():
    assert post('<p>Rain on the weir.</p><p><a href="/p/x">Chapter 5</a></p>', "Epigraph").forwards_to is None


@pytest.mark.parametrize("story", ["<div>{}</div>", "<br>{}"])
def test_a_short_page_is_not_forwarded_to_the_links_above_it(story):
    trail = '<div><a href="/">Tales</a> &gt; <a href="/kind/2/">Pastoral</a> &gt; <a href="/weir/">The Weir</a></div>'
    page = read(f"{trail}<h1>Chapter 2</h1>" + story.format("She could read the river, and it said nothing new."))
    assert page.forwards_to is None


@pytest.mark.parametrize(
    "link", ['<a href="/books/2"><i class="icon-list"></i></a>', '<a href="/books/2">Read volume 2 from here</a>']
)
def test_a_comics_chapter_with_one_link_is_not_forwarded(link):
    art = "".join(f'<img src="/art/2/{number}.jpg" width="800" height="1200">' for number in range(1, 9))
    page = post(f'<p>{link}</p></div><div id="comic">{art}')
    assert (page.kind, page.forwards_to, len(page.images)) == ("chapter", None, 8)


def test_a_chapter_that_only_lists_its_sections_forwards_nowhere():
    sections = '<a href="s1">2.1. Nets</a><br><a href="s2">2.2. Weirs</a><br><a href="s2#eels">2.2.1. Eels</a>'
    assert read(f'<h1>Chapter 2. Fishing</h1><div>{sections}</div><a rel="next" href="s1">Next</a>').forwards_to is None
