// Reports the short texts that show for a while, such as toasts, so that a check can see one that has gone.
// status.py starts this in every document.

const LIVE = "[role=alert], [role=status], [aria-live]:not([aria-live=off]), output";
const CONTENT = "li, tr, article, [role=row], [role=listitem], button, a[href], select, [contenteditable]";
const MAX_MESSAGE = 400; // characters
const WATCH_MS = 600; // a toast may fade in
const MAX_WATCHED = 40; // elements at a time; more than that is a page being drawn

// A row that came and went was rolled back, and is no news of success.
function isMessage(node) {
  const el = safe(node);
  if (el.closest(LIVE) || el.querySelector(LIVE)) return !el.querySelector("tr") && !el.closest("tr");
  const isFixed = upFrom(node).some(
    (up) => getComputedStyle(up).position === "fixed" && !safe(up).matches("dialog, [role=dialog]"),
  );
  const isFloatingItem = isFixed && el.matches("li") && el.parentElement.childElementCount <= 3;
  return isFloatingItem || !(el.closest(CONTENT) || el.querySelector("li, tr, input, textarea, select"));
}

function watchMessages(report) {
  const watched = new Map(); // until when
  const reported = new WeakMap();
  let timer = 0;

  function look() {
    for (const [el, until] of watched) {
      const isThere = safe(el).isConnected && safe(el).checkVisibility();
      const text = isThere && isMessage(el) ? visibleText(el) : "";
      if (text && text !== reported.get(el)) report(text);
      reported.set(el, text);
      if (text || performance.now() > until) watched.delete(el);
    }
    timer = watched.size ? setTimeout(look, 100) : 0;
  }

  function watch(node) {
    const el = node instanceof Element ? node : node.parentElement;
    if (!el || watched.size >= MAX_WATCHED || el === document.body || el === document.documentElement) return;
    if (safe(el).childElementCount > 10) return;
    const { length } = safe(el).textContent.trim();
    if (!length || length > MAX_MESSAGE) return;
    watched.set(el, performance.now() + WATCH_MS);
    timer ||= setTimeout(look, 30);
  }

  const observer = new MutationObserver((records) => {
    for (const { type, target, addedNodes } of records.slice(-5 * MAX_WATCHED)) {
      if (type !== "childList") watch(target);
      for (const node of addedNodes) {
        reported.delete(node instanceof Element ? node : target); // the same words again are news again
        watch(node);
      }
    }
  });

  function start() {
    const attributeFilter = ["class", "style", "hidden", "open"];
    observer.observe(document, { subtree: true, childList: true, characterData: true, attributeFilter });
    for (const el of document.querySelectorAll(LIVE)) watch(el);
  }
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", start, { once: true });
  else start();
}
