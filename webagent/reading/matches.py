"""What a search found, so that a reader does not take the part that is shown for all of it."""

from readagent.gists import Entry
from readagent.loop import matching_lines
from readagent.models.tokens import count_tokens
from readagent.view import View
from webagent.page.chunks import Chunk
from webagent.page.layout import Layout

_LISTED = 12  # ids of the closed chunks that match


def matching_chunks(view: View, words: str) -> dict[Entry, int]:
    """With how many lines match. A chunk runs lone links together, and each is a match of its own."""
    found = {}
    for leaf in view.memory.leaves:
        page = leaf.page
        lines = [one.content for one in page.lines] if isinstance(page, Chunk) else page.content.splitlines()
        if matches := matching_lines(lines, words):
            found[leaf] = len(matches)
    return found


def search_report(view: View, words: str) -> str:
    found, opened = matching_chunks(view, words), view.pages
    if not found:
        return "Search: no line has all of those words; the nearest parts are open."
    closed = [leaf.id for leaf in found if leaf not in opened]
    report = f"Search: {_counts(sum(found.values()), sum(found.get(leaf, 0) for leaf in opened))}."
    more = ", ".join(closed[:_LISTED]) + (", …" if len(closed) > _LISTED else "")
    return f"{report} The others are in {more}." if closed else report


def matches_in_short(page: Layout, words: str, limit: int) -> str:
    """The matching lines themselves, as many as fit `limit`, for a page that will not be shown."""
    lines = matching_lines([line.content for line in page.lines], words)
    shown = []
    for line in lines:
        if (limit := limit - count_tokens(line) - 1) < 0:
            break
        shown.append(line)
    return "\n".join([f"{_counts(len(lines), len(shown))}{':' if shown else ''}", *shown])


def _counts(found: int, shown: int) -> str:
    return f"{found} matching {'line' if found == 1 else 'lines'}, {shown} shown"
