"""Choosing options, in a select or in any other dropdown. An option is named whole, and read back."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from urllib.parse import urlsplit

from webagent.browser.actions import mouse
from webagent.browser.actions.identity import find_again, last_seen
from webagent.browser.actions.keyboard import focused_field
from webagent.browser.actions.options import (
    is_chosen,
    needs_confirming,
    option_named,
    options_in,
    remover_of,
    tags_of,
    times_shown,
)
from webagent.browser.actions.writing import Field, overwrite
from webagent.browser.session import Session
from webagent.browser.snapshot.documents import Element
from webagent.errors import ActionError, UnconfirmedAction
from webagent.page.controls import describe
from webagent.page.tree import Node
from webagent.targets.actions import Action
from webagent.targets.data import plain, says

MAX_SCREENS = 40  # of a list that is searched for an option
MAX_COMPARED = 2000  # options, for the nearest


@dataclass(frozen=True)
class _Before:
    """What a choice is expected to change."""

    url: str
    dialogs: int
    shown: str

    @classmethod
    async def of(cls, session: Session, opener: Element) -> "_Before":
        return cls(session.page.url, await opener.call("dialogCount"), await _shown_by(opener))


async def select(session: Session, action: Action) -> str:
    return await _set_chosen(session, action, wanted=True)


async def deselect(session: Session, action: Action) -> str:
    return await _set_chosen(session, action, wanted=False)


async def _set_chosen(session: Session, action: Action, *, wanted: bool) -> str:
    field = await Field.of(session.snapshots.element(action.ref))
    node = last_seen(session, action.ref)
    if field.kind == "select":
        await _choose_in_select(session, field.element, node, action.text, wanted)
        return ""
    before = await _Before.of(session, field.target)
    dropdown = Dropdown(session, field.target, action.ref)
    try:
        for label in action.text.split(" | "):
            await dropdown.choose(label.strip(), wanted)
    except ActionError as error:
        await dropdown.close()
        if dropdown.has_chosen:
            raise UnconfirmedAction(str(error)) from None
        raise
    if needs_confirming(dropdown.options):
        return "the list is left open, since it has a button of its own to confirm the choice"
    await dropdown.close()
    if wanted and dropdown.has_chosen and not dropdown.shows_tick and node:
        await _confirm_shown(session, field.target, node, action.text.split(" | ")[-1], before)
    return ""


async def _choose_in_select(
    session: Session, element: Element, node: Node | None, text: str, wanted: bool
) -> None:
    await mouse.reach(session.page, element)
    labels: list[str] = await element.call("options")
    is_one = _index_of(text, labels) is not None
    indexes = []
    for name in [text] if is_one else text.split("|"):
        if (index := _index_of(name, labels)) is None:
            raise _no_option(name, labels)
        indexes.append(index)
    before = await _Before.of(session, element)
    page_before = session.snapshots.last
    await element.call("choose", indexes, wanted)
    await session.tabs.settle()
    found = await find_again(session, element, node)
    if found is None or (await Field.of(found)).kind != "select":
        return
    chosen = await found.call("chosenOptions")
    if all((labels[index] in chosen) == wanted for index in indexes):
        return
    # A select that is a menu of commands goes back to its prompt as it opens a page or a dialog.
    has_left = urlsplit(session.page.url).path != urlsplit(before.url).path
    if has_left or await found.call("dialogCount") > before.dialogs:
        return
    # So does one that adds its choice to a list. A message that refuses the choice says more than its name.
    if page_before and times_shown(await session.snapshot(), text) > times_shown(page_before, text):
        return
    raise UnconfirmedAction(f'it was chosen, but the page put it back to "{" | ".join(chosen)}"')


def _index_of(name: str, labels: Sequence[str]) -> int | None:
    for key in (str.split, plain, lambda label: plain(re.sub(r"\s\(\d+\)$", "", label))):
        wanted = key(name)
        if found := [index for index, label in enumerate(labels) if label and key(label) == wanted]:
            return found[0]
    return None


class Dropdown:
    """Anything that a click opens into a list: a combobox, a menu button, a field that suggests."""

    def __init__(self, session: Session, opener: Element, ref: str) -> None:
        self.options: list[Node] = []  # as last seen
        self.has_chosen = False
        self.shows_tick = False  # beside the option that was chosen last
        self._session, self._opener, self._ref = session, opener, ref
        self._shown_before: set[str] = set()
        self._was_opened = False

    async def choose(self, label: str, wanted: bool) -> None:
        session = self._session
        opener = last_seen(session, self._ref)
        remover = remover_of(opener, label) if opener else None
        if remover:  # it is chosen already
            if not wanted:
                await self._click(remover)
            return
        await self._open()
        await self._set(await self._find(label), wanted, is_shown=bool(opener and tags_of(opener, label)))

    async def _find(self, label: str) -> Node:
        """Among the options that show; failing that, by searching, or else by scrolling through them."""
        session = self._session
        focused = await focused_field(self._opener.document)
        is_searched = bool(focused and await focused.call("content"))
        if option := option_named(self.options, label, by_parts=not is_searched):
            return option
        seen = self._labels()
        search = await Field.of(focused) if focused else None
        if search:
            await overwrite(session, search, label, by_keys=search.wants_keys)
            await self._look()
        for screen in range(MAX_SCREENS):
            if option := option_named(self.options, label, by_parts=not search):
                return option
            seen += self._labels()
            if not await self._scroll(to_top=screen == 0):
                break
            await self._look()
        if search:
            with suppress(ActionError):  # what is left there might be taken for a new option
                await overwrite(session, search, "")
        raise _no_option(label, seen)

    def _labels(self) -> list[str]:
        return [describe(option).label for option in self.options]

    async def close(self) -> None:
        """Some lists save only as they close, and any that is left open may cover the page."""
        session = self._session
        with suppress(ActionError):  # it has gone with its list
            if not await self._is_open():
                return
            ways = ["blur", "Escape"] if await self._opener.call("isInDialog") else ["Escape", "blur"]
            for way in [*ways, "click"]:  # Escape may close the dialog as well
                if way == "Escape":
                    await session.page.keyboard.press("Escape")
                elif way == "blur":
                    await self._opener.call("blur")
                else:
                    await mouse.click_on(session.page, self._opener)
                await session.tabs.settle()
                if not await self._is_open():
                    return

    async def _open(self) -> None:
        session = self._session
        before = session.snapshots.last or await session.snapshot()
        opener = before.with_ref(self._ref)
        is_open = await self._is_open()
        if not is_open and not self._was_opened and opener and (own := options_in(opener, set(), opener)):
            self.options, self._was_opened = own, bool(await self._opener.call("isExpanded"))
            return
        if not is_open:
            self._shown_before = {node.ref for node in before.walk()}
            await mouse.click_on(session.page, self._opener)
        self._was_opened = True
        await self._look()

    async def _is_open(self) -> bool:
        with suppress(ActionError):
            if await self._opener.call("isExpanded"):
                return True
        for option in self.options[:1] + self.options[-1:] if self._was_opened else []:
            with suppress(ActionError):
                if await self._session.snapshots.element(option.ref).call("isShown"):
                    return True
        return False

    async def _look(self) -> None:
        await self._session.tabs.settle()
        tree = await self._session.snapshot()
        self.options = options_in(tree, self._shown_before, tree.with_ref(self._ref))

    async def _scroll(self, *, to_top: bool) -> bool:
        """Whether it moved. A list may open at its middle."""
        if not self.options:
            return False
        option = self._session.snapshots.element(self.options[len(self.options) // 2].ref)
        area = Element(option.document, await option.call("scrollerAround"))
        if area.id and to_top and await area.call("scrollToShare", 0):
            return True
        return bool(area.id and await area.call("scrollOn", False, 1))

    async def _set(self, option: Node, wanted: bool, *, is_shown: bool) -> None:
        """In a list that takes several, a click on a chosen option would take it out again."""
        if is_chosen(option, is_shown=is_shown) == wanted:
            return
        await self._click(option)
        if not await self._is_open():
            self.options = []
            return
        await self._look()
        now = next((new for new in self.options if new.ref == option.ref), None)
        self.shows_tick = bool(now and is_chosen(now))
        if self.shows_tick and not wanted:
            raise ActionError(f'"{describe(option).label}" was clicked, but is still chosen')

    async def _click(self, node: Node) -> None:
        await mouse.click_on(self._session.page, self._session.snapshots.element(node.ref))
        self.has_chosen = True
        await self._session.tabs.settle()


async def _confirm_shown(session: Session, opener: Element, node: Node, label: str, before: _Before) -> None:
    """A combobox shows its choice, or at least something new. A menu of commands need show nothing."""
    found = await find_again(session, opener, node)
    if found is None or describe(node).role != "combobox":
        return
    shown = await _shown_by(found)
    if says(shown, label) or shown != before.shown or session.page.url != before.url:
        return
    if await found.call("dialogCount") <= before.dialogs:
        raise UnconfirmedAction(f'"{label}" was clicked, but the page does not show it as chosen')


async def _shown_by(opener: Element) -> str:
    return f"{await opener.call('content')}\n{await opener.call('textAround')}".strip()


def _no_option(wanted: str, labels: Sequence[str]) -> ActionError:
    known = [label for label in dict.fromkeys(labels) if label]
    alike = [label for label in known if plain(wanted) in plain(label)]
    nearest = get_close_matches(wanted, (alike + known)[:MAX_COMPARED], 10, cutoff=0)
    hint = f"; the nearest: {' | '.join(list(dict.fromkeys(nearest))[:5])}" if nearest else ""
    return ActionError(f'it has no option "{wanted.strip()}"{hint}')
