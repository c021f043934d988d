// What counts as a control, and what state it is in.

const controlRoles = new Set(vocabulary.controlRoles);
const controlTags = new Set([...vocabulary.controlTags, "input"]);
const roleSelectors = vocabulary.controlRoles.map((role) => `[role=${role}]`);
const CONTROLS = [...controlTags, "option", ...roleSelectors].join();
const POINTERS = /^(pointer|move|grab|all-scroll|\w+-resize)$/;
// These listen for the keyboard's sake, or to show a date in full.
const NOT_CLICKED = "[role=toolbar], [role=tablist], [role=menubar], [role=radiogroup], [datetime]";

// What listeners.js last reported.
let heard = new Map();
const EVENTS = {
  click: /\b((dbl|double)?click|(mouse|pointer)(down|up))\b/,
  hover: /\b(mouse|pointer)(enter|over)\b/,
  keys: /\bkey(down|press)\b/,
};
const hears = (el, kind) =>
  heard.has(el) && (EVENTS[kind]?.test(heard.get(el)) ?? heard.get(el).split(" ").includes(kind));
function overhear(event) {
  if (event.target === window) heard = new Map(); // a new report begins
  heard.set(event.composedPath()[0], String(event.detail));
}
// Not at the start, since document.open() forgets listeners.
const listen = () => addEventListener(vocabulary.signal, overhear, true);

const isEditor = (el) =>
  el.isContentEditable === true && (el.localName === "body" || !el.parentElement?.isContentEditable);

function isControl(el) {
  const tag = el.localName;
  if (controlTags.has(tag) && (tag !== "a" || el.hasAttribute("href"))) return true;
  if (controlRoles.has(el.getAttribute("role"))) return true;
  return (tag === "body" || el.hasAttribute("contenteditable")) && isEditor(el);
}

// A link in an editor's text, and the value of a combobox, are only parts of another control.
function isOwnControl(el, parent) {
  if (!isControl(el) || (parent.isInEditor && el.isContentEditable && !isEditor(el))) return false;
  return !(parent.control && el.matches("[role=textbox][aria-readonly=true]"));
}

// These are routinely hidden behind a styled stand-in.
const isRestyled = (el) => el instanceof HTMLInputElement && /^(checkbox|radio|file|range)$/.test(el.type);

// To ask a control for its labels searches the whole page, so a walk lists them all beforehand.
let listedLabels = null;
function withLabelsListed(work) {
  listedLabels = new Map();
  try {
    return work();
  } finally {
    listedLabels = null;
  }
}
const ownLabels = (el) => (listedLabels ? (listedLabels.get(el) ?? []) : [...(el.labels ?? [])]);
const labelInSight = (el) => ownLabels(el).find(isInSight);

// How surely an element that is no control by its markup answers to the mouse: "strong", "weak" or "".
function clickEvidence({ node, tag, cursor, parent }) {
  const el = safe(node);
  if (tag === "html" || tag === "body" || (tag === "label" && el.control)) return "";
  if (parent.delegates && (cursor || !el.querySelector(CONTROLS))) return "weak";
  const isLinkInRow =
    tag === "a" && parent.owner?.node.textContent.trim().length > el.textContent.trim().length;
  if (cursor && (cursor !== parent.cursor || isLinkInRow)) {
    const onlyDrawsField = el.closest("label")?.control && !isWorded(el); // as the track of a switch
    if (!onlyDrawsField) return "strong";
  }
  if (hears(node, "drop") && boxOf(el).width < innerWidth * 0.9) return "strong";
  if (hears(node, "click") || hears(node, "hover")) return el.matches(NOT_CLICKED) ? "" : "weak";
  const isMarked = el.hasAttributes() && el.matches("[draggable=true]:not(img), [aria-haspopup], [onclick]");
  return isMarked ? "strong" : "";
}

// A list or a drawing that listens on behalf of its items.
function delegatesClicks(el) {
  if (el.localName === "svg") return boxOf(el).width > 64;
  if (/^(ul|ol|table|tbody)$/.test(el.localName)) return true;
  const kinds = [...el.children].map((child) => safe(child).classList[0]);
  return kinds.length > 1 && kinds.every((kind) => kind && kind === kinds[0]);
}

function labelsNextField(el) {
  if (!el.id) return false;
  const field = `:is(input, [role=combobox])[aria-labelledby~="${CSS.escape(el.id)}"]`;
  return Boolean(safe(el.nextElementSibling)?.querySelector(field));
}

// "Show password" changes a field's type, or swaps it for another with the same name or value.
const passwords = { fields: new WeakSet(), marks: new Set() };
function isPassword(el) {
  if (!(el instanceof HTMLInputElement) || !/^(password|text)$/.test(el.type)) return false;
  const marks = [el.name && `name ${el.name}`, el.value.length > 3 && `value ${el.value}`].filter(Boolean);
  if (el.type === "password") {
    passwords.fields.add(el);
    for (const mark of marks) passwords.marks.add(mark);
  }
  return (
    passwords.fields.has(el) ||
    marks.some((mark) => passwords.marks.has(mark)) ||
    [el.name, el.id, el.autocomplete].some((name) => /(passw(or)?d|pwd|passphrase)[\W\d_]*$/i.test(name)) ||
    getComputedStyle(el).webkitTextSecurity !== "none"
  );
}

// A fact that is `true` has no words, and one that is false or empty is left out.
function setFact(attrs, name, value) {
  if (value) attrs[name] = value === true ? "" : value;
  else if (name in attrs) delete attrs[name];
}

// Markup gives a control's first state; this gives its present one.
function addState({ node, cursor, attrs }, showsValue) {
  const el = safe(node);
  if (el.localName === "input" || el.localName === "textarea") {
    if (isPassword(el)) Object.assign(attrs, { type: "password", value: el.value && "*" });
    else if (el.type === "file") attrs.value = [...el.files].map((file) => file.name).join(", ");
    else attrs.value = showsValue || isRestyled(el) ? el.value : "";
    setFact(attrs, "checked", el.checked);
  }
  if (isEditor(el)) attrs.contenteditable = "true";
  setFact(attrs, "disabled", el.matches(":is([disabled], fieldset[disabled] *):disabled"));
  setFact(attrs, "draggable", attrs.draggable === "true" || /^(move|grab|all-scroll)$/.test(cursor));
  setFact(attrs, ":focus", el.matches(":focus"));
}

// The labels of the controls in a hidden part of the page. They are matched with the task, never shown.
function hiddenLabels(el) {
  const controls = el.matches(CONTROLS) && el.localName !== "select" ? [el] : el.querySelectorAll(CONTROLS);
  const label = (control) => squeezed(safe(control).getAttribute("aria-label") || safe(control).textContent);
  return [...controls].map((control) => label(control).slice(0, 100)).filter(Boolean);
}
