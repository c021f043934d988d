"""A screenshot for a model, with each control's ref drawn beside it."""

from webagent.browser.pictures import Screenshot
from webagent.browser.session import Session
from webagent.errors import ActionError

# On a canvas in the top layer: above any dialog, and no text that a check could take for the page's.
_DRAW = """labels => {
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { id: "webagent-refs", width: innerWidth, height: innerHeight, popover: "manual" });
  canvas.style.cssText = "all: initial; position: fixed; left: 0; top: 0; pointer-events: none";
  const pen = canvas.getContext("2d");
  pen.font = "bold 10px sans-serif";
  for (const [ref, x, y] of labels) {
    pen.fillStyle = "rgb(255 230 0 / 85%)";
    pen.fillRect(x, y - 11, pen.measureText(ref).width + 2, 11);
    pen.fillStyle = "black";
    pen.fillText(ref, x + 1, y - 2);
  }
  document.documentElement.append(canvas);
  canvas.showPopover();
}"""
_ERASE = "() => document.getElementById('webagent-refs')?.remove()"


async def labelled_picture(session: Session, ref: str = "") -> Screenshot:
    """The viewport, scrolled to `ref`. Its pixels are those that `click_at` and `drag_at` take."""
    if ref:
        await session.snapshots.element(ref).show()
    tree = await session.snapshot()
    labels = []
    if window := tree.box:
        for node in tree.walk():
            if node.ref and node.box:
                x, y = node.box.x - window.x, node.box.y - window.y
                if 0 <= x < window.width and 0 <= y < window.height:
                    labels.append([node.ref, x, max(y, 11)])
    await session.evaluate(_DRAW, labels)
    try:
        picture = await session.screenshot()
    finally:
        await session.evaluate(_ERASE)
    if picture is None:
        raise ActionError("the tab cannot be drawn now; a dialog may be waiting for an answer")
    return picture
