// What a person can see of an element or a text. Part of the script that documents.py puts together.

const FAINTEST = 0.06; // opacity
const SMALLEST = 4; // pixels
const WHITE = [255, 255, 255];
const PICTURES = new Set(["img", "video", "canvas", "svg", "iframe"]);

const parsedColours = new Map();
function rgba(colour) {
  if (!parsedColours.has(colour)) parsedColours.set(colour, parseColour(colour));
  return parsedColours.get(colour);
}

function parseColour(colour) {
  if (colour.startsWith("rgb")) return [...colour.match(/[\d.]+/g).map(Number), 1];
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  canvas.fillStyle = colour;
  canvas.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = canvas.getImageData(0, 0, 1, 1).data;
  return [red, green, blue, alpha / 255];
}

const isSameColour = (a, b) => Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]) + Math.abs(a[2] - b[2]) < 20;

const isInSight = (el) =>
  safe(el).checkVisibility({ visibilityProperty: true }) && boxOf(el).width > 1 && boxOf(el).height > 1;

// What `clip` or `clip-path` leaves of an element; null for all of it, or a shape that is not plainly empty.
function clipOf(el, style, isOutOfFlow) {
  if (isOutOfFlow && style.clip !== "auto") {
    const [top, right, bottom, left] = style.clip.match(/auto|-?[\d.]+/g).map(Number);
    if (right - left < 2 || bottom - top < 2) return NOWHERE;
  }
  const { clipPath } = style;
  if (clipPath === "none") return null;
  if (/^(circle|ellipse)\(0(px|%)? ?(0|at|\))|^polygon\((0(px|%)?[, ]*)+\)/.test(clipPath)) return NOWHERE;
  const insets = clipPath.match(/^inset\(([-\d.px% ]+)/);
  if (!insets) return null;
  const [top, right = top, bottom = top, left = right] = insets[1].trim().split(" ");
  const pixels = (length, whole) => parseFloat(length) * (length.endsWith("%") ? whole / 100 : 1);
  const box = boxOf(el);
  return {
    left: box.left + pixels(left, box.width),
    top: box.top + pixels(top, box.height),
    right: box.right - pixels(right, box.width),
    bottom: box.bottom - pixels(bottom, box.height),
  };
}

// Works out, from the top of a document down, how things look inside each element. Such a view has:
//   area          where content can be seen, if need be by scrolling
//   absoluteArea  the same for content with position: absolute, which escapes some of its ancestors
//   reach         where a control can be brought into sight: also what overflow: hidden cuts off
//   absoluteReach the same for content with position: absolute
//   outerReach    the same for the element itself
//   opacity       all told
//   background    the colour behind the content; null for a picture
//   position, display   the element's own
//   scrolled      a percentage, if the element scrolls up and down
class Visibility {
  range = new Range();
  html = document.documentElement;
  body = document.body;
  painted = []; // {el, background} of whatever has a background or is a picture

  // `background` is the colour behind the document, which for a frame is its parent's affair.
  ofPage(background) {
    const root = document.scrollingElement ?? document.documentElement;
    const { direction, colorScheme } = getComputedStyle(document.body ?? root);
    const width = Math.max(root.scrollWidth, innerWidth);
    const left = -scrollX - (direction === "rtl" ? width - innerWidth : 0);
    const area = { left, top: -scrollY, right: left + width, bottom: Infinity };
    const isDark =
      colorScheme.includes("dark") || document.querySelector("meta[name=color-scheme][content*=dark]");
    const places = { area, absoluteArea: area, reach: area, absoluteReach: area };
    return { ...places, opacity: 1, background: isDark ? null : background };
  }

  // The view in which `el` itself stands.
  around(el, background) {
    const ancestors = [...upFrom(el)].slice(1).reverse();
    return ancestors.reduce(
      (view, up) => this.inside(up, getComputedStyle(up), view),
      this.ofPage(background),
    );
  }

  inside(el, style, outer, display = style.display) {
    const { position } = style;
    const view = {
      area: outer.area,
      absoluteArea: outer.absoluteArea,
      reach: outer.reach,
      absoluteReach: outer.absoluteReach,
      outerReach: outer.reach,
      opacity: outer.opacity * style.opacity,
      background: outer.background,
      scrollsSideways: outer.scrollsSideways,
      scrolled: undefined,
      position,
      display,
    };
    const { filter } = style;
    if (filter !== "none") view.opacity *= filter.match(/opacity\(([\d.]+)/)?.[1] ?? 1;
    this.paint(el, style, view);
    this.place(el, style, view);
    view.outerReach = view.reach;
    const isRoot = el === this.html || el === this.body;
    if (display !== "inline" && display !== "contents" && !isRoot) {
      if (style.overflow !== "visible") this.overflow(el, style, view);
      else if (/paint|strict/.test(style.contain)) view.area = overlap(view.area, boxOf(el));
    }
    if (position !== "static") {
      view.absoluteArea = view.area;
      view.absoluteReach = view.reach;
    }
    return view;
  }

  paint(el, style, view) {
    const colour = rgba(style.backgroundColor);
    const isPicture = style.backgroundImage !== "none" || PICTURES.has(el.localName);
    if (!isPicture && colour[3] <= FAINTEST) return;
    view.background = isPicture || colour[3] < 0.9 ? null : colour;
    this.painted.push({ el, background: view.background });
  }

  place(el, style, view) {
    const { position } = view;
    if (position === "absolute") {
      view.area = view.absoluteArea;
      view.reach = view.reach === NOWHERE ? view.absoluteReach : hull(view.reach, view.absoluteReach);
      // Far off to the side makes the page scroll there, but nobody will.
      if (!view.scrollsSideways && Math.abs(boxOf(el).left + scrollX) > 3 * innerWidth + 3000) {
        Object.assign(view, { area: NOWHERE, reach: NOWHERE });
      }
    } else if (position === "fixed" && !safe(el).offsetParent) {
      Object.assign(view, { area: viewport(), reach: viewport() });
    }
    const clip = clipOf(el, style, position === "absolute" || position === "fixed");
    if (!clip) return;
    for (const name of ["area", "absoluteArea", "reach", "absoluteReach"]) {
      view[name] = overlap(view[name], clip);
    }
  }

  overflow(el, style, view) {
    const box = boxOf(el);
    const { scrollWidth, scrollHeight, clientWidth, clientHeight, scrollTop } = safe(el);
    const { overflowX, overflowY } = style;
    const scrollsX = overflowX === "auto" || overflowX === "scroll";
    const scrollsY = overflowY === "auto" || overflowY === "scroll" || hears(el, "wheel");
    const edges = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
    if (overflowX !== "visible") Object.assign(edges, { left: box.left, right: box.right });
    if (overflowY !== "visible") Object.assign(edges, { top: box.top, bottom: box.bottom });
    // Scripts that scroll smoothly move the whole page about inside a box the size of the window.
    const isWindow =
      box.height >= 0.9 * innerHeight && box.height <= innerHeight && box.width > innerWidth / 2;
    const spareX = Math.max(scrollWidth - clientWidth, 0);
    const spareY = Math.max(scrollHeight - clientHeight, 0);
    const all = {
      left: box.left - spareX,
      top: box.top - spareY,
      right: box.right + spareX,
      bottom: Infinity,
    };
    const isShown = showsIn(edges, view.area);
    view.area = overlap(view.area, edges);
    if (isShown && scrollsX) Object.assign(view.area, { left: all.left, right: all.right });
    if (isShown && (scrollsY || isWindow)) Object.assign(view.area, { top: all.top, bottom: all.bottom });
    view.reach = showsIn(edges, view.reach) ? all : NOWHERE;
    view.scrollsSideways ||= scrollsX && spareX > 0;
    if (isShown && scrollsY && spareY >= 20) view.scrolled = Math.round((100 * Math.abs(scrollTop)) / spareY);
  }

  // The box of a text node, or null if it is out of sight.
  textBox(text, view) {
    if (view.opacity < FAINTEST) return null;
    this.range.selectNodeContents(text);
    const box = this.range.getBoundingClientRect();
    return box.height >= SMALLEST && showsIn(box, view.area, 1.5) ? box : null;
  }

  // Whether letters stand out from their background: true, false, or the colour that they share with it.
  contrast(el, style, view) {
    let paint = style.webkitTextFillColor;
    if (el instanceof SVGElement) paint = style.fill === "none" ? style.stroke : style.fill;
    if (paint.startsWith("url")) return true;
    const colour = rgba(paint === "none" ? "transparent" : paint);
    const isClear = colour[3] * view.opacity < FAINTEST;
    if (!isClear && !(view.background && isSameColour(colour, view.background))) return true;
    if (style.textShadow !== "none" || parseFloat(style.webkitTextStrokeWidth)) return true;
    return isClear ? upFrom(el).some((up) => getComputedStyle(up).backgroundClip === "text") : colour;
  }

  // White on white may yet lie on a picture or a panel that is no ancestor. Ask once the walk is over.
  standsOut(el, box, colour) {
    const differs = (background) => !background || !isSameColour(colour, background);
    const ancestors = new Set(upFrom(el));
    for (const panel of this.painted) {
      if (!differs(panel.background) || ancestors.has(panel.el)) continue;
      panel.box ??= boxOf(panel.el);
      if (showsIn(panel.box, box)) return true;
    }
    const isPanel = (style) => {
      if (style.content === "none" || style.position !== "absolute") return false;
      const background = rgba(style.backgroundColor);
      return style.backgroundImage !== "none" || (background[3] > 0 && differs(background));
    };
    return ancestors
      .values()
      .some((up) => isPanel(getComputedStyle(up, "::before")) || isPanel(getComputedStyle(up, "::after")));
  }
}
