"""Whether something stands in the place of the chapter, and whether its text stops short."""

OBSTACLE = {
    # For the page being what it seems. The lengths add up.
    "is_what_it_seems": 2.0,
    "has_its_own_list": 9.0,
    "has_a_likely_list": 5.0,
    "has_a_list_aside": 1.0,
    "is_a_comic": 3.0,
    "longer_than_250": 1.5,
    "longer_than_400": 1.0,
    "longer_than_900": 2.5,
    "longer_than_1500": 1.5,
    "longer_than_3000": 2.0,
    "longer_than_5000": 2.0,
    # For an obstacle: its wording.
    "titled_so": 3.2,
    "says_so": 2.0,
    "says_little_else": 6.0,
    "words_of_such_a_notice": 1.2,
    "says_so_where_the_story_stops": 11.5,
    "speaks_of_this_chapter": 2.5,
    "offers_the_rest": 9.5,
    # Its markup.
    "challenge": 2.8,
    "refreshes_itself": 1.0,
    "gate_element": 9.5,
    "not_free": 3.0,
    "password_form": 3.0,
    "form_under_the_title": 7.0,
    "sign_in_address": 7.0,
    "form_beside_a_chapter": -7.0,
    "age_control": 2.5,
    "age_question": 5.0,
    "empty_mount": 2.5,
    "empty_place_in_a_chapter": 3.0,
    "empty_box": 2.1,
    "has_no_text": 2.4,
    "links_of_its_own": -2.6,
    "private_letters": 20.0,
    "words_without_vowels": 20.0,
    "shuffled_paragraphs": 20.0,
}

# The text is doubted when these add up to more than 0.
CUT_SHORT = {
    "any_text": -3.0,
    "ends_in_an_ellipsis": 1.5,
    "ends_in_a_mark_of_omission": 3.5,
    "ends_in_mid_sentence": 1.5,
    "read_more": 1.9,
    "fades_out": 1.9,
    "not_free": 2.5,
    "very_short": 0.7,
    "short": 1.0,
    "long": -1.5,
    "goes_on_overleaf": -6.0,
}
