"""Saving a PDF that has opened in a tab, as a person does with the viewer's button."""

from contextlib import suppress

from playwright.async_api import Error

from webagent.browser.session import Session

_SAVE_ONCE = """() => {
  if (document.contentType !== "application/pdf" || window.isSaved) return false;
  Object.assign(document.createElement("a"), { href: location.href, download: "" }).click();
  return (window.isSaved = true);
}"""


async def save_open_pdf(session: Session) -> bool:
    """Whether a download has begun. The answer to a form is not asked for twice."""
    if session.is_borrowed or (session.tabs.front.method != "GET" and not session.url.startswith("blob:")):
        return False
    with suppress(Error):  # the tab is between two documents
        return bool(await session.evaluate(_SAVE_ONCE))
    return False
