"""The everyday words of an instruction: they say how a control looks and where it is, but name nothing."""

import re
from functools import lru_cache

from readagent.lexical import stem, words
from webagent.language.labels import meaning
from webagent.language.words import Word
from webagent.page.controls import CHECKED_ROLES, TYPED_ROLES


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _groups(text: str) -> dict[str, str]:
    """Each line is one meaning, which its first entry names."""
    lines = (line.strip().split(", ") for line in text.strip().splitlines())
    return {entry: line[0] for line in lines for entry in line}


ARTICLES = _set("the a an my our your his her its their this that these those")
FILLERS = ARTICLES | _set(
    """labelled labeled named called titled entitled marked says saying reads reading which is are it one
    just very directly immediately now here there again currently shown displayed visible located available
    appears appeared opens opened open-ended - hand following starts begins dated numbered"""
)
ADJECTIVES = _set(
    """big large small little tiny main primary green blue red orange yellow grey gray black white purple
    round blank empty highlighted corresponding respective relevant desired appropriate required
    optional short brief existing"""
)
PREPOSITIONS = _set(
    """in of for on under next beside near from within inside at to with by whose where below above as about
    into beneath underneath over after before alongside containing contains mentioning belonging having
    using via"""
)
# After these, a few words of a text are enough to pick it.
QUOTING = _set("containing contains mentioning about")
# No rule here understands these, and leaving one out would change what is done.
LOGIC = _set(
    """not no never don't dont except unless if when until while but or and then all every each both other
    others another most least cheapest newest oldest latest highest lowest largest smallest without twice
    times remaining instead > -> → › » ;"""
)
PURPOSE = Word("in order to")  # what follows says what the step is for
TEXT_NOUNS = _set("text word words phrase term keyword value string number message option")

_LISTS = _set("select combobox")
FIELDS = TYPED_ROLES | _LISTS
# What people call a kind of control, and the roles that they may mean by it.
KINDS: dict[str, frozenset[str]] = {
    **dict.fromkeys(["link", "hyperlink", "breadcrumb"], _set("link")),
    **dict.fromkeys(["button", "btn"], _set("button")),
    **dict.fromkeys(["icon", "symbol", "image", "logo", "picture"], _set("button link clickable")),
    **dict.fromkeys(["option", "choice"], _set("option radio menuitem checkbox")),
    **dict.fromkeys(["checkbox", "check-box", "tickbox", "toggle", "switch"], CHECKED_ROLES),
    **dict.fromkeys(["field", "input", "textbox", "textarea", "editor"], FIELDS | {"file"}),
    **dict.fromkeys(["dropdown", "drop-down", "selector", "picker", "combobox", "select"], _LISTS),
    "box": FIELDS | CHECKED_ROLES,
    "menu": _LISTS,
    "tab": _set("tab"),
    "radio": _set("radio"),
    "slider": _set("slider"),
    "cell": _set("cell"),
    "heading": _set("text"),
    "control": _set(""),
}
KINDS |= {"boxes": CHECKED_ROLES, "checkboxes": CHECKED_ROLES}  # "the boxes for Ada and Bob"
# A link may look like a button, but nothing else passes for one of these.
STRICT_KINDS = _set(
    "checkbox checkboxes check-box tickbox radio field input textbox textarea slider box boxes"
)

PLACES = _groups(
    """
    row, line, entry, item, card, record, tile, result
    list, table, grid, tree, results, listing, rows, items
    dialog, modal, popup, pop-up, prompt, overlay, confirmation
    menu, dropdown, drop-down, submenu, suggestions, options
    sidebar, side-bar, sidepanel, drawer
    toolbar, ribbon
    header, banner, masthead
    footer
    nav, navigation, navbar, menubar, tabs
    breadcrumb, breadcrumbs
    form
    column
    section, panel, pane, area, group, block, box, bar, tab, widget, part, heading, fieldset, side, corner
    page, screen, window, site, app
    """
)
SIDES = _groups("top, upper, topmost\nbottom, lower\nleft, left-hand, leftmost\nright, right-hand, rightmost")
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()

# What icons show and what they stand for. The words before the colon are those for the picture.
_LOOKS = """
    pencil, pen: edit, rename
    gear, cog, cogwheel, gears: settings, preferences, configure
    trash, bin, trash can, trashcan, rubbish bin, garbage, dustbin, wastebasket, 🗑: delete, remove
    padlock, lock, 🔒: lock
    envelope, letter: mail, email
    three dots, three-dot, three-dots, dots, ellipsis, kebab, ..., ⋮, ⋯: more, overflow, actions, options
    actions menu, options menu, overflow menu, more menu: actions, options, overflow, more, dots, kebab
    x, cross, times, xmark, ×, ✕, ✖: close, dismiss
    plus, +, plus sign: add, new, create
    minus, -, −: decrease
    magnifying glass, magnifier, loupe: search
    bell: notifications
    hamburger, burger, bars, three lines, ☰: menu
    floppy disk, floppy, disk, diskette: save
    play, triangle, ▶: run
    star, ★, ☆: favourite, favorite, watch
    heart, ♥: like
    funnel: filter
    house: home
    printer: print
    paperclip, paper clip: attach
    scissors: cut
    clipboard: copy, paste
    avatar, person: profile, account, user
    question mark, ?: help
    arrow, chevron, caret: expand
    up arrow, arrow up: up
    down arrow, arrow down: down
    left arrow, arrow left, back arrow: previous, back
    right arrow, arrow right: next
    tick, checkmark, check mark, check, ✓: confirm
"""
LOOKS = _groups("\n".join(line.partition(":")[0] for line in _LOOKS.strip().splitlines()))
UNLIKE = {"star": "eye"}  # they share a use, but a page that has both means different things by them
_USES = {
    line.split(",")[0].partition(":")[0].strip(): frozenset(line.partition(": ")[2].split(", "))
    for line in _LOOKS.strip().splitlines()
}


def uses_of(look: str) -> frozenset[str]:
    """What an icon that looks so usually does."""
    return _USES.get(look, frozenset())


def ordinal(key: str) -> int | None:
    """1 for "first" or "1st", and -1 for "last"."""
    if key in _ORDINALS:
        return _ORDINALS.index(key) + 1
    if key[:-2].isdecimal() and key[-2:] in ("st", "nd", "rd", "th"):
        return int(key[:-2]) or None
    return -1 if key in ("last", "final") else None


@lru_cache(100_000)
def terms_of(text: str) -> frozenset[str]:
    """The stems of its words. Phrasing is compared by these, and by `labels.meaning` for synonyms."""
    return frozenset(stem(word) for word in words(text) if word not in ARTICLES)


@lru_cache(100_000)
def sense_of(text: str) -> tuple[str, ...]:
    return tuple(map(singular, meaning(text)))


def singular(word: str) -> str:
    """Names are not stemmed any further: "Closed" is not "Close", nor "Publisher" "Publish"."""
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith("ss") else word


def is_verb_for(verb: str, noun: str) -> bool:
    """Whether they are of one family, as "assign" and "Assignee" or "describe" and "Description" are."""
    roots = (form[: max(5, len(verb) - 2)] for form in (verb, verb.removeprefix("re")))
    shares_root = any(len(root) >= 5 and noun.startswith(root) for root in roots)
    return shares_root and noun.isalpha() and bool(re.search("(?:ee|ion|ment|er|or|y)$", noun))


def describes(said: str, text: str) -> bool:
    """Whether `text` has each word of `said`, in any form or as a synonym."""
    if not terms_of(said):
        return False
    return terms_of(said) <= terms_of(text) or (
        bool(sense_of(said)) and set(sense_of(said)) <= set(sense_of(text))
    )
