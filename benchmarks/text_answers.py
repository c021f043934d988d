"""How often the passage that `readagent ask` returns with no chat model holds NarrativeQA's answer.

    python benchmarks/text_answers.py NARRATIVEQA_FOLDER [--part held-out|development]

A passage holds the answer if either reference stands in it word for word, ignoring case, punctuation and
articles. With the books sorted by id, every third one from the second is for development.
"""

import argparse
import re
import time
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from readagent import Document
from readagent.evals.narrativeqa import NarrativeQa


def plain(text: str) -> str:
    return " ".join(word for word in re.findall(r"[a-z0-9]+", text.lower()) if word not in ("a", "an", "the"))


def holds(passage: str, references: Sequence[str]) -> bool:
    passage = f" {plain(passage)} "
    return any(f" {reference} " in passage for reference in map(plain, references) if reference)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=["held-out", "development"], default="held-out")
    given = parser.parse_args()
    data = NarrativeQa(given.folder)
    books = sorted({problem.document for problem in data.problems()})
    development = set(books[1::3])
    part = development if given.part == "development" else set(books) - development
    problems = data.jobs({problem.id for problem in data.problems() if problem.document in part})
    print("| Book | Questions | In the book | In the passage | Said not to be stated | Processor seconds |")
    print("| --- | --- | --- | --- | --- | --- |")
    rows = []
    for book, group in groupby(problems, lambda problem: problem.document):
        asked, start = list(group), time.process_time()
        document = Document(asked[0].text)
        answers = [document.ask(problem.question.text).answer for problem in asked]
        row = (
            len(asked),
            sum(holds(problem.text, problem.references) for problem in asked),
            sum(holds(answer, problem.references) for answer, problem in zip(answers, asked, strict=True)),
            answers.count("The text does not say."),
            round(time.process_time() - start),
        )
        rows.append(row)
        print(f"| {book[:8]} | {' | '.join(map(str, row))} |", flush=True)
    print(f"| all | {' | '.join(str(sum(column)) for column in zip(*rows, strict=True))} |")


if __name__ == "__main__":
    main()
