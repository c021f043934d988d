"""What a search found, so that a reader does not take the part that is shown for all of it."""

from readagent.lexical import terms
from readagent.memory import Entry
from readagent.models.tokens import count_tokens
from readagent.view import View
from webagent.page.chunks import Chunk
from webagent.page.layout import Layout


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
    report = f"Search: {_counts(found, shown)}."
    more = ", ".join(closed[:12]) + (", …" if len(closed) > 12 else "")
    return f"{report} The others are in {more}." if closed else report


def matching_chunks(view: View, words: str) -> list[Entry]:
    return [leaf for leaf in view.memory.leaves if _matching_lines(leaf, words)]


def matches_in_short(page: Layout, words: str, limit: int) -> str:
    """The matching lines themselves, as many as fit `limit`, for a page that will not be shown."""
    lines = [line.content for line in page.lines if _has_all(line.content, words)]
    shown = []
    for line in lines:
        if (limit := limit - count_tokens(line) - 1) < 0:
            break
        shown.append(line)
    return "\n".join([f"{_counts(len(lines), len(shown))}{':' if shown else ''}", *shown])


def _counts(found: int, shown: int) -> str:
    return f"{found} matching {'line' if found == 1 else 'lines'}, {shown} shown"


def _matching_lines(leaf: Entry, words: str) -> int:
    """A chunk runs a list of lone links together, and each of them is a match of its own."""
    page = leaf.page
    lines = [line.content for line in page.lines] if isinstance(page, Chunk) else page.content.splitlines()
    return sum(_has_all(line, words) for line in lines)


def _has_all(line: str, words: str) -> bool:
    wanted = set(terms(words))
    return bool(wanted) and wanted <= set(terms(line))
