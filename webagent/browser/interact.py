"""Actions within a page, done as a person would do them. An ActionError means that it did not land."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches

from playwright.async_api import Page
from playwright.async_api import TimeoutError as NoAnswer

from webagent.browser import mouse
from webagent.browser.documents import Element
from webagent.browser.settle import Settler
from webagent.browser.snapshot import Snapshots
from webagent.errors import ActionError
from webagent.language.actions import KEYS, Action
from webagent.page.tree import Node

CHOOSER_MS = 3_000
MAX_KEYS = 300  # a longer text is pasted
MAX_SCREENS = 40  # of a list that is searched for an option

_OPTION_ROLES = ("option", "menuitem", "menuitemradio", "menuitemcheckbox", "treeitem")


async def perform(page: Page, snapshots: Snapshots, settler: Settler, action: Action) -> str:
    """Returns what is worth telling. The session has put in the values of secrets, and the upload's path."""
    settler.begin()
    hands, text = _Hands(page, snapshots, settler), action.text
    element = snapshots.element(action.ref) if action.ref else None
    if action.name == "scroll":
        return await hands.scroll(element, text)
    if action.name == "press":
        await hands.press(element, text)
        return ""
    if element is None:
        raise ActionError(f"{action.name} needs a ref")
    match action.name:
        case "click":
            await hands.click(element)
        case "hover":
            await mouse.hover(page, element)
        case "check" | "uncheck":
            return await hands.check(element, action.name == "check")
        case "type":
            return await hands.type(element, text, action.enter)
        case "select":
            await hands.select(element, text)
        case "drag":
            await hands.drag(element, text)
        case "upload":
            await hands.upload(element, text)
    return ""


@dataclass(frozen=True)
class _Hands:
    page: Page
    snapshots: Snapshots
    settler: Settler

    async def click(self, element: Element) -> None:
        if (await element.call("facts"))["kind"] in ("checkbox", "radio", "file"):
            try:
                await mouse.aim(self.page, element)
            except mouse.Unseen:  # hidden, with no label to stand in for it
                await element.call("activate")
                return
        await mouse.click(self.page, element)

    async def check(self, element: Element, wanted: bool) -> str:
        facts = await element.call("facts")
        if facts["checked"] is wanted:
            return "it was so already"
        if facts["kind"] == "radio" and not wanted:
            raise ActionError("a radio button is unchecked by checking another")
        await self.click(element)
        for patient in (False, True):
            if patient:  # it may wait for its server
                await self.settler.settle()
            try:
                if (await element.call("facts"))["checked"] in (wanted, None):
                    break
            except ActionError:  # the click made the page draw it anew
                break
        else:
            raise ActionError("it was clicked, but the page did not let it change")
        return "it was clicked, but does not say whether it is checked" * (facts["checked"] is None)

    async def press(self, element: Element | None, keys: str) -> None:
        if element and not await element.call("focus"):
            raise ActionError("it does not take the keyboard; click it, then press with no ref")
        await self.page.keyboard.press(
            "+".join(KEYS.get(key.strip().lower(), key.strip() or key) for key in keys.split("+"))
        )

    async def type(self, element: Element, text: str, enter: bool = False) -> str:
        facts, told = await element.call("facts"), ""
        if facts["kind"] == "select":
            await self.select(element, text)
        elif facts["readonly"]:
            raise ActionError("it is read-only; a click may open a picker")
        elif facts["picked"]:
            await self._reach(element)
            await element.call("pick", text)
        elif facts["typed"]:
            await self._reach(element)
            told = await self._fill(element, text)
        elif facts["kind"] in ("slider", "spinbutton"):
            await self._step(element, text)
        elif facts["kind"] in ("combobox", "textbox", "searchbox"):  # a click may bring out the real field
            await self._open(element)
            if (field := await self._focused(element)) is None:
                raise ActionError("it takes no text, and a click on it brought out no field")
            told = await self._fill(field, text)
        else:
            raise ActionError("it takes no text")
        if enter:
            await self.page.keyboard.press("Enter")
        return told

    async def select(self, element: Element, text: str) -> None:
        if (await element.call("facts"))["kind"] == "select":
            await self._reach(element)
            labels = await element.call("options")
            wanted = [text] if _matching(text, labels) is not None else text.split("|")
            indexes = [_matching(label, labels) for label in wanted]
            if None in indexes:
                raise _no_option(wanted[indexes.index(None)], labels)
            await element.call("choose", indexes)
            return
        try:
            for label in text.split(" | "):
                await self._choose(element, label.strip())
        except ActionError:
            await self._shut(element)
            raise
        await self._shut(element)

    async def drag(self, element: Element, onto: str) -> None:
        if offset := re.fullmatch(r"\s*([-+]?\d+)\s*,\s*([-+]?\d+)\s*", onto):
            await mouse.drag(self.page, element, (int(offset[1]), int(offset[2])))
        elif ref := re.fullmatch(r"\s*\[?(e\d+)\]?\s*", onto):
            await mouse.drag(self.page, element, self.snapshots.element(ref[1]))
        elif id := await element.call("reading", onto):
            await mouse.drag(self.page, element, Element(element.document, id))
        else:
            raise ActionError('drag needs a ref, the exact words of the place to drop on, or "x,y"')

    async def upload(self, element: Element, path: str) -> None:
        try:
            async with self.page.expect_file_chooser(
                timeout=CHOOSER_MS + 1000 * mouse.PATIENCE_SECONDS
            ) as asked:
                await self.click(element)
        except NoAnswer:
            raise ActionError("it was clicked, but asked for no file") from None
        await (await asked.value).set_files(path)

    async def scroll(self, element: Element | None, how: str) -> str:
        share = re.search(r"(\d+(?:\.\d+)?) ?%", how)
        way = -1 if re.search("up|top", how, re.IGNORECASE) else 1
        element = element or Element(await self.snapshots.top(self.page), 0)
        moved = await element.call("scroll", way, float(share[1]) / 100 if share else None)
        return "" if moved else "it scrolls no further"

    async def _reach(self, element: Element) -> None:
        """A field that a dialog covers is out of a person's reach, so it is out of ours."""
        with suppress(mouse.Unseen):
            await mouse.aim(self.page, element)

    async def _fill(self, field: Element, text: str) -> str:
        keyboard, before = self.page.keyboard, await field.call("value")
        keyed = await field.call("prepare", len(text))
        # At least the last letter is a real key: that is what sets off most suggestions.
        pasted = 0 if keyed and len(text) <= MAX_KEYS else len(text[:-1].rstrip(" "))
        if re.search(r"[\r\n\t]", text):  # as keys, these would submit or leave the field
            pasted = len(text)
        if text[:pasted]:
            await keyboard.insert_text(text[:pasted])
        if text:
            await keyboard.type(text[pasted:])
        elif before:
            await keyboard.press("Delete")
        try:
            after = await field.call("value")
        except ActionError:  # typing made the page draw it anew
            return ""
        if after.split() == text.split():
            return ""
        if after == before and (before or not keyed):  # a terminal takes each key and stays empty
            raise ActionError("it did not take the text")
        return "the field now holds something other than what was typed"

    async def _step(self, element: Element, text: str) -> None:
        """A slider made of plain elements moves by its arrow keys."""
        try:
            wanted = float(text)
        except ValueError:
            raise ActionError("it takes a number") from None
        now = (await element.call("facts"))["now"]
        rising = wanted > now
        while now != wanted:
            await self.press(element, "ArrowUp" if rising else "ArrowDown")
            before, now = now, (await element.call("facts"))["now"]
            if now != wanted and (now == before or (wanted > now) != rising):
                raise ActionError(f"it does not stop at {text}; it is now at {now:g}")

    async def _open(self, element: Element) -> None:
        if not (await element.call("facts"))["expanded"]:
            await mouse.click(self.page, element)
            await self.settler.settle()

    async def _shut(self, element: Element) -> None:
        """A list that is left open may cover the page."""
        with suppress(ActionError):
            if (await element.call("facts"))["expanded"]:
                await self.page.keyboard.press("Escape")

    async def _focused(self, near: Element) -> Element | None:
        id = await near.document.call("focusedField")
        return Element(near.document, id) if id else None

    async def _choose(self, combobox: Element, label: str) -> None:
        """Open it and look for the option; failing that, search for it, or else scroll through the list."""
        before = {node.ref for node in (await self.snapshots.take(self.page)).walk()}
        await self._open(combobox)
        field = await self._focused(combobox)
        seen: list[str] = []
        for _ in range(MAX_SCREENS):
            options = _options(await self.snapshots.take(self.page), before)
            labels = [option.text() or option.attrs.get("aria-label", "") for option in options]
            # A near match will do only once no better one can turn up.
            if (index := _matching(label, labels, exactly=field is not None)) is not None:
                option = options[index]
                if not _stays_chosen(option):
                    await mouse.click(self.page, self.snapshots.element(option.ref))
                    await self.settler.settle()
                return
            if field:
                await self._fill(field, label)
                field = None
            elif set(labels) <= set(seen) or await self.scroll(self.snapshots.element(options[-1].ref), ""):
                break
            seen += labels
            await self.settler.settle()
        raise _no_option(label, seen + labels)


def _options(tree: Node, before: set[str]) -> list[Node]:
    """What calls itself an option, the newly shown first; in a list without roles, whatever is new."""
    controls = [node for node in tree.walk() if node.ref and ":scroll" not in node.attrs]
    declared = [node for node in controls if node.attrs.get("role") in _OPTION_ROLES]
    new = [node for node in controls if node.ref not in before and node.tag != "input"]
    return [node for node in declared if node.ref not in before] or new or declared


def _stays_chosen(option: Node) -> bool:
    """In a list that takes several, a click would take a chosen option out again."""
    several = any(above.attrs.get("aria-multiselectable") == "true" for above in option.ancestors())
    return several and option.attrs.get("aria-selected") == "true"


def _matching(wanted: str, labels: Sequence[str], exactly: bool = False) -> int | None:
    """The label that is `wanted`, whatever its case; or else the only one that has those words in it."""
    wanted, labels = " ".join(wanted.split()), [" ".join(label.split()) for label in labels]
    for same in (str.__eq__, lambda a, b: a.casefold() == b.casefold()):
        if found := [index for index, label in enumerate(labels) if same(label, wanted)]:
            return found[0]
    within = re.compile(rf"(?<!\w){re.escape(wanted)}(?!\w)", re.IGNORECASE)
    found = [index for index, label in enumerate(labels) if within.search(label)]
    return found[0] if len(found) == 1 and not exactly else None


def _no_option(wanted: str, labels: Sequence[str]) -> ActionError:
    nearest = get_close_matches(wanted, dict.fromkeys(filter(None, labels)), 5, cutoff=0)
    return ActionError(
        f'it has no option "{wanted.strip()}"' + f"; the nearest: {' | '.join(nearest)}" * bool(nearest)
    )
