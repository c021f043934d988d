// What counts as a control, and its name and state. Part of the script that documents.py puts together.

const roles = new Set(vocabulary.controlRoles),
  nativeTags = new Set([...vocabulary.controlTags, "input"]);
const CONTROLS = [...nativeTags, "option", ...vocabulary.controlRoles.map((role) => `[role=${role}]`)].join();
const MAX_UNSEEN = 160; // characters of hidden text that may serve as one control's name

// What listeners.js last reported.
let heard = new Map();
const hears = (el, kind) => heard.get(el)?.includes(kind) ?? false;
const wheeled = { has: (el) => hears(el, "wheel") };
const overhear = (event) => heard.set(event.composedPath()[0], String(event.detail));
function listen() {
  heard = new Map();
  addEventListener(vocabulary.signal, overhear, true);
}

const squeezed = (text) => text.replace(/\s+/g, " ").trim();
const isEditor = (el) =>
  el.isContentEditable === true && (el.localName === "body" || !el.parentElement?.isContentEditable);
const isControl = (el) =>
  (nativeTags.has(el.localName) && (el.localName !== "a" || el.hasAttribute("href"))) ||
  roles.has(el.getAttribute("role")) ||
  ((el.hasAttribute("contenteditable") || el.localName === "body") && isEditor(el));

// These are routinely hidden behind a styled stand-in.
const isRestyled = (el) => el instanceof HTMLInputElement && /^(checkbox|radio|file|range)$/.test(el.type);
const isInSight = (el) =>
  safe(el).checkVisibility({ visibilityProperty: true }) && boxOf(el).width > 1 && boxOf(el).height > 1;
const namesNextField = (el) =>
  el.id &&
  safe(el.nextElementSibling)?.querySelector(
    `:is(input, [role=combobox])[aria-labelledby~="${CSS.escape(el.id)}"]`,
  );
const labelInSight = (el) => [...(el.labels ?? [])].find(isInSight);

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

function nameOf(el) {
  const ids = el.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  const named = ids.map((id) => el.getRootNode().getElementById(id)).filter(Boolean);
  const labels = named.length ? named : el.hasAttribute("aria-label") ? [] : [...(el.labels ?? [])];
  const words = (label) => {
    const text = safe(label).innerText ?? label.textContent;
    const within = el.localName === "select" && safe(label).contains(el);
    return squeezed(within ? squeezed(text).replace(squeezed(el.innerText), "") : text);
  };
  return labels.map(words).join(" ").trim();
}

function addState(el, style, attrs, seen) {
  const flag = (name, on) => (on ? (attrs[name] = "") : delete attrs[name]);
  if (el.localName === "input" || el.localName === "textarea") {
    if (isPassword(el)) Object.assign(attrs, { type: "password", value: el.value && "*" });
    else if (el.type === "file") attrs.value = [...el.files].map((file) => file.name).join(", ");
    else attrs.value = seen || isRestyled(el) ? el.value : "";
    flag("checked", el.checked);
  }
  if (el.isContentEditable && isEditor(el)) attrs.contenteditable = "true";
  flag("disabled", el.matches("[disabled], fieldset[disabled] *") && el.matches(":disabled"));
  flag("draggable", attrs.draggable === "true" || /^(move|grab|all-scroll)$/.test(style.cursor));
  flag(":focus", el.matches(":focus"));
  const name = nameOf(el);
  if (name) attrs[":name"] = name;
}

// For a control with no words: what its icon is called, by whatever draws it.
function addIcon(control, attrs) {
  const named = (name) =>
    name
      .replace(/icons?/gi, "")
      .replace(/(?<=[a-z])(?=[A-Z])/g, "-")
      .replace(/^[\W_]+|[\W_]+$/g, "");
  for (const part of [control, ...[...safe(control).querySelectorAll("*")].slice(0, 5)]) {
    const el = safe(part);
    if (el.localName === "title") attrs.title ??= el.textContent;
    const style = getComputedStyle(part),
      drawings = style.content + style.backgroundImage + style.maskImage;
    const name =
      el.getAttribute("data-icon") ??
      (el.localName === "svg" ? el.getAttribute("data-testid") : null) ??
      (el.localName === "use" ? el.href.baseVal.split("#")[1] : null) ??
      drawings.match(/url\("(?!data:)[^"]*?([\w-]+)\.\w+["?#]/)?.[1];
    if (name) attrs.class = `${attrs.class ?? ""} icon-${named(name).toLowerCase()}`.trim();
  }
  if (safe(control).firstElementChild) return;
  // A swatch or a shape has only its colour to go by.
  const style = getComputedStyle(control),
    isShape = control instanceof SVGGeometryElement;
  const paint = isShape
    ? style.fill
    : safe(control).matches("div, span, li, a")
      ? style.backgroundColor
      : "none";
  if (!paint.startsWith("rgb") || !rgba(paint)[3]) return;
  const hex = rgba(paint)
    .slice(0, 3)
    .map((part) => part.toString(16).padStart(2, "0"))
    .join("");
  attrs.class = `${attrs.class ?? ""} #${hex} ${isShape ? control.localName : ""}`.trim();
}

// A hidden part of the page, by the labels of its controls. They are matched with the task, never shown.
function closedPart(el) {
  const controls = el.matches(CONTROLS) && el.localName !== "select" ? [el] : el.querySelectorAll(CONTROLS);
  const label = (control) => squeezed(safe(control).getAttribute("aria-label") || safe(control).textContent);
  const closed = [...controls].map((control) => label(control).slice(0, 100)).filter(Boolean);
  return { closed, id: el.getAttribute("id") ?? "" };
}
