// The page's half of interact.py. Part of the script that documents.py puts together.
// The first argument of each of `verbs` is an element.

class Refusal extends Error {}
const GONE = "it is no longer on the page";
const frame = () => new Promise((next) => (requestAnimationFrame(next), setTimeout(next, 100)));
const folded = (text) => squeezed(text).toLowerCase();
const holds = (outer, inner) => upFrom(inner).some((up) => up === outer);

// A stale ref is an error. But a page that outruns two looks in a row will outrun them all.
let outrun = null;
function elementFor(id) {
  const el = elements.get(id)?.deref();
  if (el && safe(el).isConnected) return ((outrun = null), el);
  const heir = outrun && outrun !== lastWalk && successor(id);
  outrun ??= lastWalk;
  if (!heir) throw new Refusal(GONE);
  return heir;
}

function focused() {
  let el = document.activeElement;
  while (safe(el)?.shadowRoot?.activeElement) el = el.shadowRoot.activeElement;
  return el;
}

function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; (inner = safe(hit)?.shadowRoot?.elementFromPoint(x, y)) && inner !== hit; ) hit = inner;
  return hit;
}

// The banner or dialog that `hit` belongs to, in its own visible words.
function coverName(hit, el) {
  const parts = [...upFrom(hit)].filter((up) => !holds(up, el));
  const modal = [...document.querySelectorAll(":modal, [aria-modal=true], [role=dialog]")].findLast(
    isInSight,
  );
  const words = (part) => {
    const walk = new Walk(),
      events = walk.run(part) ?? [];
    return squeezed(events.map((event) => (typeof event === "string" ? event : " ")).join(""));
  };
  const text = [parts.at(-1), modal]
    .filter((part) => part && !holds(part, el))
    .map(words)
    .find((text) => /[\p{L}\d]/u.test(text));
  // No word is cut in two: half a secret would not be recognised and taken out.
  return text
    ? `"${text.match(/^.{0,150}(?![!-~])/)?.[0] ?? ""}"`
    : `a <${safe(hit).localName}> with no text`;
}

// Whether a click on `hit` is a click on `el`. A field may lie under its own decoration.
function reaches(hit, el) {
  if (holds(el, hit) || upFrom(hit).some((up) => up instanceof HTMLLabelElement && up.control === el))
    return true;
  if (
    !safe(el).matches("input, select, textarea") ||
    upFrom(hit).some((up) => isControl(safe(up)) && !holds(up, el))
  )
    return false;
  const widget = upFrom(el)
    .take(4)
    .find((up) => holds(up, hit));
  const floats = upFrom(hit).some((up) => !holds(up, el) && getComputedStyle(up).position === "fixed");
  return (
    !!widget &&
    !floats &&
    boxOf(widget).height < boxOf(el).height + 40 &&
    boxOf(hit).height < boxOf(el).height + 40
  );
}

function* pointsOn(surface) {
  const inner = [...safe(surface).querySelectorAll("*")].slice(0, 10);
  for (const whole of [surface, ...inner].flatMap((part) => [...safe(part).getClientRects()])) {
    if (!showsIn(whole, viewport(), 1)) continue;
    const { left, top, right, bottom } = overlap(whole, viewport());
    for (const down of [0.5, 0.15, 0.85]) {
      for (const across of [0.5, 0.25, 0.75, 0.04, 0.96])
        yield [left + across * (right - left), top + down * (bottom - top)];
    }
  }
}

// A point where the mouse meets `el`, and not a link or button inside it, if there is one.
function aim(el) {
  const surfaces = isRestyled(el) ? [el, ...el.labels].filter(isInSight) : [el];
  const isOther = (up) => up !== el && !holds(up, el) && (ids.has(up) || isControl(safe(up)));
  let cover, second;
  for (const block of ["", "center", "start", "end"]) {
    for (const surface of surfaces) {
      if (block) safe(surface).scrollIntoView({ block, inline: "center", behavior: "instant" });
      for (const point of pointsOn(surface)) {
        const hit = elementAt(...point);
        if (!hit) continue;
        if (!reaches(hit, el)) cover = holds(hit, el) ? cover : hit;
        else if (!upFrom(hit).some(isOther)) return { point };
        else second ??= point;
      }
      if (second) return { point: second };
    }
  }
  const modal = document.querySelector(":modal");
  if (modal && !holds(modal, el)) cover = modal;
  if (!cover) return { problem: "it is not visible", unseen: true };
  const hovering = upFrom(cover).some((up) => !holds(up, el) && safe(up).matches(":is(*):hover"));
  return { problem: `it is covered by ${coverName(cover, el)}`, hovering };
}

// The page can shift between aiming and clicking. A press that would land elsewhere is swallowed.
let watch;
const PRESS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"];
function guard(event) {
  if (!watch || !event.isTrusted || performance.now() > watch.until) return;
  if (event.type === "pointerdown") {
    // The event was routed before the styles for :hover took effect, and they may move the target.
    const hits = [event.composedPath()[0], elementAt(event.x, event.y)];
    watch.verdict ??= hits.every((hit) => reaches(hit, watch.el)) ? "hit" : "missed";
  }
  if (event.type === "pointerup" && watch.held && hasSlipped(event)) watch.verdict = "missed";
  if (watch.verdict === "missed") event.preventDefault(), event.stopImmediatePropagation();
}

// So is a release, if the target was replaced or pushed aside by anything but its own answer to the press.
function pressed({ x, y }) {
  if (watch) watch.held = safe(watch.el).isConnected && reaches(elementAt(x, y), watch.el);
}
function hasSlipped({ x, y }) {
  const el = safe(watch.el);
  if (!el.isConnected) return true;
  if (isTyped(watch.el) || !el.checkVisibility() || reaches(elementAt(x, y), watch.el)) return false;
  const { left, top, right, bottom } = boxOf(el);
  return x < left || x >= right || y < top || y >= bottom; // or else it is only covered, as by its own menu
}

const isDisabled = (el) => safe(el).matches(":disabled") || !!safe(el).closest("[aria-disabled=true]");
const isTyped = (el) =>
  el instanceof HTMLTextAreaElement ||
  safe(el).isContentEditable ||
  (el instanceof HTMLInputElement && !/^(checkbox|radio|file|button|submit|reset|image)$/.test(el.type));
const announce = (el) => {
  for (const type of ["input", "change"])
    el.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
};
const FORMATS = {
  date: "YYYY-MM-DD",
  time: "HH:MM",
  "datetime-local": "YYYY-MM-DDTHH:MM",
  month: "YYYY-MM",
  week: "YYYY-Www",
  color: "#rrggbb",
};
const scrolls = (el) =>
  safe(el).scrollHeight > safe(el).clientHeight + 1 &&
  (/auto|scroll/.test(getComputedStyle(el).overflowY) || wheeled.has(el));

const verbs = {
  url: () => location.href,

  // What kind of thing it is, and its state.
  facts(node) {
    const el = safe(node),
      aria = el.getAttribute("aria-checked") ?? el.getAttribute("aria-pressed");
    const box = el.matches("[type=checkbox], [type=radio]")
      ? el
      : el.querySelector("[type=checkbox], [type=radio]");
    const kind =
      el.localName === "input" ? el.type : el.localName === "select" ? "select" : el.getAttribute("role");
    return {
      kind: kind ?? "",
      typed: isTyped(node),
      readonly: el.readOnly === true,
      picked: kind === "range" || Object.hasOwn(FORMATS, kind),
      checked: box === el ? box.checked : aria ? aria === "true" : (box?.checked ?? null),
      expanded: el.getAttribute("aria-expanded") === "true",
      now: parseFloat(el.getAttribute("aria-valuenow")) || 0,
    };
  },

  aim(el, purpose) {
    if (purpose !== "hover" && purpose !== "drag" && isDisabled(el)) return { problem: "it is disabled" };
    if (purpose === "drag") getSelection().removeAllRanges(); // or the browser would drag the selected text
    const found = aim(el);
    if (found.point && purpose === "click") {
      watch = { el, until: performance.now() + 5000 };
      for (const type of PRESS) addEventListener(type, guard, true);
      addEventListener("mousedown", pressed);
    }
    return found;
  },

  // Where a point of the document in this iframe lies in ours, and what covers it there.
  through(iframe, [x, y]) {
    const box = boxOf(iframe),
      scale = box.width / iframe.offsetWidth,
      style = getComputedStyle(iframe);
    const point = [
      box.left + scale * (iframe.clientLeft + parseFloat(style.paddingLeft) + x),
      box.top + scale * (iframe.clientTop + parseFloat(style.paddingTop) + y),
    ];
    const hit = elementAt(...point);
    return hit === iframe
      ? { point }
      : { point, problem: hit ? `it is covered by ${coverName(hit, iframe)}` : "it is not visible" };
  },

  async show(el, block = "") {
    const surface = safe(isInSight(el) ? el : (labelInSight(el) ?? el));
    if (!block) surface.scrollIntoViewIfNeeded();
    else surface.scrollIntoView({ block, inline: "center", behavior: "instant" }), await frame();
    const { left, top, right, bottom } = boxOf(surface);
    return [
      [left, top],
      [right, bottom],
    ];
  },

  hovered: (el) => document.documentElement.matches(":root:hover"),
  activate: (el) => el.click(),
  focus: (el) => (safe(el).focus(), holds(el, focused())),

  // The field that has the keyboard, if that is one.
  focusedField: () => (isTyped(focused()) && !focused().readOnly ? idOf(focused()) : 0),

  // Select what it holds, for typing to replace. Says whether it must be typed a key at a time.
  prepare(el, length) {
    el.focus();
    if (el.isContentEditable) el.getRootNode().getSelection().selectAllChildren(el);
    else el.select();
    if (!holds(el, focused()) && !el.isContentEditable) throw new Refusal("it does not take the keyboard");
    return hears(el, "keys") || (el.maxLength > 0 && el.maxLength < length);
  },

  value: (el) => (isPassword(el), el.isContentEditable ? el.innerText : el.value),

  // From our world, the value goes past the setter that React watches, and so counts as the user's.
  pick(el, text) {
    const before = el.value,
      wanted = text.trim().replace(/(?<=\d) (?=\d\d:)/, "T");
    el.focus();
    el.value = wanted;
    const taken =
      el.type === "range"
        ? wanted && +el.value === +wanted
        : el.type === "color"
          ? el.value === folded(wanted)
          : el.value || !wanted;
    if (taken) return announce(el);
    el.value = before;
    const range = `a number from ${el.min || 0} to ${el.max || 100} in steps of ${el.step || 1}`;
    throw new Refusal(`it takes ${FORMATS[el.type] ?? range}`);
  },

  options: (el) => [...el.options].map((option) => (option.hidden ? "" : option.label)),

  choose(el, indexes) {
    const options = [...el.options],
      barred = indexes.find((index) => options[index].matches(":disabled"));
    if (barred !== undefined) throw new Refusal(`the option "${options[barred].label}" is disabled`);
    if (indexes.length > 1 && !el.multiple) throw new Refusal("it takes only one option");
    el.focus();
    el.selectedIndex = -1;
    for (const index of indexes) options[index].selected = true;
    announce(el);
  },

  // The smallest element in sight that reads `text`.
  reading(_, text) {
    const all = [...document.querySelectorAll("body *")];
    const found = all.findLast((el) => folded(safe(el).textContent) === folded(text) && isInSight(el));
    return found ? idOf(found) : 0;
  },

  // A screen at a time until something loads: the whole page is in view without scrolling.
  async scroll(el, direction, share) {
    const page = document.scrollingElement ?? document.documentElement,
      size = (el) => boxOf(el).width * boxOf(el).height;
    const inner = (root) =>
      [...safe(root).querySelectorAll("*")].filter(scrolls).sort((a, b) => size(b) - size(a))[0];
    const pageScrolls = page.scrollHeight > page.clientHeight + 20;
    let found = el
      ? scrolls(el)
        ? el
        : (inner(el) ?? upFrom(el).find(scrolls))
      : pageScrolls
        ? page
        : inner(document);
    if (!found || (found === document.body && pageScrolls)) found = page;
    const area = safe(found),
      start = area.scrollTop;
    const content = () =>
      found === page ? `${area.scrollHeight} ${area.innerText.replace(/\d/g, "")}` : area.textContent;
    const before = content();
    for (let screens = 0, top = NaN; screens < 200 && top !== area.scrollTop; screens++) {
      top = area.scrollTop;
      const end = area.scrollHeight - area.clientHeight;
      area.scrollTo({
        top: share === null ? top + direction * 0.9 * area.clientHeight : share * end,
        behavior: "instant",
      });
      await frame();
      await frame();
      if (content() !== before) return true;
    }
    return area.scrollTop !== start;
  },
};

async function call(verb, id, ...values) {
  try {
    if (verb === "listen") return { value: listen() };
    if (verb === "take") return { value: take(...values) };
    if (verb === "verdict") return { value: [watch?.verdict ?? "", (watch = null)][0] };
    return { value: await verbs[verb](id ? elementFor(id) : null, ...values) };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.message };
    throw error;
  }
}
