"""The list that is asked for, and its rows, by the structure of one page."""

import math
from collections.abc import Sequence
from functools import cached_property
from statistics import fmean
from typing import Any

from webagent.extraction.fields import NameFit, WantedField, WantedList
from webagent.extraction.formats import values_in
from webagent.extraction.lists import (
    ListMapping,
    Record,
    candidate_lists,
    is_in_margin,
    is_top_bar,
    records_of,
    widened,
)
from webagent.extraction.matching import FieldMatch, Matcher
from webagent.extraction.numbers import usual_mark
from webagent.extraction.senses import sense_of, share_said, telling_words
from webagent.extraction.slots import Slots, slots_of
from webagent.extraction.values import read, settled
from webagent.page.structure import Structure
from webagent.page.tables import Table, is_row, is_table
from webagent.page.tree import collector_paused

_TRIED_LISTS = 8  # the largest
_NAMED_LIST = 3  # times the merit, for a list under a heading with the name asked for
_SAMPLED_RECORDS = 16
_LARGEST_RECORD = 400  # nodes; a larger block is a part of the page
_RECORD_TEXT = 300  # characters of a record that count towards the size of its list


class StructureReader:
    def __init__(self, page: Structure) -> None:
        self.page = page
        self.language = next((node.attrs.get("lang", "") for node in page.root.elements()), "")

    @cached_property
    def decimal_mark(self) -> str:
        prices = (price for piece in self.page.pieces for price in values_in(piece.text, "price"))
        return usual_mark(prices, self.language)

    def rows(self, wanted: WantedList, mapping: ListMapping, start: int = 0) -> list[Any]:
        """Not yet `settled`. A record with none of the fields, such as an advertisement, is no row."""
        keys, rows = mapping.fields, []
        for slots in (slots_of(self.page, record) for record in records_of(self.page, mapping)[start:]):
            row = {
                f.name: read(f, slots, keys[f.name], self.language) if f.name in keys else None
                for f in wanted.fields
            }
            if any(value not in (None, []) for value in row.values()):
                rows.append(row[wanted.name] if wanted.is_plain else row)
        return rows

    def settled(self, wanted: WantedList, rows: Sequence[Any]) -> list[Any]:
        """With their numbers read, each by its whole column."""
        columns = {
            field.name: settled(field, [wanted.value(row, field.name) for row in rows], self.decimal_mark)
            for field in wanted.fields
        }
        if wanted.is_plain:
            return columns[wanted.name]
        return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]

    @collector_paused()
    def find_list(self, wanted: WantedList) -> ListMapping | None:
        """The list that gives most of the fields. One under a heading with the name asked for goes first."""
        best, best_merit, is_best_named = None, 0.0, False
        for mapping, records in self._lists[:_TRIED_LISTS]:
            is_named = share_said(telling_words(wanted.about), self._heading_words(records)) > 0
            prominence = (self._size(records) * len(records)) ** 0.25 * (_NAMED_LIST if is_named else 1)
            # A site's menu has titles and links too.
            is_menu = is_top_bar(records) or is_in_margin(self.page, records[0][0], ["aside"])
            cannot_win = best and len(wanted.fields) ** 2 * prominence <= best_merit  # even with every field
            if (is_menu and not is_named) or cannot_win:
                continue
            matched = self.matcher(wanted, records, self._sample(records)).match(wanted.fields)
            if not matched and wanted.is_plain and is_named:
                matched = {wanted.name: FieldMatch(f" > {records[0][0].tag}", 1)}
            has_named_field = any(one.is_named for one in matched.values())
            has_enough = has_named_field or len(matched) >= min(2, len(wanted.fields) / 2)
            merit = sum(match.weight for match in matched.values()) ** 2 * prominence
            if has_enough and (best is None or merit > best_merit):
                best = mapping.with_fields({name: match.key for name, match in matched.items()})
                best_merit, is_best_named = merit, is_named
        return best and self.completed(wanted, best if is_best_named else widened(self.page, best))

    def main_list(self) -> ListMapping | None:
        return self._lists[0][0] if self._lists else None

    def shows_empty_list(self, wanted: WantedList) -> bool:
        """Whether the page has a table for these fields with no rows, or says that nothing was found."""
        tables = (table for table in map(Table, filter(is_table, self.page.root.walk())) if not table.rows)
        if any(
            f.fit(name) > NameFit.MENTIONED for one in tables for name in one.columns for f in wanted.fields
        ):
            return True
        sentences = (piece.text.partition(". ")[0].partition(" for ")[0] for piece in self.page.pieces)
        return any(sense_of(text, "phrases") == "nothing found" for text in sentences)

    def completed(self, wanted: WantedList, mapping: ListMapping) -> ListMapping:
        """With the fields that only a few rows have, or that this page has and the earlier ones lacked."""
        is_whole = all(field.name in mapping.fields for field in wanted.fields)
        if is_whole or not (records := records_of(self.page, mapping)):
            return mapping
        everything = (slots_of(self.page, record) for record in records)
        by_name = {key: slots for slots in everything for key in slots if key.startswith("column")}
        sample = [*self._sample(records), *{id(slots): slots for slots in by_name.values()}.values()]
        matched = self.matcher(wanted, records, sample).match(wanted.fields)
        new = {name: match.key for name, match in matched.items() if match.key not in mapping.fields.values()}
        return mapping.with_fields(new | mapping.fields)

    def list_giving(self, wanted: WantedList, rows: Sequence[Any]) -> ListMapping | None:
        """A mapping that gives exactly `rows`, which a model has read. None if it did more than copy."""
        found = [field for field in wanted.fields if any(wanted.has(row, field.name) for row in rows)]
        for mapping, records in self._lists:
            if found and len(records) == len(rows):
                slots = [slots_of(self.page, record) for record in records]
                keys = {
                    f.name: self._key_giving(f, slots, [wanted.value(row, f.name) for row in rows])
                    for f in found
                }
                if all(keys.values()):
                    return mapping.with_fields(keys)
        return None

    def _key_giving(self, field: WantedField, records: Sequence[Slots], values: list[Any]) -> str:
        """Of the keys that give the right value in every record, the one least tied to a position."""
        keys = dict.fromkeys(key for slots in records for key in slots)
        for key in sorted(
            keys, key=lambda key: (not key.startswith("column"), key.count("#") + key.count(">"))
        ):
            column = [read(field, slots, key, self.language) for slots in records]
            if settled(field, column, self.decimal_mark) == values:
                return key
        return ""

    @cached_property
    def _lists(self) -> list[tuple[ListMapping, list[Record]]]:
        lists = [(mapping, records_of(self.page, mapping)) for mapping in candidate_lists(self.page)]
        lists = sorted((one for one in lists if _are_items(one[1])), key=lambda one: -self._size(one[1]))
        # An article round a larger list is the page, and no list of one.
        boxes = {above for _, records in lists[:1] for above in records[0][0].ancestors()}
        return [one for one in lists if len(one[1]) > 1 or one[1][0][0] not in boxes]

    def _sample(self, records: Sequence[Record]) -> list[Slots]:
        step = math.ceil(len(records) / _SAMPLED_RECORDS) or 1
        return [slots_of(self.page, record) for record in records[::step]]

    def matcher(self, wanted: WantedList, records: Sequence[Record], sample: list[Slots]) -> Matcher:
        """What the records are may go without saying: "issue" in `issue_status`."""
        titles = " ".join(node.text() for node in self.page.headings if node.tag == "h1")
        about = [*telling_words(f"{wanted.about} {titles}"), *self._heading_words(records)]
        return Matcher(sample, {word for word in about if sense_of(word) in ("thing", "other")})

    def _size(self, records: Sequence[Record]) -> float:
        size = sum(min(sum(len(node.text()) for node in record), _RECORD_TEXT) for record in records)
        return size / 100 if is_in_margin(self.page, records[0][0]) and not is_row(records[0][0]) else size

    def _heading_words(self, records: Sequence[Record]) -> list[str]:
        holder = next(node for node in (records[0][0], *records[0][0].ancestors()) if node in self.page.spans)
        titles = self.page.headings_over(holder, self.page.spans[holder][0] - 1)
        return telling_words(titles[0].text()) if titles else []


def _are_items(records: Sequence[Record]) -> bool:
    sizes = [sum(1 for node in record for _ in node.walk()) for record in records]
    return bool(sizes) and fmean(sizes) <= _LARGEST_RECORD
