"""Which link leads to the next or the previous chapter, which way round a theme has them, and whether one is a part."""

CLUES = {
    # Its words.
    "label_names_chapter": 10.0,
    "label_names_chapter_and_title": 9.0,
    "label_names_contents": 9.0,
    "label": 8.0,
    "label_before_title": 6.0,
    "label_mentions_contents": 6.0,
    "label_within_sentence": 5.0,
    "label_urges_on": 5.0,
    "label_names_archive": 5.0,
    "caption": 7.0,
    "arrow": 4.0,
    "double_arrow": 3.0,
    "arrow_beside_number": 3.0,
    # Its markup.
    "rel": 7.0,
    "link_in_head": 6.0,
    "name": 5.0,
    "loose_name": 4.0,
    "access_key": 4.0,
    "arrow_icon": 3.0,
    # Elsewhere on the page.
    "dropdown": 5.0,
    "script_variable": 5.0,
    "key_handler": 5.0,
    "json": 4.5,
    # These need the support of a title or an address.
    "place_in_pager": 2.0,
    "place_in_list": 2.0,
    "arrow_beside_words": 2.0,
    "label_has_the_word": 0.5,
    "flanks_contents_link": 2.0,
    "label_says_continue": 2.5,
    "place_in_marked_bar": 1.0,
    "place_in_bar": 0.5,
    "picture_link": 0.5,
    "plain_link": -1.3,
    "number": 0.0,
}
"""What told a control's direction. A target counts the strongest clue of its controls."""

WEIGHTS = CLUES | {
    "only_described": -1.0,
    "agreeing_clues": 1.0,
    "has_opposite": 1.5,
    "above_and_below": 0.5,
    # Where it stands.
    "in_comments_or_widget": -6.0,
    "in_side_panel": -2.0,
    "hidden": -3.0,
    "one_of_many": -2.5,
    # Where it leads.
    "title_is_adjacent": 4.0,
    "title_names_chapter": 1.0,
    "title_is_elsewhere": -1.5,
    "address_is_adjacent": 1.5,
    "address_counts_chapters": 2.3,
    "address_goes_this_way": 1.3,
    "address_has_same_pattern": 0.7,
    "address_in_same_folder": 0.8,
    "goes_the_other_way": -4.0,
    "address_at_other_depth": -2.0,
    "address_starts_over": -8.0,
    "off_site": -4.0,
    "is_site_page": -4.0,
    "is_an_end": -1.0,
    "pages_the_front_page": -12.0,
    "leads_out": -30.0,
    # There is no such chapter.
    "none": 2.5,
    "switched_off": 5.0,
}

ORDER_WEIGHTS = {
    # The links are as they are labelled.
    "as_labelled": 1.0,
    "label_says_chapter": 7.0,
    "label_is_bare": 6.0,
    "titles_agree": 6.0,
    "dates_agree": 2.5,
    "addresses_agree": 4.0,
    # They are the other way round, as in a theme whose "previous" is the newer post.
    "titles_disagree": 6.0,
    "dates_disagree": 2.5,
    "addresses_disagree": 1.5,
    "arrows_in_right_to_left_page": 0.7,
}

PART_WEIGHTS = {
    # It leads to another chapter.
    "another_chapter": 3.0,
    "labelled_as_chapter": 8.0,
    "number_may_be_an_id": 3.0,
    # It leads to another page of this one.
    "underscore_after_id": 12.0,
    "title_counts_pages": 4.0,
    "first_page_has_no_number": 2.0,
    "labelled_as_page": 2.0,
    "address_numbers_chapter_too": 2.0,
    "chapter_link_leads_elsewhere": 2.0,
}
