"""Whether the texts of a column or a list are in order: as numbers, as dates, or else as words."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from webagent.extraction.numbers import amount_in, numbers_of
from webagent.targets.formats import for_picker

_MOMENT = re.compile(r"[\d:T-]+")  # as ISO 8601 writes one


def out_of_order(texts: Sequence[str], *, descending: bool) -> tuple[str, str] | None:
    """The first two neighbours that are, unless the texts are sorted by some fair reading of them."""
    found = []
    for keys in _readings(texts):
        pairs = zip(pairwise(texts), pairwise(keys), strict=True)
        found.append(
            next((two for two, (one, other) in pairs if (one < other if descending else one > other)), None)
        )
    return found[0] if all(found) else None


def _readings(texts: Sequence[str]) -> list[Sequence[Any]]:
    day_first = any(re.match(r"(1[3-9]|[23]\d)[/-]", text) for text in texts)
    for kind in ("date", "datetime-local", "time"):
        moments = [for_picker(kind, text, day_first=day_first) for text in texts]
        if moments != list(texts) and all(map(_MOMENT.fullmatch, moments)):
            return [moments]
    numbers = numbers_of(list(map(amount_in, texts)), ".", whole=False)
    units = {re.sub(r"[\W\d]", "", text) for text in texts}
    if None not in numbers and (len(units) == 1 or not any(text[0].isalpha() for text in texts)):
        return [numbers]
    # Some put "Item 10" after "Item 9", and some before it.
    words = [unicodedata.normalize("NFKD", text).casefold() for text in texts]
    return [[re.sub(r"\d+", lambda digits: digits[0].zfill(20), text) for text in words], words]
