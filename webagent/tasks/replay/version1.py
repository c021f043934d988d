"""Finding what the first release recorded, which read labels, rows and regions off a page in its own way."""

import re
from collections.abc import Sequence

from webagent.language.labels import names_an_action
from webagent.page.tree import Node
from webagent.page.version1 import Version1Structure
from webagent.page.version1_labels import label_of
from webagent.targets.data import plain
from webagent.tasks.replay.finder import Finder, position_among_siblings
from webagent.tasks.replay.fingerprints import Fingerprint, Located

_REGIONS = frozenset("header nav main aside footer dialog banner navigation contentinfo iframe".split())


def finder_for(wanted: Fingerprint, finder: Finder) -> Finder:
    """One on the same page, which goes by the rules that `wanted` was recorded under."""
    if wanted.version > 1:
        return finder
    return Version1Finder(Version1Structure(finder.page.root), finder.variables, finder.origin)


class Version1Finder(Finder):
    def locate(self, node: Node) -> Located:
        return Located(node, *self.page.spans[node], self.page.control(node).role, label_of(node))

    def with_label(self, controls: Sequence[Located], template: str) -> list[Located]:
        label = _unspaced(self.fill(template))
        as_then = [one for one in controls if _unspaced(one.label) == label]
        return as_then or [one for one in controls if _unspaced(self.page.control(one.node).label) == label]

    def reads(self, text: str, template: str) -> bool:
        return _unspaced(text) == _unspaced(self.fill(template))

    def position(self, one: Located, *, from_end: bool) -> int:
        items = [node for node in (one.node, *self.page.around(one.node)) if self.page.is_item(node)]
        rows = [item for item in items if self.page.spans[item] != (one.start, one.stop)]
        return position_among_siblings((rows or items or [one.node])[0], from_end=from_end)

    def do_the_same(self, links: Sequence[Located]) -> bool:
        """Links to one page were given no anchors, even in rows. They serve unless they act on a row."""
        acts_on_a_row = names_an_action(links[0].label) and self.are_in_one_list(links)
        return self.lead_to_one_page(links) and not acts_on_a_row

    def region(self, node: Node) -> str:
        return next((above.kind for above in node.ancestors() if above.kind in _REGIONS), "")

    def shares(self, one: Located, wanted: Fingerprint, *names: str) -> bool:
        """The name of its icon was kept after its classes."""
        if "class" in names and super().shares(one, wanted, *(name for name in names if name != "class")):
            now = re.escape(one.node.attrs.get("class", ""))
            return bool(re.fullmatch(rf"{now}( ?(icon-|#)\S+)*", wanted.marks.get("class", "").strip()))
        return super().shares(one, wanted, *names)


def _unspaced(text: str) -> str:
    """Words that only a margin parts were joined. Two figures stay two."""
    return re.sub(r"(?<!\d) | (?!\d)", "", plain(text))
