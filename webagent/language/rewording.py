"""A clause in plainer words, for when the page has nothing that fits it as it stands.

A verb that we do not know is phrasing. It is set aside where the rest of the clause says what to do: it
gives a field a value, goes somewhere, or names a button. Where the verb itself may be the thing to do, as in
"Ban Ada", there is no rewording.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from webagent.language.grammar import VERBS, Form, fits
from webagent.language.labels import is_decisive, meaning, names_an_action
from webagent.language.phrasing import ARTICLES, FILLERS, KINDS, LOGIC, PLACES, PREPOSITIONS, TEXT_NOUNS
from webagent.language.words import Word, Words, text_of
from webagent.targets.dates import dates_of

MAX_VERB_WORDS = 3  # "take me over"

_IS = "[is|are|stays|remains]"
_MAKE = "(make|mark|flag|set|give|grant|move|put|switch|change)"
_THING = "(it|this|them|her|him|the) [OTHER]"
_SURE = "(make sure|ensure|leave|keep|have) [that]"
_GERUNDS = {
    verb.removesuffix("e") + "ing": verb
    for verb in "choose select pick tick untick check uncheck type enter open".split()
} | {"setting": "set", "hitting": "hit"}
_EVERYDAY = FILLERS | LOGIC | PREPOSITIONS | TEXT_NOUNS | {*KINDS, *PLACES, "name", "details", "me"}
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
    # What the control must be: one that does something rather than the name of a thing; an option, a radio
    # button or a box; a field whose whole label is said; a link; one to a file or its format; or the
    # button that sends the form which is being filled in.
    needs: Literal["", "command", "choice", "label", "link", "file", "submit"] = ""


_BY_DOING = Rewording("", "", "Narrow it down by choosing Large")  # its verb is put in its plain form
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
    Rewording(
        f"{_MAKE} {_THING} [as|to|into|under] TARGET", "choose TARGET", "Give it the Large size", "choice"
    ),
    Rewording("(add|use|make) VALUE as TARGET", "set TARGET to VALUE", "Add Large as the size", "choice"),
    Rewording("(add|use) VALUE (as|for) TARGET", "set TARGET to VALUE", "Use hello as the notes", "label"),
    Rewording("(mark|flag|report) WHICH as TARGET", "click TARGET for WHICH", "Mark Di as spam", "command"),
    Rewording(
        "(find|locate|go to) WHICH [,] (and|then|and then) (click|press|hit) [on|its] TARGET",
        "click TARGET for WHICH",
        "Find Di and click Spam",
    ),
    Rewording("(enter|type|log|put in) VALUE TARGET", "set TARGET to VALUE", "Log 3 hours", "label"),
    Rewording("(enter|type|fill in) TARGET VALUE", "set TARGET to VALUE", "Fill in the notes hello", "label"),
    Rewording(
        "(set|change) the (number|amount) of TARGET to VALUE",
        "set TARGET to VALUE",
        "Set the number of hours to 3",
        "label",
    ),
    Rewording("give it TARGET of VALUE", "set TARGET to VALUE", "Give it a quantity of 3", "label"),
    Rewording(
        "(for|as) TARGET [,] (use|put|go with) VALUE", "set TARGET to VALUE", 'For the notes, use "Hi"'
    ),
    Rewording(
        "(keep|leave) TARGET (as|at|set to) VALUE", "set TARGET to VALUE", "Keep the size as Large", "label"
    ),
    Rewording(
        "describe (it|this|the) [OTHER] (as|with|:) VALUE",
        "set the description to VALUE",
        'Describe the order as "Hi"',
        "label",
    ),
    Rewording("make WHICH the TARGET", "choose TARGET for WHICH", "Make Di the default", "choice"),
    Rewording("(submit|send) (the|this|my|your) OTHER", "submit the form", "Submit the order", "submit"),
    Rewording(
        "(click|press|hit) [on] the submit button", "submit the form", "Hit the submit button", "submit"
    ),
    # The field's label starts the sentence.
    Rewording("TARGET (to|as|for|with) VALUE", "set TARGET to VALUE", "Assign it to Bob", "label"),
    Rewording("TARGET VALUE", "set TARGET to VALUE", "Size Large", "label"),
    Rewording(f"rename {_THING} (to|as) VALUE", "set the name to VALUE", "Rename it to Ada", "label"),
    Rewording(f"rename {_THING} (to|as) VALUE", "set the title to VALUE", "Rename it as Ada", "label"),
    Rewording("VERB VALUE (in|into|as|for) TARGET", "set TARGET to VALUE", 'Pop "Hi" in the notes'),
    Rewording("VERB TARGET [up|down] (to|with|as) VALUE", "set TARGET to VALUE", "Raise the quantity to 3"),
    Rewording("make VALUE the TARGET", "set the TARGET to VALUE", "Make Large the size"),
    Rewording("make TARGET VALUE", "set TARGET to VALUE", "Make the quantity 3"),
    Rewording("VERB (to|into) TARGET", "go to TARGET", "Take me to Help"),
    Rewording("(reveal|open out) TARGET", "expand TARGET", "Reveal Advanced"),
    Rewording(
        "(flip|activate|trigger|invoke|answer|say) TARGET", "click TARGET", "Flip the Gift wrap switch"
    ),
    Rewording("VERB (with|using|via) TARGET", "click TARGET", "Wrap up with Save", "command"),
    Rewording("PURPOSE (with|using|via) TARGET", "click TARGET", "Finish the order with Save", "command"),
    Rewording("check out TARGET", "go to TARGET", "Check out Help", "link"),
    Rewording("(download|export) [OTHER] [as|to|in] TARGET", "click TARGET", "Export it as CSV", "file"),
    Rewording("(cancel|back) out [of] [PURPOSE]", "click Cancel", "Cancel out of it", "command"),
    Rewording("VERB the TARGET button", "click the TARGET button", "Smash the Save button"),
]


def rewordings(clause: Words) -> Iterator[tuple[Words, Rewording]]:
    """The likeliest first."""
    for at in range(1, len(clause) - 2):  # "Narrow the list by choosing Large"
        if clause[at].key == "by" and (verb := _GERUNDS.get(clause[at + 1].key)) and _is_purpose(clause[:at]):
            yield (Word(verb), *clause[at + 2 :]), _BY_DOING
    clause = (clause[0]._replace(text=clause[0].key or clause[0].text), *clause[1:])  # a capital is no name
    for rewording in REWORDINGS:
        for slots in fits(Form("", rewording.pattern, rewording.example), clause):
            if _loses_nothing(slots, rewording):
                parts = (slots.get(word) or (Word(word),) for word in rewording.plain.split())
                yield tuple(word for part in parts for word in part), rewording


def _loses_nothing(slots: dict[str, Words], rewording: Rewording) -> bool:
    value, target = slots.get("VALUE", ()), slots.get("TARGET", (Word("name"),))
    if not _may_be_set_aside(slots.get("VERB", ()), bool(value)) or _says_which(slots.get("OTHER", ())):
        return False
    if "PURPOSE" in slots and not _is_purpose(slots["PURPOSE"]):
        return False
    if all(word.key in FILLERS for word in target):
        return False  # "it" names no field
    if rewording.pattern.endswith("TARGET VALUE") and target[-1].key in ARTICLES and not value[0].is_data:
        return False  # "Type the name in the summary" gives no value
    if all(word.is_data for word in value) or dates_of(text_of(value)):
        return True
    # In lower case, only the end of a label tells where a value starts, and nothing where it ends.
    is_everyday = value[0].key in _EVERYDAY or meaning(text_of((*target, *value))) == meaning(text_of(target))
    is_bare = rewording.pattern.startswith(("TARGET VALUE", "(enter|type|log"))
    return rewording.needs == "label" and len(value) == 1 and not is_everyday and not is_bare


def _is_purpose(words: Words) -> bool:
    """Whether these only say what a step is for, and so may be left out."""
    are_plain = not any(word.is_data or word.key in LOGIC for word in words[1:])
    return (
        are_plain
        and bool(words[0].key)
        and words[0].key not in LOGIC
        and not _NOT_A_COMMAND.fullmatch(words[0].key)
    )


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
    nouns = [word for word in noun if word.key not in FILLERS]
    return len(nouns) > 1 or any(word.is_data for word in nouns)
