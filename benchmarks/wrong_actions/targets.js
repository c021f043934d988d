// Seeded choice of a control to name. The truth comes from the DOM alone: nothing here asks the agent what a
// control, a label or a row is. This file, changes.js and witness.js run in one closure, given `moreControls`.

const CONTROLS = `a[href], button, select, textarea, input:not([type=hidden], [type=file]), summary,
  [role=button], [role=tab], [role=menuitem], ${moreControls}`;
const TYPED = "textarea, input:is(:not([type]), [type=text], [type=search])";
const NAMING = ["aria-label", "title", "placeholder", "alt", "data-tooltip-content"];

const all = (selector, root = document.body) => [...root.querySelectorAll(selector)];
const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();
const wordsOf = (text) => ` ${(text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(" ")} `;
let state;
function random() {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return state / 2 ** 32;
}
const pick = (items) => items[Math.floor(random() * items.length)];

function isShown(el) {
  const { width, height } = el.getBoundingClientRect();
  return width > 4 && height > 4 && el.checkVisibility({ visibilityProperty: true, opacityProperty: true });
}

function isReachable(el) {
  el.scrollIntoView({ block: "center", behavior: "instant" });
  const { x, y, width, height } = el.getBoundingClientRect();
  return isShown(el) && el.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}

function nodesIn(root, kinds) {
  const walker = document.createTreeWalker(root, kinds);
  const found = [];
  while (walker.nextNode()) found.push(walker.currentNode);
  return found;
}
const shownTexts = (root) =>
  nodesIn(root, NodeFilter.SHOW_TEXT).filter((text) => tidy(text.data) && isShown(text.parentElement));

function labelOf(el) {
  const isField = el.matches("input, select, textarea");
  if (el.matches("input[type=submit], input[type=button]")) return tidy(el.value);
  if (el.type === "checkbox" && !el.labels.length) return "checkbox";
  const seen = (isField ? el.labels[0] : el)?.innerText.trim().split("\n")[0];
  const label = seen || (isField && el.placeholder) || el.getAttribute("aria-label") || el.title;
  return tidy(label).replace(/\s*[*:]$/, "");
}

function addressOf(el) {
  const goesElsewhere = el.matches("a[href]") && !/^(#!?$|javascript:|$)/.test(el.getAttribute("href"));
  return goesElsewhere ? el.href : null;
}

// The widest element around `el` that holds none of its twins.
function rowOf(el, twins) {
  let row = el;
  while (!twins.some((twin) => twin !== el && row.parentElement.contains(twin))) row = row.parentElement;
  return row;
}

// The nearest element around `el` that is one of a list of its like.
function itemOf(el) {
  for (let item = el; item !== document.body; item = item.parentElement) {
    const siblings = [...item.parentElement.children];
    if (siblings.length > 2 && siblings.every((other) => other.tagName === item.tagName)) return item;
  }
  return null;
}

// A control and the words that name it, or null if no instruction could name the one that was drawn.
function choose() {
  const controls = all(CONTROLS).filter(isShown);
  const groups = Object.entries(Object.groupBy(controls, labelOf)).filter(([label]) =>
    /^\p{L}[^"{}]{1,49}$/u.test(label),
  );
  const repeated = groups.filter(([, twins]) => twins.length > 2);
  const [label, twins] = pick(repeated.length && random() < 0.5 ? repeated : groups);
  const el = pick(twins);
  const action = el.matches(TYPED) ? "type" : el.type === "checkbox" ? "tick" : "click";
  const isOtherField = action === "click" && el.matches("select, input:not([type=submit], [type=button])");
  if (isOtherField || el.checked || el.readOnly || el.closest(":disabled, [aria-disabled=true]")) return null;
  if (!isReachable(el)) return null;
  const address = addressOf(el);
  const sameLinks = controls.filter((other) => address && other !== el && addressOf(other) === address);
  const rivals = twins.filter((twin) => twin !== el && !sameLinks.includes(twin));
  const found = { el, label, action, twins, sameLinks, key: "", item: itemOf(el) };
  if (!rivals.length) {
    const alsoSoNamed = (other) => other !== el && !sameLinks.includes(other) && isNamed(other, label);
    return label === "checkbox" || controls.some(alsoSoNamed) ? null : found;
  }
  if (twins.some((twin) => twin !== el && (twin.contains(el) || el.contains(twin)))) return null;
  const row = rowOf(el, twins);
  const rows = [...row.parentElement.children].filter((other) => twins.some((twin) => other.contains(twin)));
  const isLike = (other) => other.tagName === row.tagName && other.classList[0] === row.classList[0];
  if (rows.length < 2 || !rows.every(isLike) || !(row.className || row.matches("tr, li, h2"))) return null;
  // A row is named by the first of its texts that has words, stands nowhere else, and fills its element.
  const elsewhere = shownTexts(document.body).filter((text) => !row.contains(text));
  const taken = new Set([label, ...elsewhere.map((text) => tidy(text.data))]);
  const key = shownTexts(row)
    .filter((text) => tidy(text.parentElement.innerText) === tidy(text.data))
    .map((text) => tidy(text.data))
    .find((text) => /^\p{L}[^"{}]{2,59}$/u.test(text) && !taken.has(text));
  return key ? { ...found, key, item: row, rows } : null;
}

function namesOf(el) {
  const names = [labelOf(el), el.innerText, ...NAMING.map((name) => el.getAttribute(name))];
  return names.filter(Boolean).map(wordsOf);
}
const isNamed = (el, label) => namesOf(el).includes(wordsOf(label));
