"""Is a group of links one work's chapters, and does another group belong to the same list?"""

WEIGHTS = {
    "list": -3.0,
    "log_of_count": 0.9,
    "single_link": -1.0,
    # Its titles and addresses. Each is a share of its links.
    "numbered_titles": 2.5,
    "titles_count_up": 1.5,
    "addresses_count_up": 2.0,
    "below_this_page": 2.5,
    "dated_rows": 0.8,
    "bare_numbers": -0.5,
    "no_titles": -0.7,
    "off_site": -1.5,
    "site_pages": -4.0,
    "holds_this_page": 2.3,
    "scattered_folders": -3.0,
    "spans_works": -4.0,
    # Where it stands.
    "share_of_page": 1.5,
    "named_as_list": 1.2,
    "under_contents_heading": 1.5,
    "is_archive": 3.0,
    "post_headings": 1.5,
    "in_clutter": -1.2,
    "in_site_menu": -0.8,
    "in_prose": -3.0,
    "of_latest": -1.2,
    "is_panel": -6.0,
    # A list that isn't made of links.
    "dropdown": 1.5,
    "in_script": 1.0,
}

JOIN_WEIGHTS = {
    "apart": 5.0,
    "alike_addresses": 3.0,
    "chapter_titles": 2.0,
    "continues_numbers": 2.0,
    "opens_or_closes": 1.5,
    "near": 1.0,
    "long": 1.0,
    "within_the_list": 2.5,
    "alike_markup": 1.5,
    "unnumbered_among_numbered": -2.0,
    "repeats_numbers": -1.5,
    "other_zone": -9.0,
    "is_panel_or_latest": -9.0,
    "in_prose": -9.0,
    "mostly_listed_already": -9.0,
    "ahead_of_the_list": -9.0,
    "site_pages": -9.0,
}
