// What a walk knows of an element while it is inside it. Part of the script that documents.py puts together.

const MAX_HIDDEN_NAME = 160; // characters of hidden text that may serve as one control's name
const HOLD_SIGNS = new Set(["tab", "treeitem", "button"]); // roles; see isSignIn

class Visit {
  children = [];
  next = 0; // of the children
  event = null; // its start, if it is a node of the tree
  startIndex = 0; // of its events
  endIndex = 0;
  control = null; // the visit to the control by markup that it is, or is in
  owner = null; // the same for anything that can be clicked
  scroller = null;
  cursor = ""; // if it is one that invites a click
  evidence = ""; // see clickEvidence
  delegates = false;
  isOffered = false; // it has an id, and so gets a ref
  isSpeck = false; // see foldSwarm
  isInEditor = false;
  hasOwnWords = false;
  hasControls = false; // known only of a layer
  hasHiddenMenu = false;
  drawsText = false;
  takesHiddenName = false; // text for screen readers may name a control, but is no editor's value
  hiddenNameLeft = MAX_HIDDEN_NAME;
  textsBefore = 0; // in the whole walk
  shownBefore = 0;
  shownAfter = 0;
  offeredBefore = 0;
  contrast = undefined;
  emphasis = undefined;
  cachedBox = null;

  constructor(node, tag, style, view, parent) {
    this.node = node;
    this.tag = tag;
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

  holds(inner) {
    while (inner && inner !== this) inner = inner.parent;
    return inner === this;
  }

  // A transparent control may be one that shows on hover, or that lies over its stand-in.
  isUsable(hasStandIn) {
    const { style, view, parent } = this;
    const el = safe(this.node);
    if (hasStandIn && (labelInSight(el) || showsIn(boxOf(parentOf(el)), parent.view.outerReach))) return true;
    if (view.opacity < FAINTEST) {
      if (style.pointerEvents === "none" || el.closest("[aria-hidden=true], [inert]")) return false;
    }
    if (showsIn(this.box, view.outerReach)) return true;
    // A link round floated or absolute content has no size of its own.
    const isPlaced = (inner) => showsIn(boxOf(inner), view.outerReach);
    return view.reach !== NOWHERE && [...el.querySelectorAll("*")].some(isPlaced);
  }

  // For an element that is no control by its markup. Sets `evidence` if it can be clicked all the same.
  weighClicks() {
    const { node, style, parent } = this;
    if (!this.isVisible || parent.isInEditor) return;
    if (parent.control?.takesHiddenName && !this.isSignIn(parent.control)) return;
    const evidence = clickEvidence(node, this.cursor, parent);
    if (!evidence || style.pointerEvents === "none" || labelsNextField(safe(node))) return;
    this.delegates = delegatesClicks(safe(node));
    if (!this.delegates && this.isUsable(false)) this.evidence = evidence;
  }

  // A wordless part with a click handler of its own, such as the cross on a tab, in a control with words.
  isSignIn(control) {
    const el = safe(this.node);
    if (this.parent.owner !== control || !HOLD_SIGNS.has(control.attrs.role)) return false;
    if (!hears(this.node, "click") && !el.hasAttribute("onclick")) return false;
    const hasWords = (node) => /[\p{L}\d]/u.test(safe(node).textContent);
    return this.box.width <= MAX_ICON_WIDTH && !hasWords(this.node) && hasWords(control.node);
  }

  // Whether something that seemed clickable only frames the controls inside it, or listens for their sake.
  onlyFrames(controlsInside, lastInside) {
    const { evidence, attrs } = this;
    if (!evidence || ":scroll" in attrs) return false;
    if (controlsInside === 1 && (lastInside.isInEditor || ":editor" in lastInside.attrs)) return true;
    if ("draggable" in attrs || (evidence === "strong" && hears(this.node, "drop"))) return false;
    if (controlsInside > 0 && !this.hasOwnWords) return true;
    const isVast = controlsInside > 4 || this.box.width * this.box.height > (innerWidth * innerHeight) / 3;
    return evidence === "weak" && isVast;
  }

  showsValue(visibility) {
    if (!this.isSeen || parseFloat(this.style.fontSize) < SMALLEST) return false;
    const contrast = visibility.contrast(this.node, this.style, this.view);
    return Array.isArray(contrast) ? visibility.standsOut(this.node, this.box, contrast) : contrast;
  }
}
