"""The forms that one clause can take. A clause often fits several; the page then decides.

In a pattern, `(a|b c)` is a choice, `[a|b c]` is an optional one, and a word in capitals stands for one
or more words of the clause:

    TARGET   the control          VALUE    what to type, choose or wait for
    OTHER    a second control or text      PURPOSE  what the step is for, as in "to save the file"
    PLACE    where the control is, as in "in the row of Ada"
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from webagent.language.words import Words


class Form(NamedTuple):
    """`intent` is a verb of the browser, or one that the page turns into such a verb, as "set" is."""

    intent: str
    pattern: str
    example: str
    value: str = ""  # where the pattern has no VALUE


_CLICK = "(click|tap|press|hit|push) [on]"
_GO = "(go|navigate|browse|head|jump|switch|return|move) [back|over] (to|into)"
_OPEN = (
    "(open|open up|visit|view|show|show me|see|display|follow|load|launch|bring up|pull up|access|look at)"
)
_TYPE = "(type|enter|input|write|put|key|fill|paste|insert|provide|give|specify) [in|out|down]"
_INTO = "(into|in|as|for|on|to|under|inside|at)"
_CHOOSE = "(select|choose|pick)"
_SET = "(set|change|update|switch|adjust|edit|correct|move|slide|drag)"
_WAIT = "wait (until|till|for) [you see]"
_SHOWS = """(appears|appear|to appear|shows|to show|shows up|to show up|is shown|to be shown|is visible|\
to be visible|is displayed|to be displayed|is there|is present|comes up) [on the page|on screen]"""
_GOES = """(disappears|disappear|to disappear|is gone|to be gone|has gone|goes away|to go away|vanishes|\
to vanish|is hidden|is no longer shown|is no longer visible|is not visible) [from the page]"""
_SCROLL = "scroll [the page] [back] [all the way] [down|up]"
_DRAG = "(drag|move|drag and drop)"
_THE_TEXT = "[all] [the] (text|content|contents|value|code|everything) (in|of|inside|from)"
NAME_THEN_VALUE = "TARGET [as|:|of] VALUE"

FORMS = [
    # The browser
    Form(
        "back", "[go|navigate|head] back [a page|one page|to the previous page|to the last page]", "Go back"
    ),
    Form("back", "(go|return) to the (previous page|page before)", "Return to the previous page"),
    Form("forward", "(go|navigate) forward [a page|one page]", "Go forward"),
    Form("reload", "(reload|refresh) [the|this] [page|browser]", "Reload the page"),
    Form("goto", f"{_GO} [the] [page|site|url|address] VALUE", "Go to https://example.com/help"),
    Form("goto", f"{_OPEN} [the] [page|site|url|address] VALUE", "Open /help"),
    Form("switch_tab", "switch to [browser] tab VALUE", "Switch to tab 2"),
    Form("close_tab", "close [the|this] [current] [browser] tab", "Close this tab"),
    Form("close_tab", "close [browser] tab VALUE", "Close tab 2"),
    # Waiting
    Form("wait", "wait [a moment|a bit|a little|a second|a while|briefly]", "Wait a moment"),
    Form("wait", "wait [for] PURPOSE (second|seconds)", "Wait 2 seconds"),
    Form(
        "wait",
        f"{_WAIT} the PURPOSE (to load|loads|has loaded|is loaded|to reload)",
        "Wait for the page to load",
    ),
    Form("wait_gone", f"{_WAIT} VALUE {_GOES}", 'Wait until "Saving" disappears'),
    Form("wait_for", f"{_WAIT} VALUE {_SHOWS}", 'Wait until "Saved" appears'),
    Form("wait_for", f"{_WAIT} [PURPOSE] (says|shows|reads) VALUE", 'Wait until the page says "Saved"'),
    Form("wait_for", f"{_WAIT} VALUE", 'Wait for "Saved"'),
    # Scrolling
    Form("scroll", "scroll [the page] [back] VALUE [a bit|a little|more|further|the page]", "Scroll down"),
    Form("scroll", f"{_SCROLL} to [the] [very] VALUE [of the page]", "Scroll to the bottom"),
    Form("scroll", f"{_SCROLL} to [the] [very] VALUE (of|in) TARGET", "Scroll to the end of the Terms"),
    Form("scroll", "scroll VALUE [in|inside|within|on|through] TARGET", "Scroll down in the Terms"),
    Form("scroll", "scroll TARGET [to the|all the way|down to the|up to the] VALUE", "Scroll the Terms down"),
    Form("scroll", "scroll [the page]", "Scroll", value="down"),
    Form("hover", f"{_SCROLL} to TARGET", "Scroll to Help"),
    # The mouse
    Form(
        "double_click", "(double-click|double click|doubleclick|double-tap) [on] TARGET", "Double-click Ada"
    ),
    Form("right_click", "(right-click|right click|rightclick) [on] TARGET", "Right-click Ada"),
    Form(
        "double_click",
        "(open|edit) TARGET (by double-clicking|with a double-click) [on] [it]",
        "Open Ada by double-clicking it",
    ),
    Form("right_click", "open the context menu (of|for|on) TARGET", "Open the context menu of Ada"),
    Form("click_with", "(shift-click|shift+click|shift click) [on] TARGET", "Shift-click Ada", value="Shift"),
    Form(
        "click_with",
        "(ctrl-click|ctrl+click|ctrl click|cmd-click|control-click) [on] TARGET",
        "Ctrl-click Ada",
        value="ctrl",
    ),
    Form("click_with", f"{_CLICK} TARGET [while] (holding|holding down) VALUE", "Click Ada holding Alt"),
    Form(
        "click_with",
        "hold [down] VALUE [,] (and click|while clicking) [on] TARGET",
        "Hold Shift and click Ada",
    ),
    Form(
        "hover",
        "(hover|mouse|point|move the mouse|move the pointer|move the cursor) [over|on|to|at] TARGET",
        "Hover over Help",
    ),
    Form(
        "drag_above",
        f"{_DRAG} TARGET [up] [to] [just] (above|before|in front of) OTHER",
        "Drag Grace above Ada",
    ),
    Form(
        "drag_below",
        f"{_DRAG} TARGET [down] [to] [just] (below|after|under|beneath) OTHER",
        "Drag Ada below Grace",
    ),
    Form(
        "drag",
        "(drag|drag and drop) TARGET [and drop it] (onto|to|into|over|on|in) OTHER",
        "Drag Ada onto Help",
    ),
    # Ticks, switches and sections
    Form(
        "uncheck",
        "(uncheck|un-check|untick|un-tick|deselect|unselect|clear|disable) TARGET",
        "Untick Gift wrap",
    ),
    Form("check_all", "(select|check|tick) all [PURPOSE]", "Select all people"),
    Form("uncheck", "(turn|switch|toggle) off TARGET", "Turn off Gift wrap"),
    Form("uncheck", "(turn|switch|toggle) TARGET off", "Switch Gift wrap off"),
    Form("check", "(check|tick|enable|mark|check off|tick off) TARGET", "Tick Gift wrap"),
    Form("check", "(turn|switch|toggle) on TARGET", "Turn on Gift wrap"),
    Form("check", "(turn|switch|toggle) TARGET on", "Switch Gift wrap on"),
    Form("check", "(put|place) a (tick|check|check mark) (next to|beside|in|on) TARGET", "Put a tick in Ada"),
    Form("check", "mark TARGET as (done|complete|completed)", "Mark Ada as done"),
    Form("check", "mark (it|this) as TARGET", "Mark it as Gift wrap"),
    Form("expand", "(expand|unfold|unfurl) TARGET", "Expand Advanced"),
    Form("collapse", "(collapse|fold|fold up) TARGET", "Collapse Advanced"),
    # Text
    Form("upload", "(upload|attach) [the] [file|image|photo|document] VALUE", "Upload report.pdf"),
    Form(
        "upload",
        "(upload|attach) [the] [file|image|photo|document] VALUE (to|in|into|as|using|with|via|for) TARGET",
        "Attach report.pdf as the Receipt",
    ),
    Form("type", f"(clear|empty|erase|delete|remove) {_THE_TEXT} TARGET", "Delete the text in Notes"),
    Form("type", "(clear|empty|erase|blank) [out] TARGET", "Clear Notes"),
    Form(
        "type",
        f"(replace|overwrite) {_THE_TEXT} TARGET (with|by) VALUE",
        'Replace the text in Notes with "Hi"',
    ),
    Form(
        "replace",
        "(replace|change) OTHER (with|by|to) VALUE (in|inside|within) TARGET",
        'Replace "tea" with "milk" in Notes',
    ),
    Form(
        "replace",
        "(replace|change) OTHER (in|inside|within) TARGET (with|by|to) VALUE",
        'Change "tea" in Notes to "milk"',
    ),
    Form(
        "type",
        "(fill|populate|complete|replace|overwrite) [in|out] TARGET (with|as|:) VALUE",
        'Fill in Notes with "Hi"',
    ),
    Form("replace", "(replace|change) OTHER (with|by|to) VALUE", 'Replace "tea" with "milk"'),
    Form("append", "append VALUE (to|in|into|at) [the end of] TARGET", 'Append " please" to Notes'),
    Form(
        "append",
        "(add|type|write|insert) VALUE (to|at) the end of TARGET",
        'Add " please" to the end of Notes',
    ),
    Form("type", f"{_TYPE} VALUE [again] {_INTO} TARGET", 'Type "Hi" into Notes'),
    Form("type", f"{_TYPE} {NAME_THEN_VALUE}", "Enter the quantity 3"),
    Form("type", f"{_TYPE} (this|the following) [text] {_INTO} TARGET : VALUE", 'Type this in Notes: "Hi"'),
    Form("add", "add VALUE (in|into|to) TARGET", 'Add "Hi" to the notes'),
    Form("type", "add VALUE (as|for) TARGET", 'Add "Hi" as the notes'),
    Form("type", "use VALUE (as|for|in) TARGET", 'Use "Hi" as the notes'),
    Form("add_one", f"add {NAME_THEN_VALUE}", 'Add the notes "Hi"'),
    Form("type", f"(leave|give it) {NAME_THEN_VALUE}", 'Give it the notes "Hi"'),
    Form(
        "type", "(write|type|enter|leave) TARGET (saying|that says|reading) VALUE", 'Write a note saying "Hi"'
    ),
    Form("type", f"{_TYPE} VALUE where it says TARGET", 'Type "Hi" where it says Notes'),
    Form("type", "use TARGET to (type|enter|write) VALUE", 'Use the Notes box to enter "Hi"'),
    Form("type", "leave TARGET (blank|empty)", "Leave Notes blank"),
    Form("type", "(write|enter|type|add|leave) (a|an|the|your) TARGET : VALUE", "Write a note: see you soon"),
    Form("insert", "insert VALUE [at the cursor|at the caret]", 'Insert "Hi"'),
    Form("type", "(type|enter|write|paste|input) [in] VALUE", 'Type "Hi"'),
    Form("select_text", f"(select|highlight) {_THE_TEXT} TARGET", "Select all the text in Notes"),
    Form(
        "select_text",
        "(select the|highlight the) (word|words|text|phrase) VALUE (in|inside) TARGET",
        'Select the word "tea" in Notes',
    ),
    Form(
        "select_text", "(select the|highlight the) (word|words|text|phrase) VALUE", 'Highlight the word "tea"'
    ),
    Form(
        "search",
        "(search for|look for|look up|find) VALUE (in|using|with|from) TARGET",
        "Search for tea in the search box",
    ),
    Form(
        "search", "use TARGET to (search for|look for|look up|find) VALUE", "Use the search box to find tea"
    ),
    Form("search", "(search|filter) TARGET (for|by|with) VALUE", 'Search the shop for "tea"'),
    Form("search", "(search for|look for|look up|search) [:] VALUE", "Search for green tea"),
    # Choices
    Form("set", f"{_SET} TARGET to VALUE PLACE", "Set the quantity to 3 in the row of Ada"),
    Form("set", f"{_SET} [the value of] TARGET to VALUE", "Set Size to Large"),
    Form(
        "set", f"{_SET} TARGET (to read|to say|to be|so it says|so it reads) VALUE", 'Edit Notes to say "Hi"'
    ),
    Form("set", "(set|change|update) TARGET (:|=) VALUE", "Set Size = Large"),
    Form("set", "(set|make) VALUE as TARGET", "Set Large as the size"),
    Form("set", "answer VALUE (to|for) TARGET", "Answer Yes to the gift question"),
    Form(
        "select",
        f"{_CHOOSE} VALUE (from|in|as|for|on|under|inside) TARGET",
        "Select Large from the Size list",
    ),
    Form("select", f"use TARGET to {_CHOOSE} VALUE", "Use the Size list to pick Large"),
    Form("deselect", "(deselect|unselect) VALUE (from|in) TARGET", "Deselect Tue in Days"),
    Form("state", "TARGET (:|=|is|should be|must be) VALUE", "Size: Large"),
    Form("choose", f"{_CHOOSE} TARGET", "Choose Express"),
    Form("sort", "(sort|filter|order|group) [PURPOSE] by VALUE", "Sort by price"),
    # Clicks and keys
    Form("click", f"{_CLICK} TARGET", "Click Help"),
    Form("click", f"{_CLICK} where it says TARGET", 'Click where it says "Help"'),
    Form("click", "(focus|focus on|click in|click into|click inside) TARGET", "Click into Notes"),
    Form("click", "(put|place) the (cursor|caret) (in|into|inside) TARGET", "Put the cursor in Notes"),
    Form("toggle", "toggle TARGET", "Toggle Gift wrap"),
    Form("start", "(start|begin|make|file|write) (a|an) TARGET", "Start a new order"),
    Form("open", f"{_GO} TARGET", "Go to the Help page"),
    Form("open", f"{_OPEN} TARGET", "Open Help"),
    Form("click", "use TARGET to PURPOSE", "Use the Save button to finish"),
    Form("click", "PURPOSE by (clicking|pressing) [on] TARGET", "Finish by clicking Save"),
    Form("click", "confirm with TARGET", "Confirm with Save"),
    Form("click_named", "PURPOSE (with|using|via) TARGET", "Submit the form with the Save button"),
    Form("press", "(press|hit|push|tap|use) VALUE", "Press Escape"),
    Form("press", "(press|hit|push|tap|use) VALUE (in|on|inside) TARGET", "Press Enter in Notes"),
    Form("press", "(press|hit|push|tap|use) VALUE to PURPOSE", "Press Ctrl+S to save"),
    Form("press", "PURPOSE (with|using|by pressing) VALUE", "Run it with Shift+Enter"),
    Form("submit", "submit [the|this] [form|it]", "Submit the form"),
    Form("submit", "submit the PURPOSE form", "Submit the order form"),
    Form("confirm", "confirm [it|the|this] [PURPOSE]", "Confirm the deletion"),
    Form(
        "confirm",
        "(accept|ok) the [browser] [confirmation|confirm] (confirmation|dialog|prompt|alert|popup|pop-up)",
        "Accept the confirmation",
    ),
    Form(
        "dismiss",
        "(close|dismiss) [the|this] [PURPOSE] (dialog|modal|popup|pop-up|menu|dropdown)",
        "Close the menu",
    ),
]


class _Part(NamedTuple):
    slot: str  # "" for fixed words
    choices: tuple[tuple[str, ...], ...]
    is_optional: bool


@cache
def _parts(pattern: str) -> list[_Part]:
    parts = []
    for part in re.findall(r"\([^)]*\)|\[[^]]*\]|\S+", pattern):
        inside = part.strip("()[]")
        choices = tuple(tuple(choice.split()) for choice in inside.split("|"))
        parts.append(_Part(inside if inside.isupper() else "", choices, part.startswith("[")))
    return parts


def fits(form: Form, words: Words) -> Iterator[dict[str, Words]]:
    """Each way in which all of `words` fill the form's slots."""
    keys = tuple(word.key for word in words)

    def fill(parts: Sequence[_Part], at: int) -> Iterator[dict[str, Words]]:
        if not parts:
            if at == len(words):
                yield {}
            return
        part, later = parts[0], parts[1:]
        if part.slot:
            for end in range(at + 1, len(words) + 1):
                yield from ({part.slot: words[at:end], **slots} for slots in fill(later, end))
        else:
            for choice in sorted(part.choices, key=len, reverse=True):
                if keys[at : at + len(choice)] == choice:
                    yield from fill(later, at + len(choice))
        if part.is_optional:
            yield from fill(later, at)

    return fill(_parts(form.pattern), 0)


# The words that a clause may start with.
VERBS = frozenset(
    choice[0]
    for form in FORMS
    for part in _parts(form.pattern)[:1]
    if not part.slot
    for choice in part.choices
) - {"order", "group", "key", "point", "mouse", "input", "head"}  # more often nouns
