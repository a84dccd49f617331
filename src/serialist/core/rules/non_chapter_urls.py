"""Pages that every site has and that are never chapters, known by the shape of their address."""

from serialist.core.rules.addresses import Address, address_of
from serialist.core.rules.routes import CHAPTER_NAME, LANGUAGE, PAGE_NAME, WORK_NAME, stem
from serialist.model.text import word_set

# These start a whole branch of a site.
_BRANCHES = word_set(
    "search login log-in signin sign-in signup sign-up logout register account accounts settings profile profiles "
    "tag tags genre genres author authors members notifications messages bookmarks favorites bookshelf bookcase "
    "viewuser userpage memberlist wp-admin wp-login wp-content feed cart checkout ranking rankings"
)
# These may also lead to works, so they count only where the address ends soon after.
_LISTS = word_set("user users u member category categories forum forums my mypage")
_LEAVES = word_set(
    "about about-us about-me contact contact-us faq help privacy privacy-policy terms tos dmca donate support home "
    "toc table-of-contents contents archive archives cast characters latest latest-updates popular library history "
    "rss sitemap store shop links fanart glossary"
)
_SEARCH_NAMES = word_set("q query search keyword keywords searchkey word term")


def is_site_page(url: str) -> bool:
    """Whether the address is that of a home, search, account, list or profile page."""
    return is_site_address(address_of(url))


def is_site_address(address: Address) -> bool:
    path = address.path
    if path and len(path[0]) <= 7 and LANGUAGE.fullmatch(path[0]):
        path = path[1:]
    if path and path[-1].startswith(("index.", "default.")):
        path = path[:-1]
    if address.names and not _SEARCH_NAMES.isdisjoint(address.names) and len(path) < 2:
        return True
    if not path:
        values = address.parts[address.depth :]
        return not any(_names_a_page(name, value) for name, value in zip(address.names, values, strict=True))
    first = stem(path[0]).lower()
    if first in _BRANCHES or (len(path) == 2 and stem(path[1]) == "search"):
        return True
    if first in _LISTS:
        return len(path) <= (3 if first in ("u", "category") else 2)
    return len(path) == 1 and first in _LEAVES and not address.names


def _names_a_page(name: str, value: str) -> bool:
    if name == "s":
        return value.isdecimal()
    if name.startswith("utm_") or name in ("paged", "cat", "tag", "ref", "lang", "author", "m", "fbclid"):
        return False
    known = PAGE_NAME.fullmatch(name) or CHAPTER_NAME.fullmatch(name) or WORK_NAME.fullmatch(name)
    return bool(known) or value.isdecimal() or "-" in value
