"""F1 for price, SKU and availability with no model, on product pages that people labelled.

python benchmarks/extraction/products.py DATASET FIRST_CHARACTERS

DATASET is the folder `dataset` of scrapinghub/product-extraction-benchmark (MIT). Only the pages whose names
start with one of FIRST_CHARACTERS are opened. A null availability counts as a miss.
"""

import asyncio
import json
import sys
from collections import Counter
from pathlib import Path

from saved import saved_pages

FIELDS = {"price": {"type": "number"}, "sku": {}, "availability": {"enum": ["InStock", "OutOfStock"]}}


async def main(dataset: Path, first_characters: str) -> None:
    truth = json.loads((dataset / "ground-truth.json").read_text("utf-8"))
    names = [name for name in truth if name[0] in first_characters]
    right, given, labelled = Counter[str](), Counter[str](), Counter[str]()
    async with saved_pages() as open_page:
        for name in names:
            async with await open_page(dataset / "html" / f"{name}.html.gz") as tab:
                found = await tab.extract({"schema": {"properties": FIELDS}})
            for field, value in found.items():
                labels = [float(one) if field == "price" else one for one in truth[name].get(field, ())]
                right[field] += value in labels
                given[field] += value is not None
                labelled[field] += bool(labels)
    print(f"{len(names)} pages")
    for field in FIELDS:
        f1 = 2 * right[field] / (given[field] + labelled[field])
        print(f"{field:14} F1 {f1:.2f}: {right[field]} right of {given[field]} given")


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), sys.argv[2]))
