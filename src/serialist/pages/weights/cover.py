"""What speaks for a picture being the work's cover. One that scores under 0 is not taken."""

WEIGHTS = {
    "on_contents": -1.5,
    "on_a_chapter": -2.8,
    "stated": 2.5,
    "named_as_a_cover": 3.0,
    "filed_as_a_cover": 3.0,
    "described_by_the_title": 2.7,
    "upright": 0.7,
    "named_as_the_sites": -4.0,
    "filed_as_the_sites": -7.0,
    "tiny": -3.0,
    "in_clutter": -3.5,
    "leads_elsewhere": -5.0,
}
