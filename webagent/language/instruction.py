"""What an English imperative may mean. The page settles which of its meanings holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from webagent.language.actions import KEYS

QUOTED = re.compile(r"""(?<!\w)(?:"([^"]*)"|“([^”]*)”|‘(.*?)’|'(.*?)'|`([^`]*)`|«([^»]*)»)(?!\w)""")
LITERAL = re.compile(r"\{\{\w+\}\}|\S+@\S+\.\w+|https?://\S*\w/?")  # a value even without quotes

MAX_LENGTH = 1000  # characters outside quotes; anything longer is a story, not an instruction
_HOLE = "\ue000"  # stands for the characters of a quotation, so that no pattern looks inside one
_VALUE = f'"{_HOLE}*"|{LITERAL.pattern}'

_POLITE = re.compile(
    r"^(?:(?:please|now|then|next,|first,|finally|and|can you|could you),? )+|,? please$", re.I
)
_FRONTED = re.compile(r"((?:in|on|under|for|from|within|inside|next to) [^,]+), (.+)", re.I)
_THEN_ENTER = re.compile(
    r"(?:,? (?:and then|and|then)|[,.;]) "
    r"(?:(?:press|hit) (?:the )?(?:enter|return)(?: key)?|submit(?: it)?|search)$",
    re.I,
)

_TYPE = "(?:type|enter|input|write|put|key|fill|paste|insert)(?: in| out| down)?"
_SELECT = "(?:select|choose|pick)"
_IN = "(?:into|in|as|for|on|to|under)"
# Each is a verb and a pattern of a control's name, a value or both. `~` may match in several places.
_FORMS = [
    ("back", r"(?:go|navigate|head) back(?: (?:a|one|to the (?:previous|last)) page)?|back"),
    ("back", r"(?:go|return) to the page before|return to the previous page"),
    ("goto", r"(?:go to|open|visit|navigate to|browse to|load) (?:the \w+ )?(?P<value>\"?https?://\S+)"),
    (
        "scroll",
        r"scroll (?:the page )?(?:to the )?(?P<value>down|up|bottom|top)(?: (?:in|inside) (?P<name>.+)|\b.*)",
    ),
    ("scroll", r"scroll (?P<name>.+) (?P<value>down|up)|scroll"),
    ("wait", r"wait(?: (?:for|until|a) .+)?"),
    ("close_tab", r"close (?:(?:the|this) )?(?:current )?tab(?: (?P<value>\d+))?"),
    ("switch_tab", r"switch to tab (?P<value>\d+)"),
    ("press", r"(?:press|hit) (?:the )?(?P<value>.+?)(?: keys?)?(?: (?:in|on) (?P<name>.+)| to .+)?"),
    ("hover", r"(?:hover|mouse|move the (?:mouse|pointer|cursor))(?: over| on| to)? (?P<name>.+)"),
    ("drag", r"drag (?P<name>.+) ~(?:onto|to|into|over) (?P<value>.+)"),
    ("upload", rf'(?:upload|attach) (?:the )?(?:file )?(?P<value>"{_HOLE}*"|\S+\.\w+)(?: \w+ (?P<name>.+))?'),
    ("type", r"(?:clear|empty|erase)(?: out)? (?P<name>.+)"),
    ("uncheck", r"(?:un-?check|un-?tick|deselect|unselect|clear|disable|(?:turn|switch) off) (?P<name>.+)"),
    ("uncheck", r"(?:turn|switch|toggle) (?P<name>.+) off"),
    ("check", r"(?:check|tick|enable|(?:turn|switch) on) (?P<name>.+)"),
    ("check", r"(?:turn|switch|toggle) (?P<name>.+) on"),
    ("type", r"(?:fill(?: in| out)?|populate|replace) (?P<name>.+) ~with (?P<value>.+)"),
    ("type", rf"{_TYPE} (?:the \w+ )?(?P<value>{_VALUE})(?: {_IN} (?P<name>.+))?"),
    ("type", rf"{_TYPE} (?P<name>.+?)(?: as|:)? (?P<value>{_VALUE})"),
    ("type", rf"{_TYPE} (?P<value>.+) ~{_IN} (?P<name>.+)"),
    ("select", r"(?:set|change) (?P<name>.+) ~to (?P<value>.+)"),
    ("type", r"(?:set|change) (?P<name>.+) ~to (?P<value>.+)"),
    ("type", r"type(?: in)? (?P<value>(?!.* (?:into|in the) ).+)"),
    ("type", r"(?P<name>search)(?: .+?)?? for (?:the (?:word|keyword|term|phrase) )?(?P<value>.+)"),
    ("select", rf"{_SELECT} (?P<value>.+) ~(?:from|{_IN}) (?P<name>.+)"),
    ("select", rf"{_SELECT} (?P<value>.+)"),
    ("select", rf"{_SELECT} (?P<name>.+) ~(?P<value>.+)"),
    ("select", rf"{_SELECT} (?P<value>.+) ~(?P<name>(?!and |or )\w+(?: \w+)?)"),
    ("select", r"(?P<name>sort|filter|order)(?: .+?)? by (?P<value>.+)"),
    ("select", r"(?:sort|filter)(?: .+?)? by (?P<value>.+)"),
    ("click", rf"(?:click|tap|press|hit|push|toggle|follow|{_SELECT})(?: on)? (?P<name>.+)"),
]


@dataclass(frozen=True)
class Meaning:
    verb: str  # "" if the instruction names none: the control then decides
    name: str = ""  # the words about the control, quotes kept
    value: str = ""
    enter: bool = False

    @property
    def names_a_control(self) -> bool:
        """Whoever starts so is speaking of a control, not of an aim."""
        return (
            re.match(r"(?i)(?:click|tap|hit|push|hover|type|tick|un-?tick|un-?check)\b", self.name)
            is not None
        )


def meanings(instruction: str) -> list[Meaning]:
    """Every way to read `instruction`, the likeliest first. The last is always the words as they stand."""
    text = _POLITE.sub("", instruction.strip().removesuffix("."))
    quotes = iter([match[match.lastindex or 0] for match in QUOTED.finditer(text)])
    masked = " ".join(QUOTED.sub(f'"{_HOLE}"', text).split())
    # Numbering the holes lets a part of the sentence be restored on its own.
    kept = list(quotes)
    sizes = iter(range(1, len(kept) + 1))
    masked = re.sub(f'"{_HOLE}"', lambda _: f'"{_HOLE * next(sizes, 1)}"', masked) if kept else masked

    def restored(part: str) -> str:
        return re.sub(f"{_HOLE}+", lambda hole: "".join(kept[len(hole[0]) - 1 :][:1]), part)

    found = []
    masked, enter = _THEN_ENTER.subn("", masked)
    where, masked = fronted.groups() if (fronted := _FRONTED.fullmatch(masked)) else ("", masked)
    for verb, name, value in _matches(masked) if len(masked) <= MAX_LENGTH else ():
        quoted = (
            re.fullmatch(f'(?:the )?(?:\\w+ )?"({_HOLE}+)"(?: option)?', value) if verb != "drag" else None
        )
        value = restored(quoted[1] if quoted else value)
        if verb == "press" and not (value := _key(value)):
            continue
        if verb == "scroll":
            value = "up" if value.lower() in ("up", "top") else "down"
        submits = verb == "type" and (bool(enter) or masked.lower().startswith("search"))
        found.append(Meaning(verb, restored(f"{name} {where}".strip()), value, submits))
    return [*dict.fromkeys(found), Meaning("", restored(f"{masked} {where}".strip()), enter=bool(enter))]


def _matches(text: str) -> Iterator[tuple[str, str, str]]:
    for verb, form in _FORMS:
        before, movable, after = form.partition(" ~")
        cuts = [space.start() for space in re.finditer(" ", text)][::-1] if movable else [len(text)]
        for cut in cuts:
            start, end = re.fullmatch(before, text[:cut], re.I), re.fullmatch(after, text[cut + 1 :], re.I)
            if start and end:
                parts = start.groupdict("") | end.groupdict("")
                yield verb, parts.get("name", ""), parts.get("value", "")


def _key(words: str) -> str:
    """Playwright's name for a key or chord; "" if `words` is not one."""
    parts = words.lower().replace(" ", "").split("+")
    keys = [KEYS.get(part, part if len(part) == 1 and len(parts) > 1 else "") for part in parts]
    return "+".join(keys) if all(keys) else ""
