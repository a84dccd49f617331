import pytest

from serialist.model.errors import InputError
from serialist.model.pages import Overrides
from serialist.pages.find.comics.pictures import Usual
from serialist.pages.learning import learn_template
from serialist.pages.read import read_page
from serialist.pages.template.template import Template, check_overrides
from tests.pages.samples import SITE, items, plain, prose, read, sentences, source, themed

KEPT = "<p>And the water kept its counsel.</p><p>* * *</p><p>[You have gained {0}0 experience.]</p>"


def chapter(number):
    advert = (
        f"<p>Read the latest chapters {['first', 'early', 'free'][number % 3]} at tale-mirror{number}.com today!</p>"
    )
    return themed(number, prose(number) + advert + KEPT.format(number) + prose(number + 50))


@pytest.fixture(scope="module")
def template():
    return learn_template([chapter(number) for number in (2, 3, 4)])


def test_a_recurring_advert_goes_and_a_refrain_stays(template):
    page = read_page(chapter(9), template=template)
    assert page.fits_template
    assert (
        page.text
        == f"{plain(9)}\n\nAnd the water kept its counsel.\n\n* * *\n\n[You have gained 90 experience.]\n\n{plain(59)}"
    )
    assert "tale-mirror9" in read_page(chapter(9), template=template, overrides=Overrides(keep_repeated=True)).text


def test_both_ways_of_reading_agree(template):
    quick, thorough = (read_page(themed(7, prose(7)), template=given) for given in (template, None))
    for name in ("title", "work_title", "html", "text", "next", "previous", "language"):
        assert getattr(quick, name) == getattr(thorough, name)


def test_a_long_text_on_every_page_is_template():
    def page(number):
        return source(
            f"<div id='rules'>{prose(0, 20)}</div><h1>Chapter {number}</h1><div id='z'>{prose(number, 2)}</div>",
            f"/c/{number}",
        )

    assert read_page(page(5), template=learn_template([page(1), page(2), page(3)])).text == plain(5, 2)


def test_a_redesign_is_noticed_and_still_read(template):
    page = read_page(source(f"<main><h1>Chapter 2</h1><div class='leaf'>{prose()}</div></main>"), template=template)
    assert (page.fits_template, page.text) == (False, plain())


def test_one_page_teaches_nothing():
    assert learn_template([chapter(2), chapter(2)]) is None


def test_layouts_are_stored(template):
    stored = template.to_json()
    assert Template.from_json(stored) == template
    for damaged in ("", "[]", stored.replace('"version": 2', '"version": 99'), stored.replace("div.leaf", "<<")):
        assert Template.from_json(damaged) is None


def test_a_bad_selector_is_named():
    with pytest.raises(InputError, match="'div\\[' is not a CSS selector"):
        check_overrides(Overrides(drop=("div[",)))


OBSTACLES = [
    ("bot_check", "<p>Please verify that you are human to continue.</p><div class='g-recaptcha'></div>", ""),
    ("bot_check", "<h2>One more step</h2><p>Checking your browser before you go on. This takes a few seconds.</p>", ""),
    ("bot_check", "<p>We saw suspicious traffic. Tick the box for a quick security test.</p>", ""),
    ("paywall", f"{prose(1, 2)}<p>Want the rest? Supporters on any paid tier get it today.</p>", ""),
    ("bot_check", "<p>请完成人机验证后继续访问。</p>", ""),
    ("error_page", "<p>Sorry, this chapter could not be loaded. Please try again later.</p>", ""),
    ("login", "<p>You must be logged in to read this chapter.</p>", ""),
    ("login", "<form><label>Name</label><input><label>Password</label><input type='password'></form>", ""),
    ("paywall", f"{prose(1, 2)}<p>This chapter is for patrons only. <a href='/join'>Join</a></p>", ""),
    ("paywall", prose(1, 3), "<div><p>Subscribe to continue reading.</p></div>"),
    ("paywall", prose(1, 3), "<div class='paywall'><a href='/coins'>Top up</a></div>"),
    ("paywall", f"{prose(1, 20)}<div class='subscribe'><button>Unlock this chapter</button></div>", ""),
]
CHAPTERS = [
    "<p>It rained.</p>",
    "<p>“Verify that you are human,” said the gate. Odile could not.</p>",
    "<p>The screen said access denied, so she went home.</p>",
    f"{prose()}<p>“This chapter is locked,” the librarian said.</p>",
    f"{prose()}<p>Subscribe to read the next chapter early!</p>",
    f"{prose(1, 50)}<p>Subscribe to keep reading tales like these.</p>",
    f"<p>Please verify that you are human.</p>{prose()}",
    f"{prose(1, 2)}<p>Log in to leave a comment.</p>",
]


@pytest.mark.parametrize("learned", [False, True])
@pytest.mark.parametrize(("obstacle", "story", "after"), OBSTACLES)
def test_an_obstacle_in_the_sites_template(template, learned, obstacle, story, after):
    page = read_page(themed(5, story, after), template=template if learned else None)
    assert (page.kind, page.obstacle, page.text) == ("blocked", obstacle, "")


@pytest.mark.parametrize("learned", [False, True])
@pytest.mark.parametrize("story", CHAPTERS)
def test_a_story_may_be_short_or_mention_obstacles(template, learned, story):
    assert read_page(themed(5, story), template=template if learned else None).kind == "chapter"


def test_comments_are_no_stand_in_for_a_story_that_a_script_writes():
    page = read_page(
        themed(2, "<div id='chapter-content'><script src='2.js'></script></div>", f"<div>{prose(1, 2)}</div>")
    )
    assert page.obstacle == "script_shell"


def test_an_empty_shell():
    assert (
        read('<div id="root"></div><noscript>Enable JavaScript.</noscript><script src="a.js"></script>').obstacle
        == "script_shell"
    )


def halves(number):
    return prose(number, 7), f"<p>{sentences(number)[7]}</p>"


CHANGES = {
    "a stray end tag": lambda: themed(9, "</div>".join(halves(9))),
    "a second block": lambda: themed(9, halves(9)[0], f'<div class="more">{halves(9)[1]}</div>'),
    "the same block twice": lambda: themed(9, halves(9)[0], f'<div class="leaf">{halves(9)[1]}</div>'),
    "an emptied block": lambda: themed(9, "", f'<div class="sheet">{prose(9)}</div>'),
    "new remarks": lambda: themed(9, prose(9), f"<div><h3>2 comments</h3>{prose(3, 20)}</div>"),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_page_that_differs_from_its_siblings_loses_nothing(template, change):
    page = read_page(change(), template=template)
    assert (page.text, page.doubts) == (plain(9), ())


def test_a_page_like_its_siblings_is_not_read_in_full():
    def page(number):
        remarks = f"<div><div class='comments'>{prose(number, number)}</div></div>"
        return themed(number, prose(number), f"<div class='when'>Day {number**3}</div>{remarks}")

    read = read_page(page(30), template=learn_template([page(2), page(3), page(4)]))
    assert (read.fits_template, read.links, read.text) == (True, (), plain(30))


@pytest.mark.parametrize(
    "spoiled", [themed(5, "<p>Luku tulossa pian.</p>"), themed(5, "</div>".join(halves(5))), source("<p>Oh dear")]
)
@pytest.mark.parametrize("sound", [(2, 3), (2, 3, 4, 6)])
def test_one_bad_sample_spoils_nothing(spoiled, sound):
    learned = learn_template([spoiled, *(themed(number, prose(number)) for number in sound)])
    assert learned.body == "div.leaf"
    assert read_page(CHANGES["a stray end tag"](), template=learned).text == plain(9)


@pytest.mark.parametrize(
    ("line", "is_kept"),
    [
        ('<div class="vink">Kiitos käynnistä ja tervetuloa takaisin.</div>', False),
        ('<p>Kerro virheestä <a href="/virhe">täällä</a>, kiitos paljon.</p>', False),
        ("<p>Lisää kirjanmerkki</p>", False),
        ("<p>And the water kept its counsel.</p>", True),
        ('<p class="refrain"><i>and the water kept its counsel</i></p>', True),
        ("<p>[Quest log closed]</p>", True),
    ],
)
@pytest.mark.parametrize("row", ["{0}{1}", "{1}{0}"])
def test_a_line_at_every_chapters_edge(line, is_kept, row):
    pages = [themed(number, row.format(line, prose(number))) for number in (2, 3, 4, 9)]
    learned = learn_template(pages[:3])
    assert (read_page(pages[3], template=learned).text != plain(9)) == is_kept
    assert read_page(pages[3], template=learned, overrides=Overrides(keep_repeated=True)).text != plain(9)


def test_a_template_of_the_first_version_still_reads():
    stored = (
        '{"adverts": ["Read it first at tale-mirror.com today!"], "affixes": ["tales"], "body": "div.leaf", "contents":'
        ' [], "frames": ["div.wrap"], "heading": "h1", "is_comic": false, "language": "en", "thread_starter": "odile",'
        ' "version": 1, "work_title": "The Weir"}'
    )
    old = Template.from_json(stored)
    assert (old.thread_starter, old.affixes) == ("odile", ("tales",))
    page = read_page(themed(9, f"{prose(9)}<p>Read it first at tale-mirror.com today!</p>"), template=old)
    assert (page.fits_template, page.text) == (True, plain(9))
    assert read_page(CHANGES["a stray end tag"](), template=old).text == plain(9)


def test_a_long_menu_is_searched_when_the_rest_of_the_page_lacks_a_link():
    def page(number, more=""):
        menu = items(range(20), '<li><a href="/shelf-{0}/">Shelf {0}</a></li>')
        onward = "" if more else f'<a href="/c/{number + 1}">Next chapter</a>'
        links = f'<p><a href="/c/{number - 1}">Previous chapter</a> {onward}</p>'
        story = f"<h1>Chapter {number}</h1><div id='z'>{prose(number)}</div>"
        return source(f"<ul>{menu}{more}</ul>{story}{links}", f"/c/{number}")

    learned = learn_template([page(2), page(4)])
    assert learned.idle == ("<ul>",)
    changed = read_page(page(3, '<li><a href="/c/x">Next chapter</a></li>'), template=learned)
    assert (changed.next, changed.text) == (f"{SITE}/c/x", plain(3))


MENU = '<ul class="menu">' + items(range(20), '<li><a href="/shelf-{0}/">Shelf {0}</a></li>') + "</ul>"


@pytest.mark.parametrize(
    ("story", "menu"),
    [
        (prose(9) + MENU.replace("Shelf", "Rule"), ""),
        (f'{prose(9)}<p class="x">Decoy.</p>', MENU.replace("</ul>", "<style>.x{display:none}</style></ul>")),
        (f'{prose(9)}<p>Eels<a href="#e">1</a></p>', MENU.replace("</ul>", '<li id="e">Long fish.</ul>')),
    ],
    ids=["its tag is in the story", "it has a style", "it has a note"],
)
def test_an_idle_region_is_never_emptied_of_what_the_story_needs(story, menu):
    learned = learn_template([themed(number, prose(number), MENU) for number in (2, 4, 6)])
    assert learned.idle == ('<ul class="menu">',)
    page = themed(9, story, menu)
    assert read_page(page, template=learned).text == read_page(page).text


def test_a_comics_template_is_stored_with_its_pictures():
    template = Template(is_comic=True, pictures=Usual(frozenset({1, 2}), frozenset({3})))
    assert Template.from_json(template.to_json()) == template
