import json
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from serialist.core.rules.codec import UnreadableRulesError, decode_rules, encode_rules
from serialist.core.rules.drafts import depict, texts_of
from serialist.core.rules.editor import Editor
from serialist.core.rules.forms import SIDES, Rules
from serialist.core.rules.locating import GivenTexts
from serialist.core.rules.model_budget import Fingerprint, ModelBudget, Start
from serialist.core.rules.projection import FAILURES, in_order, project
from serialist.core.rules.suggesting import suggest_builtin, suggest_from
from serialist.library.captures.recording import capture, captures
from serialist.library.captures.rules import editing, saving
from serialist.library.opening import open_context
from serialist.library.reading import places
from serialist.library.reading import shelf as works
from serialist.model.errors import InputError
from serialist.model.intent import Capture, Note, Place
from serialist.store import intent
from tests.core.rules.test_proposer import LAYOUTS, rows_of
from tests.support.captured_sites import FURNITURE, HOST, NOVELS, accept_all, pages_of, suggested

PIECES = ["Salt", "Road", "Chapter ", "3", "1.10", " ", " - ", " | ", ": ", "(", ")", "【", "】", "第", "話", "塩", "_"]
PIECES += [
    "Vol. ",
    "Prologue",
    "IV",
    "#",
    "e\u0301",
    "👩‍👩‍👧",
    "\u3000",
    "Read ",
    " by ",
    "²",
    "٣",
    "①",
    "\0",
    "ſ",
    "İ",
]
PARTS = [
    "series",
    "salt",
    "chapter-3",
    "7",
    "12345",
    "2020",
    "03",
    "index.html",
    "a-1",
    "%E5%A1%A9",
    "%ff",
    "chapter",
    "²",
]
titles = st.lists(st.sampled_from(PIECES), max_size=9).map("".join)
paths = st.builds(
    lambda parts, query: f"/{'/'.join(parts)}{query}",
    st.lists(st.sampled_from(PARTS), max_size=5),
    st.sampled_from(["", "", "/", "?p=3", "?story=1&part=2", "?id=4&id=5", "?12", "?a=&=b"]),
)
odd_rows = st.lists(st.tuples(titles, paths), max_size=6)


@st.composite
def sites(draw):
    rows, _ = rows_of(*draw(st.sampled_from(LAYOUTS)))
    chosen = draw(st.lists(st.sampled_from(rows + FURNITURE), max_size=9)) + draw(odd_rows)
    return tuple({page.key: page for page in pages_of(chosen or rows)}.values())


def check_depicted(suggestion, pages):
    rules = suggestion.over(Rules())
    projection = project(rules, pages, HOST)
    assert not projection.count("unsettled", *FAILURES)
    shown = [each.page for each in projection.readings if each.status == "placed"]
    editors = [Editor.open(HOST, pages, page, Rules(), 0, frozenset()).offer(suggestion, 0) for page in shown]
    editors = [editor for editor in editors if editor.rules == rules]
    assert editors
    for editor in editors:
        for side in SIDES:
            texts = texts_of(side, editor.page)
            assert "".join(chip.text for chip in editor.chips(side)) == "".join(texts)
            for field, spot in depict(rules.side(side), editor.page).items():
                marked = "".join(chip.text for chip in editor.chips(side) if chip.field == field)
                assert marked == texts[spot.part][spot.start : spot.end]
    for group in projection.groups:
        assert sum(map(len, in_order(group.readings))) == len(group.readings)
    assert decode_rules(json.loads(json.dumps(encode_rules(rules)))) == rules


@settings(max_examples=150)
@given(sites())
def test_every_built_in_suggestion_holds_and_can_be_depicted(pages):
    if suggestion := suggest_builtin(HOST, pages, Rules()):
        check_depicted(suggestion, pages)


def test_every_suggestion_from_four_texts_holds_and_can_be_depicted():
    reached = []

    @settings(max_examples=80)
    @given(sites(), st.randoms(use_true_random=True))
    def check(pages, chance):
        # Most answers give no suggestion, so each example tries until one does.
        for anchor in chance.choices(pages, k=30):
            texts = []
            for side in SIDES:
                chips = Editor.open(HOST, pages, anchor, Rules(), 0, frozenset()).chips(side)
                words = [chip.text for chip in chips if any(map(str.isalnum, chip.text))]
                texts += chance.sample(words, 2) if len(words) > 1 and chance.random() < 0.8 else ["", ""]
            if suggestion := suggest_from(GivenTexts(*texts), anchor, HOST, pages, Rules()):
                check_depicted(suggestion, pages)
                break
        reached.append(bool(suggestion))

    check()
    assert sum(reached) > len(reached) / 2


@settings(max_examples=150)
@given(sites(), st.data())
def test_any_clicks_leave_marks_that_the_rule_reads_back(pages, data):
    editor = Editor.open(HOST, pages, pages[0], Rules(), 0, frozenset())
    for _ in range(6):
        side = data.draw(st.sampled_from(SIDES))
        if chips := editor.chips(side):
            chip, action = (
                data.draw(st.sampled_from(chips)),
                data.draw(st.sampled_from(["work", "chapter", None, "split"])),
            )
            editor = editor.split(side, chip.spot) if action == "split" else editor.mark(side, chip.spot, action)
            if editor.drafts[side].has_form:
                assert depict(editor.rules.side(side), editor.page).keys() == editor.drafts[side].marks.keys()
    assert len(editor.projection.readings) == len(pages)


@given(st.data())
def test_damaged_rules_are_refused_or_usable(data):
    document = encode_rules(suggested(NOVELS))
    node = document
    while isinstance(
        node[key := data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))], dict | list
    ):
        if not node[key] or data.draw(st.integers(0, 4)) == 0:
            break
        node = node[key]
    node[key] = data.draw(st.sampled_from([None, -1, 7, "", "work", "work_chapter", "number", [], {}, [[]], True]))
    try:
        rules = decode_rules(document)
    except UnreadableRulesError:
        return
    assert len(project(rules, pages_of(NOVELS), HOST).readings) == len(NOVELS)


@given(
    st.lists(
        st.tuples(st.sampled_from(["background", "open", "request", "end", "change", "sleep"]), st.sampled_from("abc"))
    )
)
def test_one_attempt_runs_at_a_time(steps):
    ledger, running = ModelBudget(), []
    for count, (step, site) in enumerate(steps):
        if step == "end" and running:
            ledger.end(running.pop(), "answered", 1)
        elif step == "change":
            ledger.observe(site, Fingerprint("serials", count, "", ""))
        elif step == "sleep":
            ledger.deactivate()
        elif step != "end" and isinstance(decision := ledger.ask(site, step, 0), Start):
            running.append(decision.attempt)
        assert running == ([ledger.running] if ledger.running else [])


@settings(max_examples=10)
@given(sites(), st.lists(st.sampled_from(["accept", "whole", "one work", "articles", "undo"]), min_size=2, max_size=6))
def test_saving_or_undoing_loses_no_capture_note_or_position(pages, steps):
    with tempfile.TemporaryDirectory() as folder, open_context(Path(folder)) as context:
        for number, page in enumerate(pages):
            capture(context, page.url, page.title, note=f"note {number}")

        def stored():
            with context.read() as tx:
                return [intent.find(tx, kind) for kind in (Capture, Note, Place)]

        before, states = stored(), [captures(context)]
        for step in steps:
            versions = len(saving.site_detail(context, HOST).versions)
            try:
                take(context, step)
            except InputError:
                assert captures(context) == states[-1]
            if step == "undo" and len(states) > 1:
                states.pop()
                assert captures(context) == states[-1]
            elif len(saving.site_detail(context, HOST).versions) > versions:
                states.append(captures(context))
            assert stored() == before
            shelf = works.shelf(context)
            assert all(entry.position for entry in shelf)
            in_works = sum(len(places.notes(context, entry.work.id)) for entry in shelf)
            assert in_works == sum(each.visits for each in captures(context) if each.work)


def take(context, step):
    if step == "accept":
        accept_all(context)
    elif step == "undo":
        saving.undo(context, HOST)
    elif step == "articles":
        saving.set_articles(context, HOST, True)
    else:
        view = editing.open_editor(context, HOST, prefill=False)
        if step == "one work":
            editing.set_one_work(context, view.session, "All")
        elif view.title.chips:
            editing.mark(context, view.session, "title", view.title.chips[0].id, "work")
        editing.save(context, view.session, acknowledged=True)
