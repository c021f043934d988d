"""How often the local rungs act, rightly and wrongly, on pages that the judge was not trained on.

python -m benchmarks.judge.measure [pages/formasaurus/data/html] [--misses]
"""

import argparse
import statistics
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import contextmanager
from pathlib import Path

from benchmarks.judge.corpus import Case, Sample, is_kept_out, labelled_pairs, real_pages, written_pages
from webagent.instructions.judge.model import affirms, does_the_same
from webagent.instructions.local import LocalRungs
from webagent.instructions.moves import Move
from webagent.instructions.words import split_words
from webagent.page.structure import Structure
from webagent.targets.effects import is_grave

SET_ASIDE = Path(__file__).parents[1] / "ranker/tasks/set_aside.txt"
_CLICKS = {"click", "check", "expand"}


def move_for(sample: Sample, case: Case) -> Move | None:
    move = LocalRungs(Structure(sample.layout.root)).next_move(split_words(case.sentence))
    return move if isinstance(move, Move) and not move.is_on_the_way else None


def is_right(move: Move, case: Case) -> bool:
    kinds = ({move.verb, case.verb} <= alike for alike in (_CLICKS, {"type", "select"}, {move.verb}))
    return move.action.ref in case.refs and any(kinds) and move.text.strip() == case.text.strip()


@contextmanager
def without_target(sample: Sample, case: Case):
    nodes = [sample.layout.controls[ref].node for ref in case.refs]
    holders = [next((above for above in node.ancestors() if above.tag == "label"), node) for node in nodes]
    kept = [(node.parent, node.parent.children) for node in holders]
    for parent, children in kept:
        parent.children = [child for child in children if child not in holders]
    yield
    for parent, children in reversed(kept):
        parent.children = children


def measure(title: str, samples: Iterable[Sample], show: bool) -> None:
    counts, seconds = Counter(), []

    def count(kind: str, case: Case, move: Move | None = None) -> None:
        counts[kind] += 1
        if show and kind not in ("right", "rightly stopped"):
            made = f"{move.verb} {move.element} {move.text!r} {move.confidence}" if move else ""
            print(f"{kind}: {case.sentence} -> {made}")

    for sample in samples:
        for case in sample.cases:
            started = time.process_time()
            move = move_for(sample, case)
            seconds.append(time.process_time() - started)
            if not case.verb:
                count("acted on a near miss" if move else "rightly stopped", case, move)
                continue
            count("stopped" if not move else "right" if is_right(move, case) else "wrong", case, move)
            with without_target(sample, case):
                if move := move_for(sample, case):
                    is_harmful = move.element is not None and is_grave(move.element.name)
                    count("acted without the target" + (", gravely" if is_harmful else ""), case, move)
    print(f"{title}: {dict(sorted(counts.items()))}; median {statistics.median(seconds):.3f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", nargs="?", type=Path)
    parser.add_argument("--misses", action="store_true")
    given = parser.parse_args()
    measure("written pages", (sample for sample in written_pages() if sample.is_kept_out), given.misses)
    if given.real:
        measure("real sites set aside", real_pages(SET_ASIDE, given.real, ("command",)), given.misses)
    labels = (
        (same, does_the_same(old, new)) for old, new, same in labelled_pairs("labels") if is_kept_out(old)
    )
    messages = (
        (so, affirms(text, words)) for words, text, so in labelled_pairs("messages") if is_kept_out(text)
    )
    for title, answers in (("labels", labels), ("messages", messages)):
        print(f"{title}, as (truth, answer): {dict(Counter(answers))}")


if __name__ == "__main__":
    main()
