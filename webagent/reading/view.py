"""The budgeted view, for a reader outside this package: the user's own agent, or an MCP client."""

from collections.abc import Mapping

from readagent.errors import InputError
from readagent.loop import DEFAULT_MAX_PAGES, Request
from readagent.models.tokens import count_tokens
from readagent.pages import Scorer
from readagent.view import View
from webagent.page.markup import refs_in
from webagent.reading.look import Look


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
