"""What stands in a chapter's place, in other words and markup than `test_template` has."""

import codecs

import pytest

from serialist.pages.learning import learn_template
from serialist.pages.read import read_page
from tests.pages.samples import SITE, items, prose, read, sentences, themed

SCRIPT = '<script src="/reader.js"></script>'
ORDER = (3, 0, 6, 1, 7, 4, 2, 5)
OTHERS = ("moon", "kiln", "ferry", "hive", "quarry", "loom")
PANEL = f"<div><h3>Also here</h3><ul>{items(OTHERS, '<li><a href=/{0}/>The {0}</a></li>')}</ul></div>"
FORM = '<form method="post"><input name="u"><input type="password" name="p"><button>OK</button></form>'


def ciphered(swap):
    return "".join(f"<p>{swap(line)}</p>" for line in sentences(1, 20))


OBSTACLES = [
    ("age_gate", "<p>Are you over 18?</p><button>Yes</button> <button>No</button>"),
    (
        "age_gate",
        "<p>This tale is rated for mature readers. Please confirm that you are of age before you proceed.</p>",
    ),
    ("age_gate", "<p>Some scenes ahead are not suitable for minors. You must be at least 21 to go on.</p>"),
    ("age_gate", "<p>Este relato es solo para mayores de edad.</p><a href='/si'>Entrar</a>"),
    ("age_gate", "<p>あなたは18歳以上ですか？</p><a href='/yes'>はい</a>"),
    ("age_gate", "<p>Вам уже есть 18 лет?</p><button>Да</button>"),
    ("age_gate", "<p>Tämä sisältö on vain aikuisille.</p><a href='?view_adult=true'>Jatka</a>"),
    ("age_gate", f"<p>This work may have adult content.</p><a href='?adult=1'>Proceed</a>{prose(1, 5)}"),
    ("placeholder", "<p>Coming soon!</p>"),
    ("placeholder", "<p>This chapter hasn't been written yet.</p>"),
    ("placeholder", "<p>The translator is working on it. Thanks for your patience, it should be up shortly.</p>"),
    ("placeholder", "<p>Nothing to see so far. Check back next week!</p>"),
    ("placeholder", "<p>章节正在手打中，请稍后刷新。</p>"),
    ("placeholder", "<p>Ce chapitre n'est pas encore disponible.</p>"),
    ("placeholder", "<p>Dieses Kapitel wird gerade übersetzt.</p>"),
    ("placeholder", "<p>Глава ещё не переведена.</p>"),
    ("error_page", "<p>This chapter has been removed by its author.</p>"),
    ("error_page", "<p>Sayfa bulunamadı.</p>"),
    ("error_page", "<p>Sorry, our server hiccuped. Please reload.</p>"),
    ("login", "<p>Accedi per leggere il capitolo.</p>"),
    ("login", "<p>Members only. Please sign in with your account.</p>"),
    ("paywall", f"{prose(1, 2)}<div class='chapter-gate'><a href='/osta'>Osta luku</a></div>"),
    ("paywall", f"{prose(1, 2)}<p>Odblokuj ten rozdział za 5 monet.</p>"),
    ("scrambled", ciphered(lambda line: codecs.encode(line, "rot13"))),
    ("scrambled", ciphered(lambda line: "".join(chr(0xE000 + ord(c)) if c in "etaoins" else c for c in line))),
    ("scrambled", "".join(f'<p data-at="{n}">{sentences(1)[n]}</p>' for n in ORDER) + SCRIPT),
    (
        "scrambled",
        f"{prose()}<script>var b=document.querySelector('.leaf'),k=[...b.children];"
        f"{list(ORDER)}.forEach(i=>b.appendChild(k[i]))</script>",
    ),
    ("script_shell", f"<p>Wird geladen…</p>{SCRIPT}"),
]
CHAPTERS = [
    "<p>Winter was coming soon.</p>",
    "<p>“Are you over 18?” the innkeeper asked.</p><p>Odile was not.</p>",
    "<p>You wait. The letter has not come yet, and you know that it will not.</p>",
    "<p>The last page of the diary was not written yet. She closed it.</p>",
    "<p>Frost on the weir.<br>Seven geese.<br>Nobody home.</p>",
    f"<p>Warning: this chapter contains mature themes.</p>{prose(1, 4)}",
    f"{prose(1, 2)}<p>Next chapter coming soon!</p>",
    f"{prose(1, 3)}<p>Check back soon for more.</p>",
    f"{prose()}<div class='modal'><p>Are you over 18?</p><a href='?adult=1'>Yes</a></div>",
    f"{prose()}<p>“Zzzt grrrk pffft,” went the bell.</p><p>\uf8ff</p>",
    "<p>Čtvrt hrsti zrn, prst skrz krk, řekl mlynář.</p>"
    + "<p>Potom dlouho sedal u vody a nikdo ho tam nehledal.</p>" * 9,
    "".join(f'<p data-at="{n}">{line}</p>' for n, line in enumerate(sentences(1))) + SCRIPT,
    f"<p>It rained.</p>{SCRIPT}<div class='content'></div>",
]


@pytest.fixture(scope="module", params=["alone", "by template"])
def template(request):
    return learn_template([themed(n, prose(n)) for n in (2, 3, 4)]) if request.param != "alone" else None


@pytest.mark.parametrize(("obstacle", "story"), OBSTACLES, ids=range(len(OBSTACLES)))
def test_an_obstacle_keeps_its_title_and_neighbours_and_no_text(template, obstacle, story):
    page = read_page(themed(5, story), template=template)
    assert (page.kind, page.obstacle, page.text) == ("blocked", obstacle, "")
    assert (page.title, page.next) == ("Chapter 5: Stage 5", f"{SITE}/weir/chapter-6")


@pytest.mark.parametrize("story", CHAPTERS, ids=range(len(CHAPTERS)))
def test_a_chapter_that_is_only_like_one(template, story):
    page = read_page(themed(5, story), template=template)
    assert (page.kind, page.doubts) == ("chapter", ())


@pytest.mark.parametrize("beside", ["", PANEL, f"<div>{prose(1, 14)}</div>", f"<footer>{prose(1, 14)}</footer>"])
@pytest.mark.parametrize(("title", "path"), [("Log in", "/gate"), ("Kirjaudu", "/portti"), ("", "/users/sign_in")])
def test_a_sign_in_page_is_neither_a_chapter_nor_a_list(beside, title, path):
    page = read(f"<a href='/'>Tales</a><div><h2>{title}</h2>{FORM}</div>{beside}", path, f"{title} | Tales")
    assert (page.kind, page.obstacle, page.listings) == ("blocked", "login", ())
    assert page.links[0].url == f"{SITE}/"


@pytest.mark.parametrize("box", ["<header>{}</header>", "<aside>{}</aside>", "<div class='modal'>{}</div>"])
def test_a_form_beside_a_short_chapter_is_no_wall(box):
    assert read_page(themed(5, prose(1, 1), box.format(f"<h2>Log in</h2>{FORM}"))).kind == "chapter"


def test_an_error_page_with_the_books_sidebar():
    page = read(f"<nav>{items(range(9))}</nav><main><h1>404</h1><p>Page not found.</p></main>", "/weir/x", "404")
    assert (page.obstacle, page.listings) == ("error_page", ())


LINKS = '<p><a href="/weir/mill">The mill</a> <a href="/weir/ford">The ford</a></p>'


def test_a_chapter_whose_place_is_empty_is_a_shell_whatever_stands_around_it():
    page = read(f'{LINKS}<h1>Chapter 2</h1><div id="storyText"></div><div>Larger type</div>{SCRIPT}')
    assert page.obstacle == "script_shell"


def test_a_page_of_a_few_links_is_no_shell():
    assert (
        read(f"<h1>Rivers</h1>{LINKS}<noscript>Enable JavaScript.</noscript>{SCRIPT}", "/t", "Rivers").kind == "other"
    )
