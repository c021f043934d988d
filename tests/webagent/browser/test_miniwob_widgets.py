"""MiniWoB++ pages with different widgets, worked through our view and actions, checked by their reward."""

import pytest

from tests.servers import ref_of
from tests.webagent.browsing import perform, seen
from webagent.browser.launching.serving import serve
from webagent.evals.miniwob import pages_folder, reward, start_episode
from webagent.targets.actions import Action

# For seed 0. A step is "verb: label = text"; "Cora > star" is the first star after the word Cora,
# and "#id" is a shape that only its place tells from the others.
SOLUTIONS = {
    "login-user": "type: Username = karrie; type: Password = AU; click: Login",
    "click-checkboxes": "check: HF2; click: Submit",
    "click-option": "check: AU; click: Submit",
    "choose-list": "select: select = Helli; click: Submit",
    "click-scroll-list": "select: select = Corrine | Catherine; click: Submit",
    "enter-date": "type: date = 2010-05-20; click: Submit",
    "choose-date-easy": "click: Date; click: Sa > 2]; click: Submit",
    "use-autocomplete": "select: Tags = Antarctica; click: Submit",
    "form-sequence-3": "select: clickable = 5ft 9in; click: Yes",
    "use-slider": "press: slider handle = Left; press: slider handle = Left; click: Submit",
    "use-spinner": "press: spinbutton = Down; " * 10 + "click: Submit",
    "click-menu-2": "click: Menu; click: Save",
    "click-collapsible": "click: Section; click: Submit",
    "click-tab": "click: Tab #2",
    "click-dialog-2": "click: Cancel",
    "drag-items": "drag: Theodosia = Martelle",
    "drag-box": "drag: : s] = L; click: Submit",
    "grid-coordinate": "click: #(-2,-2)",
    "email-inbox-important": "click: Audrey > star",
    "social-media": "click: @consectetur > more; click: Block",
    "text-editor": "press: textbox = Control+a; click: underline; click: Submit",
}


@pytest.fixture(scope="module")
def pages():
    with serve(pages_folder()) as url:
        yield url


async def take(session, step):
    verb, _, rest = step.partition(": ")
    target, _, text = rest.partition(" = ")
    *landmarks, label = target.split(" > ")
    view = (await seen(session)).partition("\n")[2]  # the first line is the instruction
    for landmark in landmarks:
        view = view[view.index(landmark) :]
    if label.startswith("#"):
        ref = next(node.ref for node in session.snapshots.last.walk() if node.attrs.get("id") == label[1:])
    else:
        ref = ref_of(label, view)
    await perform(session, Action(verb, ref, text))


@pytest.mark.parametrize("task", SOLUTIONS)
async def test_the_page_gives_its_reward(browser, pages, task):
    async with browser.session(f"{pages}miniwob/{task}.html") as session:
        await start_episode(session, 0)
        for step in SOLUTIONS[task].split("; "):
            assert await reward(session) is None
            await take(session, step)
        assert await reward(session) == 1
