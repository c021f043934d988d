"""Choosing options, in a select or in any other dropdown. An option is named whole, and read back."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from urllib.parse import urlsplit

from webagent.browser.actions import mouse
from webagent.browser.actions.identity import ask, find_again, last_seen
from webagent.browser.actions.keyboard import focused_field
from webagent.browser.actions.options import (
    confirming_button,
    is_chosen,
    label_of,
    layers_around,
    option_named,
    options_in,
    remover_of,
    tags_of,
    times_shown,
)
from webagent.browser.actions.scrolling import screens
from webagent.browser.actions.writing import Field, overwrite
from webagent.browser.polling import tries
from webagent.browser.session import Session
from webagent.browser.snapshot.documents import Handle
from webagent.errors import ActionError, UnconfirmedAction
from webagent.page.controls import describe
from webagent.page.regions import is_modal
from webagent.page.tree import Node
from webagent.targets import names
from webagent.targets.actions import Action
from webagent.targets.data import plain, says

OPTION_SECONDS = 6  # for a search to bring its options
MAX_SCREENS = 40  # of a list that is searched for an option
MAX_COMPARED = 2000  # options, for the nearest


@dataclass(frozen=True)
class _Before:
    """What a choice is expected to change."""

    url: str
    dialogs: int
    shown: str

    @classmethod
    async def of(cls, session: Session, opener: Handle) -> "_Before":
        return cls(session.page.url, await opener.call("dialogCount"), await _shown_by(opener))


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
    if dropdown.option and confirming_button(layers_around(dropdown.option)) and not dropdown.dialogs:
        return "the list is left open, since it has a button of its own to confirm the choice"
    button = confirming_button(dropdown.dialogs)
    await (mouse.click_node(session, button) if button else dropdown.close())
    # A menu of commands need show nothing.
    must_show = button or (node and describe(node).role == "combobox" and not dropdown.shows_tick)
    if wanted and dropdown.has_chosen and must_show:
        await _confirm_shown(session, field.target, node, action.text.split(" | ")[-1], before)
    return ""


select, deselect = partial(_set_chosen, wanted=True), partial(_set_chosen, wanted=False)


async def _choose_in_select(
    session: Session, element: Handle, node: Node | None, text: str, wanted: bool
) -> None:
    await mouse.reach(session.page, element)
    labels: list[str] = await element.call("options")
    indexes = []
    for name in [text] if names.option_named(labels, text) else text.split("|"):
        if not (label := names.option_named(labels, name.strip())):
            raise _no_option(name, labels)
        indexes.append(labels.index(label))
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


class Dropdown:
    """Anything that a click opens into a list: a combobox, a menu button, a field that suggests."""

    def __init__(self, session: Session, opener: Handle, ref: str) -> None:
        self.options: list[Node] = []  # as last seen
        self.option: Node | None = None  # the one that was named last, while its list shows
        self.has_chosen = False
        self.shows_tick = False  # beside the option that was chosen last
        self._session, self._opener, self._ref = session, opener, ref
        self._shown_before: set[str] = set()
        self._labels: list[str] = []  # of all the options that have shown
        self._was_opened = False

    @property
    def dialogs(self) -> list[Node]:
        """The modal ones round the option that our click has opened; never one that the opener is in."""
        around = self.option.ancestors() if self.option and self._shown_before else ()
        modals = filter(is_modal, around)
        return [
            one
            for one in modals
            if not any(node.ref in self._shown_before for node in one.walk() if node.ref)
        ]

    async def choose(self, label: str, wanted: bool) -> None:
        session = self._session
        opener = last_seen(session, self._ref)
        remover = remover_of(opener, label) if opener else None
        if remover:  # it is chosen already
            if not wanted:
                await self._click(remover)
            return
        await self._open()
        await self._set(await self._find(label), wanted, is_value=bool(opener and tags_of(opener, label)))

    async def _find(self, label: str) -> Node:
        """Among the options that show; failing that, by searching, or else by scrolling through them."""
        session = self._session
        focused = await focused_field(self._opener.document)
        search = await Field.of(focused) if focused else None
        is_searched = bool(focused and await focused.call("content"))
        if option := option_named(self.options, label, by_parts=not is_searched):
            return option
        if (is_searched or not search) and (option := await self._arriving(label, by_parts=not search)):
            return option
        if search and (option := await self._search(search, label)):
            return option
        if area := await self._scroller():
            async for tree in screens(session, area, MAX_SCREENS):
                self._note(tree)
                if option := option_named(self.options, label, by_parts=not search):
                    return option
        if search:
            with suppress(ActionError):  # what is left there might be taken for a new option
                await overwrite(session, search, "")
        raise _no_option(label, self._labels)

    async def _search(self, field: Field, label: str) -> Node | None:
        """A server may know "Porto" but not "Porto, Portugal", which is only how it is shown."""
        for words in dict.fromkeys([label, re.split(r"(?<=\w)(?:,| \(| - )", label)[0]]):
            await overwrite(self._session, field, words, by_keys=field.wants_keys)
            self.options = []  # those that it showed are no answer to this search
            if option := await self._arriving(label, by_parts=False):
                return option
        return None

    async def _arriving(self, label: str, *, by_parts: bool) -> Node | None:
        """Options may come late: they are waited for while there are none, or the page is still at work."""
        async for _ in tries(OPTION_SECONDS):
            is_idle = self.options and await self._session.status.is_idle()
            await self._look()
            if (option := option_named(self.options, label, by_parts=by_parts)) or is_idle:
                break
        return option

    async def close(self) -> None:
        """Some lists save only as they close, and any that is left open may cover the page."""
        session = self._session
        with suppress(ActionError):  # it has gone with its list
            ways = ["blur", "Escape"] if await self._opener.call("isInDialog") else ["Escape", "blur"]
            for way in [*ways, "click"]:  # Escape may close the dialog as well
                if not await self._is_open():
                    return
                if way == "Escape":
                    await session.page.keyboard.press("Escape")
                elif way == "blur":
                    await self._opener.call("leave")
                else:
                    await mouse.click_on(session.page, self._opener)
                await session.tabs.settle()

    async def _open(self) -> None:
        session = self._session
        before = session.snapshots.last or await session.snapshot()
        opener = before.with_ref(self._ref)
        is_open = await self._is_open()
        if not is_open and not self._was_opened and opener and (own := options_in(opener, set(), opener)):
            self._labels += map(label_of, own)
            self.options, self._was_opened = own, bool(await self._opener.call("isExpanded"))
            return
        if not is_open:
            self._shown_before = {node.ref for node in before.walk()}
            await mouse.click_on(session.page, self._opener)
        self._was_opened = True
        await self._look()

    async def _is_open(self) -> bool:
        if await ask(self._opener, "isExpanded"):
            return True
        ends = self.options[:1] + self.options[-1:] if self._was_opened else []
        return any([await is_shown(self._session, option) for option in ends])

    async def _look(self) -> None:
        await self._session.tabs.settle()
        self._note(await self._session.snapshot())

    def _note(self, tree: Node) -> None:
        self.options = options_in(tree, self._shown_before, tree.with_ref(self._ref))
        self._labels += map(label_of, self.options)

    async def _scroller(self) -> Handle | None:
        if not self.options:
            return None
        option = self._session.snapshots.element(self.options[len(self.options) // 2].ref)
        area = Handle(option.document, await option.call("scrollerAround"))
        return area if area.id else None

    async def _set(self, option: Node, wanted: bool, *, is_value: bool) -> None:
        """In a list that takes several, a click on a chosen option would take it out again."""
        self.option = option
        if is_chosen(option, is_shown=is_value) == wanted:
            return
        await self._click(option)
        if not await self._is_open():
            self.options, self.option = [], None
            return
        await self._look()
        self.option = next((new for new in self.options if new.ref == option.ref), None)
        self.shows_tick = bool(self.option and is_chosen(self.option))
        if self.shows_tick and not wanted:
            raise ActionError(f'"{label_of(option)}" was clicked, but is still chosen')
        self.option = self.option or next(iter(self.options), None)  # the list has been drawn anew

    async def _click(self, node: Node) -> None:
        await mouse.click_node(self._session, node)
        self.has_chosen = True


async def is_shown(session: Session, node: Node) -> bool:
    with suppress(ActionError):  # it has gone
        return bool(await session.snapshots.element(node.ref).call("isShown"))
    return False


async def _confirm_shown(
    session: Session, opener: Handle, node: Node | None, label: str, before: _Before
) -> None:
    """A combobox shows its choice, or at least something new."""
    if not (found := await find_again(session, opener, node)):
        return
    shown = await _shown_by(found)
    if says(shown, label) or shown != before.shown or session.page.url != before.url:
        return
    if await found.call("dialogCount") <= before.dialogs:
        raise UnconfirmedAction(f'"{label}" was clicked, but the page does not show it as chosen')


async def _shown_by(opener: Handle) -> str:
    return f"{await opener.call('content')}\n{await opener.call('textAround')}".strip()


def _no_option(wanted: str, labels: Sequence[str]) -> ActionError:
    known = [label for label in dict.fromkeys(labels) if label]
    alike = [label for label in known if plain(wanted) in plain(label)]
    nearest = get_close_matches(wanted, (alike + known)[:MAX_COMPARED], 10, cutoff=0)
    hint = f"; the nearest: {' | '.join(list(dict.fromkeys(nearest))[:5])}" if nearest else ""
    return ActionError(f'it has no option "{wanted.strip()}"{hint}')
