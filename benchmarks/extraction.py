"""Row and field accuracy of extraction with no model, against labels.

    python benchmarks/extraction.py FOLDER

Each JSON file in FOLDER labels one page: {"page": a URL, or a path from that file, "fields": the JSON schema
of each field, "rows": [...]}. A field that is null in every row is one that the page does not have.
"""

import json
import re
import sys
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import webagent

Row = dict[str, Any]


def plain(value: object) -> str:
    """Case and spacing aside, since style sheets change both."""
    return "" if value is None else re.sub(r"[\s\u200b]", "", str(value)).casefold()


def paired(labels: list[Row], rows: list[Row], fields: list[str]) -> list[tuple[Row, Row]]:
    """Each label with the row at its place. If the counts differ, they are aligned on the best field."""
    if len(labels) == len(rows):
        return list(zip(labels, rows, strict=True))

    def by(field: str) -> list[tuple[Row, Row]]:
        ours, theirs = ([plain(row[field]) for row in side] for side in (labels, rows))
        blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
        return [(labels[a + n], rows[b + n]) for a, b, size in blocks for n in range(size) if ours[a + n]]

    return max(map(by, fields), key=len)


def score(labels: list[Row], rows: list[Row]) -> dict[str, float]:
    """Rows that are missing or too many count as wrong, and so do all their fields."""
    present = [field for field in labels[0] if any(label[field] is not None for label in labels)]
    absent = [field for field in labels[0] if field not in present]
    pairs, count = paired(labels, rows, present), max(len(labels), len(rows))
    right = [[plain(label[field]) == plain(row[field]) for field in present] for label, row in pairs]
    wrong = sum(plain(row[f]) not in ("", plain(label[f])) for label, row in pairs for f in present)
    return {
        "rows found": len(pairs) / count if any(map(any, right)) else 0,
        "fields right": sum(map(sum, right)) / (count * len(present)),
        "rows wholly right": sum(map(all, right)) / count,
        "fields wrong, not null": wrong / (count * len(present)),
        "absent fields guessed": sum(any(row[f] is not None for row in rows) for f in absent)
        / (len(absent) or 1),
    }


def extracted(file: Path, page: str, fields: dict[str, Any]) -> list[Row]:
    schema = {"type": "array", "items": {"type": "object", "properties": fields}}
    with webagent.browse(page if "://" in page else (file.parent / page).resolve(), wait=0) as tab:
        try:
            return list(tab.extract({"schema": schema})["items"])
        except webagent.AgentError as error:
            print(f"{file.stem}: {error}", file=sys.stderr)
            return []


def main(folder: Path) -> None:
    files = sorted(folder.glob("*.json"))
    totals: Counter[str] = Counter()
    for file in files:
        labels = json.loads(file.read_text("utf-8"))
        scores = score(labels["rows"], extracted(file, labels["page"], labels["fields"]))
        totals.update(scores)
        print(f"{file.stem:32}", *(f"{share:6.0%}" for share in scores.values()), flush=True)
    print(f"\nMeans over {len(files)} pages:")
    for name, total in totals.items():
        print(f"{name:24} {total / len(files):6.1%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
