// What a page shows when it refuses a file. The page's half of upload.py.

// Words that are marked as an error, or drawn in red. A button such as Remove may be red anyway.
function isComplaint(node) {
  const el = safe(node);
  const marks = [el.getAttribute("class"), ...Object.values(el.dataset ?? {})].join(" ");
  const [red, green, blue] = rgba(getComputedStyle(node).color);
  const isRed = red > 2 * Math.max(green, blue, 60) && !el.childElementCount;
  const isMarked = el.ariaInvalid === "true" || /error|invalid|reject|danger/i.test(marks);
  const hasWords = () => isInSight(node) && /\p{L}{2}/u.test(visibleText(node));
  return (isMarked || isRed) && !el.closest("a, button") && hasWords();
}

const complaints = () => [...elementsIn(document.body).filter(isComplaint)];
const isToast = (el) => el.parentElement === document.body && getComputedStyle(el).position === "fixed";
const isNotice = (el) => safe(el).matches("[role=alert], [role=status], [aria-live]") || isToast(el);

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
      holds(widget, el) || upFrom(el).some(isNotice) || safe(widgetOf(el)).textContent.includes(name);
    const found = complaints().find((el) => !known.has(el) && isNear(el));
    return found ? safe(found).innerText : "";
  },
});
