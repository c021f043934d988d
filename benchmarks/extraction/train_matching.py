"""Fit the weights by which a field is matched with a slot. It takes about two minutes.

python benchmarks/extraction/train_matching.py AUTOPAGER SITES

It learns from the lists of lists.yaml that are not set aside, and from made-up cards.
"""

import asyncio
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from cards import made_up_list
from labels import Row, labelled_lists, plain
from saved import saved_pages
from scipy.optimize import minimize
from scipy.sparse import csr_array

from benchmarks.saved_html import parse_html
from webagent.extraction.fields import WantedField, WantedList
from webagent.extraction.lists import Record, candidate_lists, records_of
from webagent.extraction.matching import WEIGHTS, FieldValues, kinds_of
from webagent.extraction.reader import StructureReader
from webagent.extraction.slots import slots_of
from webagent.extraction.values import settled
from webagent.page.structure import Structure
from webagent.page.tree import Node

NEVER_THERE = (
    "birth_date isbn salary video_url manager_name color deadline employer invoice_number warranty".split()
)
OF_NAMES = ("shown ", "markup ", "link ", "unit ", "phrase ", "form ", "address ", "column round")


class Choice(NamedTuple):
    field: WantedField
    candidates: list[FieldValues]
    right: list[bool]  # none of them, if the field is not there
    weight: float


def records_for(page: Structure, rows: list[Row]) -> list[tuple[Record, Row]]:
    """The records of the list that is most like the labelled one, each with its row."""

    def paired(records: list[Record]) -> list[tuple[Record, Row]]:
        texts = [plain(" ".join(node.text() for node in record)) for record in records]
        said = [[plain(value) for value in row.values() if value and "/" not in str(value)] for row in rows]
        pairs, at = [], 0
        for record, text in zip(records, texts, strict=True):
            ahead = range(at, min(at + 8, len(rows)))
            if (found := next((n for n in ahead if all(one in text for one in said[n])), None)) is not None:
                pairs.append((record, rows[found]))
                at = found + 1
        return pairs

    lists = [records_of(page, mapping) for mapping in candidate_lists(page)]
    return max(
        (
            (len(pairs := paired(one)) - abs(len(one) - len(rows)) / 2, -n, pairs)
            for n, one in enumerate(lists)
        ),
        default=(0, 0, []),
    )[2]


def choices_in(root: Node, properties: dict[str, Any], rows: list[Row], weight: float) -> Iterator[Choice]:
    reader = StructureReader(Structure(root))
    pairs = records_for(reader.page, rows)
    if not (pairs := pairs[:: len(pairs) // 16 + 1]):
        return
    records = [record for record, _ in pairs]
    wanted = WantedList("items", WantedField.all_of({"properties": properties}, {}), "", is_plain=False)
    matcher = reader.matcher(wanted, records, [slots_of(reader.page, record) for record in records])
    for field in wanted.fields:
        labels, candidates = [plain(row[field.name]) for _, row in pairs], matcher.candidates(field)
        given = [list(map(plain, settled(field, one.values, "."))) for one in candidates]
        shares = [np.mean([a == b for a, b in zip(labels, values, strict=True)]) for values in given]
        right = [any(labels) and share == max(shares) > 0.7 for share in shares]
        if any(right) or not any(labels):
            yield Choice(field, candidates, right, weight)
        if any(right) and field.form not in ("title", "link"):  # and had the page lacked it
            shown = [
                not any(a and b and (a in b or b in a) for a, b in zip(labels, one, strict=True))
                for one in given
            ]
            rest = [one for one, is_apart in zip(candidates, shown, strict=True) if is_apart]
            yield Choice(field, rest, [False] * len(rest), weight / 4)
    for name in NEVER_THERE if weight == 1 else ():
        candidates = matcher.candidates(field := WantedField(name, {}))
        yield Choice(field, candidates, [False] * len(candidates), 0.3)


def made_up_choices(lists: int = 400) -> Iterator[Choice]:
    for html, properties, rows in (made_up_list() for _ in range(lists)):
        yield from choices_in(parse_html(html), properties, rows, weight=0.3)


def shrinking_of(kind: str, signal: str) -> float:
    """A name counts alike for every field, and looks count only for a field of a known kind."""
    if signal == "candidate" or (kind == "any" and signal.startswith((*OF_NAMES, "of its kind"))):
        return 0.03
    return 3 if signal.startswith(OF_NAMES) or kind in ("other", "particular") else 0.4


def fitted(choices: list[Choice]) -> dict[str, dict[str, float]]:
    """A softmax over each field's candidates and "none of them", whose score is 0."""
    numbers: dict[tuple[str, str], int] = {}
    cells, starts, right = [], [], []
    for choice in choices:
        starts.append(len(right))
        right.append(not any(choice.right))
        for candidate, is_right in zip(choice.candidates, choice.right, strict=True):
            cells += [
                (len(right), numbers.setdefault((kind, name), len(numbers)), value)
                for kind in dict.fromkeys(kinds_of(choice.field))
                for name, value in candidate.signals.items()
                if value
            ]
            right.append(is_right)
    row, column, value = np.array(cells, float).T
    inputs = csr_array((value, (row.astype(int), column.astype(int))), (len(right), len(numbers)))
    weight, sizes = np.array([choice.weight for choice in choices]), np.diff([*starts, len(right)])
    shrinking = np.array([shrinking_of(*pair) for pair in numbers])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(inputs @ weights)
        total, good = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        slope = odds * (np.repeat(weight / total, sizes) - right * np.repeat(weight / good, sizes))
        return weight @ np.log(
            total / good
        ) + shrinking @ weights**2 / 2, inputs.T @ slope + shrinking * weights

    found = minimize(loss, np.zeros(len(numbers)), jac=True, method="L-BFGS-B", options={"maxiter": 300}).x
    weights: dict[str, dict[str, float]] = {}
    for (kind, name), one in sorted(zip(numbers, found, strict=True)):
        if abs(one) >= 0.02:
            weights.setdefault(kind, {})[name] = round(one, 2)
    return weights


def save(weights: dict[str, dict[str, float]]) -> None:
    lines = (f"{json.dumps(kind)}: {json.dumps(own)}" for kind, own in weights.items())
    WEIGHTS.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


async def main(autopager: Path, sites: Path) -> None:
    choices = list(made_up_choices())
    async with saved_pages() as open_page:
        for labelled in (one for one in labelled_lists() if not one.aside):
            async with await open_page(*labelled.file(autopager, sites)) as tab, tab.running("labels"):
                root = await tab.agent.session.snapshot(details=True)
            choices += choices_in(root, labelled.properties, labelled.rows(root), weight=1)
    save(fitted(choices))


if __name__ == "__main__":
    asyncio.run(main(*map(Path, sys.argv[1:])))
