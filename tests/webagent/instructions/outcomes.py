"""What the local rungs make of an instruction on a page that never changes."""

import re
from pathlib import Path

from benchmarks.saved_html import parse_html
from webagent.instructions.local import LocalRungs
from webagent.instructions.moves import Move
from webagent.instructions.uncovering import opening_a_rows_menu
from webagent.instructions.words import split_words
from webagent.page.structure import Structure
from webagent.targets.data import fill

_LINES = Path(__file__).with_name("shortfalls.txt").read_text("utf-8").splitlines()
SHORTFALLS = dict(line.split(" => ") for line in _LINES if not line.startswith("#"))


def rungs_of(html):
    return LocalRungs(Structure(parse_html(html)))


def moves(rungs, wording, **variables):
    """Up to the end of the instruction, a doubt, or a move that would uncover more of the page."""
    words = split_words(wording, lambda word: fill(word, variables))
    while words:
        move = rungs.next_move(words)
        if not isinstance(move, Move) and move.is_absent:
            move = opening_a_rows_menu(rungs.page, words) or move
        yield move
        words = move.then if isinstance(move, Move) and not move.is_on_the_way else ()


def outcome(rungs, wording, **variables):
    """Such as `type name "Ada" + Enter, click save`, where each element goes by its id."""
    return ", ".join(_written(rungs.page.root, move) for move in moves(rungs, wording, **variables))


def _written(root, move):
    if not isinstance(move, Move):
        return "unsure"
    element, text = move.element, move.text
    target = element.node.attrs.get("id", "?") if element else ""
    if element and not element.control:
        target = f"<{element.words or element.node.text()}>"
    if move.verb.startswith("drag") and re.fullmatch(r"e\d+", text):
        text = root.with_ref(text).attrs["id"]
    quoted = f'"{text}"' if text or move.verb == "type" else ""
    return " ".join(filter(None, [move.verb, target, quoted, "+ Enter" if move.enter else ""]))
