"""What is different between two looks at a page, line by line."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from webagent.page.layout import Layout, Line


@dataclass(frozen=True)
class Changes:
    added: Sequence[Line]
    removed: Sequence[Line]

    def __bool__(self) -> bool:
        return bool(self.added or self.removed)


def changes_between(before: Layout, after: Layout, *, new_refs_count: bool = False) -> Changes:
    """With `new_refs_count`, a line that was only drawn anew has changed too."""

    def text_of(line: Line) -> str:
        return line.text if new_refs_count else line.content

    return Changes(_beyond(after.lines, before.lines, text_of), _beyond(before.lines, after.lines, text_of))


def _beyond(lines: Sequence[Line], others: Sequence[Line], text_of: Callable[[Line], str]) -> list[Line]:
    unmatched = Counter(map(text_of, others))
    found = []
    for line in lines:
        if unmatched[text_of(line)]:
            unmatched[text_of(line)] -= 1
        else:
            found.append(line)
    return found
