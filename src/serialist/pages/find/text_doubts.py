"""What can't be shown to be right about a chapter's text, from its page alone."""

from collections.abc import Iterator

from serialist.model.choice import Choice, score
from serialist.model.doubts import Doubt
from serialist.model.pages import Obstacle, Page
from serialist.model.patterns import lazy_pattern
from serialist.pages.find.extent import Story
from serialist.pages.find.signs import Signs
from serialist.pages.parse.document import Document
from serialist.pages.parse.text import text_of, weight
from serialist.pages.weights.obstacle import CUT_SHORT

_OVERRIDE = "If it is story, name the story's element with `serialist override --body`."
_SCRAP = 400
_OMISSION = lazy_pattern(r"[\[(](?:…|\.\.\.)[\])]$")
_SENTENCE_END = tuple('.!?…"”’»。！？」』')


def story_doubts(document: Document, story: Story) -> Iterator[Doubt]:
    """Doubts a story where prose was only narrowly left out, or a scrap was taken for want of anything else."""
    url = document.url
    near = [piece for piece, odds in story.refused if odds > 0.25 or (odds > 0.02 and piece.prose > story.prose)]
    # Footnotes are fetched by their marks, wherever they stand.
    near = [piece for piece in near if "footnote" not in piece.style.lower()]
    if near:
        # A page may have its text twice, once for phones.
        told = "".join(story.heart.node.text().split())
        near = [piece for piece in near[:50] if "".join(piece.text().split())[:60] not in told or piece.is_lines]
    if sum(piece.prose for piece in near) > max(150, 0.03 * story.prose):
        opening = max(near, key=lambda piece: piece.prose).text()[:50]
        yield Doubt("text_left_out", url, f"Prose that begins “{opening}…” was left out of the chapter. {_OVERRIDE}")
    elif story.rival and story.rival[1] > 0.3:
        opening = text_of(story.rival[0].node)[:50]
        yield Doubt("text_has_rival", url, f"The page has another text, which begins “{opening}…”. {_OVERRIDE}")
    elif story.is_unmarked and story.prose < _SCRAP and len(document.scripts) > 2 and not document.is_rendered:
        yield Doubt("text_by_script", url, "The page has only a few lines, and a script may add the story.")


def text_doubts(page: Page, signs: Signs, obstacle: Choice[Obstacle], shortfall: str) -> Iterator[Doubt]:
    """Doubts a text that may be a notice, or only part of the chapter."""
    size = weight(page.text[:4000])
    if obstacle.confidence < 0.6:
        message = "This may be a notice from the site and not the chapter. Compare it with the page."
        yield Doubt("text_may_be_notice", page.url, message)
    if "some_odd_letters" in signs or "english_in_other_letters" in signs:
        message = "Some of the text seems to be written for a font that swaps letters. Compare it with the page."
        yield Doubt("text_odd_letters", page.url, message, is_loss="english_in_other_letters" in signs)
    if shortfall:
        yield Doubt("text_by_script", page.url, f"A script adds more to the chapter. {shortfall}", is_loss=True)
    if page.is_comic or shortfall:
        return
    if "awaits_more" in signs:
        yield Doubt("text_by_script", page.url, "A script seems to add more of the text.", is_loss=True)
    elif "canvas" in signs and size < 1500:
        message = "Part of this chapter may be drawn on a canvas, which can't be saved. Read it on the site."
        yield Doubt("text_on_canvas", page.url, message)
    elif score(_ending(page, signs, size), CUT_SHORT) > 0:
        message = (
            f"The text seems to stop short, at “…{page.text[-40:].lstrip()}”. If the rest needs a login, use --cookies."
        )
        yield Doubt("text_cut_short", page.url, " ".join(message.split()))


def _ending(page: Page, signs: Signs, size: int) -> dict[str, float]:
    before, _, last = page.text[-1500:].rpartition("\n\n")
    return {
        "any_text": 1,
        "ends_in_an_ellipsis": len(last) > 60 and last.endswith(("…", "...")),
        "ends_in_a_mark_of_omission": _OMISSION.search(last[-6:]) is not None,
        "ends_in_mid_sentence": len(last) > 80
        and (last[-1].islower() or last[-1] in ",，、")
        and before.endswith(_SENTENCE_END),
        **{name: name in signs for name in ("read_more", "fades_out", "not_free")},
        "very_short": size < 600 and not page.fits_template,
        "short": size < 1500,
        "long": size > 3000,
        "goes_on_overleaf": page.next_is_part,
    }
