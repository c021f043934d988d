"""A screenshot for a model, with each control's ref drawn beside it."""

from webagent.browser.session import Session
from webagent.browser.snapshot.pictures import Screenshot
from webagent.errors import ActionError
from webagent.page.tree import Box, Node

# On a canvas in the top layer: above any dialog, and no text that a check could take for the page's.
_DRAW = """labels => {
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { id: "webagent-refs", width: innerWidth, height: innerHeight, popover: "manual" });
  canvas.style.cssText = "all: initial; position: fixed; left: 0; top: 0; pointer-events: none";
  const pen = canvas.getContext("2d");
  pen.font = "bold 10px sans-serif";
  const drawn = [];
  for (const [ref, left, y] of labels) {
    const width = pen.measureText(ref).width + 2;
    const hidesOne = (x) => drawn.some((one) => Math.abs(one.y - y) < 9 && Math.abs(one.x - x) < 9);
    let x = left;
    while (hidesOne(x)) x += width;
    drawn.push({ x, y });
    pen.fillStyle = "rgb(255 230 0 / 85%)";
    pen.fillRect(x, y - 11, width, 11);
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
    await session.evaluate(_DRAW, _labels(tree))
    try:
        picture = await session.screenshot()
    finally:
        await session.evaluate(_ERASE)
    if picture is None:
        raise ActionError("the tab cannot be drawn now; a dialog may be waiting for an answer")
    return picture


def _labels(tree: Node) -> list[tuple[str, int, int]]:
    """Where each ref goes in the viewport. A control that its list has scrolled out of sight gets none."""
    labels: list[tuple[str, int, int]] = []
    if (window := tree.box) is None:
        return labels
    for node in tree.walk():
        if node.ref and (box := node.box):
            panes = [above.box for above in node.ancestors() if ":scroll" in above.attrs and above.box]
            if all(_overlap(box, area) for area in (window, *panes)):
                labels.append((node.ref, max(box.x - window.x, 0), max(box.y - window.y, 11)))
    return labels


def _overlap(one: Box, other: Box) -> bool:
    is_across = one.x < other.x + other.width and other.x <= one.x + one.width
    return is_across and one.y < other.y + other.height and other.y <= one.y + one.height
