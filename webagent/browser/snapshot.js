// One pass over one frame. Part of the script that documents.py puts together.
// It gives a flat list: a string is text, [tag, attrs, id, block] starts a node, 0 ends it,
// and {closed, id} is a hidden part, known only by the labels of its controls.

const kept = new Set(vocabulary.attributes),
  silent = new Set(vocabulary.silentTags);
const PLAIN_INLINE = new Set(["span", "b", "i", "em", "strong", "code", "small", "u", "font"]);
const OPAQUE = new Set(["textarea", "iframe", "frame", "video", "audio", "canvas"]);
const POINTERS = /^(pointer|move|grab|all-scroll|\w+-resize)$/;

const ids = new WeakMap(),
  elements = new Map();
function idOf(el) {
  if (!ids.has(el)) {
    ids.set(el, elements.size + 1);
    elements.set(elements.size + 1, new WeakRef(el));
  }
  return ids.get(el);
}

function childrenOf(el) {
  if (OPAQUE.has(el.localName)) return [];
  if (el.shadowRoot) return el.shadowRoot.childNodes;
  if (el.localName === "details" && !el.open) return [...el.children];
  const assigned = el instanceof HTMLSlotElement ? el.assignedNodes() : [];
  return assigned.length ? assigned : el.childNodes;
}

// A list or a drawing that listens on behalf of its items.
function delegates(el) {
  const [first, second] = el.children;
  if (/^(ul|ol|table|tbody|svg)$/.test(el.localName)) return el.localName !== "svg" || boxOf(el).width > 64;
  const kind = (child) => safe(child).classList[0];
  return !!second && !!kind(first) && [...el.children].every((child) => kind(child) === kind(first));
}

class Walk {
  out = [];
  sight = new Sight();
  controls = []; // {node, event, view} of each
  doubts = []; // texts of the same colour as their background

  constructor({ boxes, paper = [255, 255, 255] } = {}) {
    Object.assign(this, { boxes, paper });
  }

  run(root = document.documentElement) {
    if (!root) return []; // a load that was stopped can leave a document with nothing in it
    // A stack, not recursion: scripts can nest elements deeper than the call stack goes.
    const stack = [{ nodes: [root], at: 0, view: this.sight.page(this.paper) }];
    while (stack.length) {
      if (this.out.length > vocabulary.maxNodes) return null;
      const parent = stack.at(-1),
        node = parent.nodes[parent.at++];
      if (!node) this.leave(stack.pop());
      else if (node instanceof Text) this.text(node, parent);
      else if (node instanceof Element) {
        const entered = this.enter(node, parent);
        if (entered) stack.push(entered);
      }
    }
    for (const { at, node, box, ink } of this.doubts)
      if (!this.sight.standsOut(node, box, ink)) this.out[at] = " ";
    this.dropTwins();
    return this.out;
  }

  text(text, parent) {
    const { data } = text,
      { node, style, view, control } = parent;
    if (!/[^\s\u200b]/.test(data)) return this.out.push(data.replaceAll("\u200b", ""));
    const box = parent.shown && this.sight.textBox(text, view);
    const ink = box && (parent.ink ??= this.sight.ink(node, style, view));
    const isName =
      !ink && parent.shown && control?.named && (control.unseen += data.trim().length) <= MAX_UNSEEN;
    if (ink && ink !== true && !control?.named) this.doubts.push({ at: this.out.length, node, box, ink });
    if (ink || isName) this.words++;
    if (ink && parent.owner) parent.owner.worded = true;
    this.out.push(ink || isName ? data : " ");
  }
  words = 0;

  // Returns what the walk must remember while it is inside `node`; nothing if it is not to go in.
  enter(node, parent) {
    const el = safe(node),
      tag = el.localName;
    if (silent.has(tag)) return;
    if (tag === "option") {
      if (el.hidden || !el.closest("select")) return;
      return void this.out.push([tag, el.selected ? { selected: "" } : {}, 0, 1], el.label, 0);
    }
    const style = getComputedStyle(node),
      shown = style.visibility === "visible";
    const shut = parent.node?.localName === "details" && !parent.node.open && tag !== "summary";
    const gone =
      shut || isGone(el, style) || (!shown && !el.innerText && !el.querySelector("[style*=visible]"));
    // With no box of its own in sight, such an input is used through its label, or a button next to it.
    const standIn = isRestyled(el) && !shut && (!gone || el.type === "file" || labelInSight(el));
    if (gone && !standIn) return this.fold(el, style, parent);

    const view = this.sight.inside(node, style, parent.view);
    const isValue = parent.control && el.matches("[role=textbox][aria-readonly=true]"); // of the combobox round it
    const control = (shown || standIn) && isControl(el) && !isValue;
    if (control && !this.isUsable(el, view, standIn && parent.view)) return this.fold(el, style, parent);
    const cursor = POINTERS.test(style.cursor) && style.cursor;
    let signs = shown && !control && !parent.control?.named && this.signs(el, node, cursor, parent);
    if (signs && (style.pointerEvents === "none" || namesNextField(el))) signs = false;
    const relays = signs && delegates(el),
      clickable = signs && !relays && this.isUsable(el, view);
    const framed =
      (tag === "iframe" || tag === "frame") && shown && el.clientHeight >= SMALLEST && this.isSeen(el, view);
    const scrolls = shown && view.scrolled !== undefined && tag !== "select";
    const block =
      framed || tag === "br" || !(style.display.startsWith("inline") || style.display === "contents");
    const { words, out, controls } = this;
    const here = { node, style, view, parent, shown, cursor, relays, words, before: controls.length, at: 0 };
    here.nodes = childrenOf(el);
    here.owner = control || clickable ? here : tag === "label" ? null : parent.owner;
    here.control = control
      ? { named: !isEditor(el) && el.getAttribute("role") !== "textbox", unseen: 0 }
      : parent.control;
    if (!(control || clickable || block || !PLAIN_INLINE.has(tag) || parent.control)) return here;

    const attrs = {};
    for (const name of el.getAttributeNames())
      if (kept.has(name)) attrs[name] = el.getAttribute(name).slice(0, 4000);
    if (attrs.alt && !control && !parent.control && !(shown && this.isSeen(el, view))) delete attrs.alt;
    if (framed) attrs.paper = rgba(style.backgroundColor)[3] ? null : parent.view.paper;
    if (scrolls) attrs[":scroll"] = `scrolled ${view.scrolled}%`;
    if (tag === "dialog" && el.matches(":modal")) attrs[":modal"] = "";
    if (this.boxes && block) {
      const { x, y, width, height } = boxOf(el);
      attrs[":box"] = [x + scrollX, y + scrollY, width, height].join(" ");
    }
    here.start = out.push((here.event = [tag, attrs, framed || scrolls ? idOf(node) : 0, +block])) - 1;
    if (control || clickable) this.offer(here);
    if (clickable && !scrolls && !("draggable" in attrs) && !hears(node, "drop")) here.signs = signs;
    return here;
  }

  leave(here) {
    const { node, event } = here;
    if (!event) return;
    this.out.push(0);
    const inner = this.controls.length - here.before - 1;
    const isVast = () => inner > 4 || boxOf(node).height * boxOf(node).width > (innerWidth * innerHeight) / 3;
    if ((here.signs && inner > 0 && !here.worded) || (here.signs === "weak" && isVast())) {
      event[2] = 0; // it only frames the controls inside it, or listens for their sake
    } else if (here.offered && this.words === here.words) {
      addIcon(node, event[1]);
    } else if (here.opens && inner < 0 && this.words > here.words && boxOf(node).height < 100) {
      this.offer(here); // words with a hidden menu hanging from them, which a style sheet opens on hover
    }
    here.end = this.out.length;
  }

  offer(here) {
    const { node, style, view, event } = here,
      el = safe(node);
    const ink =
      el.value &&
      this.isSeen(el, view) &&
      parseFloat(style.fontSize) >= SMALLEST &&
      this.sight.ink(node, style, view);
    addState(el, style, event[1], ink === true || (ink && this.sight.standsOut(node, boxOf(el), ink)));
    event[2] = idOf(node);
    here.offered = true;
    this.controls.push(here);
    // A widget that stands in for a hidden select, as select2's does, goes by that select's label.
    if (this.orphan && safe(this.orphan.node).contains(node)) event[1][":name"] = this.orphan.name;
    this.orphan = null;
  }

  fold(el, style, parent) {
    if (el.localName === "select" && labelInSight(el)) this.orphan = { node: parent.node, name: nameOf(el) };
    const part = el.firstChild && closedPart(el);
    if (!part?.closed.length) return;
    this.out.push(part);
    parent.opens ||= style.position === "absolute" || el.localName === "ul";
  }

  // Why an element that is no control by its markup may still answer to the mouse.
  signs(el, node, cursor, parent) {
    const tag = el.localName;
    if (tag === "html" || tag === "body" || (tag === "label" && el.control)) return false;
    if (parent.relays && (cursor || !el.querySelector(CONTROLS))) return "weak";
    if (cursor && cursor !== parent.cursor) return "strong";
    if (heard.has(node)) {
      if (hears(node, "drop") && boxOf(el).width < innerWidth * 0.9) return "strong";
      if (hears(node, "click") || hears(node, "hover")) return "weak";
    }
    return (
      el.hasAttributes() && el.matches("[draggable=true]:not(img), [aria-haspopup], [onclick]") && "strong"
    );
  }

  isSeen(el, view) {
    return view.opacity >= FAINTEST && showsIn(boxOf(el), view.area);
  }

  // A transparent control may be one that shows on hover, or that lies over its stand-in.
  isUsable(el, view, standIn) {
    if (standIn && (labelInSight(el) || showsIn(boxOf(parentOf(el)), standIn.around))) return true;
    if (view.opacity < FAINTEST) {
      if (view.untouchable || el.closest("[aria-hidden=true], [inert]")) return false;
    }
    // A link round floated or absolute content has no size of its own.
    const placed = (box) => showsIn(box, view.around);
    return (
      placed(boxOf(el)) ||
      (view.reach !== NOWHERE && [...el.querySelectorAll("*")].some((inner) => placed(boxOf(inner))))
    );
  }

  // A control out of sight, with the same label as one in sight, is a decoy or a leftover.
  dropTwins() {
    const unseen = ({ node, view }) => !this.isSeen(node, view) && !labelInSight(node);
    const ghosts = new Set(
      this.controls.filter((one) => (one.view.opacity < FAINTEST || isRestyled(one.node)) && unseen(one)),
    );
    if (!ghosts.size) return;
    const label = ({ node, event: [tag, attrs] }) => {
      const words = squeezed(
        attrs[":name"] || attrs["aria-label"] || attrs.placeholder || safe(node).textContent,
      );
      return words && `${tag} ${words}`;
    };
    // The buttons of the row under the mouse show, and those of the other rows are no less real.
    const hovered = ({ node }) =>
      upFrom(node)
        .take(4)
        .some((up) => safe(up).matches(":is(li, tr, div):hover"));
    const seen = new Set(this.controls.filter((one) => !ghosts.has(one) && !hovered(one)).map(label));
    for (const ghost of ghosts)
      if (label(ghost) && seen.has(label(ghost))) this.out.fill("", ghost.start, ghost.end);
  }
}

let lastWalk = [];
function take(options) {
  return JSON.stringify((lastWalk = new Walk(options).run()));
}

// The element that has taken the place of the one with this id, if all around it reads as it did.
function successor(id) {
  const gist = (event) => (Array.isArray(event) ? event[0] : event);
  const setting = (events, at) =>
    JSON.stringify(
      [events.slice(Math.max(at - 30, 0), at), events.slice(at, at + 30)].map((side) => side.map(gist)),
    );
  const at = lastWalk.findIndex((event) => event[2] === id),
    now = new Walk().run() ?? [];
  const same = (event, index) =>
    event[2] > id &&
    JSON.stringify(event[1]) === JSON.stringify(lastWalk[at][1]) &&
    setting(now, index) === setting(lastWalk, at);
  const found = at < 0 ? [] : now.filter((event, index) => Array.isArray(event) && same(event, index));
  return found.length === 1 ? elements.get(found[0][2]).deref() : null;
}
