"""Whether a line at the edge of every chapter is the site's. It is when these add up to more than 0."""

FURNITURE = {
    "any_line": -1.0,
    "only_two_samples": -0.4,
    "has_a_link_or_button": 3.0,
    "set_unlike_the_prose": 1.5,
    "no_sentence": 1.2,
    "names_the_site": 3.0,
    "promotes": 3.0,
    "words_of_a_site": 0.8,
    "speech_or_status": -1.5,
    "verse": -2.5,
    "emphasised": -1.0,
    "heading": -2.0,
}
