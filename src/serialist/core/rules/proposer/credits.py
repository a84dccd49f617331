"""Authors' names that a site joins to its works' names, as in `Salt Road von Mira` or `Mira「Salt Road」`."""

import re
from collections.abc import Collection

_ROLE = "原作|作画|漫画|著者?|作者|文|絵|脚本|글|그림|автор|story|art|author"
ROLE_BEFORE = re.compile(rf"(?:^|\W)(?:{_ROLE})[:：] ?$", re.IGNORECASE)
# Each with the number of different works that must show it, since a name may have such words or marks of its own.
_JOINED = tuple(
    (re.compile(pattern, re.IGNORECASE), least)
    for pattern, least in (
        (rf"(?P<work>.+?)[\s(（\[/／]+(?:(?:{_ROLE})[:：]|(?<=[(\[])by |written by |@).+", 1),
        (r"(?P<work>.+?)[\u3000/／].{2,12}(?:著|作品)", 1),
        (r"[^「『《«“]{2,30}[「『《«“](?P<work>.+)[」』》»”]", 2),
        (r"(?P<work>.+?),? (?:by|von|de|di|por|par|van|av|af|oleh|przez|от|автор) .{2,40}", 2),
        (r"(?P<work>.+?) ?[(（\[【][^()（）\[\]]{2,40}[)）\]】]", 2),
        (r"[(（\[【][^()（）\[\]]{2,40}[)）\]】] ?(?P<work>.+)", 2),
        (r"(?P<work>[^/／・·]+)[/／・·].{2,30}", 2),
        (r".{2,40}?['’]s (?P<work>.+)", 3),
        (r".{2,40}?(?:: |：|(?<=\w\w)\. |(?<= \w)\. )(?P<work>.+?)\.?", 3),
    )
)


def credit_in(names: Collection[str]) -> re.Pattern[str] | None:
    """The way in which nearly all of these different names hold a credit. Its group `work` is the name alone."""
    for pattern, least in _JOINED:
        bare = [found["work"] for name in names if (found := pattern.fullmatch(name))]
        # What tells two works apart is no credit.
        if len(bare) >= max(least, 0.9 * len(names)) and len(set(bare)) == len(bare):
            return pattern
    return None
