"""Screenshots, with every echo of a secret painted over."""

from contextlib import suppress
from dataclasses import dataclass

from playwright.async_api import Error, FloatRect, Frame, Page

from webagent.browser.guards.secrets import Secrets
from webagent.browser.snapshot.documents import Handle
from webagent.errors import ActionError

POSTER_HEIGHT = 12_000

Box = tuple[float, float, float, float]  # x, y, width, height

_MARK = "data-webagent-secret"
# The page hands over its texts and we say which to mark: a secret is never sent to a page to be looked for.
_TEXTS = f"""() => {{
  const holders = [], texts = [], inputs = [], roots = [document];
  for (const root of roots) {{
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {{
      if (node.shadowRoot) roots.push(node.shadowRoot);
      const field = node.matches?.("input, textarea, select, img");
      const text = field ? [node.value, node.placeholder, node.alt, node.innerText].join("\\n") : node.data;
      if (typeof text !== "string") continue;
      if (node.localName === "input") inputs.push({{ index: texts.length, isBox: node.value.length === 1 }});
      holders.push(field ? node : node.parentElement ?? root.host);
      texts.push(text);
    }}
  }}
  const mark = (indexes) => {{
    for (const holder of holders) holder.removeAttribute("{_MARK}");
    for (const index of indexes) holders[index].setAttribute("{_MARK}", "");
  }};
  const boxes = inputs.filter((one, at) => one.isBox && (inputs[at - 1]?.isBox || inputs[at + 1]?.isBox));
  return {{ texts, boxes: boxes.map((box) => box.index), mark }};
}}"""
_UNREADABLE = f"[{_MARK}] {{ -webkit-text-fill-color: transparent !important }}"  # text can overflow its box


@dataclass(frozen=True)
class Screenshot:
    jpeg: bytes
    size: tuple[int, int]  # what it shows, in the page's pixels
    target: Box | None = None  # in fractions of the picture


async def viewport(page: Page, secrets: Secrets, element: Handle | None) -> Screenshot:
    """Scrolled to `element`."""
    target = None
    width, height = await page.evaluate("[innerWidth, innerHeight]")
    if element:
        with suppress(Error, ActionError):
            x, y, across, down = await element.show()
            target = (x / width, y / height, across / width, down / height)
    return Screenshot(await _take(page, secrets), (width, height), target)


async def poster(page: Page, secrets: Secrets) -> Screenshot:
    """The page from its top."""
    width, height = await page.evaluate(
        "[innerWidth, document.scrollingElement?.scrollHeight ?? innerHeight]"
    )
    height = min(height, POSTER_HEIGHT)
    clip = FloatRect(x=0, y=0, width=width, height=height)
    return Screenshot(await _take(page, secrets, clip), (width, height))


async def _take(page: Page, secrets: Secrets, clip: FloatRect | None = None) -> bytes:
    marked = [frame for frame in page.frames if secrets and frame.url and await _mark_echoes(frame, secrets)]
    return await page.screenshot(
        type="jpeg",
        quality=60,
        scale="css",
        clip=clip,
        full_page=clip is not None,
        caret="initial",  # hiding it would touch every field's style
        mask=[frame.locator(f"[{_MARK}]") for frame in marked],
        mask_color="#333",
        style=_UNREADABLE if marked else None,
        timeout=0,  # the session sets the limit
    )


async def _mark_echoes(frame: Frame, secrets: Secrets) -> bool:
    found = await frame.evaluate_handle(_TEXTS)
    texts: list[str] = await found.evaluate("found => found.texts")
    echoes = [index for index, text in enumerate(secrets.redact_pieces(texts)) if text != texts[index]]
    if secrets.was_split:  # whatever they hold, or the marks would let a page guess a secret bit by bit
        echoes += await found.evaluate("found => found.boxes")
    await found.evaluate("(found, echoes) => found.mark(echoes)", echoes)
    await found.dispose()
    return bool(echoes)
