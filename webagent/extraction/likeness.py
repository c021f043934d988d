"""Telling a field that the page does not name by its values: "Rockville" is a city, and "0.2 MB" a size."""

from collections.abc import Iterator, Sequence

import numpy as np

from readagent.lexical import Scores
from readagent.scorers import Embed
from webagent.extraction.field_names import name_words
from webagent.extraction.fields import WantedField
from webagent.extraction.offers import Offer

_SAMPLED_VALUES = 6
_ALIKE, _ALIKE_CATEGORY = 0.5, 0.3  # the least cosine; a category is known by its repeats besides
_CATEGORY_VARIETY = 0.7


def may_be_told_by_values(field: WantedField) -> bool:
    return field.form in ("", "title", "category") and field.type in ("string", "array")


def alike_pairs(
    embed: Embed, fields: Sequence[WantedField], offers: Sequence[Offer]
) -> Iterator[tuple[float, WantedField, Offer]]:
    """The offers whose values are close to a field's name and description, each with a score."""
    asked = [[" ".join(name_words(field.name)), *filter(None, [field.description])] for field in fields]
    values = [offer.texts[:_SAMPLED_VALUES] for offer in offers]
    for field, cosines in zip(fields, _directions(embed, asked) @ _directions(embed, values).T, strict=True):
        for offer, cosine in zip(offers, cosines, strict=True):
            is_category = field.form == "category" and offer.variety < _CATEGORY_VARIETY
            if cosine >= (_ALIKE_CATEGORY if is_category else _ALIKE):
                yield float(cosine) + 0.3 * offer.coverage, field, offer


def _directions(embed: Embed, groups: Sequence[Sequence[str]]) -> Scores:
    means = np.array([embed(texts).mean(axis=0) for texts in groups], np.float64)
    return np.asarray(means / np.linalg.norm(means, axis=1, keepdims=True))
