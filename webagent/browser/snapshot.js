// One pass over one frame. Part of the script that documents.py puts together.
// It gives a flat list of events: a string is text, [tag, attrs, id, block] starts a node, 0 ends it,
// and {closed, id} is a hidden part, known only by the labels of its controls.

const END = 0;
const keptAttributes = new Set(vocabulary.attributes);
const silentTags = new Set(vocabulary.silentTags);
const PLAIN_INLINE = new Set(["span", "b", "i", "em", "strong", "code", "small", "u", "font"]);
const LANDMARKS = new Set(
  "header nav main aside footer form dialog banner navigation complementary contentinfo toolbar".split(" "),
);
const MAX_HIDDEN_NAME = 160; // characters of hidden text that may serve as one control's name

// What the walk remembers while it is inside an element.
class Visit {
  children = [];
  next = 0; // of the children
  event = null; // its start, if it is a node of the tree
  control = null; // the visit to the control by markup that it is, or is in
  owner = null; // the same for anything that can be clicked
  scroller = null;
  cursor = ""; // if it is one that invites a click
  evidence = ""; // see clickEvidence
  delegates = false;
  isOffered = false; // it has an id, and so gets a ref
  hasOwnWords = false;
  hasHiddenMenu = false;
  hiddenNameLeft = 0; // characters; screen readers' text may name a control, but is no editor's value
  contrast = undefined;
  cachedBox = null;

  constructor(node, style, view, parent) {
    this.node = node;
    this.style = style;
    this.view = view;
    this.parent = parent;
    this.isVisible = style?.visibility === "visible";
  }

  get box() {
    this.cachedBox ??= boxOf(this.node);
    return this.cachedBox;
  }

  get attrs() {
    return this.event[1];
  }

  get isSeen() {
    return this.isVisible && this.view.opacity >= FAINTEST && showsIn(this.box, this.view.area);
  }
}

class Walk {
  events = [];
  nodes = []; // the element of each start event, at the same index
  frames = {}; // the options for the walk of each, by its id
  visibility = new Visibility();
  offered = []; // visits
  faintTexts = []; // those of the same colour as their background
  texts = 0; // how many have been shown

  // `origin` is where this frame's window lies in the page. With `boxes`, every block says where it is.
  constructor({ boxes = false, background = WHITE, origin = [scrollX, scrollY] } = {}) {
    Object.assign(this, { boxes, background, origin });
  }

  // Null if there is too much.
  run(root = document.documentElement) {
    if (!root) return []; // a load that was stopped can leave a document with nothing in it
    const top = new Visit(null, null, this.visibility.around(root, this.background), null);
    top.children = [root];
    top.scroller = new Scroller(document.scrollingElement ?? root);
    this.page = top.scroller;
    const stack = [top]; // not recursion: scripts can nest elements deeper than the call stack goes
    while (stack.length) {
      if (this.events.length > vocabulary.maxNodes) return null;
      this.step(stack);
    }
    for (const { index, node, box, colour } of this.faintTexts) {
      if (!this.visibility.standsOut(node, box, colour)) this.events[index] = " ";
    }
    this.dropDecoys();
    return this.events;
  }

  // One odd element never costs the page.
  step(stack) {
    const parent = stack.at(-1);
    const node = parent.children[parent.next++];
    const { length } = this.events;
    try {
      if (!node) this.leave(stack.pop());
      else if (node instanceof Text) this.text(node, parent);
      else if (node instanceof Element) {
        const visit = this.enter(node, parent);
        if (visit) stack.push(visit);
      }
    } catch {
      if (node) this.events.length = length;
      this.events.push(["div", { ":unread": "an element here could not be read" }, 0, 1], END);
    }
  }

  text(text, parent) {
    const { data } = text;
    if (!/[^\s\u200b]/.test(data)) {
      this.events.push(data.replaceAll("\u200b", ""));
      return;
    }
    const { node, style, view, control, owner } = parent;
    const box = parent.isVisible && this.visibility.textBox(text, view);
    if (box) parent.contrast ??= this.visibility.contrast(node, style, view);
    let isKept = Boolean(box && parent.contrast);
    if (isKept && parent.event && box.width < 1.5 * box.height && isLigature(data, style)) {
      parent.attrs[":ligature"] = data.trim();
      return;
    }
    if (isKept) {
      parent.scroller.add(box);
      if (owner) owner.hasOwnWords = true;
      if (parent.contrast !== true && !control?.takesHiddenName) {
        this.faintTexts.push({ index: this.events.length, node, box, colour: parent.contrast });
      }
    } else if (parent.isVisible && control?.takesHiddenName) {
      control.hiddenNameLeft -= data.trim().length;
      isKept = control.hiddenNameLeft >= 0;
    }
    if (isKept) this.texts++;
    this.events.push(isKept ? data : " ");
  }

  // Returns nothing if the walk is not to go inside.
  enter(node, parent) {
    const el = safe(node);
    const tag = el.localName;
    if (silentTags.has(tag)) return;
    if (tag === "option") return this.option(el);
    const style = getComputedStyle(node);
    const { display } = style;
    const isShut = parent.tag === "details" && !parent.node.open && tag !== "summary";
    if (isShut) return this.fold(el, style, parent);
    const isGone = display === "none" || isHidden(el, style);
    // With no box of its own in sight, such an input is used through its label, or a button next to it.
    const hasStandIn = isRestyled(el) && (!isGone || el.type === "file" || Boolean(labelInSight(el)));
    if (isGone && !hasStandIn) return this.fold(el, style, parent);

    const visit = new Visit(node, style, this.visibility.inside(node, style, parent.view, display), parent);
    visit.tag = tag;
    const isValue = parent.control && el.matches("[role=textbox][aria-readonly=true]"); // of its combobox
    const isNative = (visit.isVisible || hasStandIn) && isControl(el) && !isValue;
    if (isNative && !this.isUsable(visit, hasStandIn)) return this.fold(el, style, parent);
    const isFadedIcon = tag === "svg" && visit.view.opacity < FAINTEST && parent.view.opacity >= FAINTEST;
    if (isFadedIcon && parent.owner?.isOffered && parent.node.textContent.trim()) return; // as an unticked tick
    if (POINTERS.test(style.cursor)) visit.cursor = style.cursor;
    const isClickable = !isNative && this.isClickable(visit);

    visit.children = childrenOf(el, tag);
    visit.control = isNative ? visit : parent.control;
    visit.owner = tag === "label" ? null : parent.owner;
    if (isNative || isClickable) visit.owner = visit;
    if (isNative && !isEditor(el) && el.getAttribute("role") !== "textbox") {
      visit.takesHiddenName = true;
      visit.hiddenNameLeft = MAX_HIDDEN_NAME;
    }
    const scrolls = visit.isVisible && visit.view.scrolled !== undefined && tag !== "select";
    visit.scroller = scrolls ? new Scroller(node) : parent.scroller;
    visit.textsBefore = this.texts;
    visit.offeredBefore = this.offered.length;

    const isBlock = tag === "br" || !(display.startsWith("inline") || display === "contents");
    if (isBlock || visit.owner || !PLAIN_INLINE.has(tag)) this.start(visit, isBlock, scrolls);
    if (isNative || isClickable) this.offer(visit);
    return visit;
  }

  option(el) {
    if (el.hidden || !el.closest("select")) return;
    this.events.push(["option", el.selected ? { selected: "" } : {}, 0, 1], el.label, END);
  }

  start(visit, isBlock, scrolls) {
    const { node, tag, style, view, parent } = visit;
    const el = safe(node);
    const attrs = {};
    for (const name of el.getAttributeNames()) {
      if (keptAttributes.has(name)) attrs[name] = el.getAttribute(name).slice(0, 4000);
    }
    if (attrs.alt && !visit.control && !visit.isSeen) delete attrs.alt;
    if (tag === "img") visit.scroller.add(visit.box);
    if (tag === "dialog" && el.matches(":modal")) attrs[":modal"] = "";
    if (scrolls) attrs[":scroll"] = `scrolled ${view.scrolled}%`;
    if (isBlock && el.childElementCount >= LONG_LIST) visit.scroller.lists.push(node);
    const isFrame = (tag === "iframe" || tag === "frame") && el.clientHeight >= SMALLEST && visit.isSeen;
    if (isFrame) {
      const background = rgba(style.backgroundColor)[3] ? null : parent.view.background;
      const origin = [
        this.origin[0] + visit.box.x + el.clientLeft,
        this.origin[1] + visit.box.y + el.clientTop,
      ];
      this.frames[idOf(node)] = { background, origin };
    }
    visit.event = [tag, attrs, isFrame || scrolls ? idOf(node) : 0, isBlock || isFrame ? 1 : 0];
    visit.startIndex = this.events.push(visit.event) - 1;
    this.nodes[visit.startIndex] = node;
    if (scrolls || (isBlock && this.boxes) || LANDMARKS.has(attrs.role ?? tag)) this.locate(visit);
  }

  locate({ attrs, box }) {
    const [x, y] = [box.x + this.origin[0], box.y + this.origin[1]];
    attrs[":at"] = `${Math.round(x)} ${Math.round(y)} ${Math.round(box.width)} ${Math.round(box.height)}`;
  }

  leave(visit) {
    if (!visit.event) return;
    this.events.push(END);
    visit.endIndex = this.events.length;
    const { node, view, attrs, scroller } = visit;
    const hasWords = this.texts > visit.textsBefore;
    const controlsInside = this.offered.length - visit.offeredBefore - (visit.isOffered ? 1 : 0);
    if (onlyFramesControls(visit, controlsInside)) visit.event[2] = 0;
    else if (visit.isOffered && !hasWords) addLooks(node, attrs);
    else if (
      visit.hasHiddenMenu &&
      !visit.isOffered &&
      !controlsInside &&
      hasWords &&
      visit.box.height < 100
    ) {
      this.offer(visit); // words with a hidden menu hanging from them, which a style sheet opens on hover
    }
    const isOutOfFlow = view.position === "absolute" || view.position === "fixed";
    if (isOutOfFlow && (hasWords || controlsInside) && visit.isSeen && floats(node, visit.style)) {
      attrs[":floats"] = "";
      this.locate(visit);
    }
    if (":scroll" in attrs) {
      const more = scroller.more();
      if (more) attrs[":more"] = more;
      visit.parent.scroller.add(visit.box);
    }
  }

  isClickable(visit) {
    const { node, style, parent } = visit;
    if (!visit.isVisible || parent.control?.takesHiddenName) return false;
    const evidence = clickEvidence(node, visit.cursor, parent);
    if (!evidence || style.pointerEvents === "none" || labelsNextField(safe(node))) return false;
    visit.delegates = delegatesClicks(safe(node));
    if (visit.delegates || !this.isUsable(visit, false)) return false;
    visit.evidence = evidence;
    return true;
  }

  // A transparent control may be one that shows on hover, or that lies over its stand-in.
  isUsable(visit, hasStandIn) {
    const { node, style, view, parent } = visit;
    const el = safe(node);
    if (hasStandIn && (labelInSight(el) || showsIn(boxOf(parentOf(el)), parent.view.outerReach))) return true;
    if (view.opacity < FAINTEST) {
      if (style.pointerEvents === "none" || el.closest("[aria-hidden=true], [inert]")) return false;
    }
    if (showsIn(visit.box, view.outerReach)) return true;
    // A link round floated or absolute content has no size of its own.
    const isPlaced = (inner) => showsIn(boxOf(inner), view.outerReach);
    return view.reach !== NOWHERE && [...el.querySelectorAll("*")].some(isPlaced);
  }

  offer(visit) {
    const { node, attrs } = visit;
    const el = safe(node);
    addState(el, visit.cursor, attrs, Boolean(el.value) && this.showsValue(visit));
    // A widget that stands in for a hidden select goes by that select's label.
    const standsIn = this.hiddenSelect && safe(this.hiddenSelect.parent).contains(node);
    const name = standsIn ? this.hiddenSelect.name : nameOf(el);
    if (name) attrs[":name"] = name;
    this.hiddenSelect = null;
    const label = isRestyled(el) && !isInSight(el) && labelInSight(el);
    this.locate(label ? { attrs, box: boxOf(label) } : visit);
    visit.scroller.add(visit.box);
    visit.event[2] = idOf(node);
    visit.isOffered = true;
    this.offered.push(visit);
  }

  showsValue({ node, style, view, box, isSeen }) {
    if (!isSeen || parseFloat(style.fontSize) < SMALLEST) return false;
    const contrast = this.visibility.contrast(node, style, view);
    return Array.isArray(contrast) ? this.visibility.standsOut(node, box, contrast) : contrast;
  }

  // A part that is not shown is known only by the labels of its controls.
  fold(el, style, parent) {
    if (el.localName === "select" && labelInSight(el))
      this.hiddenSelect = { parent: parent.node, name: nameOf(el) };
    const closed = el.firstChild ? hiddenLabels(el) : [];
    if (!closed.length) return;
    this.events.push({ closed, id: el.getAttribute("id") ?? "" });
    parent.hasHiddenMenu ||= style.position === "absolute" || el.localName === "ul";
  }

  // A control out of sight, with the same label as one in sight, is a decoy or a leftover.
  dropDecoys() {
    const isUnseen = (visit) =>
      (visit.view.opacity < FAINTEST || isRestyled(visit.node)) && !visit.isSeen && !labelInSight(visit.node);
    const unseen = new Set(this.offered.filter(isUnseen));
    if (!unseen.size) return;
    const labelOf = ({ node, tag, attrs }) => {
      const words = attrs[":name"] || attrs["aria-label"] || attrs.placeholder || safe(node).textContent;
      return squeezed(words) && `${tag} ${squeezed(words)}`;
    };
    // The buttons of the row under the mouse show, and those of the other rows are no less real.
    const isUnderMouse = ({ node }) =>
      upFrom(node)
        .take(4)
        .some((up) => safe(up).matches(":is(li, tr, div):hover"));
    const wanted = new Set(unseen.values().map(labelOf).filter(Boolean));
    const isTwin = (visit) => !unseen.has(visit) && wanted.has(labelOf(visit)) && !isUnderMouse(visit);
    const seen = new Set(this.offered.filter(isTwin).map(labelOf));
    for (const visit of unseen) {
      if (seen.has(labelOf(visit))) this.events.fill("", visit.startIndex, visit.endIndex);
    }
  }
}

// Nothing in it is shown. A descendant may undo `visibility`.
function isHidden(el, style) {
  if (style.contentVisibility === "hidden") return true;
  return style.visibility !== "visible" && !el.innerText && !el.querySelector("[style*=visible]");
}

// Whether something that seemed clickable only frames the controls inside it, or listens for their sake.
function onlyFramesControls(visit, controlsInside) {
  const { evidence, attrs, node } = visit;
  if (!evidence || ":scroll" in attrs || "draggable" in attrs || hears(node, "drop")) return false;
  if (controlsInside > 0 && !visit.hasOwnWords) return true;
  const isVast = controlsInside > 4 || visit.box.width * visit.box.height > (innerWidth * innerHeight) / 3;
  return evidence === "weak" && isVast;
}

// The words that a person sees in an element, on one line.
function visibleText(el) {
  const words = [];
  const blocks = [];
  for (const event of new Walk().run(el) ?? []) {
    if (typeof event === "string") words.push(event);
    else if (Array.isArray(event)) {
      blocks.push(event[3]);
      if (event[3]) words.push(" ");
    } else if (event === END && blocks.pop()) words.push(" ");
  }
  return squeezed(words.join(""));
}

let lastWalk = [];
let lastNodes = [];
function take(options) {
  const walk = new Walk(options);
  lastWalk = walk.run();
  lastNodes = walk.nodes;
  const screen = [scrollX, scrollY, innerWidth, innerHeight].map(Math.round).join(" ");
  return JSON.stringify({ events: lastWalk, screen, frames: walk.frames, more: walk.page?.more() ?? "" });
}

// An id for the element that the last walk started at this event, or for the smallest in it that shows `text`.
function idAt(index, text) {
  const el = lastNodes[index];
  if (!el || !safe(el).isConnected) return 0;
  const holdsText = (inner) => squeezed(safe(inner).textContent).includes(text) && isInSight(inner);
  const holders = text ? [...safe(el).querySelectorAll("*")].filter(holdsText) : [];
  const exact = holders.filter((inner) => squeezed(safe(inner).textContent) === text);
  const found = exact.length ? exact : holders;
  return idOf(found.findLast((inner) => safe(found[0]).contains(inner)) ?? el);
}
