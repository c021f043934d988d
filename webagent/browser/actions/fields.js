// What kind of field an element is, and what it holds. The page's half of writing.py and its users.

const PICKED_TYPES = /^(date|time|datetime-local|month|week|color|range)$/;
const STEPPERS = "[role=slider], [role=spinbutton]";
const NO_FIELDS = "a[href], button, summary, input, [role=link], [role=button], [role=tab], [role=menuitem]";

function kindOfField(node) {
  const el = safe(node);
  if (el.localName === "select") return "select";
  if (el.localName === "input" && PICKED_TYPES.test(el.type)) return "picked";
  if (isHiddenInput(node)) return "code";
  if (el.isContentEditable && !el.matches(STEPPERS)) {
    return /mono/i.test(getComputedStyle(node).fontFamily) ? "code" : "rich";
  }
  if (takesText(node)) return el.isContentEditable ? "rich" : "plain";
  if (el.matches(STEPPERS)) return "stepper";
  if (el.matches("[role=combobox], [role=textbox], [role=searchbox]")) return "closed";
  return el.matches(NO_FIELDS) || el.ariaChecked !== null ? "none" : "cell";
}

// The field that `el` is, labels, or wraps.
function fieldOf(el) {
  if (editorInput(el)) return editorInput(el);
  if (!["cell", "closed"].includes(kindOfField(el))) return el;
  const named = el instanceof HTMLLabelElement ? el.control : upFrom(el).map(editorInput).find(Boolean);
  if (named) return named;
  const isField = (inner) => !["cell", "closed", "none"].includes(kindOfField(inner));
  const inside = [
    ...elementsIn(el).filter((inner) => isField(inner) && !safe(parentOf(inner)).isContentEditable),
  ];
  const fields = inside
    .filter((inner) => isHiddenInput(inner) || isInSight(inner))
    .filter((inner) => !inner.readOnly);
  const isOneValue = fields.length === 1 || fields.every((one) => boxOf(one).width < BOX_WIDTH);
  return isOneValue ? (fields[0] ?? el) : el;
}

const contentOfField = (el) => (el.isContentEditable ? textMap(el).text : (el.value ?? ""));

// The widget round a field, where the tags or the choice made in it show.
const widgetOf = (el) =>
  [...upFrom(el).take(5)].findLast((up) => up === el || boxOf(up).height < boxOf(el).height + 200);

function announceChange(el) {
  for (const type of ["input", "change"])
    el.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

// Returns whether the page dealt with it, and what it put on this clipboard, which is not the system's.
function clipboardEvent(type, text) {
  const clipboardData = new DataTransfer();
  if (text) clipboardData.setData("text/plain", text);
  const event = new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true });
  const isHandled = !focusedElement().dispatchEvent(event);
  return { isHandled, text: clipboardData.getData("text/plain") };
}

Object.assign(calls, {
  field(target) {
    const el = fieldOf(target);
    const range = rangeOf(el);
    const dateParts = new Intl.DateTimeFormat().formatToParts(0).map((part) => part.type);
    return {
      id: idOf(el),
      kind: kindOfField(el),
      type: el instanceof HTMLInputElement ? el.type : "",
      placeholder: safe(el).getAttribute("placeholder") ?? "",
      is_readonly: el.readOnly === true,
      is_password: isPassword(el),
      is_day_first: dateParts.indexOf("day") < dateParts.indexOf("month"),
      is_passing: holds(el, focusedElement()) && !labelInSight(el) && !range.length,
      suggests: safe(el).matches(
        "[role=combobox], [aria-autocomplete], [list], [type=search], [role=searchbox]",
      ),
      wants_keys: hears(el, "keys") && kindOfField(el) === "plain",
      is_combobox: safe(el).matches("[role=combobox]"),
      range_end: range[0] === el ? idOf(range[1]) : 0,
    };
  },

  content(el) {
    isPassword(el); // so that it is known by this value, should the page show it in another field
    return contentOfField(el);
  },

  drawnText: (el) => (upFrom(el).find((up) => editorInput(up) === el) ?? el).textContent,
  textAround: (el) => visibleText(widgetOf(el)),
  lineCount: () => document.body.innerText.split(/\n+/).length,
  selectContent: (el) => el.select(),
  hasFocus: (el) => holds(el, focusedElement()),
  isAllSelected: (el) =>
    el.selectionStart === null || el.selectionEnd - el.selectionStart === el.value.length,
  paste: (_, text) => clipboardEvent("paste", text).isHandled,

  // Some editors put what is selected into their hidden field, for the browser to copy.
  copy: (el) => clipboardEvent("copy").text || (el.value ?? ""),

  isInStyledBlock(el) {
    const block = parentOf(el.getRootNode().getSelection().anchorNode?.firstChild ?? el);
    const styled = safe(block)?.closest("h1, h2, h3, h4, h5, h6, li, blockquote, pre");
    return Boolean(styled) && styled !== el && holds(el, styled);
  },

  makeParagraph: () => document.execCommand("formatBlock", false, "p"),

  // Enter in a field of a larger form would send that form.
  takesEnter: (el, cellId) =>
    el instanceof HTMLInputElement && (!el.form || !holds(el.form, elementFor(cellId))),

  // From our world, the value goes past the setter that React watches, and so counts as the user's.
  pick(el, value) {
    releasePin(el);
    const before = el.value;
    el.focus();
    el.value = value;
    const isExact =
      el.type === "range" ? value && Number(el.value) === Number(value) : el.value === value.toLowerCase();
    const isTaken = el.type === "range" || el.type === "color" ? isExact : el.value || !value;
    if (isTaken) {
      const taken = el.value;
      announceChange(el);
      return { taken };
    }
    el.value = before;
    return { range: `a number from ${el.min || 0} to ${el.max || 100} in steps of ${el.step || 1}` };
  },

  stepperValue: (el) => parseFloat(safe(el).ariaValueNow) || 0,
});
