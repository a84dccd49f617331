"""What speaks for a text being the page's own heading."""

# Each feature's weight on a chapter's page, and on a page about the whole work.
_BOTH = {
    "from_the_tab": (2.5, 2.0),
    "tab_has_number_and_name": (3.0, 0.0),
    "later_in_the_tab": (-0.7, 0.0),
    "a_links_text": (-1.5, 0.0),
    "tab_of_the_home_page": (-1.0, 0.0),
    "permalink_on_the_home_page": (3.0, -2.0),
    "about_comments": (-5.0, -2.0),
    "h1": (3.0, 2.5),
    "h2": (2.2, 0.5),
    "h3": (1.6, 0.0),
    "h4": (1.0, 0.0),
    "other_element": (0.5, 0.0),
    "distance": (-0.25, 0.0),
    "below_the_picture": (-0.5, 0.0),
    "elsewhere": (-1.0, 0.0),
    "in_tab": (3.0, 3.0),
    "opens_tab": (0.3, 2.5),
    "names_a_chapter": (3.5, -2.0),
    "numbered": (1.0, -1.0),
    "numbered_as_the_address": (0.7, 0.0),
    "named_as_a_title": (0.5, 0.0),
    "named_as_the_posts_title": (1.0, 0.0),
    "site_name": (-4.0, -4.0),
    "works_title": (-5.0, 0.0),
    "under_the_works_title": (4.0, 0.0),
    "generic": (-2.0, 0.0),
    "authors_note": (-9.0, -9.0),
    "wraps_other_things": (-3.0, 0.0),
    "leads_elsewhere": (-4.0, -1.0),
    "in_clutter": (-2.0, -0.5),
    "hidden": (-1.0, -0.5),
}
OF_A_CHAPTER = {name: weights[0] for name, weights in _BOTH.items()}
OF_THE_CONTENTS = {name: weights[1] for name, weights in _BOTH.items()}
