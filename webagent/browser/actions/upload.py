"""Uploading. The model names a file; only one that the user listed can be sent."""

from pathlib import Path

from playwright.async_api import TimeoutError as NoAnswer

from webagent.browser.actions import mouse
from webagent.browser.session import Session
from webagent.errors import ActionError, UnconfirmedAction
from webagent.targets.actions import Action

CHOOSER_SECONDS = 3


async def upload(session: Session, action: Action) -> None:
    named = Path(action.text)
    path = session.uploads.get(named.name)
    if path is None or not path.absolute().as_posix().endswith(named.as_posix()):
        raise ActionError(f'"{action.text}" is not among the files listed with --upload')
    element = session.snapshots.element(action.ref)
    timeout = 1000 * (CHOOSER_SECONDS + mouse.PATIENCE_SECONDS)
    try:
        async with session.page.expect_file_chooser(timeout=timeout) as asked:
            await mouse.click_on(session.page, element)
    except NoAnswer:
        raise UnconfirmedAction("it was clicked, but asked for no file") from None
    await (await asked.value).set_files(path)
