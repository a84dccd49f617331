"""Which of a chapter's links leads to the work's contents?"""

WEIGHTS = {
    "labelled": 20.0,
    "named_by_script_or_frame": 6.0,
    "labelled_archive": 4.5,
    "share_of_address": 4.0,
    "breadcrumb": 2.5,
    "named_in_title": 2.0,
    "address_names_contents": 1.0,
    "says_home_or_back": 1.0,
    "is_profile": -5.0,
    "is_front_page": -4.0,
}
