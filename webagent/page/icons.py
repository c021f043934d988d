"""What an icon shows, in words, from the name by which its page draws it."""

import re
from collections.abc import Iterator
from itertools import islice

from webagent.page.tree import Node

_PARTS_SEARCHED = 8
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_ICON_CLASS = re.compile(r"icons?[-_]+(.+)|^(.+?)[-_]*icon$", re.IGNORECASE)
# These say how an icon is drawn or where it stands, not what it shows.
_STYLE_WORDS = frozenset(
    """icon icons ic ico svg img image glyph symbol btn button ui ms md sm lg xs xl px fw solid regular light
    thin bold fill filled outline outlined rounded sharp duotone brands alt small medium large mini tiny only
    wrapper container holder inner root default primary secondary inline material font size color colour spin
    base component text""".split()
)
_SIDES = frozenset(["left", "right", "start", "end", "top", "bottom", "leading", "trailing", "with", "has"])
# In a class that is not plainly an icon's name, only these are taken for one.
_PICTURES = frozenset(
    """add arrow back bell bookmark calendar cancel caret cart check chevron clear close cog
    collapse copy cross delete destroy dots down download dropdown edit ellipsis expand eye favorite
    filter forward gear hamburger heart help home info kebab like lock menu minus more next pause
    pen pencil pin play plus prev previous print refresh reload remove reply retweet save search
    send settings share sort star trash undo up upload user zoom
    bold italic underline strike strikethrough blockquote redo slider resize handle checkbox""".split()
)


def icons_in(control: Node) -> Iterator[str]:
    """What each shows that has a name, such as "trash can"."""
    first = islice(control.walk(), _PARTS_SEARCHED)
    parts = [part for part in first if not part.text() or ":icon" in part.attrs]
    for part in parts:
        yield from filter(None, map(_as_words, _names(part, is_control=part is control)))
    if not control.text():
        for part in parts:
            markup = " ".join(part.attrs.get(name, "") for name in ("class", "id", "data-testid"))
            if known := [word for word in _words(markup) if word in _PICTURES]:
                yield " ".join(dict.fromkeys(known))


def _names(part: Node, *, is_control: bool) -> Iterator[str]:
    """The conventions by which icon sets name a picture, the surest first."""
    attrs = part.attrs
    yield attrs.get(":icon") or attrs.get(":ligature") or attrs.get("data-icon", "").rpartition(":")[2]
    if part.tag == "use":
        yield (attrs.get("href") or attrs.get("xlink:href", "")).rpartition("#")[2]
    elif part.tag == "svg":
        yield attrs.get("data-testid", "")
    elif "icon" in part.tag:
        yield attrs.get("name", "")
    if is_control and part.tag not in ("i", "svg", "span") and part.elements():
        return  # its classes are about the button, not about the picture in it
    classes = attrs.get("class", "").split()
    for name in classes:
        if (found := _ICON_CLASS.search(name)) and (found[1] or set(_words(found[2])) & _PICTURES):
            yield found[1] or " ".join(word for word in _words(found[2]) if word in _PICTURES)
    if part.tag in ("i", "svg", "span"):
        for name in classes:  # a family, then its member: "xy xy-trash"
            family, _, member = name.partition("-")
            if len(family) > 1 and any(_names_family(other, family) for other in classes if other != name):
                yield member
    if part.tag == "i" and "icon" in classes:
        yield " ".join(name for name in classes if name.isalpha())


def _names_family(name: str, family: str) -> bool:
    """Whether a class is the family itself, with or without a style: "xy", "xys" or "xy-solid"."""
    own, _, style = name.partition("-")
    return own.startswith(family) and len(own) <= len(family) + 1 and (not style or style in _STYLE_WORDS)


def _as_words(name: str) -> str:
    words = [word for word in _words(name) if word not in _STYLE_WORDS and not word.endswith("icon")]
    words = words or [word for word in _words(name) if word in ("bold", "image")]  # pictures, when alone
    return "" if _SIDES.issuperset(words) else " ".join(words[-4:])


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]
