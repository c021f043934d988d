"""The budgeted view, for a reader outside this package: the user's own agent, or an MCP client."""

from itertools import pairwise

from readagent.errors import InputError
from readagent.gists import Run
from readagent.loop import DEFAULT_MAX_PAGES, Request
from readagent.models.tokens import count_tokens
from readagent.pages import Scorer
from readagent.view import View
from webagent.page.captions import is_editor
from webagent.page.chunks import Chunk
from webagent.page.controls import Control
from webagent.page.layout import Layout
from webagent.page.markup import refs_in
from webagent.page.outline import lines_of
from webagent.reading.look import Look

_FORMATTING = frozenset("a b strong i em u s sub sup img h1 h2 h3 h4 h5 h6 li table blockquote".split())


def short_text(view: View) -> str:
    """A modal dialog comes first, as it is drawn in front; so do its menus, which follow it in the markup."""
    leaves = view.memory.leaves
    modal = (leaf.first - 1 for leaf in leaves if any(line.place.modal for line in lines_of(leaf.page)))
    if not (start := next(modal, 0)):
        return _text_of(view, leaves)
    front = _text_of(view, leaves[start:]).removesuffix(view.note).rstrip()
    return f"{front}\n(behind the dialog, and out of reach)\n{_text_of(view, leaves[:start])}"


def _text_of(view: View, leaves: Run) -> str:
    """A page that is open throughout needs no chunk numbers, and names each region only once."""
    chunks = [leaf.page for leaf in leaves if isinstance(leaf.page, Chunk) and leaf.page.lines]
    if not chunks or not view.complete or len(chunks) != len(leaves):
        return view.text_of(leaves)
    texts = [chunks[0].text]
    for before, chunk in pairwise(chunks):
        if _region_of(chunk) != _region_of(before):
            texts.append(f"({_region_of(chunk)})")
        texts.append(_without_header(chunk))
    return "\n".join(texts)


def retyping_warnings(layout: Layout) -> list[str]:
    """A reader that retyped such a field from the view would spoil it."""
    risks = {one.ref: _risk_of_retyping(one) for one in layout.controls.values() if one.typed and one.value}
    warnings = filter(None, dict.fromkeys(risks.values()))
    return [text.format(", ".join(ref for ref in risks if risks[ref] == text)) for text in warnings]


def _risk_of_retyping(field: Control) -> str:
    parts = list(field.node.below()) if is_editor(field.node) else []
    if any(part.tag in _FORMATTING for part in parts):
        return "Typing would wipe the formatting of {}; use select_text and insert, or append."
    # An editor's lines are elements, which leave no mark in its value.
    if "\n" in field.value.strip() or any(part.block and part.text() != field.value for part in parts):
        return "Line breaks are not shown in {}; get its value before you retype it."
    return ""


def _region_of(chunk: Chunk) -> str:
    return chunk.lines[0].place.region or "main"


def _without_header(chunk: Chunk) -> str:
    """Its "3 of 20 items" would be untrue where the other 17 follow."""
    first, _, rest = chunk.text.partition("\n")
    is_header = first.startswith("(") and not chunk.lines[0].text.startswith(first[:10])
    return rest if is_header else chunk.text


class PageView:
    """The whole page within the budget: the chunks that matter in full, and gists of all the others."""

    def __init__(self, look: Look[Scorer], shown: View) -> None:
        self.look, self.shown = look, shown
        self.seconds: dict[str, float] = {}  # that `look` took, by part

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
        """Open gists, such as 7 or "4-9". Other gists shrink to make room, then the oldest chunks close."""
        names = [str(id) for id in ids]
        for name in names:
            if not self.shown.memory.named(name):
                count = len(self.shown.memory.leaves)
                raise InputError(f"there is no gist {name} on this page; it has chunks 1 to {count}")
        self.look.loop.grant(self.shown, Request(names), len(names))
        return self

    def search(self, words: str) -> "PageView":
        """Open the chunks in which a line has all the words, or else the nearest."""
        pages = self.look.engine.settings.max_pages or DEFAULT_MAX_PAGES
        self.look.loop.grant(self.shown, Request(search=words), pages)
        return self
