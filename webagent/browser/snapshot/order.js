// The order in which the items of a list are drawn, which need not be that of the document.
// Part of the script that documents.py puts together.

// A grid that sorts or recycles its rows often leaves them where they are, and only moves their boxes.
function inDrawnOrder(children, { style, view }) {
  if (children.length < 2 || view.display === "inline") return children;
  const items = children.filter((child) => child instanceof Element);
  if (items.length < 2 || !items.every((item) => isLike(safe(item), safe(items[0])))) return children;
  if (children.some((child) => child instanceof Text && child.data.trim())) return children;
  if (items.every((item) => getComputedStyle(item).position === "absolute")) {
    const across = style.direction === "rtl" ? -1 : 1;
    return sortedBy(items, boxOf, (a, b) => Math.round(a.top - b.top) || across * (a.left - b.left));
  }
  if (!/flex|grid/.test(view.display)) return children;
  const orderOf = (item) => Number(getComputedStyle(item).order);
  const isReversed = view.display.includes("flex") && style.flexDirection.endsWith("reverse");
  if (!isReversed && !items.some(orderOf)) return children;
  const ordered = sortedBy(items, orderOf, (a, b) => a - b);
  return isReversed ? ordered.reverse() : ordered;
}

function isLike(one, other) {
  if (one.localName !== other.localName || one.role !== other.role) return false;
  if (one.role || one.className === other.className || /^(li|tr)$/.test(one.localName)) return true;
  return one.classList.values().some((name) => other.classList.contains(name));
}

function sortedBy(items, keyOf, compare) {
  const keys = new Map(items.map((item) => [item, keyOf(item)]));
  return items.toSorted((a, b) => compare(keys.get(a), keys.get(b)));
}
