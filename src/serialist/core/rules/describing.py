"""Rules in a line that a reader can follow."""

from serialist.core.rules.forms import Joint, Step, TitleLayout, TitleRule, UrlLayout, UrlRule

_SLOTS = {"work": "{work}", "chapter": "{chapter}", "any": "…", "nothing": ""}


def describe_title(rule: TitleRule | None) -> str | None:
    if rule is None:
        return None
    layouts = "  or  ".join(map(_title_layout, rule.layouts))
    return layouts if rule.one_work is None else f"the site is one work, “{rule.one_work}”: {layouts}"


def describe_url(rule: UrlRule | None) -> str | None:
    if rule is None:
        return None
    layouts = "  or  ".join(map(describe_shape, rule.layouts))
    return f"the site is one work{': ' if layouts else ''}{layouts}" if rule.one_work else layouts


def describe_shape(layout: UrlLayout) -> str:
    path = "/" + "/".join((*map(_step, layout.path), *(["…"] if layout.open_end else [])))
    query = "&".join(f"{name}={_step(step)}" if name else _step(step) for name, step in layout.query)
    return f"{path}?{query}" if query else path


def _title_layout(layout: TitleLayout) -> str:
    joints: tuple[Joint, ...] = (*layout.joints, Joint(""))
    slots = [_SLOTS[slot] for slot in layout.slots]
    for index, joint in enumerate(layout.joints):
        at = index + 1 if joint.before else index
        if (joint.before or joint.after) and layout.slots[at] == "chapter":
            slots[at] = "{numbered chapter}"
    return "".join(slot + joint.text for slot, joint in zip(slots, joints, strict=True))


def _step(step: Step) -> str:
    fixed = {"any": "*", "number": "#", "literal": step.text}
    return fixed[step.kind] if step.kind in fixed else step.text.join(f"{{{name}}}" for name in step.kind.split("_"))
