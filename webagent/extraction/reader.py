"""Lists and single values from one page, by its structure."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any

from readagent.engine import Engine
from webagent.extraction.field_names import name_terms
from webagent.extraction.fields import WantedField, WantedList
from webagent.extraction.lists import ListMapping, Record, anywhere, candidate_lists, records_of
from webagent.extraction.matching import Match, match_fields
from webagent.extraction.names import name_fit
from webagent.extraction.offers import regularity, usual_keys
from webagent.extraction.slots import Slot, Slots, labelled_values, plain_column, shown, slots_of
from webagent.extraction.values import read, value_of
from webagent.page.structure import Structure
from webagent.page.tables import Table, cells_of, is_row, is_table
from webagent.page.tree import Node

_TRIED_LISTS = 8  # the largest
_SAMPLED_RECORDS = 24
_LARGEST_RECORD = 400  # nodes; a larger block is a part of the page
_RECORD_TEXT = 300  # characters of a record that count towards the size of its list
_TELLING = 0.75  # weaker evidence may fill a field, but makes no list
_SHARED_KEYS = 0.8  # of a list's usual keys, that a card elsewhere must have to be one of it
_NOTHING_FOUND = re.compile(
    r"(?:no|0) (?:\w+ ){0,2}(?:results|found|match\w*|yet)\b|nothing (?:was )?found", re.I
)
_MARGINS = frozenset(["header", "nav", "footer", "aside", "toolbar", "menu"])


@dataclass
class StructureReader:
    page: Structure
    engine: Engine[Any] | None = None  # whose encoder may tell a field by its values

    def records(self, mapping: ListMapping) -> list[Record]:
        return records_of(self.page, mapping)

    def rows(self, wanted: WantedList, mapping: ListMapping, records: Sequence[Record]) -> list[Any]:
        """A record with none of the fields, such as an advertisement among the cards, is no row."""
        keys, rows = mapping.fields, []
        for record in records:
            slots = slots_of(self.page, record)
            row = {f.name: read(f, slots, keys[f.name]) if f.name in keys else None for f in wanted.fields}
            if any(value not in (None, []) for value in row.values()):
                rows.append(row[wanted.name] if wanted.is_plain else row)
        return rows

    def find_list(self, wanted: WantedList) -> ListMapping | None:
        """The list with the best evidence for the fields, if any has enough."""
        best, best_score, best_is_named = None, 0.0, False
        for mapping, records in self._lists[:_TRIED_LISTS]:
            is_named = not set(name_terms(wanted.about)).isdisjoint(self._heading_terms(records))
            sample = self._sample(records)
            matched = self._match(wanted, records, sample)
            if not matched and wanted.is_plain and is_named:
                matched = {wanted.name: Match(f" > {records[0][0].tag}", 1.0)}
            evidence = sum(min(match.weight, 3) for match in matched.values()) * len(matched) ** 0.5
            bulk = (self._size(records) * len(records)) ** 0.25
            score = evidence * bulk * regularity(sample) * (3 if is_named else 1)
            is_enough = _is_enough(matched.values(), len(wanted.fields))
            if score > best_score and is_enough and (is_named or not self._is_menu(records)):
                keys = {name: match.key for name, match in matched.items()}
                best, best_score, best_is_named = mapping.model_copy(update={"fields": keys}), score, is_named
        return self._widened(best) if best and not best_is_named else best

    def main_list(self) -> ListMapping | None:
        return self._lists[0][0] if self._lists else None

    def shows_empty_list(self, wanted: WantedList) -> bool:
        """Whether the page has a table for these fields with no rows, or says that nothing was found."""
        for table in map(Table, filter(is_table, self.page.root.walk())):
            if not table.rows and any(name_fit(f, name) for f in wanted.fields for name in table.columns):
                return True
        return any(_NOTHING_FOUND.match(piece.text) for piece in self.page.pieces)

    def completed(self, wanted: WantedList, mapping: ListMapping) -> ListMapping:
        """With the fields that this page has and the earlier ones lacked."""
        if all(field.name in mapping.fields for field in wanted.fields):
            return mapping
        records = self.records(mapping)
        matched = self._match(wanted, records, self._sample(records))
        new = {name: match.key for name, match in matched.items() if match.key not in mapping.fields.values()}
        return mapping.model_copy(update={"fields": new | mapping.fields})

    def list_giving(self, wanted: WantedList, rows: Sequence[Any]) -> ListMapping | None:
        """A mapping that gives exactly `rows`, which a model has read. None if it did more than copy."""
        found = [field for field in wanted.fields if any(wanted.has(row, field.name) for row in rows)]
        for mapping, records in self._lists:
            if found and len(records) == len(rows):
                slots = [slots_of(self.page, record) for record in records]
                keys = {
                    f.name: _key_giving(f, slots, [wanted.value(row, f.name) for row in rows]) for f in found
                }
                if all(keys.values()):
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
        if (
            field.form == "title"
            and set(field.terms) <= {"title", "page", *context}
            and len(self._titles) == 1
        ):
            return self._titles[0].text()
        return None

    @cached_property
    def _lists(self) -> list[tuple[ListMapping, list[Record]]]:
        lists = [(mapping, self.records(mapping)) for mapping in candidate_lists(self.page)]
        lists = sorted((one for one in lists if _are_items(one[1])), key=lambda one: -self._size(one[1]))
        # An article round a larger list is the page, and no list of one.
        boxes = {above for _, records in lists[:1] for above in records[0][0].ancestors()}
        return [one for one in lists if len(one[1]) > 1 or one[1][0][0] not in boxes]

    @cached_property
    def _labelled(self) -> list[Slot]:
        """And the cells of a table with one row, which its header labels."""
        slots = list(labelled_values(self.page, self.page.root))
        for first, *others in self.page.lists_in(self.page.root):
            if is_row(first) and not others:
                names = {cell: plain_column(self.page.column(cell)) for cell in cells_of(first)}
                slots += [Slot(shown(self.page, cell), cell, "column", name) for cell, name in names.items()]
        return [slot for slot in slots if "nav" not in self.page.regions_around(slot.node)]

    @cached_property
    def _titles(self) -> list[Node]:
        return [node for node in self.page.root.walk() if node.tag == "h1" and node.text()]

    @cached_property
    def _title_terms(self) -> list[str]:
        return [term for title in self._titles for term in name_terms(title.text())]

    def _widened(self, mapping: ListMapping) -> ListMapping:
        """With the same cards in other parts of the page, if all of those are more of the list."""
        wide = anywhere(mapping)
        if wide is None:
            return mapping
        own = self.records(mapping)
        starts, texts = {record[0] for record in own}, {record[0].text() for record in own}
        others = [record for record in self.records(wide) if record[0] not in starts]
        usual = usual_keys(self._sample(own))

        def is_more(record: Record) -> bool:
            card = record[0]
            is_apart = card.text() in texts or not starts.isdisjoint((*card.ancestors(), *card.below()))
            if is_apart or not _MARGINS.isdisjoint(self.page.regions_around(card)):
                return False
            return len(usual & slots_of(self.page, record).keys()) >= _SHARED_KEYS * len(usual)

        return wide if others and all(map(is_more, others)) else mapping

    def _sample(self, records: Sequence[Record]) -> list[Slots]:
        step = math.ceil(len(records) / _SAMPLED_RECORDS)
        return [slots_of(self.page, record) for record in records[::step]]

    def _match(self, wanted: WantedList, records: Sequence[Record], sample: list[Slots]) -> dict[str, Match]:
        return match_fields(wanted.fields, sample, self._context(records, wanted.about), self.engine)

    def _size(self, records: Sequence[Record]) -> float:
        size = sum(min(sum(len(node.text()) for node in record), _RECORD_TEXT) for record in records)
        in_margin = not _MARGINS.isdisjoint(self.page.regions_around(records[0][0]))
        return size / 100 if in_margin and not is_row(records[0][0]) else size

    def _is_menu(self, records: Sequence[Record]) -> bool:
        """A site's menu has titles and links too, but is not what was asked for."""
        regions = set(self.page.regions_around(records[0][0])) - {"aside"}
        return not _MARGINS.isdisjoint(regions)

    def _heading_terms(self, records: Sequence[Record]) -> list[str]:
        holder = next(node for node in (records[0][0], *records[0][0].ancestors()) if node in self.page.spans)
        titles = self.page.headings_over(holder, self.page.spans[holder][0] - 1)
        return list(name_terms(titles[0].text())) if titles else []

    def _context(self, records: Sequence[Record], about: str) -> set[str]:
        """Words for what the records are, which may go without saying: "issue" in "issue_title"."""
        said = {*name_terms(about), *self._title_terms, *self._heading_terms(records)}
        return said - {"title", "date", "author", "price", "link", "description", "phone", "address"}


def _is_enough(matches: Collection[Match], asked: int) -> bool:
    """Evidence for two of the fields, for half of them, or for one that the page names."""
    telling = [match for match in matches if match.weight >= _TELLING]
    return len(telling) >= min(2, asked / 2) or any(match.weight > 3 for match in matches)


def _are_items(records: Sequence[Record]) -> bool:
    sizes = [sum(1 for node in record for _ in node.walk()) for record in records]
    return bool(sizes) and fmean(sizes) <= _LARGEST_RECORD


def _key_giving(field: WantedField, records: Sequence[Slots], values: Sequence[Any]) -> str:
    """Of the keys that give the right value in every record, the one least tied to a position."""
    keys = dict.fromkeys(key for slots in records for key in slots)
    for key in sorted(keys, key=lambda key: (not key.startswith("column"), key.count("#") + key.count(">"))):
        if [read(field, slots, key) for slots in records] == list(values):
            return key
    return ""
