// What a page shows when it refuses a file. The page's half of upload.py.

// Words that are marked as an error, or drawn in red. A button such as Remove may be red anyway.
function isComplaint(node) {
  const el = safe(node);
  const marks = [
    el.getAttribute("class"),
    ...Object.values(el.dataset ?? {}),
    el.ariaInvalid === "true" && "invalid",
  ];
  const [red, green, blue] = rgba(getComputedStyle(node).color);
  const isRed = red > 2 * Math.max(green, blue, 60) && !el.childElementCount;
  const isMarked = /error|invalid|reject|danger/i.test(marks.join(" "));
  return (
    (isMarked || isRed) && isInSight(node) && !el.closest("a, button") && /\p{L}{2}/u.test(visibleText(node))
  );
}

const complaints = () => [...elementsIn(document.body).filter(isComplaint)];
const isInMessage = (el) =>
  upFrom(el).some(
    (up) =>
      safe(up).matches("[role=alert], [role=status], [aria-live]") ||
      (up.parentElement === document.body && getComputedStyle(up).position === "fixed"),
  );

let upload = null;

Object.assign(calls, {
  noteComplaints(el) {
    upload = { widget: widgetOf(el), known: new Set(complaints()) };
  },

  // By the field, by the file's name, or in a message: a page may draw much else in red.
  newComplaint(_, name) {
    if (!upload) return "";
    const { widget, known } = upload;
    upload = null;
    const isNear = (el) =>
      holds(widget, el) || isInMessage(el) || safe(widgetOf(el)).textContent.includes(name);
    const found = complaints().find((el) => !known.has(el) && isNear(el));
    return found ? safe(found).innerText : "";
  },
});
