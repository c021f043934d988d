"""Finding a recorded Target on today's page, with today's values. A near miss or a tie is no match."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from webagent.errors import Mismatch
from webagent.page.structure import Structure
from webagent.targets.data import PLACEHOLDER, fill, names_in, same, says
from webagent.targets.elements import TEXT, Element, text_element
from webagent.targets.resolve import resolve
from webagent.targets.scopes import number_of, row_of, sides_of, within
from webagent.targets.target import Scope, Target
from webagent.tasks.replay.fingerprints import CHANGING, digest, without_changing
from webagent.tasks.replay.labels import is_a_deed, is_recounted
from webagent.tasks.replay.migration import was_read_as
from webagent.tasks.replay.recorded_target import HOLE, IDENTITY, TRAITS, RecordedTarget

MAX_SIDE = 60  # characters kept of the text on either side

_LANDMARKS = frozenset(["header", "nav", "main", "aside", "footer", "dialog", "frame"])


@dataclass
class Today:
    page: Structure
    variables: Mapping[str, str]
    origin: str  # of the start URL, which differs from one run to the next

    def find(self, wanted: RecordedTarget) -> Element:
        """The recorded element, or a Mismatch that says why none will do."""
        found = self.placed(self.look_alikes(wanted), wanted)
        if wanted.among and len(found) == wanted.among:
            found = [found[wanted.ordinal - 1]]
        elif wanted.among and len(found) == 1:  # there is no telling which one is left
            found = []
        elif not wanted.among and len(found) > 1:
            found = self.break_tie(found, wanted)
        name = self.fill(str(wanted)).removeprefix("the ")
        if len(found) != 1:
            raise Mismatch(f"{len(found)} elements could be the {name}" if found else f"there is no {name}")
        if not (wanted.scope or wanted.values or self.agreement(found[0], wanted)):
            raise Mismatch(f"the {name} has nothing but its label in common with the recorded one")
        return found[0]

    def fill(self, template: str) -> str:
        return fill(template, self.variables)

    def digest(self, wording: str) -> str:
        """Of all that a step has to compare."""
        options = (node.text() for node in self.page.root.walk() if node.tag == "option")
        return digest(self.fill(wording), without_changing(self.page.root.text()), *options)

    def look_alikes(self, wanted: RecordedTarget) -> list[Element]:
        """All that have its role and name."""
        if wanted.role == TEXT:
            return self._texts_like(wanted)
        kin = [one for one in resolve(self.page, Target(wanted.role, exact=True)) if one.role == wanted.role]
        if exact := [one for one in kin if self.reads(one.name, wanted.name)]:
            return exact
        if wanted.name in wanted.loose and wanted.has_new_values(self.variables):
            alike = (one for one in kin if self.says_values(one.name, wanted.name))
            return [one for one in alike if self.shares(one, wanted, "class", "column", "region")]
        recounted = [one for one in kin if wanted.alone and self._is_recounted(one, wanted)]
        if len(recounted) == 1:
            return recounted
        if not wanted.migrated_from:
            return []
        name = self.fill(wanted.name)
        return [one for one in resolve(self.page, Target()) if was_read_as(one, wanted, name)]

    def placed(self, alike: Sequence[Element], wanted: RecordedTarget) -> list[Element]:
        """Those that have its marks, and of which each scope holds."""
        found = list(alike)
        for scope in wanted.scope:
            holding = set(self._within(list(alike), scope, wanted)) if found else set()
            found = [one for one in found if one in holding]
        marks = wanted.marks.items()
        return [one for one in found if all(self.trait(one, name) == self.fill(mark) for name, mark in marks)]

    def _within(self, alike: list[Element], scope: Scope, wanted: RecordedTarget) -> list[Element]:
        page, found = self.page, []
        for text in self._spellings(scope, wanted):
            found += within(page, alike, replace(scope, text=text), exact=True)
            if scope.relation == "row" and not found:  # a list of one card is no list
                beside = within(page, alike, replace(scope, relation="with", text=text), exact=True)
                found += [one for one in beside if scope.column or not row_of(page, one.node)]
        if scope.relation == "number":
            found += [one for one in alike if int(scope.text) in self.numbers_of(one)]
        return found

    def _spellings(self, scope: Scope, wanted: RecordedTarget) -> Iterable[str]:
        """How today's page writes the text of a scope."""
        page, template = self.page, scope.text
        texts = [piece.text for piece in page.pieces]
        if scope.relation == "section":
            titles = {page.text(page.spans[title]): page.inside(title) for title in page.headings}
            texts = list(titles)
            if wanted.migrated_from:  # it held one of a heading's texts
                return [text for text in texts if any(self.reads(p.text, template) for p in titles[text])]
        is_loose = template in wanted.loose and wanted.has_new_values(self.variables)
        if CHANGING not in template and not is_loose:
            return [self.fill(template)]
        exact = {text for text in texts if self.reads(text, template)}
        return exact or {text for text in texts if is_loose and self.says_values(text, template)}

    def numbers_of(self, one: Element) -> tuple[int, int]:
        """From the start and from the end. What is in no list is counted among its siblings."""
        if numbers := number_of(self.page, one):
            return numbers
        node = one.node
        peers = [peer for peer in node.parent.elements() if peer.tag == node.tag] if node.parent else [node]
        return peers.index(node) + 1, peers.index(node) - len(peers)

    def reads(self, text: str, template: str) -> bool:
        if CHANGING in template:
            return same(without_changing(text), without_changing(self.fill(template)))
        return same(text, self.fill(template))

    def says_values(self, text: str, template: str) -> bool:
        return all(says(text, self.fill("{{" + name + "}}")) for name in names_in(template))

    def value_pattern(self, name: str) -> re.Pattern[str]:
        def side(template: str) -> str:  # other figures in the same sentence may change too
            parts = PLACEHOLDER.split(template)
            parts[::2] = [
                r"\d[\d.,]*".join(map(re.escape, re.split(r"\d+(?:[.,]\d+)*", part))) for part in parts[::2]
            ]
            parts[1::2] = [re.escape(self.fill("{{" + name + "}}")) for name in parts[1::2]]
            return "".join(parts)

        before, _, after = name.partition(HOLE)
        return re.compile(f"{side(before)}(?P<value>.+?){side(after)}", re.IGNORECASE)

    def _texts_like(self, wanted: RecordedTarget) -> list[Element]:
        """A value can be read in a link or behind a dialog, where nothing could be pointed at."""
        if not wanted.name:
            spans = self.page.spans.items()
            found = [Element(node, span, TEXT, ()) for node, span in spans if span[0] == span[1]]
        elif HOLE in wanted.name:
            pattern = self.value_pattern(wanted.name)
            found = [text_element(piece) for piece in self.page.pieces if pattern.fullmatch(piece.text)]
        else:
            found = [text_element(piece) for piece in self.page.pieces if self.reads(piece.text, wanted.name)]
        return [one for one in found if self.shares(one, wanted, "tag", "column")]

    def _is_recounted(self, one: Element, wanted: RecordedTarget) -> bool:
        if not self.is_marked(one, wanted):
            return False
        is_data = bool(names_in(wanted.name) or self.page.column(one.node))
        leads_there = "href" in wanted.traits and self.shares(one, wanted, "href") and not is_data
        return is_recounted(self.fill(wanted.name), one, same_address=leads_there)

    # Traits, which break ties and vouch for heals

    def trait(self, one: Element, name: str) -> str:
        match name:
            case "href":
                address = re.sub(f"^{re.escape(self.origin)}(?=/)", "", one.node.attrs.get("href", ""))
                return "" if address.endswith(("#", "#!")) or address.startswith("javascript:") else address
            case "tag":
                return one.node.tag
            case "column":
                return self.page.column(one.node)
            case "region":
                return next(filter(_LANDMARKS.__contains__, self.page.regions_around(one.node)), "")
            case "hint":  # without row numbers, which say nothing of what the control does
                return re.sub(r"\d+", "", one.control.hint) if one.control else ""
        return one.node.attrs.get(name, "")

    def shares(self, one: Element, wanted: RecordedTarget, *names: str) -> bool:
        return all(self.trait(one, name) == self.fill(wanted.traits.get(name, "")) for name in names)

    def is_marked(self, one: Element, wanted: RecordedTarget) -> bool:
        """Whether its markup names it as the recorded one was named."""
        return any(self.shares(one, wanted, name) for name in IDENTITY if name in wanted.traits)

    def sides(self, one: Element) -> tuple[str, str]:
        before, after = sides_of(self.page, one)
        return before[-MAX_SIDE:], after[:MAX_SIDE]

    def same_sides(self, one: Element, wanted: RecordedTarget) -> int:
        sides = zip(self.sides(one), wanted.sides, strict=True)
        return sum(same(without_changing(now), without_changing(self.fill(then))) for now, then in sides)

    def agreement(self, one: Element, wanted: RecordedTarget) -> int:
        """How many traits and sides it shares with the recorded one."""
        names = wanted.traits.keys() & {*TRAITS, "tag"} - {"region"}
        return sum(self.shares(one, wanted, name) for name in names) + self.same_sides(one, wanted)

    def lead_to_one_page(self, links: Sequence[Element]) -> bool:
        """An address such as "#confirm" is no page."""
        addresses = {self.trait(link, "href") for link in links}
        return len(addresses) == 1 and not re.fullmatch("(#[^/]*)?", addresses.pop())

    def do_the_same(self, links: Sequence[Element]) -> bool:
        """Links that delete, or that stand in the rows of one list, may each run a script of their own."""
        if not self.lead_to_one_page(links) or is_a_deed(links[0].name):
            return False
        rows = set(filter(None, (row_of(self.page, link.node) for link in links)))
        return len({row.parent for row in rows}) == len(rows)

    def break_tie(self, found: list[Element], wanted: RecordedTarget) -> list[Element]:
        # Version 1 took links to one page for one link even in rows, and so gave them no scope.
        were_one = wanted.migrated_from == 1 and self.lead_to_one_page(found) and not is_a_deed(wanted.name)
        if (wanted.alone or wanted.scope) and (were_one or self.do_the_same(found)):
            return [max(found, key=lambda one: self.agreement(one, wanted))]
        if wanted.has_new_values(self.variables):  # the traits are those of another row
            return found
        for name in IDENTITY:
            # A number may be no more than the row's place, or belong to another record in another database.
            if name in wanted.traits and not re.search(r"\d", wanted.traits[name]):
                marked = [one for one in found if self.shares(one, wanted, name)]
                if len(marked) == 1:
                    return marked
        return found
