// What style sheets add to a page: text of their own, and controls that show only under the mouse.
// Asking each element would double the cost of a walk, so the rules say which elements to ask.
// Part of the script that documents.py puts together.

const PSEUDO = /::?(before|after)\b/g;
const MATTERS = /:(before|after|hover)/;
const READABLE = /[\p{L}\p{N}\p{Sc}%✓✔✗✘×]/u; // no bullet, quote mark or glyph of an icon font
// A longer list comes from a compiler, which flattens nested rules, and asking for them is slow.
const MAX_NESTING_RULES = 200;

// The selectors of one style sheet's rules that matter to us.
class SheetRules {
  drawing = [];
  hovering = [];
  isUnreadable = false; // as one from another origin is

  constructor(sheet) {
    this.readSheet(sheet);
  }

  readSheet(sheet) {
    try {
      this.read(sheet.cssRules, "");
    } catch {
      this.isUnreadable = true;
    }
  }

  read(rules, outer, mayNest = true) {
    const { length } = rules;
    mayNest &&= length <= MAX_NESTING_RULES;
    for (let index = 0; index < length; index++) {
      const rule = rules[index];
      const own = rule.selectorText;
      const selector = own && outer ? own.replaceAll("&", `:is(${outer})`) : (own ?? outer);
      if (MATTERS.test(selector) && rule.style) this.note(selector, rule.style);
      if (own && !mayNest) continue;
      if (rule.cssRules) this.read(rule.cssRules, selector, mayNest);
      else if (rule.styleSheet) this.readSheet(rule.styleSheet);
    }
  }

  note(selector, style) {
    const element = selector.replace(PSEUDO, "");
    if (element !== selector) {
      const { content } = style;
      if (READABLE.test(content) && (/(attr|var)\(/.test(content) || READABLE.test(quotedText(content)))) {
        this.drawing.push(element.replace(/(^|[,>+~ ])\s*(?=,|$)/g, "$1*"));
      }
    } else if (/:hover\b[^,]*[ >+~*]/.test(selector)) {
      const shows = (style.display && style.display !== "none") || style.visibility === "visible";
      if (shows || style.pointerEvents === "auto")
        this.hovering.push(selector.replace(/(?<!\\):hover\b/g, ":is(*)"));
    }
  }
}

const knownSheets = new WeakMap();
function rulesOf(sheet) {
  let length = 0;
  try {
    length = sheet.cssRules.length; // scripts add rules as they draw components
  } catch {}
  if (knownSheets.get(sheet)?.length !== length)
    knownSheets.set(sheet, { length, rules: readOrRecall(sheet, length) });
  return knownSheets.get(sheet).rules;
}

// Reading a large sheet takes as long as a walk, and a site's next page mostly links to the same ones.
const LARGE_SHEET = 100; // rules
const linkedSheets = { before: {}, met: {} };
function readOrRecall(sheet, length) {
  const key = `${location.origin} ${sheet.href} ${length}`;
  const rules = linkedSheets.before[key] ?? new SheetRules(sheet);
  if (sheet.href && length >= LARGE_SHEET && !rules.isUnreadable) linkedSheets.met[key] = rules;
  return rules;
}

// For one walk.
class Styles {
  drawing = new Set(); // elements that may have text before or after them
  hovering = new Set(); // elements that a rule shows while the mouse is over another
  hasUnreadable = false;

  // A document or a shadow root.
  add(root) {
    const sheets = [...root.styleSheets, ...root.adoptedStyleSheets].map(rulesOf);
    this.hasUnreadable ||= sheets.some((sheet) => sheet.isUnreadable);
    for (const kind of ["drawing", "hovering"]) {
      const selectors = sheets.flatMap((sheet) => sheet[kind]);
      if (!selectors.length) continue;
      // Inside :is(), a selector that we have broken is only left out.
      for (const el of root.querySelectorAll(`:is(${selectors.join()})`)) this[kind].add(el);
    }
  }

  mayDrawText(el) {
    return this.drawing.has(el) || (this.hasUnreadable && el instanceof HTMLElement);
  }
}

// The strings in a value of `content`, without the alternative text after its slash.
function quotedText(content) {
  const parts = content.match(/url\("(?:[^"\\]|\\.)*"\)|"(?:[^"\\]|\\.)*"|\//g) ?? [];
  const shown = parts.includes("/") ? parts.slice(0, parts.indexOf("/")) : parts;
  const strings = shown.filter((part) => part.startsWith('"')).map((part) => part.slice(1, -1));
  return strings
    .join("")
    .replace(/\\[\da-f]{1,6} ?/g, " ")
    .replace(/\\(.)/g, "$1");
}

// The words that a style sheet draws before or after an element, if a person can read them.
function drawnText(el, pseudo, view, visibility) {
  const style = getComputedStyle(el, pseudo);
  const { content } = style;
  const text = content === "none" ? "" : quotedText(content);
  if (!READABLE.test(text) || isIconFont(style)) return "";
  if (/^\p{L}$/u.test(text.trim()) && style.fontFamily !== getComputedStyle(parentOf(el) ?? el).fontFamily) {
    return ""; // older icon fonts draw their pictures for letters
  }
  const isShrunk = [style.width, style.height, style.fontSize].some((size) => parseFloat(size) < SMALLEST);
  const isAway = [style.left, style.top, style.textIndent].some((offset) => parseFloat(offset) < -500);
  const isHidden =
    style.display === "none" ||
    style.visibility !== "visible" ||
    style.opacity * view.opacity < FAINTEST ||
    style.clip !== "auto" ||
    style.clipPath !== "none" ||
    style.transform.startsWith("matrix(0, 0");
  if (isHidden || isShrunk || isAway) return "";
  const background = rgba(style.backgroundColor)[3] ? rgba(style.backgroundColor) : view.background;
  return visibility.contrast(el, style, { ...view, background }) === true ? text : "";
}

const MAX_ROW_ACTIONS = 5;
const hoverHolders = new WeakMap();

// The row or card over which the mouse must be for `el` to show; undefined for other elements.
const hoverHolder = (el) => hoverHolders.get(el);

// The buttons in a part that shows on hover, if it is the actions of a row or card rather than a menu.
function rowActions(part) {
  const el = safe(part);
  if (
    el.closest("nav, [role=navigation], [role=menubar]") ||
    el.matches("[role=menu], [role=tooltip], :has(li)")
  )
    return [];
  const isItem = (up) =>
    safe(up).matches("li, tr, article, [role=row], [role=listitem], [role=treeitem], [role=tab]") ||
    [safe(up).previousElementSibling, safe(up).nextElementSibling].some(
      (other) => other && safe(up).className && isLike(safe(up), safe(other)),
    );
  const row = upFrom(part)
    .drop(1)
    .take(4)
    .find((up) => isItem(up) && isInSight(up));
  let actions = el.matches(CONTROLS) ? [part] : [...el.querySelectorAll(CONTROLS)];
  if (!actions.length && el.childElementCount <= 1 && getComputedStyle(part).cursor === "pointer")
    actions = [part];
  if (!row || actions.length > MAX_ROW_ACTIONS) return [];
  // Those that stay hidden when the part shows.
  const isHidden = (action) => {
    for (const up of upFrom(action)) {
      if (up === part) return false;
      if (getComputedStyle(up).display === "none") return true;
    }
  };
  actions = actions.filter((action) => !isHidden(action) && !action.matches("select, option"));
  for (const action of actions) hoverHolders.set(action, row);
  return actions;
}
