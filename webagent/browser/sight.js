// What a person can see of an element or a text. Part of the script that documents.py puts together.

const FAINTEST = 0.06; // opacity
const SMALLEST = 4; // pixels

// A form's fields shadow its properties: with <input name="childNodes">, form.childNodes is that input.
const unshadowed = {
  get(form, key) {
    const value = Reflect.get(HTMLFormElement.prototype, key, form);
    return typeof value === "function" ? value.bind(form) : value;
  },
};
const proxies = new WeakSet();
function safe(node) {
  if (!(node instanceof HTMLFormElement) || proxies.has(node)) return node;
  const proxy = new Proxy(node, unshadowed);
  proxies.add(proxy);
  return proxy;
}

const parentOf = (node) => safe(node).assignedSlot ?? safe(node).parentElement ?? safe(node).parentNode?.host;
function* upFrom(node) {
  for (; node; node = parentOf(node)) yield node;
}

const boxOf = (el) => safe(el).getBoundingClientRect();
const overlap = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});
const showsIn = (box, area, least = 2) =>
  Math.min(box.right, area.right) - Math.max(box.left, area.left) >= least &&
  Math.min(box.bottom, area.bottom) - Math.max(box.top, area.top) >= least;
const viewport = () => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });
const NOWHERE = { left: 0, top: 0, right: 0, bottom: 0 };

const rgba = (() => {
  const known = new Map();
  let canvas;
  return (colour) => {
    if (!known.has(colour)) {
      let parts = colour.match(/[\d.]+/g)?.map(Number);
      if (!colour.startsWith("rgb")) {
        canvas ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
        canvas.reset();
        canvas.fillStyle = colour;
        canvas.fillRect(0, 0, 1, 1);
        parts = [...canvas.getImageData(0, 0, 1, 1).data].map((part, at) => (at < 3 ? part : part / 255));
      }
      known.set(colour, [...parts, 1]);
    }
    return known.get(colour);
  };
})();
const alike = (a, b) => Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]) + Math.abs(a[2] - b[2]) < 20;

// Not laid out at all. Its content is known only by the labels of its controls.
const isGone = (el, style) => style.display === "none" || style.contentVisibility === "hidden";

// What a clip or clip-path leaves of a box; shapes that are not plainly empty count as the whole.
function cut(style, box) {
  const { clip, clipPath } = style;
  if (clip !== "auto" && /absolute|fixed/.test(style.position)) {
    const [top, right, bottom, left] = clip.match(/auto|-?[\d.]+/g).map(Number);
    if (right - left < 2 || bottom - top < 2) return NOWHERE;
  }
  if (/^(circle|ellipse)\(0(px|%)? ?(0|at|\))|^polygon\((0(px|%)?[, ]*)+\)/.test(clipPath)) return NOWHERE;
  const insets = clipPath
    .match(/^inset\(([-\d.px% ]+)/)?.[1]
    .trim()
    .split(" ");
  if (!insets) return null;
  const [top, right = top, bottom = top, left = right] = insets;
  const px = (length, whole) => parseFloat(length) * (length.endsWith("%") ? whole / 100 : 1);
  return {
    left: box.left + px(left, box.width),
    top: box.top + px(top, box.height),
    right: box.right - px(right, box.width),
    bottom: box.bottom - px(bottom, box.height),
  };
}

// How things look inside each element of one walk of the page. A view has:
//   area     where content can be seen, if need be by scrolling; `escape` is the same for absolute content
//   reach    where a control can be brought into sight: also what overflow: hidden cuts off, as in a carousel
//   opacity  all told                  paper    the colour behind it; null for a picture
class Sight {
  range = new Range();
  painted = []; // [element, paper] for whatever has a background or is a picture

  // `paper` is the colour behind the document, which for a frame is its parent's affair.
  page(paper) {
    const root = document.scrollingElement ?? document.documentElement;
    const { direction, colorScheme } = getComputedStyle(document.body ?? root);
    const wide = Math.max(root.scrollWidth, innerWidth);
    const left = -scrollX - (direction === "rtl" ? wide - innerWidth : 0);
    const area = { left, top: -scrollY, right: left + wide, bottom: Infinity };
    const dark =
      colorScheme.includes("dark") || document.querySelector("meta[name=color-scheme][content*=dark]");
    return { area, escape: area, reach: area, opacity: 1, paper: dark ? null : paper };
  }

  inside(el, style, outer) {
    let { area, escape, reach, opacity, paper } = outer;
    const { position, display } = style;
    opacity *= style.opacity;
    if (style.filter !== "none") opacity *= style.filter.match(/opacity\(([\d.]+)/)?.[1] ?? 1;
    const colour = rgba(style.backgroundColor);
    const picture = style.backgroundImage !== "none" || /^(img|video|canvas|svg|iframe)$/.test(el.localName);
    if (picture || colour[3] > FAINTEST) {
      paper = picture || colour[3] < 0.9 ? null : colour;
      this.painted.push([el, paper]);
    }
    if (position === "absolute") {
      area = escape;
      // Far off to the side makes the page scroll there, but nobody will.
      if (!outer.scrolls && Math.abs(boxOf(el).left + scrollX) > 3 * innerWidth + 3000)
        area = reach = NOWHERE;
    } else if (position === "fixed" && !safe(el).offsetParent) {
      area = reach = viewport();
    }
    const left = position !== "static" || style.clipPath !== "none" ? cut(style, boxOf(el)) : null;
    if (left) [area, escape, reach] = [area, escape, reach].map((one) => overlap(one, left));
    const view = { area, escape, reach, opacity, paper, scrolls: outer.scrolls, around: reach };
    if (opacity < FAINTEST) view.untouchable = style.pointerEvents === "none";
    const isRoot = el === document.documentElement || el === document.body;
    if (display !== "inline" && display !== "contents" && !isRoot) {
      if (style.overflow !== "visible") this.overflow(el, style, view);
      else if (/paint|strict/.test(style.contain)) view.area = overlap(area, boxOf(el));
    }
    if (position !== "static") view.escape = view.area;
    return view;
  }

  overflow(el, style, view) {
    const box = boxOf(el),
      { scrollWidth, scrollHeight, clientWidth, clientHeight } = safe(el);
    const { overflowX, overflowY } = style,
      rolls = (overflow) => overflow === "auto" || overflow === "scroll";
    const sideways = rolls(overflowX),
      upright = rolls(overflowY) || wheeled.has(el);
    const edges = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
    if (overflowX !== "visible") Object.assign(edges, { left: box.left, right: box.right });
    if (overflowY !== "visible") Object.assign(edges, { top: box.top, bottom: box.bottom });
    // Scripts that scroll smoothly move the whole page about inside a box the size of the window.
    const whole = box.height >= 0.9 * innerHeight && box.height <= innerHeight && box.width > innerWidth / 2;
    const across = Math.max(scrollWidth - clientWidth, 0),
      down = Math.max(scrollHeight - clientHeight, 0);
    const all = { left: box.left - across, top: box.top - down, right: box.right + across, bottom: Infinity };
    const shown = showsIn(edges, view.area);
    view.area = overlap(view.area, edges);
    if (shown && sideways) Object.assign(view.area, { left: all.left, right: all.right });
    if (shown && (upright || whole)) Object.assign(view.area, { top: all.top, bottom: all.bottom });
    view.reach = showsIn(edges, view.reach) ? all : NOWHERE;
    view.scrolls ||= sideways && across > 0;
    if (upright && down >= 20 && shown)
      view.scrolled = Math.round((100 * Math.abs(safe(el).scrollTop)) / down);
  }

  // The box of a text node, or null if it is out of sight.
  textBox(text, view) {
    if (view.opacity < FAINTEST) return null;
    this.range.selectNodeContents(text);
    const box = this.range.getBoundingClientRect();
    return box.height >= SMALLEST && showsIn(box, view.area, 1.5) ? box : null;
  }

  // Whether letters stand out from the background: true, false, or the colour that they share with it.
  ink(el, style, view) {
    const drawn = el instanceof SVGElement && (style.fill === "none" ? style.stroke : style.fill);
    if (drawn && drawn.startsWith("url")) return true;
    const ink = rgba(drawn === "none" ? "transparent" : drawn || style.webkitTextFillColor);
    const clear = ink[3] * view.opacity < FAINTEST;
    if (!clear && !(view.paper && alike(ink, view.paper))) return true;
    if (style.textShadow !== "none" || parseFloat(style.webkitTextStrokeWidth)) return true;
    return clear ? upFrom(el).some((up) => getComputedStyle(up).backgroundClip === "text") : ink;
  }

  // White on white may yet lie on a picture or a panel that is no ancestor. Ask once the walk is over.
  standsOut(el, box, ink) {
    const differs = (paper) => !paper || !alike(ink, paper),
      ancestors = new Set(upFrom(el));
    const drawn = (style) =>
      style.content !== "none" &&
      style.position === "absolute" &&
      (style.backgroundImage !== "none" ||
        (rgba(style.backgroundColor)[3] && differs(rgba(style.backgroundColor))));
    return (
      this.painted.some(
        (one) => differs(one[1]) && showsIn((one[2] ??= boxOf(one[0])), box) && !ancestors.has(one[0]),
      ) ||
      ancestors
        .values()
        .some((up) => drawn(getComputedStyle(up, "::before")) || drawn(getComputedStyle(up, "::after")))
    );
  }
}
