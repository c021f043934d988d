"""A clause in plainer words, for when the page has nothing that fits it as it stands.

A verb that we do not know is phrasing. It is set aside where the rest of the clause says what to do: it
gives a field a value, goes somewhere, or names a button. Where the verb itself may be the thing to do, as in
"Ban Ada", there is no rewording.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from webagent.language.grammar import VERBS, Form, fits
from webagent.language.labels import is_decisive, names_an_action
from webagent.language.phrasing import FILLERS, LOGIC, PREPOSITIONS
from webagent.language.words import Word, Words

MAX_VERB_WORDS = 3  # "take me over"

_IS = "[is|are|stays|remains]"
_SURE = "(make sure|ensure|leave|keep|have) [that]"
# With these, the rest of the clause is what must not be done, is undone, or is only to be looked at.
_NOT_A_COMMAND = re.compile(
    r"(?:un|de(?!scribe)|dis|mis)\w+|avoid|ignore|exclude|omit|drop|strip|cut|revoke|block|prevent|forget"
    r"|verify|assert|expect|check|see|notice|note|observe|read|copy|compare|inspect|wait|prepend|append"
)


class Rewording(NamedTuple):
    """Patterns are the grammar's. VERB stands for the words that are set aside."""

    pattern: str
    plain: str
    example: str
    only_commands: bool = False  # the control must be one that does something, not the name of a thing


REWORDINGS = [
    Rewording(
        f"{_SURE} TARGET {_IS} (ticked|checked|on|enabled|selected)", "tick TARGET", "Keep Gift wrap on"
    ),
    Rewording(
        f"{_SURE} TARGET {_IS} (unticked|unchecked|off|disabled)", "untick TARGET", "Leave Gift wrap unticked"
    ),
    Rewording(
        "(remove|clear) the (tick|check|checkmark) (from|on|for) TARGET",
        "untick TARGET",
        "Remove the tick from Gift wrap",
    ),
    Rewording("(make|mark|flag|set) (it|this|them) [as] TARGET", "tick TARGET", "Make it gift wrap"),
    Rewording("(mark|flag) the OTHER as TARGET", "tick TARGET", "Flag the order as gift wrap"),
    Rewording("(grant|allow|activate|opt into|opt in to) TARGET", "tick TARGET", "Activate gift wrap"),
    Rewording("(call|name|title) (it|this|them) VALUE", "set the name to VALUE", 'Call it "Ada"'),
    Rewording("(call|name|title) (it|this|them) VALUE", "set the title to VALUE", 'Title it "Ada"'),
    Rewording("(call|name) the OTHER VALUE", "set the name to VALUE", 'Name the order "Ada"'),
    Rewording("VERB VALUE (in|into|as|for) TARGET", "set TARGET to VALUE", 'Pop "Hi" in the notes'),
    Rewording("VERB TARGET (to|with|as) VALUE", "set TARGET to VALUE", "Raise the quantity to 3"),
    Rewording("make VALUE the TARGET", "set the TARGET to VALUE", "Make Large the size"),
    Rewording("make TARGET VALUE", "set TARGET to VALUE", "Make the quantity 3"),
    Rewording("VERB (to|into) TARGET", "go to TARGET", "Take me to Help"),
    Rewording("(reveal|open out) TARGET", "expand TARGET", "Reveal Advanced"),
    Rewording(
        "(flip|activate|trigger|invoke|answer|say) TARGET", "click TARGET", "Flip the Gift wrap switch"
    ),
    Rewording("VERB (with|using|via) TARGET", "click TARGET", "Wrap up with Save", only_commands=True),
    Rewording("VERB the TARGET button", "click the TARGET button", "Smash the Save button"),
]


def rewordings(clause: Words) -> Iterator[tuple[Words, Rewording]]:
    """The likeliest first."""
    for rewording in REWORDINGS:
        for slots in fits(Form("", rewording.pattern, rewording.example), clause):
            gives_a_value = "VALUE" in slots
            if not _may_be_set_aside(slots.get("VERB", ()), gives_a_value) or _says_which(
                slots.get("OTHER", ())
            ):
                continue
            if gives_a_value and not all(word.is_data for word in slots["VALUE"]):
                continue  # nothing would tell where such a value starts and ends
            if all(word.key in FILLERS for word in slots.get("TARGET", (Word("name"),))):
                continue  # "it" names no field
            parts = (slots.get(word) or (Word(word),) for word in rewording.plain.split())
            yield tuple(word for part in parts for word in part), rewording


def _may_be_set_aside(verb: Words, gives_a_value: bool) -> bool:
    if not verb:
        return True
    first = verb[0].key
    particles = all(
        word.key in ("me", "us", "it", "over", "through", "on", "up", "out", "with", "back")
        for word in verb[1:]
    )
    if len(verb) > MAX_VERB_WORDS or not particles or not first.isalpha() or first in LOGIC | PREPOSITIONS:
        return False
    if _NOT_A_COMMAND.fullmatch(first):
        return False
    if gives_a_value:  # a verb of the grammar has been tried for what it means
        return first == "go" or not (first in VERBS or is_decisive(first) or names_an_action(first))
    is_only_motion = first in (
        "click",
        "change",
        "back",
        "continue",
        "proceed",
    )
    return is_only_motion or not (first in VERBS or is_decisive(first) or names_an_action(first))


def _says_which(noun: Words) -> bool:
    """Only an everyday noun may be left out: "the order", but not "the order of Ada"."""
    return len(noun) > 1 or any(word.is_data for word in noun)
