from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from serialist.library.reading import places
from serialist.library.reading.search import search, update_index
from serialist.library.works import trash
from serialist.model.search import Query, Snippet, terms_of
from tests.support.stocked_library import Stock

BODIES = [
    "<p>The <em>Ferry</em>man left the café.</p><p>Salt &amp; rope.</p>",
    "<p>林动走进了青阳镇，看见一条龙。</p>",
    "<p><ruby>魔法<rt>まほう</rt></ruby>使いはＡＩとｶﾀﾅを見た。</p>",
    '<p>Rope, then salt. Ёлка. 마법사가 왔다.<img src="https://a.example/a.png" title="a > hovering joke"/></p>',
]
QUERIES = {
    "FERRYMAN cafe": [1],
    "ferry": [],
    "salt rope": [1, 4],
    '"salt rope"': [1],
    "龙": [2],
    "青阳": [2],
    "走进了青阳镇": [2],
    "阳青": [],
    "镇看": [],
    "魔法使い": [3],
    "カタナ ai": [3],
    "елка 마법사": [4],
    "hovering": [4],
    "em": [],
    "rope* (NOT 'x'; --": [],
    "chapter 2": [2],
}


def found(context, query, *arguments, **options):
    return [int(hit.title.split()[-1]) for hit in search(context, query, *arguments, **options)]


def test_words_phrases_and_unspaced_scripts(any_context):
    Stock(any_context, BODIES)
    assert {query: found(any_context, query) for query in QUERIES} == QUERIES
    assert found(any_context, "chapter", limit=2, offset=1) == [2, 3]


def test_the_index_follows_edits_and_removals(any_context):
    stock, other = Stock(any_context, BODIES), Stock(any_context, ["<p>Rope.</p>"], "Other", "other")
    assert found(any_context, "rope", "other") == [1]
    assert (update_index(any_context), update_index(any_context)) == (4, 0)
    stock.edit(1, "<p>Twine.</p>")
    trash.remove(any_context, [other.id])
    assert (found(any_context, "rope"), found(any_context, "twine")) == ([4], [1])


def test_notes_are_found_by_their_writer_alone(any_context):
    stock = Stock(any_context, BODIES)
    places.add_note(any_context, stock.url(2), "这条龙 is a guess")
    assert [(hit.kind, hit.title) for hit in search(any_context, "龙")] == [
        ("note", "Chapter 2"),
        ("chapter", "Chapter 2"),
    ]
    assert search(any_context.acting_as(replace(any_context.actor, user="another")), "guess") == []
    assert search(any_context.acting_as(replace(any_context.actor, project="another")), "龙") == []


def test_the_command(cli, context):
    stock = Stock(context, BODIES)
    [hit] = cli("search", "cafe", "--json").json
    assert (hit["work"], hit["url"]) == (stock.id, stock.url(1))
    assert "left the café. Salt & rope." in cli("search", "cafe").out
    assert cli("search", "?!").status == 2


def test_a_snippet_shows_the_text_as_written():
    assert Query("cafe").find("Straße… ﬁne Café, yes") == Snippet("Straße… ﬁne ", "Café", ", yes")


@given(
    st.text("ab É龙青か。", max_size=12), st.text('ab É龙青か"', min_size=1, max_size=4).filter(lambda q: q.strip(' "'))
)
def test_the_index_never_hides_a_match(text, words):
    query = Query(words)
    assert query.find(text) is None or set(query.terms) <= terms_of(text)
