"""What speaks for a picture being the comic, and for a page being a comic's."""

# What is wrong with a picture itself, wherever it stands. These also decide which of a row of pictures belong.
FLAWS = {
    "named_as_an_ornament": -6.0,
    "named_as_a_banner": -2.0,
    "described_as_an_ornament": -4.0,
    "file_named_as_an_ornament": -5.0,
    "filed_with_the_theme": -4.0,
    "drawing": -2.0,
    "tiny": -8.0,
    "long_and_low": -2.0,
    "next_button": -5.0,
    "leads_elsewhere": -6.0,
    "leads_from_the_home_page": -1.5,
    "in_clutter": -4.0,
    "in_the_masthead": -4.0,
}
PICTURE = FLAWS | {
    "named_as_a_comic": 5.0,
    "named_as_a_reader": 1.0,
    "described_as_a_page": 1.5,
    "described_by_the_title": 1.0,
    "has_title_text": 1.0,
    "filed_as_a_comic": 2.0,
    "file_named_as_the_page": 2.0,
    "file_numbered_as_the_page": 2.0,
    "file_numbered": 0.5,
    "file_dated": 1.0,
    "stated_as_the_pages": 2.0,
    "in_the_main_column": 1.0,
    "beside_the_buttons": 1.5,
    "under_the_heading": 0.5,
    "large": 2.0,
    "leads_onward": 2.5,
    "links_to_a_file": 0.3,
    "background": -2.0,
    "for_phones": -1.0,
    "hidden": -4.0,
}
ROW = PICTURE | {"several_in_a_row": 3.0, "numbered_in_sequence": 3.0, "no_picture": -0.5}

PAGE = {
    "start": -2.0,
    "picture_score": 0.55,
    "hardly_any_prose": 2.0,
    "log_prose": -1.0,
    "log_prose_around_the_pictures": -0.7,
    "prose_before_the_pictures": -2.0,
    "named_as_a_comic": 2.0,
    "many_pictures_together": 3.0,
    "has_neighbours": 1.0,
    "buttons_under_the_picture": 1.5,
    "site_says_comic": 2.0,
    "address_says_comic": 1.5,
    "prose_between_the_pictures": -5.0,
    "like_a_cover": -2.5,
    "thumbnails_of_other_pages": -9.0,
}
