"""How an English instruction speaks of a control: its label, its kind, and what stands near it."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from readagent.lexical import words
from webagent.language.instruction import QUOTED
from webagent.page.controls import CHECKED_ROLES, TYPED_ROLES

ARTICLES = frozenset("the a an my our your its this".split())
PARTICLES = frozenset("in out up down on off not no".split())  # all that tells "Sign in" from "Sign up"

_FIELDS = TYPED_ROLES | {"combobox"}
_LISTS = frozenset(["select", "combobox"])
# Words that say what kind of control is meant.
_KINDS = {
    "link": {"link"},
    "button": {"button", "radio", "file"},
    "tab": {"tab"},
    "option": {"option", "radio", "menuitem", "checkbox"},
    "radio": {"radio"},
    "box": _FIELDS | CHECKED_ROLES | _LISTS,
    **dict.fromkeys(["checkbox", "toggle", "switch"], CHECKED_ROLES),
    **dict.fromkeys(["field", "input", "textbox", "textarea", "bar"], _FIELDS | _LISTS | {"file"}),
    **dict.fromkeys(["dropdown", "list", "selector", "picker", "combobox"], _LISTS),
}
_ORDINALS = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "last": -1}
_ORDINALS |= {"1st": 0, "2nd": 1, "3rd": 2, "4th": 3, "5th": 4}
_LINKING = frozenset(
    """in of for on under next beside near from within inside at to with by that which whose where below
    as about into""".split()
)
# Words that point at a control, or at going there, without saying which one.
_GOING = frozenset(
    """s i me we us you it is are and please want need would like d can do does how what go open show find
    take navigate jump visit view see read look up get bring pull display click follow head browse locate
    consult check select labelled labeled named called titled says saying containing contains belonging
    belongs listed documented""".split()
)
_PLACES = frozenset(
    """page entry item row card line section menu icon text area form drop down one docs documentation
    reference definition description details index table result""".split()
).union(_KINDS)
_OPTIONAL = _LINKING | ARTICLES | _GOING | _PLACES


class Name:
    def __init__(self, text: str, *, exact: bool) -> None:
        """With `exact`, a quotation that opens `text` must be the label."""
        self.text, self.exact = text, exact
        self.words = said = words(text)
        quote = QUOTED.search(text)
        quoted = (
            words(quote[0])
            if quote and (_OPTIONAL - _LINKING).issuperset(words(text[: quote.start()]))
            else []
        )
        self.quoted = quoted if exact else []
        capitalised = set(words(" ".join(word for word in re.findall(r"\w+", text) if word[0].isupper())))
        owner, _, owned = text.replace("’", "'").rpartition("'s ")
        # What may be the whole label, with its words run together.
        self.heads = {"".join(quoted)} if quoted else {*_heads(said), *_heads(words(owned))}

        def matters(before: str, word: str, after: str) -> bool:
            if word in _PLACES:  # as in "the card number" and "the length of list"
                return before == "of" or (before in ARTICLES and after not in _OPTIONAL | capitalised)
            return word not in _OPTIONAL

        triples = zip(["", *said], said, [*said[1:], "the"], strict=False)
        self.required = [triple[1] for triple in triples if triple[1] in quoted or matters(*triple)]
        # What narrows a phrase down is its first word ("the copper kettle"), a name or a number.
        self.leading = [
            word
            for before, word in pairwise(["", *said])
            if word in self.required
            and (before not in self.required or word in capitalised or not word.isalpha())
        ]
        self.kinds = {role for word in said if word not in self.required for role in _KINDS.get(word, ())}
        # Quotes or a capital mark the control's own name, where lower case only describes it.
        self.proper = bool(quoted) or (not owner and not capitalised.isdisjoint(self.required[:1]))

    def without_ordinal(self) -> "tuple[Name, int] | None":
        """For "the second Delete button", the rest of the name and a position among its matches."""
        for word in self.words:
            if word in _ORDINALS and word not in self.quoted:
                return Name(re.sub(rf"(?i)\b{word}\b", "", self.text, count=1), exact=True), _ORDINALS[word]
        return None


def _heads(said: list[str]) -> Iterator[str]:
    """Of "go to the Sign in link above": "Sign in", "the Sign in", "Sign in link above" and so on."""
    lead = len(list(takewhile(_OPTIONAL.__contains__, said)))
    for start in range(min(lead + 1, len(said))):
        for end in range(start + 1, len(said) + 1):
            after = said[end] if end < len(said) else "link"
            named = end > lead or (lead == len(said) and end == lead) or start == 0
            if named and (after in _PLACES or (after in _LINKING and end + 1 < len(said))):
                yield "".join(said[start:end])
