"""Is a short page an announcement, and which link leads to its chapter?"""

WEIGHTS = {
    # No link does.
    "none": 4.0,
    "hundreds_of_letters": 1.0,
    "has_picture": 2.0,
    "is_front_page": 6.0,
    "title_is_no_chapters": 1.0,
    # A link.
    "invites_reading": 3.0,
    "invited_by_its_line": 2.0,
    "points": 1.5,
    "names_this_chapter": 4.0,
    "address_has_this_number": 2.5,
    "address_has_this_title": 2.0,
    "names_a_chapter": 1.0,
    "post_announces": 2.0,
    "stands_alone": 1.5,
    "only_link": 1.5,
    "names_another_chapter": -9.0,
    "other_errand": -9.0,
    "no_label": -3.0,
    "leads_back": -5.0,
    "address_follows_this": -4.0,
    "is_neighbour": -5.0,
}
