"""A fingerprint as the source of a Playwright locator."""

import json
import re

from webagent.export.literals import CannotExport, Names, literal
from webagent.page.controls import CONTROL_ROLES
from webagent.targets.data import names_in
from webagent.tasks.replay.fingerprints import CHANGING, HOLE, TEXT, Anchor, Fingerprint
from webagent.tasks.replay.markup import Markup

_FIELD_TAGS = ("input", "select", "textarea")
_COUNTED = re.compile(r"(?P<words>.*\D) \(?(?P<count>\d+)\)?")
_STEADY_MARKS = ("data-testid", "name", "href", "id", "class")  # the steadiest first
_HELPERS = {"with": "beside", "under": "after", "after": "after", "before": "before"}
REGIONS = {
    "header": "header, [role=banner]",
    "nav": "nav, [role=navigation]",
    "main": "main, [role=main]",
    "aside": "aside, [role=complementary]",
    "footer": "footer, [role=contentinfo]",
    "dialog": "dialog, [role=dialog], [role=alertdialog]",
}


def markup_for(target: Fingerprint) -> Markup:
    """Older recordings hold only our own role and label, which most often are Playwright's too."""
    if target.markup:
        return target.markup
    if target.role in CONTROL_ROLES:
        return Markup(tag="", role=target.role, name=target.label)
    tags = {"select": "select", "clickable": "", TEXT: ""}
    return Markup(tag=tags.get(target.role, "input"), name=target.label)


def locator(target: Fingerprint, names: Names) -> str:
    if HOLE in target.label:
        raise CannotExport("its target is known only by its place on the page")
    markup = markup_for(target)
    page = "page" + '.frame_locator("iframe:visible")' * markup.frames
    look = _by_look(target, markup, names)
    for name in target.needs:
        if name in _STEADY_MARKS and name in target.marks:
            look += f".and_({page}{_by_mark(name, target.marks[name], names)})"
    region = REGIONS.get(target.marks.get("region", "")) if "region" in target.needs else None
    scope = f"{page}.locator({literal(region)})" if region else page

    anchors = [anchor for anchor in target.anchors if not target.alone or anchor.relation == "with"]
    in_row = [anchor for anchor in anchors if anchor.relation == "with" and not anchor.reach]
    row = markup.row or ("tr" if any(anchor.column for anchor in in_row) else "")
    if row and target.position is not None:
        scope += f".locator({literal(row)}).filter(has={page}{look}).nth({target.position})"
    elif row and in_row:
        scope += '.get_by_role("row")' if row == "tr" else f".locator({literal(row)})"
        scope += "".join(f".filter(has={page}{_by_text(anchor, names)})" for anchor in in_row)
    source = scope + look
    for anchor in anchors:
        if not (row and anchor in in_row) and (not target.alone or names_in(anchor.text)):
            source = f"{_HELPERS[anchor.relation]}({page}{_by_text(anchor, names)}, {source})"
    if target.position is not None and not row:
        return f"{source}.nth({target.position})"
    if target.among:
        return f"{source}.nth({target.among[0]})"
    # Links that lead to one place count as one.
    return f"{source}.first" if target.alone and target.role == "link" else source


def _by_look(target: Fingerprint, markup: Markup, names: Names) -> str:
    counted = _COUNTED.fullmatch(markup.name)
    if (
        counted
        and markup.role == "link"
        and counted["count"] not in target.marks.get("href", counted["count"])
    ):
        # "Issues 32" will count otherwise next time, but its address tells which link it is.
        name = names.source(f"{counted['words']} {CHANGING}")
        return f"{_by_mark('href', target.marks['href'], names)}.filter(has_text=named({name}), visible=True)"
    if markup.name:
        name = _pattern(target.label if CHANGING in target.label else markup.name, target.loose, names)
        if markup.role and markup.is_text:
            # Unlike get_by_text, this selector finds an element's own text beside its hidden options.
            own_text = literal("text=" + json.dumps(markup.name, ensure_ascii=False))
            shown = f"page.get_by_text({name}).or_(page.locator({own_text}))"
            return f".get_by_role({literal(markup.role)}).filter(has={shown})"
        if markup.role:
            return f".get_by_role({literal(markup.role)}, name={name})"
        is_field = markup.tag in _FIELD_TAGS or target.role == "textbox"
        return f".get_by_label({name})" if is_field else f".get_by_text({name}).filter(visible=True)"
    for name in _STEADY_MARKS:
        mark = target.marks.get(name, "")
        if mark and not (name == "id" and re.search(r"\d", mark) and "class" in target.marks):
            shown = "" if target.role == "file" else ".filter(visible=True)"
            return _by_mark(name, mark, names) + shown
    if markup.role:
        return f".get_by_role({literal(markup.role)})"
    if not re.fullmatch(r"[\w-]+", markup.tag):
        raise CannotExport("its target has no name and no attribute to find it by")
    return f".locator({literal(markup.tag)}).filter(visible=True)"


def _by_mark(name: str, value: str, names: Names) -> str:
    if name == "data-testid":
        return f".get_by_test_id({names.source(value)})"
    values = value.split()[:3] if name == "class" else [value]
    operator = {"class": "~=", "href": "$="}.get(name, "=")
    escaped = (re.sub(r'["\\\n\r\f]', lambda found: f"\\{ord(found[0]):x} ", part) for part in values)
    selector = "".join(f'[{name}{operator}"{part}"]' for part in escaped)
    return f".locator({names.source(selector)})"


def _by_text(anchor: Anchor, names: Names) -> str:
    if anchor.column and not anchor.loose and CHANGING not in anchor.text:
        return f".get_by_text({names.source(anchor.text)}, exact=True)"
    return f".get_by_text({_pattern(anchor.text, anchor.loose, names)})"


def _pattern(template: str, is_loose: bool, names: Names) -> str:
    """If it is loose, only its variable counts."""
    variables = names_in(template)
    if is_loose and variables:
        return f"saying({names.source('{{' + variables[0] + '}}')})"
    return f"named({names.source(template)})"
