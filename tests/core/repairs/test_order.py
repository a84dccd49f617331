from hypothesis import given
from hypothesis import strategies as st

from serialist.core.repairs.order import Move, reorder, superseded, volumes_after_moves

NAMES = st.sampled_from("abcdefg")
ORDERS = st.lists(NAMES, unique=True)
MOVES = st.lists(st.builds(Move, NAMES, st.none() | NAMES), max_size=12)


@given(ORDERS, MOVES)
def test_moves_do_what_they_would_do_to_a_pile_of_paper(order, moves):
    pile = list(order)
    for chapter, after in moves:
        if chapter != after and chapter in pile and after in (None, *pile):
            pile.remove(chapter)
            pile.insert(pile.index(after) + 1 if after else 0, chapter)
    assert reorder(order, moves) == pile


@given(ORDERS, MOVES, st.integers(0, 7))
def test_a_new_chapter_changes_no_other_chapters_order(order, moves, at):
    grown = reorder([*order[:at], "new", *order[at:]], moves)
    assert [chapter for chapter in grown if chapter != "new"] == reorder(order, moves)


@given(st.permutations("abcdefg"), MOVES)
def test_superseded_moves_make_no_difference_whatever_the_sites_order(order, moves):
    moves = [move for move in moves if move.chapter != move.after]
    useless = superseded(moves)
    assert reorder(order, [move for index, move in enumerate(moves) if index not in useless]) == reorder(order, moves)


def test_moving_one_chapter_about_leaves_one_move():
    assert superseded([Move("a", "b"), Move("c", None), Move("a", "d"), Move("a", None)]) == {0, 2}


def test_a_moved_chapter_joins_the_volume_where_it_lands():
    def volumes(text):
        """A letter for each chapter's volume, in capitals if it was moved; X for none."""
        listed = [(str(index), None if letter in "xX" else letter.lower()) for index, letter in enumerate(text)]
        moved = {str(index) for index, letter in enumerate(text) if letter.isupper()}
        return "".join(volume or "x" for volume in volumes_after_moves(listed, moved))

    cases = {"aBab": "aaab", "aBb": "abb", "Baab": "aaab", "BBaa": "bbaa", "aXa": "aaa", "aXb": "axb", "abA": "abb"}
    assert {text: volumes(text) for text in cases} == cases
