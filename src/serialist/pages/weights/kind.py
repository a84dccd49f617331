"""Whether a page that has both prose and a list is a chapter or the contents."""

KIND = {
    # For a chapter.
    "amount_of_prose": 0.5,
    "as_long_as_a_chapter": 1.0,
    "link_to_the_previous_chapter": 3.0,
    "link_to_the_next_chapter": 2.0,
    "address_like_the_chapters": 1.5,
    "heading_names_a_chapter": 1.5,
    "title_names_a_chapter": 1.5,
    "link_up": 0.7,
    "is_in_its_own_list": 4.0,
    "list_stands_aside": 1.5,
    "pictures_of_a_comic": 3.0,
    "surely_a_comic": 6.5,
    # For the contents.
    "any_list": -2.0,
    "list_of_chapters": 4.0,
    "length_of_the_list": 0.4,
    "list_outweighs_the_prose": 0.5,
    "hardly_any_prose": 0.7,
    "blog_archive": 5.0,
    "titled_as_contents": 5.0,
    "address_of_an_index": 1.5,
    "home_page": 3.0,
    "no_place_among_chapters": 2.0,
    "chapters_lie_below_it": 2.5,
    "leads_to_the_first_chapter": 1.0,
    "states_a_count": 1.0,
    "count_is_the_lists": 1.5,
    "list_goes_on": 1.0,
}
