"""Is a number in an element of its own a count of comments? See pages/clean/counters.py."""

WEIGHTS = {
    "is_story": 4.0,
    "mentions_comments": 4.5,
    "named_as_badge": 1.5,
    "is_control": 1.5,
    "has_permalink": 12.0,
    "has_data": 0.7,
    "after_paragraph": 2.2,
    "in_many_paragraphs": 1.4,
    "counts_up": -2.0,
    "named_as_mark": -1.2,
    "has_own_note": -4.0,
    "leads_to_note": -6.0,
}
