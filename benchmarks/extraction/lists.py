"""Row and field accuracy of extraction with no model, on the lists of lists.yaml.

python benchmarks/extraction/lists.py AUTOPAGER [SITES] [--aside]

AUTOPAGER is a checkout of TeamHG-Memex/autopager. SITES is a folder of SITE.mhtml.gz; without it, those
lists are left out.
"""

import asyncio
import sys
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path

from labels import Row, labelled_lists, plain
from saved import saved_pages

from webagent import AgentError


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


async def main(autopager: Path, sites: Path | None = None, *, aside: bool) -> None:
    lists = [one for one in labelled_lists() if one.aside == aside and one.file(autopager, sites)]
    totals: Counter[str] = Counter()
    async with saved_pages() as open_page:
        for labelled in lists:
            schema = {"type": "array", "items": {"type": "object", "properties": labelled.properties}}
            async with await open_page(*labelled.file(autopager, sites)) as tab, tab.running("labels"):
                labels = labelled.rows(await tab.agent.session.snapshot(details=True))
                try:
                    rows = (await tab.extract({"schema": schema}))["items"]
                except AgentError:
                    rows = []
            totals.update(scores := score(labels, rows))
            print(f"{labelled.name:32}", *(f"{share:6.0%}" for share in scores.values()), flush=True)
    print(f"\nMeans over {len(lists)} pages:")
    for name, total in totals.items():
        print(f"{name:24} {total / len(lists):6.1%}")


if __name__ == "__main__":
    folders = [Path(argument) for argument in sys.argv[1:] if argument != "--aside"]
    asyncio.run(main(*folders, aside="--aside" in sys.argv))
