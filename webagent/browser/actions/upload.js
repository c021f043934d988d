// What a page shows when it refuses a file. The page's half of upload.py.

// Words that are marked as an error, or drawn in red. A button such as Remove may be red anyway.
function isComplaint(node) {
  const el = safe(node);
  if (!isInSight(node) || el.closest("a, button")) return false;
  const marks = [
    el.getAttribute("class"),
    ...Object.values(el.dataset ?? {}),
    el.ariaInvalid === "true" && "invalid",
  ];
  const [red, green, blue] = rgba(getComputedStyle(node).color);
  const isRed = red > 2 * Math.max(green, blue, 60) && !el.childElementCount;
  const isMarked = /error|invalid|reject|danger/i.test(marks.join(" "));
  return (isMarked || isRed) && /\p{L}{2}/u.test(visibleText(node));
}

// Round the field, or in a message over the page.
function complaintsAt(widget) {
  const messages = document.querySelectorAll("[role=alert], [role=status], [aria-live], body > *");
  const isMessage = (el) =>
    el.parentElement !== document.body || el.role || getComputedStyle(el).position === "fixed";
  const places = [widget, ...[...messages].filter(isMessage)];
  return places.flatMap((place) => [place, ...elementsIn(place)].filter(isComplaint));
}

let upload = null;

Object.assign(calls, {
  noteComplaints(el) {
    const widget = widgetOf(el);
    upload = { widget, known: new Set(complaintsAt(widget)) };
  },

  newComplaint() {
    const found = upload && complaintsAt(upload.widget).find((el) => !upload.known.has(el));
    upload = null;
    return found ? safe(found).innerText : "";
  },
});
