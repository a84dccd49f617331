"""The site's own way through its age gate: the link or the form that says yes."""

from collections.abc import Iterator
from urllib.parse import urlencode

from selectolax.lexbor import LexborNode

from serialist.model.pages import Consent
from serialist.model.patterns import lazy_pattern
from serialist.model.urls import is_home
from serialist.pages.find.links.controls import target_of
from serialist.pages.parse import roles
from serialist.pages.parse.document import Document, ancestors
from serialist.pages.parse.text import text_of, tidy
from serialist.pages.words import action_words
from serialist.pages.words.notices import NOTICES

_OF_AGE = lazy_pattern(r"\b(?:adult|mature|nsfw|age|consent|agree|accept|confirm|terms|tos|remember|over)\b|18|21")
_BUTTONS = "button,input[type=submit],input[type=image]"


def says_yes(label: str) -> bool:
    label = label.lower()
    is_refusal = action_words.DECLINES.search(label) or action_words.COSTS.search(label)
    return len(label) < 120 and not is_refusal and action_words.AGREES.search(label) is not None


def find_consent(document: Document) -> Consent | None:
    """Of several, the one nearest to the question. A cookie banner has a button that says yes too."""
    found = [(_distance(node), at, consent) for at, (node, consent) in enumerate(_answers(document))]
    return min(found)[2] if found else None


def _answers(document: Document) -> Iterator[tuple[LexborNode, Consent]]:
    for node in document.body.css(f"a[href],{_BUTTONS}")[:1000]:
        attributes = node.attributes
        label = text_of(node) or tidy(attributes.get("value") or attributes.get("alt"))
        form = next((outer for outer in ancestors(node, 8) if outer.tag == "form"), None) if node.tag != "a" else None
        is_only = form is not None and len(form.css(_BUTTONS)) == 1 and label.lower() in ("", "submit", "go", "send")
        if not (says_yes(label) or (is_only and form is not None and _asks(form))):
            continue
        if form is not None and attributes.get("type") != "button":
            consent = _submitted(document, form, node)
        else:
            url = target_of(document, node)
            consent = Consent(url) if url and not (is_home(url) or url == document.url) else None
        if consent and document.is_on_site(consent.url):
            yield node, consent


def _asks(node: LexborNode) -> bool:
    return NOTICES["age_gate"].search(text_of(node)[:2000].lower()) is not None


def _distance(node: LexborNode) -> int:
    outwards = [node, *ancestors(node, 12)]
    steps = next((at for at, outer in enumerate(outwards) if _asks(outer)), len(outwards))
    return steps + 20 * any("cookie" in roles.names_of(outer).lower() for outer in outwards[:5])


def _submitted(document: Document, form: LexborNode, button: LexborNode) -> Consent | None:
    """The form as it is sent. None if it asks for anything else, such as a date of birth or a password."""
    fields: list[tuple[str, str]] = []
    for node in form.css("input[name],select[name],textarea[name]"):
        attributes = node.attributes
        kind, name, value = (attributes.get("type") or "").lower(), attributes["name"] or "", attributes.get("value")
        said = f"{roles.words_of(name)} {name} {_label_of(form, node)}".lower()
        if kind == "hidden":
            fields.append((name, value or ""))
        elif kind == "checkbox":
            is_wanted = "required" in attributes or (_OF_AGE.search(said) and "newsletter" not in said)
            fields += [(name, value or "on")] if is_wanted else []
        elif kind == "radio":
            fields += [(name, value or "on")] if says_yes(_label_of(form, node) or value or "") else []
        elif kind not in ("submit", "button", "image", "reset"):
            return None
    if pressed := button.attributes.get("name"):
        fields.append((pressed, button.attributes.get("value") or ""))
    url = document.resolve(button.attributes.get("formaction") or form.attributes.get("action")) or document.url
    url = url.partition("#")[0]
    if (button.attributes.get("formmethod") or form.attributes.get("method") or "").lower() == "post":
        return Consent(url, tuple(fields))
    return Consent(f"{url.partition('?')[0]}?{urlencode(fields)}")


def _label_of(form: LexborNode, field: LexborNode) -> str:
    labels = [node for node in form.css("label[for]") if node.attributes.get("for") == field.id]
    labels += [outer for outer in ancestors(field, 2) if outer.tag == "label"]
    return text_of(labels[0]) if labels else tidy(field.next.text() if field.next else "")
