// Whether an element is still what it was in the last snapshot. The page's half of identity.py.

const MAX_CHANGES = 2000; // past this, everything counts as changed
const NEAR = 4; // ancestors, among which a control's caption may stand

const changed = new Set();
const changes = new MutationObserver(noteChanges);
function noteChanges(records) {
  for (const { target } of records) if (changed.size <= MAX_CHANGES) changed.add(target);
}

// What each element that is about to be acted on, and its row, say.
const pins = new Map();
let isUsed = false; // the document; see hydration.py

function forgetChanges() {
  changes.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  changes.takeRecords();
  changed.clear();
  pins.clear();
}

function mayHaveChanged(el, row) {
  noteChanges(changes.takeRecords());
  const near = row ?? [...upFrom(el).take(NEAR)].at(-1);
  const isUnwatched = el.getRootNode() !== document || elementsIn(row ?? el).some(shadowOf);
  if (isUnwatched || changed.size > MAX_CHANGES) return true;
  const dialog = safe(el).closest("dialog, [role=dialog], [role=alertdialog]");
  const places = [near, dialog, ...(el.labels ?? []), ...(safe(el).ariaLabelledByElements ?? [])];
  return changed.values().some((node) => places.some((place) => place && holds(place, node)));
}

function wordsOf(root) {
  const texts = nodesIn(root).filter((node) => node instanceof Text);
  const words = [safe(root).getAttribute("aria-label") ?? "", ...texts.map((text) => text.data)];
  return new Set(words.map(squeezed).filter(Boolean));
}

// Scrolling to an element can recycle it, and so can waiting for it. A row may gain buttons under the mouse.
function isAsPinned(el) {
  if (!pins.has(el)) return true;
  const { own, row, words } = pins.get(el);
  const now = wordsOf(el);
  const isSame = own.isSubsetOf(now) && (row === el || !own.size || own.size === now.size || !isControl(el));
  return isSame && holds(row, el) && words.isSubsetOf(wordsOf(row));
}

const CHANGED = "it changed as it was about to be used";
function checkPin(el) {
  if (!isAsPinned(el)) throw new Refusal(CHANGED);
}

// The action begins. What changes from here on may be its own doing.
function releasePin(el) {
  checkPin(el);
  pins.delete(el);
}

// A stale ref is an error. But a page that outruns two looks in a row will outrun them all.
let outrunWalk = null;
const replacements = new WeakSet();
function elementFor(id) {
  const el = elements.get(id)?.deref();
  if (el && safe(el).isConnected) {
    outrunWalk = null;
    return el;
  }
  const replacement = outrunWalk && outrunWalk !== lastWalk && replacementOf(id);
  outrunWalk ??= lastWalk;
  if (!replacement) throw new Refusal("it is no longer on the page");
  replacements.add(replacement);
  return replacement;
}

// The new element that has taken the place of the one with this id, if all around it reads as it did.
function replacementOf(id) {
  const AROUND = 30; // events
  const describe = (events, at) => {
    const { ":at": _, ...attrs } = events[at][1];
    const around = [events.slice(Math.max(at - AROUND, 0), at), events.slice(at, at + AROUND)];
    const tagOrText = (event) => (Array.isArray(event) ? event[0] : event);
    return JSON.stringify([attrs, around.map((side) => side.map(tagOrText))]);
  };
  const at = lastWalk.findIndex((event) => Array.isArray(event) && event[2] === id);
  if (at < 0) return null;
  const wanted = describe(lastWalk, at);
  const now = new Walk().run() ?? [];
  const found = now.filter(
    (event, index) => Array.isArray(event) && event[2] > id && describe(now, index) === wanted,
  );
  return found.length === 1 ? elements.get(found[0][2]).deref() : null;
}

Object.assign(calls, {
  // Where in the last walk it starts, or else the nearest element round it that the walk kept.
  eventOf(el) {
    if (replacements.has(el)) return lastNodes.indexOf(el);
    const events = upFrom(el).map((up) => lastNodes.indexOf(up));
    return events.find((index) => index >= 0) ?? -1;
  },

  // Hold it to what it and its row say now. Returns whether that may differ from the last walk.
  pin(el, rowEvent) {
    const row = lastNodes[rowEvent];
    const around = row && holds(row, el) ? row : el;
    pins.set(el, { own: wordsOf(el), row: around, words: wordsOf(around) });
    return mayHaveChanged(el, around === row ? row : null);
  },

  isThere: () => true,

  // A link works without any script.
  isFirstUse(el) {
    const isFirst = !isUsed && !safe(el).closest("a[href]");
    isUsed ||= isFirst;
    return isFirst;
  },
});
