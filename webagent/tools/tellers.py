"""What the caller is told of the page. It pays for every word, so a teller keeps track of what it said."""

import re
from collections.abc import Iterable, Sequence

from readagent.models.tokens import clip, count_tokens
from webagent.agent.tab import AsyncTab
from webagent.browser.guards.hosts import origin_of
from webagent.page.changes import changes_between
from webagent.page.layout import Layout
from webagent.page.markup import plain, refs_in
from webagent.reading.chat_reader import clipped_facts
from webagent.reading.look import FILL
from webagent.reading.matches import matching_chunks, search_report
from webagent.reading.view import PageView, retyping_warnings, short_text
from webagent.tools.rows import (
    NEAREST,
    Row,
    carry_ages,
    fitting,
    matching,
    name_of,
    named_controls,
    nearest,
    rows_of,
    with_values,
)

# In tokens.
NEWS = 170  # news up to this size is told in full
PROSE = 40  # of longer news, for its first sentences
NAMES = 120  # and for the labels of its controls
NOTE = 20
MATCHES = 450
TASK_VIEW = 450

MOST_OF_A_VIEW = 0.8

_UNCHANGED = "The page's text did not change."
_LONG_QUERY = re.compile(r"\?.{40,}")


class Teller:
    """Tells what is new in a few lines, and finds rows as grep does."""

    def __init__(self, tab: AsyncTab) -> None:
        self._tab, self._session = tab, tab.agent.session
        self.page: Layout | None = None  # when it was last noted
        self.shown_on: dict[str, Layout] = {}  # a ref must still be what it was when it was last printed
        self._view: PageView | None = None  # whose gists the caller may open
        self._rows: list[Row] = []
        self._told: Layout | None = None  # the page at the end of the last reply
        self._named: set[tuple[str, ...]] = set()
        self._facts: list[str] = []
        self._url = self._title = self._task = ""

    def note(self, page: Layout) -> None:
        """Each page that actions lead through, so that the last one's doing can be told first."""
        self._view = None
        self._take(page)

    async def view(self, task: str = "") -> str:
        """The whole page. With a task, in less room."""
        view = await self._look(task)
        if task:
            look = view.look.within(TASK_VIEW)
            view = self._view = PageView(look, await look.view())
        return self._whole(view)

    async def read(self, ids: Sequence[str]) -> str:
        view = (await self._last_view()).open(*ids)
        text = view.shown.text_of(leaf for id in ids for leaf in view.shown.memory.named(id))
        self.shown_on |= dict.fromkeys(refs_in(text), view.look.layout)
        return _enclosed([], text) if text else "Nothing new was opened."

    async def search(self, words: str, most: int | None) -> str:
        """Many rows of a list are read rather than acted on, so they come without their refs."""
        self._take(await self._tab.agent.layout())
        found = {query: matching(self._rows, query) for query in map(str.strip, words.split("|")) if query}
        rows = list(dict.fromkeys(row for rows in found.values() for row in rows))
        records = [row for row in rows if row.place.item and not any(one.typed for one in row.controls)]
        for row in records[1:] if len(records) > NEAREST else ():
            row.has_refs = False
        room = MATCHES if most is None else self._tab.agent.engine.budget
        shown = fitting(with_values(rows[:most], self._rows), room, words)
        lines = self._printed(shown, words)
        count = len(set(rows) & set(shown))
        if count < len(rows):
            lines.append(f"({len(rows)} matching lines, {count} shown; add words, or raise --max)")
        elif count > NEAREST:
            lines.append(f"({count} matching lines)")
        for query in (query for query in found if not found[query]):
            near = fitting((row for row in nearest(self._rows, query) if row not in shown), NAMES, query)
            lines.append(f'No line has "{clip(plain(query), NOTE)}"{"; the nearest:" if near else "."}')
            lines += self._printed(near, query)
        return "\n".join(lines if rows else [*lines, *self._outline(self._rows)])

    async def headline(self) -> str:
        """Where actions have led, and what must not be missed there. For a caller who asks for the rest."""
        urgent = [row for row in self._rows if row.is_urgent and not row.is_told]
        return self._ending([*await self._new_facts(), *self._digest(urgent)])

    async def news(self, task: str = "", trouble: str = "", words: str = "") -> str:
        """What actions have changed. After `trouble`, also the rows that it names, or that `words` meant."""
        if task:
            return await self.view(task)
        refs, is_same_page = self.shown_on.keys(), self._url == self._session.url
        page = await self._tab.agent.layout()
        self.note(page)
        named = set(re.findall(r"\be\d+\b", f"{trouble} {words}"))
        meant = [row for row in self._rows if named.intersection(one.ref for one in row.controls)]
        meant = fitting(meant or nearest(self._rows, words), NEWS, words)
        lines = [*await self._new_facts(), *self._printed(meant, words)]
        new = [row for row in self._rows if not row.is_told]
        is_lost = bool(words) and not (new or meant)
        lines += self._outline(self._rows) if is_lost else self._digest(new, PROSE if meant else NEWS)
        if is_same_page:
            lines += self._gone(NOTE)
            if refs and refs.isdisjoint(page.controls):
                lines.append("(loaded anew: old refs are void)")
        return self._ending(lines or [_UNCHANGED])

    def _take(self, page: Layout) -> None:
        before, self._rows, self.page = self._rows, rows_of(page), page
        carry_ages(before, self._rows)
        self.shown_on = {ref: seen for ref, seen in self.shown_on.items() if ref in page.controls}

    def _digest(self, new: Sequence[Row], room: int = NEWS) -> list[str]:
        """All if they fit; else alerts and dialogs, or the last action's doing, or an outline."""
        if len(fitting(new, room)) == len(new):
            return self._printed(new)
        youngest = min(row.age for row in new)
        urgent, latest = [row for row in new if row.is_urgent], [row for row in new if row.age == youngest]
        if not urgent and len(fitting(latest, room)) == len(latest):
            return [*self._printed(latest), f"(+{len(new) - len(latest)} lines)"]
        prose = (row for row in sorted(new, key=lambda row: row.age) if row.is_prose)
        lines = self._printed(fitting(urgent, NEWS) or fitting(prose, PROSE))
        return [*lines, *self._outline([row for row in new if not row.is_told])]

    def _outline(self, rows: Sequence[Row]) -> list[str]:
        """A sample of a long list, and the labels that have not been named on this site yet."""
        url = self._session.url.partition("?")[0]
        lines = []
        row = next((row for row in rows if row.is_record), None)
        if row and row.place.item:
            lines.append(f"A list of {len(row.place.item.items)}, with: {clip(row.content, PROSE)}")
        line_of: dict[str, int] = {}
        room = NAMES
        for control in named_controls(rows):
            label = name_of(control)
            key = (origin_of(url), label, control.node.attrs.get("href") or url)
            if key in self._named:
                continue
            if label not in line_of:
                room -= count_tokens(label) + 1
            if room < 0:
                break
            self._named.add(key)
            line_of.setdefault(label, control.line)
        names = ", ".join(sorted(line_of, key=line_of.__getitem__)) + (", …" if room < 0 else "")
        return [*lines, f"(+{len(rows)} lines: {names})" if names else f"(+{len(rows)} lines)"]

    def _gone(self, room: int) -> list[str]:
        """A line whose controls are still there has only changed."""
        if not (self._told and self.page):
            return []
        removed, refs = changes_between(self._told, self.page).removed, self.page.controls.keys()
        gone = [line.content for line in removed if refs.isdisjoint(refs_in(line.text))]
        return [f"Gone ({len(gone)}): {clip('; '.join(gone), room)}"] if gone else []

    def _printed(self, rows: Iterable[Row], words: str = "") -> list[str]:
        """In the page's order."""
        chosen = set(rows)
        for row in chosen:
            row.is_told = True
        lines = [row.text(words) for row in self._rows if row in chosen]
        if self.page:
            self.shown_on |= dict.fromkeys(refs_in(" ".join(lines)), self.page)
        return lines

    async def _new_facts(self) -> list[str]:
        session, page = self._session, self.page
        facts = [fact for fact in await self._changed_facts() if not fact.startswith(("URL", "Title"))]
        # A text that ends in dots says that the page is at work, and bare figures say nothing.
        worded = (one for one in session.status.messages() if any(map(str.isalpha, one)))
        shown = [one for one in worded if not one.endswith(("…", "..."))]
        if shown and page and " ".join(shown[-1].split()) not in " ".join(page.root.text().split()):
            facts.append(f"Shown for a moment: {shown[-1]}")
        url, title = session.url, await session.title()
        if (url, title) != (self._url, self._title):  # without the site's origin, and what its titles share
            path = url.removeprefix(origin_of(url)) if origin_of(url) == origin_of(self._url) else url
            first, *others = re.split(r" [-–—|·] ", title)
            own = " - ".join([first, *(part for part in others if part not in self._title)])
            facts.insert(0, f"At {_LONG_QUERY.sub('?…', path)} ({clip(own, NOTE)})")
        self._url, self._title = url, title
        return clipped_facts(facts)

    async def _changed_facts(self) -> list[str]:
        known = self._facts
        self._facts = [*await self._session.facts(), *(retyping_warnings(self.page) if self.page else ())]
        return [fact for fact in self._facts if fact not in known]

    async def _last_view(self) -> PageView:
        return self._view or await self._look()

    async def _look(self, task: str = "") -> PageView:
        self._task = task or self._task
        self._view = await self._tab.look(self._task)
        self._take(self._view.look.layout)
        return self._view

    def _whole(self, view: PageView) -> str:
        self._facts = [*view.look.brief.facts, *retyping_warnings(view.look.layout)]
        self._url, self._title = self._session.url, self._facts[1].removeprefix("Title: ")
        self.shown_on = dict.fromkeys(view.refs, view.look.layout)
        return self._ending([_enclosed(self._facts, short_text(view.shown))])

    def _ending(self, lines: Sequence[str]) -> str:
        """What was left out is not brought up again."""
        self._told = self.page
        for row in self._rows:
            row.is_told = True
        return "\n".join(lines)


class ViewTeller(Teller):
    """Uses the whole budget: every line that changed, the view of a new page, whole chunks for a search."""

    async def view(self, task: str = "") -> str:
        return self._whole(await self._look(task))

    async def search(self, words: str, most: int | None) -> str:
        view = await self._last_view()
        before = set(view.shown.pages)
        shown = view.search(words).shown
        found = set(shown.pages).intersection(matching_chunks(shown, words)) or set(shown.pages) - before
        self.shown_on = {}
        return _enclosed([search_report(shown, words)], shown.text_of(found))

    async def news(self, task: str = "", trouble: str = "", words: str = "") -> str:
        if self._told is None:
            return await self.view(task)
        before = {line.text for line in self._told.lines}  # with their refs, which may be new
        page = await self._tab.agent.layout()
        self.note(page)
        self._task = task or self._task
        rows = (row for row in self._rows if not row.is_told or any(x.text not in before for x in row.lines))
        new = [line.text for row in rows for line in row.lines]
        title = ["New or changed; all else is as it was:"] if new else []
        body = "\n".join([*title, *new, *self._gone(PROSE)])
        whole = min(sum(line.tokens for line in page.lines), FILL * self._tab.agent.engine.budget)
        if count_tokens(body) >= MOST_OF_A_VIEW * whole:
            return self._whole(await self._last_view())
        self.shown_on = {}
        return self._ending([_enclosed(await self._changed_facts(), body or _UNCHANGED)])

    async def _last_view(self) -> PageView:
        """Of the page as it was last told, since the caller's refs are checked against that."""
        if self.page and not self._view:
            self._view = await self._tab.view_of(self.page, self._task)
        return await super()._last_view()


def _enclosed(facts: Sequence[str], body: str) -> str:
    return "\n".join([*clipped_facts(facts), "<pages>", body, "</pages>"])
