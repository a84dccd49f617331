"""Is a line or a sentence the site's advert? See pages/clean/adverts. A doubtful one is kept."""

WEIGHTS = {
    "is_story": 4.0,
    # What it says
    "stock_notice": 6.0,
    "names_address": 2.4,
    "names_site": 1.5,
    "offers_chapters": 1.5,
    "promotion_words": 0.5,
    "disguised": 1.5,
    "small_print": 2.4,
    # What the other chapters show
    "recurs": 2.3,
    "recurs_word_for_word": -0.6,
    "recurs_reworded": 0.55,
    "recurs_respelled": 2.0,
    "recurring_promotion_words": 0.6,
    "name_recurs": 1.2,
    "known_advert": 4.5,
    # Signs of the story
    "promotes_nothing": -1.5,
    "cites_a_page": -1.0,
    "long": -1.0,
    "quoted": -5.5,
    "tells_of_someone": -2.5,
    "status_line": -2.5,
    "line_of_a_letter": -3.5,
    "mail_address": -2.0,
    "set_apart": -3.0,
    "plain_prose_around_it": -1.4,
}
