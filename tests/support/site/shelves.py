"""Pages that list several works."""

from tests.support.site.serial import Serial


def _page(title, main):
    return f"<!doctype html><title>{title} | Story Shelf</title><main><h1>{title}</h1>{main}</main>"


def series_page(site):
    """Returns its address and its works."""
    works = [Serial(site, 2, seed=seed) for seed in range(3)]
    rows = "".join(
        f'<p>Book {at}: <a href="{each.contents_url}">{each.title}</a></p>' for at, each in enumerate(works, 1)
    )
    return site.put("/cycles/12", _page("The Tide Cycle", rows)), works


def favourites_pages(site):
    works = [Serial(site, 2, seed=seed) for seed in range(4)]
    for number, some in enumerate((works[:2], works[2:]), 1):
        rows = "".join(
            f"""<tr><td><a href="{each.contents_url}">{each.title}</a></td>
            <td>by <a href="/people/{each.id}">writer{each.id}</a></td><td>2 chapters</td></tr>"""
            for each in some
        )
        onward = '<a rel="next" href="/people/ivo/favourites?page=2">Older</a>' if number == 1 else ""
        site.put(
            "/people/ivo/favourites" + "?page=2" * (number - 1),
            _page("Ivo's favourites", f"<table>{rows}</table>{onward}"),
        )
    return site.url("/people/ivo/favourites"), works
