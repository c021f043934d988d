"""What a search found, so that a reader does not take the part that is shown for all of it."""

from readagent.lexical import terms
from readagent.memory import Entry
from readagent.view import View


def search_report(view: View, words: str) -> str:
    opened = set(view.pages)
    found = shown = 0
    closed = []
    for leaf in view.memory.leaves:
        count = _matching_lines(leaf, words)
        found += count
        if leaf in opened:
            shown += count
        elif count:
            closed.append(leaf.id)
    if not found:
        return "Search: no line has all of those words; the nearest parts are open."
    report = f"Search: {found} matching {'line' if found == 1 else 'lines'}, {shown} shown."
    more = ", ".join(closed[:12]) + (", …" if len(closed) > 12 else "")
    return f"{report} The others are in {more}." if closed else report


def matching_chunks(view: View, words: str) -> list[Entry]:
    return [leaf for leaf in view.memory.leaves if _matching_lines(leaf, words)]


def _matching_lines(leaf: Entry, words: str) -> int:
    wanted = set(terms(words))
    return sum(bool(wanted) and wanted <= set(terms(line)) for line in leaf.page.content.splitlines())
