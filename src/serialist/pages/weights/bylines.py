"""Is a short element under the heading the site's byline? See pages/clean/bylines.py."""

WEIGHTS = {
    "is_story": 3.0,
    "has_timestamp": 2.5,
    "has_date": 1.0,
    "has_clock": 0.3,
    "gives_length": 3.2,
    "says_posted": 2.6,
    "named_as_byline": 1.6,
    "has_icon": 1.5,
    "has_link": 0.8,
    "is_paragraph": -0.4,
    "is_sentence": -2.0,
}
