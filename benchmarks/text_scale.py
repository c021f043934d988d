"""Time and peak memory of `readagent ask` with no chat model, on a text and on one ten times its size.

    python benchmarks/text_scale.py BOOK... [--words 50000]

The books are joined, and repeated with their paragraphs shuffled, until the text is long enough.
"""

import argparse
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from readagent.formats import load_source

QUESTION = "Why did she refuse to marry him?"


def write_book(path: Path, paragraphs: list[str], words: int) -> None:
    shuffle = random.Random(0).sample
    with path.open("w", encoding="utf-8") as file:
        while True:
            for paragraph in paragraphs:
                file.write(f"{paragraph}\n\n")
                if (words := words - len(paragraph.split())) <= 0:
                    return
            paragraphs = shuffle(paragraphs, len(paragraphs))


def measure(book: Path) -> tuple[float, float, float]:
    """Seconds on the clock, seconds of processor time, and peak megabytes, with a cold cache."""
    command = [Path(sys.executable).with_name("readagent"), "ask", book, "-q", QUESTION, "--no-cache"]
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit("readagent ask failed")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("books", nargs="+", type=Path, metavar="BOOK")
    parser.add_argument("--words", type=int, default=50_000, help="the size of the smaller text")
    given = parser.parse_args()
    paragraphs = [block.text for path in given.books for block in load_source(path).blocks]
    print("| Words | MB | Seconds | Processor seconds | Peak MB |\n| --- | --- | --- | --- | --- |")
    costs = []
    with TemporaryDirectory() as folder:
        for words in (given.words, 10 * given.words):
            write_book(book := Path(folder, "book.txt"), paragraphs, words)
            costs.append(measure(book))
            cells = (book.stat().st_size / 1e6, *costs[-1])
            print(f"| {words:,} | {' | '.join(f'{cell:.1f}' for cell in cells)} |", flush=True)
    print(f"| ratio | | {' | '.join(f'{large / small:.1f}' for small, large in zip(*costs, strict=True))} |")


if __name__ == "__main__":
    main()
