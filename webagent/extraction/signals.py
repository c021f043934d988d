"""What can be said of a slot and of its values, for `matching` to weigh. None of it knows a site."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache
from itertools import takewhile
from math import log1p
from statistics import fmean
from urllib.parse import unquote

from webagent.extraction.fields import NameFit, WantedField
from webagent.extraction.formats import FORMATS, values_in
from webagent.extraction.senses import OTHER, form_of, meaning_of, name_words, sense_of, telling_words
from webagent.extraction.slots import Slot, Slots, lines_of
from webagent.page.regions import heading_level
from webagent.page.tree import Node

Signals = dict[str, float]

_READ = 200  # characters of a value


def mean_of(all_signals: Sequence[Signals]) -> Signals:
    sums: Signals = {}
    for signals in all_signals:
        for name, value in signals.items():
            sums[name] = sums.get(name, 0) + value
    return {name: total / len(all_signals) for name, total in sums.items()}


def best_of(all_signals: Iterable[Signals]) -> Signals:
    best: Signals = {}
    for signals in all_signals:
        best |= {name: value for name, value in signals.items() if value >= best.get(name, value)}
    return best


class Markup:
    """How the slots of one list are marked up. An element is under several keys, and is studied once."""

    def __init__(self) -> None:
        self._text = cache(Node.text)
        self._links = cache(self._links_in)
        self._studied = cache(self._of_element)

    def of_slot(self, key: str, record: Slots) -> Signals:
        """Of several slots with the same values, the highest counts."""
        slot, whole = record[key], next(iter(record.values()))
        if slot.source not in ("markup", "column"):
            return {slot.source: 1}
        start = whole.text.find(slot.text)
        return self._studied(slot.node, slot.text, whole.node) | {
            slot.source: 1,
            "bare text": key.partition(" #")[0].endswith(" > text"),
            "first": start == 0,
            "early": 1 - start / len(whole.text) if start >= 0 and whole.text else 0,
            "share": min(len(slot.text) / (len(whole.text) or 1), 1),
            "not by count": "#" not in key,
            "a part": slot.text != whole.text,
        }

    def _of_element(self, element: Node, shown: str, record: Node) -> Signals:
        above = takewhile(lambda node: node is not record.parent, (element, *element.ancestors()))
        inside = [node for node in element.walk() if self._text(node) in shown]
        own = [*above, *(node for node in inside if self._text(node) == shown)]
        links = [link for link in self._links(element) if self._text(link) in shown]
        levels = {node: level for node in own if (level := heading_level(node))}
        return {
            "heading": max((1 / level**0.5 for level in levels.values()), default=0),
            "whole heading": any(self._text(node) == shown for node in levels),
            "bold": element.is_bold,
            "linked": any("href" in node.attrs for node in own),
            "first link": any(link in own for link in self._links(record)[:1]),
            "paragraph": any(node.tag == "p" for node in own),
            "picture": element.tag == "img",
            "words": bool(self._text(element)),
            "few lines": 1 / (len(lines_of(element)) or 1),
            "few links": 1 / (len(links) or 1),
            "no heading inside": not any(heading_level(node) and node not in own for node in inside),
            "no picture inside": not any(node.tag == "img" for node in inside),
        }

    def _links_in(self, element: Node) -> list[Node]:
        return [node for node in element.walk() if "href" in node.attrs and self._text(node)]


def of_name(field: WantedField, slot: Slot, context: Collection[str]) -> Signals:
    """How well each thing that it is called fits the field."""
    source = "shown" if slot.source in ("column", "label") else slot.source
    names = {source: slot.name, "column round it": "" if source == "shown" else slot.column}
    if slot.source == "link":  # the folder in /author/ada, or what a link to a map has in its address
        path = unquote(slot.link[:_READ]).rstrip("/")
        names["address"] = path if field.form == "link" else path.rpartition("/")[0].rpartition("/")[2]
    signals: Signals = {}
    for where, name in names.items():
        if any(map(str.isalpha, name)):
            fit, sense = field.fit(name, context, is_markup=slot.source == "markup"), sense_of(name)
            is_its_form = form_of(sense) == field.form != OTHER
            signals |= {
                f"{where} {level.name.lower()}": 1 for level in NameFit if NameFit.NONE < level <= fit
            }
            signals[f"{where} of its form"] = is_its_form
            signals[f"{where} of another"] = not (fit or is_its_form) and (sense != OTHER or where == "shown")
    return signals


def of_values(field: WantedField, texts: Sequence[str], rows: int) -> Signals:
    """`texts` are those of the rows that have one."""
    distinct = list(dict.fromkeys(texts))
    shown = [text[:_READ] for text in distinct[:6]]
    spread: Signals = {
        "candidate": 1,
        "coverage": len(texts) / rows,
        "in every row": len(texts) == rows,
        "in one row": len(texts) == 1 < rows,
        "variety": (len(distinct) - 1) / (len(texts) - 1) if len(texts) > 1 else 1,
        "constant": len(distinct) == 1 < len(texts),
    }
    if field.form in ("link", "image"):
        return spread | {"no page": shown[0].startswith(("tel:", "mailto:"))}
    likeness = float(meaning_of(telling_words(field.name)) @ meaning_of(name_words(" ".join(shown))))
    return spread | mean_of(list(map(_of_text, shown))) | {"of its kind": max(2 * likeness, 0) ** 2}


@lru_cache(10_000)
def _of_text(text: str) -> Signals:
    words = text.split() or [""]
    found = {form: values_in(text, form) for form in FORMATS}
    return {
        **{f"has {form}": bool(values) for form, values in found.items()},
        **{f"is {form}": len(values[0]) / len(text) for form, values in found.items() if values},
        "length": log1p(len(text)) / log1p(_READ),
        "very short": len(text) < 4,
        "a few words": len(words) <= 3,
        "long": len(words) > 15,
        "letters": fmean(map(str.isalpha, text or " ")),
        "digits": any(map(str.isdigit, text)),
        "capitals": fmean(word[:1].isupper() for word in words),
        "colon": ": " in text or text.endswith(":"),
    }
