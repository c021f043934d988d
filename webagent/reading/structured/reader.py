"""Lists and single values from one page, by its structure."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from webagent.page.structure import Structure
from webagent.page.tables import cells_of, is_row
from webagent.page.tree import Node
from webagent.reading.structured.fields import WantedField, terms_of
from webagent.reading.structured.lists import ListMapping, Record, candidate_lists, records_of
from webagent.reading.structured.matching import match_fields, name_fit
from webagent.reading.structured.slots import Slot, Slots, labelled_values, plain_column, shown, slots_of
from webagent.reading.structured.values import read, value_of

Row = dict[str, Any]

_TRIED_LISTS = 8  # the largest
_SAMPLED_RECORDS = 60
_RECORD_TEXT = 300  # characters of a record that count towards the size of its list
_MARGINS = frozenset(["header", "nav", "footer", "aside", "toolbar", "menu"])


@dataclass
class StructureReader:
    page: Structure
    root: Node  # the part of the page to read

    def records(self, mapping: ListMapping) -> list[Record]:
        return records_of(self.page, self.root, mapping)

    def row(self, record: Record, fields: Sequence[WantedField], mapping: ListMapping) -> Row:
        slots = slots_of(self.page, record)
        keys = mapping.fields
        return {f.name: read(f, slots, keys[f.name]) if f.name in keys else None for f in fields}

    def find_list(self, fields: Sequence[WantedField], about: str) -> ListMapping | None:
        """The list with the best evidence for `fields`. `about` is what the user calls it."""
        best, best_score = None, 0.0
        for mapping, records in self._lists[:_TRIED_LISTS]:
            matched = match_fields(fields, self._sample(records), self._context(records, about))
            is_named = not set(terms_of(about)).isdisjoint(self._heading_terms(records))
            evidence = sum(min(score, 3) for _, score in matched.values()) * len(matched)
            score = evidence * self._size(records) ** 0.25 * (2 if is_named else 1)
            if score > best_score:
                keys = {name: key for name, (key, _) in matched.items()}
                best, best_score = mapping.model_copy(update={"fields": keys}), score
        return best

    def completed(self, mapping: ListMapping, fields: Sequence[WantedField], about: str) -> ListMapping:
        """With the fields that this page has and the earlier ones lacked."""
        records = self.records(mapping)
        if not records or all(field.name in mapping.fields for field in fields):
            return mapping
        matched = match_fields(fields, self._sample(records), self._context(records, about))
        new = {name: key for name, (key, _) in matched.items() if key not in mapping.fields.values()}
        return mapping.model_copy(update={"fields": new | mapping.fields})

    def list_giving(self, fields: Sequence[WantedField], rows: Sequence[Row]) -> ListMapping | None:
        """A mapping that gives exactly `rows`, which a model has read. None if it did more than copy."""
        for mapping, records in self._lists:
            if len(records) != len(rows):
                continue
            slots = [slots_of(self.page, record) for record in records]
            found = [field for field in fields if any(row.get(field.name) is not None for row in rows)]
            keys = {field.name: _key_giving(field, slots, rows) for field in found}
            if keys and all(keys.values()):
                return mapping.model_copy(update={"fields": keys})
        return None

    def single_value(self, field: WantedField) -> Any:
        """The value that is labelled so. None if there is none, or several that differ."""
        context = set(self._title_terms)
        by_fit = defaultdict(list)
        for slot in self._labelled:
            fit = name_fit(field, slot.name, context)
            if fit and (value := value_of(field, slot)) is not None:
                by_fit[fit].append(value)
        if by_fit:
            first, *others = by_fit[max(by_fit)]
            return first if all(other == first for other in others) else None
        if field.form == "title" and set(field.terms) <= {"title", "page", *context} and len(self._titles) == 1:
            return self._titles[0].text()
        return None

    @cached_property
    def _lists(self) -> list[tuple[ListMapping, list[Record]]]:
        lists = [(mapping, self.records(mapping)) for mapping in candidate_lists(self.page, self.root)]
        return sorted((one for one in lists if one[1]), key=lambda one: -self._size(one[1]))

    @cached_property
    def _labelled(self) -> list[Slot]:
        """And the cells of a table with one row, which its header labels."""
        slots = list(labelled_values(self.page, self.root))
        for first, *others in self.page.lists_in(self.root):
            if is_row(first) and not others:
                names = {cell: plain_column(self.page.column(cell)) for cell in cells_of(first)}
                slots += [Slot(shown(self.page, cell), cell, "column", name) for cell, name in names.items()]
        return [slot for slot in slots if "nav" not in self.page.regions_around(slot.node)]

    @cached_property
    def _titles(self) -> list[Node]:
        return [node for node in self.root.walk() if node.tag == "h1" and node.text()]

    @cached_property
    def _title_terms(self) -> list[str]:
        return [term for title in self._titles for term in terms_of(title.text())]

    def _sample(self, records: Sequence[Record]) -> list[Slots]:
        return [slots_of(self.page, record) for record in records[:: math.ceil(len(records) / _SAMPLED_RECORDS)]]

    def _size(self, records: Sequence[Record]) -> float:
        size = sum(min(sum(len(node.text()) for node in record), _RECORD_TEXT) for record in records)
        in_margin = not _MARGINS.isdisjoint(self.page.regions_around(records[0][0]))
        return size / 100 if in_margin else size

    def _heading_terms(self, records: Sequence[Record]) -> list[str]:
        holder = next(self.page.around(records[0][0]))
        titles = self.page.headings_over(holder)
        return list(terms_of(titles[0].text())) if titles else []

    def _context(self, records: Sequence[Record], about: str) -> set[str]:
        """Words for what the records are, which may go without saying: "issue" in "issue_title"."""
        said = {*terms_of(about), *self._title_terms, *self._heading_terms(records)}
        return said - {"title", "date", "author", "price", "link", "description", "phone", "address"}


def _key_giving(field: WantedField, records: Sequence[Slots], rows: Sequence[Row]) -> str:
    """Of the keys that give the right value in every row, the one least tied to a position."""
    keys = dict.fromkeys(key for slots in records for key in slots)
    for key in sorted(keys, key=lambda key: (not key.startswith("column"), key.count("#") + key.count(">"))):
        if all(read(field, slots, key) == row.get(field.name) for slots, row in zip(records, rows, strict=True)):
            return key
    return ""
