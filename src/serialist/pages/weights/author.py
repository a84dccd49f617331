"""What speaks for a text being the author's name. One that scores under 0 is not given."""

WEIGHTS = {
    "stated_for_the_work": 7.0,
    "stated_in_data": 3.0,
    "stated_for_the_page": 2.0,
    "after_the_word_author": 4.5,
    "after_a_menu_word": -3.0,
    "after_by": 2.6,
    "after_posted_by": 0.8,
    "owns_the_site": 0.6,
    "after_copyright": 0.3,
    "marked_as_the_author": 2.5,
    "links_to_a_profile": 0.5,
    "named_in_tab": 2.0,
    "named_in_summary": 1.0,
    "piece_of_tab": 0.7,
    "near_the_heading": 2.0,
    "outside_menus": 0.2,
    "one_of_many": -2.0,
    "not_the_first": -1.0,
    "site_name": -2.0,
    "is_the_works_title": -4.0,
    "like_a_host": -2.5,
    "no_name": -15.0,
    "like_a_sentence": -5.0,
    "like_a_number": -8.0,
}
ACROSS_PAGES = {"score_on_chapters": 1.0, "score_on_contents": 1.2, "is_the_works_title": -6.0}
