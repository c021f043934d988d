"""The budgeted view, for a reader outside this package: the user's own agent, or an MCP client."""

from collections.abc import Mapping
from itertools import pairwise

from readagent.errors import InputError
from readagent.loop import DEFAULT_MAX_PAGES, Request
from readagent.models.tokens import count_tokens
from readagent.pages import Scorer
from readagent.view import View
from webagent.page.chunks import Chunk
from webagent.page.layout import Layout
from webagent.page.markup import refs_in
from webagent.reading.look import Look


def short_text(view: View) -> str:
    """A page that is open throughout needs no chunk numbers, and names each region only once."""
    chunks = [page for page in view.memory.pages if isinstance(page, Chunk) and page.lines]
    if not chunks or not view.complete or len(chunks) != len(view.memory.pages):
        return view.context
    texts = [chunks[0].text]
    for before, chunk in pairwise(chunks):
        header, body = _split(chunk)
        if _region_of(chunk) != _region_of(before):
            texts.append(header or "(main)")
        texts.append(body)
    return "\n".join(texts)


def line_break_facts(layout: Layout) -> list[str]:
    """A reader that retyped such a field from the view would spoil it."""
    refs = [ref for ref, one in layout.controls.items() if one.typed and "\n" in one.value.strip()]
    return (
        [f"Line breaks are not shown in {', '.join(refs)}; get its value before you retype it."]
        if refs
        else []
    )


def _region_of(chunk: Chunk) -> str:
    return chunk.lines[0].place.region or "main"


def _split(chunk: Chunk) -> tuple[str, str]:
    """The line that says what surrounds a chunk, if it has one, and the rest."""
    first, _, rest = chunk.text.partition("\n")
    is_header = first.startswith("(") and not chunk.lines[0].text.startswith(first[:10])
    return (first, rest) if is_header else ("", chunk.text)


class PageView:
    """The whole page within the budget: the chunks that matter in full, and gists of all the others."""

    def __init__(self, look: Look[Scorer], shown: View, seconds: Mapping[str, float]) -> None:
        self.look, self.shown, self.seconds = look, shown, seconds

    def __str__(self) -> str:
        return self.text

    @property
    def text(self) -> str:
        return self.shown.context

    @property
    def tokens(self) -> int:
        return count_tokens(self.text)

    @property
    def full_tokens(self) -> int:
        """What the page would cost with every chunk open."""
        return self.shown.memory.tokens

    @property
    def refs(self) -> list[str]:
        """Of the controls that are shown, in order."""
        return list(dict.fromkeys(refs_in(self.text)))

    def open(self, *ids: str | int) -> "PageView":
        """Open gists, such as 7 or "4-9". What was opened longest ago folds back to make room."""
        names = [str(id) for id in ids]
        for name in names:
            if self.shown.find(name) is None:
                count = len(self.shown.memory.leaves)
                raise InputError(f"there is no gist {name} on this page; it has chunks 1 to {count}")
        self.look.loop.grant(self.shown, Request(names), len(names))
        return self

    def search(self, words: str) -> "PageView":
        """Open the chunks that best match `words`, wherever they are."""
        pages = self.look.engine.settings.max_pages or DEFAULT_MAX_PAGES
        self.look.loop.grant(self.shown, Request(search=words), pages)
        return self
