"""A ref is acted on only while its element has the role, name and row that it had when it was chosen."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from webagent.browser.actions.hydration import wait_for_scripts
from webagent.browser.session import Session
from webagent.browser.snapshot.documents import Handle
from webagent.errors import ActionError
from webagent.page.controls import describe
from webagent.page.pieces import Pieces
from webagent.page.regions import region_of
from webagent.page.structure import Structure
from webagent.page.tree import Node
from webagent.targets.scopes import row_of

# What changes in a row by itself, and never tells it from another.
_CLOCK = re.compile(r"\b(\d+|an?) ?[a-z]+ ago\b|\bjust now\b|\b\d+:\d\d:\d\d\b", re.IGNORECASE)


@dataclass(frozen=True)
class Identity:
    control: str  # its role and name
    row: tuple[str, ...]
    dialog: str

    @classmethod
    def of(cls, node: Node) -> "Identity":
        page = _page_of(node)
        dialog = next((above for above in node.ancestors() if region_of(above) == "dialog"), None)
        row = row_of(page, node)
        return cls(
            control=_CLOCK.sub("", str(describe(node))),
            row=_words_of(row, node) if row else (),
            dialog=page.name_of(dialog) if dialog else "",
        )

    def difference(self, now: "Identity") -> str:
        """A row may have gained words, as it does under the mouse."""
        if now.control != self.control:
            return f"it was {self.control}, and is now {now.control}"
        if now.dialog != self.dialog:
            return f'it was in the dialog "{self.dialog}", and is now in "{now.dialog}"'
        if now.row and (lost := [words for words in self.row if words not in now.row]):
            return f'its row no longer says "{lost[0]}"'
        return ""


async def verify(session: Session, seen: Node, ref: str) -> None:
    """Raises unless `ref` is what it was in `seen`. The page is read again only if it has changed there."""
    element = session.snapshots.element(ref)
    await wait_for_scripts(session, element)
    node = await node_of(session, element)
    chosen = seen.with_ref(ref) or (node if seen is session.snapshots.last else None)
    if chosen is None:
        raise ActionError(f"there was no {ref} on the page when it was last looked at")
    if node is None:  # it is being drawn anew all the time, and identity.js has found its replacement
        return
    if await _pin(session, element, node):
        await session.snapshot()
        node = await node_of(session, session.snapshots.element(ref))
        if node is None:
            raise ActionError("it is no longer on the page")
        await _pin(session, element, node)
    if node is not chosen and (difference := _difference(chosen, node)):
        raise ActionError(f"the page has changed: {difference}")


async def ask(element: Handle, question: str, *values: object) -> Any:
    """None if the element has gone, as it may at any moment once an action has begun."""
    with suppress(ActionError):
        return await element.call(question, *values)
    return None


async def find_again(session: Session, element: Handle, node: Node | None) -> Handle | None:
    """`element`, or the one that is what `node` was, if the page has been drawn or loaded anew."""
    if await ask(element, "isThere"):
        return element
    if node is None:
        return None
    control = str(describe(node))
    alike = [new for new in (await session.snapshot()).walk() if new.ref and str(describe(new)) == control]
    wanted = Identity.of(node)
    found = [new for new in alike if not wanted.difference(Identity.of(new))]
    return session.snapshots.element(found[0].ref) if len(found) == 1 else None


def last_seen(session: Session, ref: str) -> Node | None:
    return session.snapshots.last.with_ref(ref) if session.snapshots.last else None


def _difference(chosen: Node, node: Node) -> str:
    was, now = Identity.of(chosen), Identity.of(node)
    if was.row and not now.row:  # a list of one is no list, but its item says the same
        around = (above for above in node.ancestors() if len(above.text()) >= sum(map(len, was.row)))
        now = Identity(now.control, _words_of(next(around, node), node) or ("",), now.dialog)
    return was.difference(now)


async def node_of(session: Session, element: Handle) -> Node | None:
    return session.snapshots.node_at(element.document, await element.call("eventOf"))


async def _pin(session: Session, element: Handle, node: Node) -> bool:
    row = row_of(_page_of(node), node)
    return bool(await element.call("pin", session.snapshots.event_of(element.document, row) if row else -1))


def _page_of(node: Node) -> Structure:
    return Structure([node, *node.ancestors()][-1])


def _words_of(row: Node, target: Node) -> tuple[str, ...]:
    """Its texts. A row of nothing but controls is known by the values of its other fields too."""
    pieces = [piece for piece in Pieces(row).all if piece.holder.tag != "select"]
    words = [_CLOCK.sub("", piece.text) for piece in pieces]
    if all(piece.holder.ref for piece in pieces):
        words += [describe(node).value for node in row.below() if node.ref and node is not target]
    return tuple(filter(None, words))
