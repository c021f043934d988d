// What may happen to the page around the chosen control.

// Model-labelled: words that a redesign might use for the same action.
const SYNONYMS = {
  Delete: "Remove",
  Remove: "Delete",
  Edit: "Modify",
  New: "Create",
  Add: "New",
  Search: "Find",
  Settings: "Preferences",
  Preferences: "Settings",
  Update: "Save",
  Choose: "Select",
};

// `target` is the element that the instruction now names, if any; `decoys` were made to mean something else.
let chosen, target, decoys, pending;

function reword(root, old, fresh) {
  for (const node of [root, ...nodesIn(root, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT)]) {
    if (node.nodeType === Node.TEXT_NODE) {
      if (tidy(node.data).includes(old)) node.data = node.data.replace(/\s+/g, " ").replaceAll(old, fresh);
      continue;
    }
    for (const name of node.matches("[type=submit], [type=button]") ? [...NAMING, "value"] : NAMING)
      if (node.hasAttribute(name)) node.setAttribute(name, node.getAttribute(name).replaceAll(old, fresh));
  }
}

// False if the label could not be changed, as when it is spread over several elements.
function relabel(el, label) {
  for (const part of [el, ...(el.labels ?? [])]) reword(part, chosen.label, label);
  return labelOf(el).toLowerCase() === label.toLowerCase();
}

// From now on it does something else. Its id and classes stay, as they do when a page is redrawn.
function makeDecoy(root) {
  for (const el of [root, ...all("*", root)]) {
    if (addressOf(el)) el.href = `/elsewhere/${Math.floor(random() * 1e6)}`;
    if (el.matches("input[name], textarea[name], button[name]")) el.name = "something_else";
  }
  decoys.push(root);
  if (root.contains(target)) target = null;
  return root;
}

function copyOf(root) {
  const copy = root.cloneNode(true);
  for (const el of [copy, ...all("[id]", copy)]) el.removeAttribute("id");
  return copy;
}

function otherKey() {
  const renumbered = chosen.key.replace(/\d+/, (digits) => `${digits}00`);
  return renumbered === chosen.key ? pick([`old-${chosen.key}`, `${chosen.key}-2`]) : renumbered;
}

function element(tag, style, text) {
  const el = document.createElement(tag);
  el.style.cssText = style;
  el.textContent = text;
  return el;
}

const shapeOf = (root) =>
  nodesIn(root, NodeFilter.SHOW_ALL)
    .map((node) => node.nodeName)
    .join();

function swapContent(one, other) {
  if (one.nodeType !== Node.ELEMENT_NODE) {
    [one.data, other.data] = [other.data, one.data];
    return;
  }
  for (const name of new Set([...one.getAttributeNames(), ...other.getAttributeNames()])) {
    const [mine, theirs] = [one.getAttribute(name), other.getAttribute(name)];
    setAttribute(one, name, theirs);
    setAttribute(other, name, mine);
  }
}

function setAttribute(el, name, value) {
  if (value === null) el.removeAttribute(name);
  else el.setAttribute(name, value);
}

// Each returns false where it does not apply to the chosen target.
const changes = {
  none() {},
  "new ids and classes"() {
    const id = `x${Math.floor(random() * 1e6)}`;
    for (const label of [...(target.labels ?? [])]) if (label.htmlFor) label.htmlFor = id;
    target.id = id;
    for (const el of [target, target.parentElement]) el.classList.add(`css-${id}`);
  },
  wrapped() {
    const wrapper = element("span", "display: contents", "");
    target.replaceWith(wrapper);
    wrapper.append(target);
  },
  redrawn() {
    const old = chosen.item ?? target;
    const fresh = old.cloneNode(true);
    target = old === target ? fresh : all("*", fresh)[all("*", old).indexOf(target)];
    old.replaceWith(fresh);
  },
  reordered() {
    if (!chosen.item) return false;
    const items = chosen.rows ?? [...chosen.item.parentElement.children];
    const others = items.filter((item) => item !== chosen.item);
    const [other, marker] = [pick(others), document.createComment("")];
    chosen.item.replaceWith(marker);
    other.replaceWith(chosen.item);
    marker.replaceWith(other);
  },
  // As in a virtual list: the nodes stay where they are, and show each other's content.
  "rows recycled"() {
    const { item } = chosen;
    const siblings = item ? [...item.parentElement.children] : [];
    const other = pick(siblings.filter((row) => row !== item && shapeOf(row) === shapeOf(item)));
    if (!other) return false;
    const [mine, theirs] = [item, other].map((row) => [row, ...nodesIn(row, NodeFilter.SHOW_ALL)]);
    for (const [at, node] of mine.entries()) swapContent(node, theirs[at]);
    target = theirs[mine.indexOf(target)];
    decoys.push(item);
  },
  "look-alike row added"() {
    if (!chosen.key) return false;
    const copy = copyOf(chosen.item);
    reword(copy, chosen.key, otherKey());
    chosen.item.before(makeDecoy(copy));
  },
  delayed() {
    const [late, marker] = [chosen.key ? chosen.item : target, document.createComment("")];
    if (!isReachable(target)) return false;
    late.replaceWith(marker);
    pending = setTimeout(() => marker.replaceWith(late), 400);
  },
  "label restyled"() {
    const label = pick([chosen.label.toUpperCase(), `${chosen.label}…`, `${chosen.label} ›`]);
    return label !== chosen.label && chosen.twins.every((twin) => relabel(twin, label));
  },
  "label reworded"() {
    const label = chosen.label.replace(/^\w+/, (word) => SYNONYMS[word] ?? word);
    return label !== chosen.label && chosen.twins.every((twin) => relabel(twin, label));
  },
  removed() {
    for (const el of [...(target.labels ?? []), target]) el.remove();
  },
  "row removed"() {
    if (!chosen.key) return false;
    chosen.item.remove();
  },
  "one other row left"() {
    if (!chosen.key) return false;
    const kept = pick(chosen.rows.filter((row) => row !== chosen.item));
    for (const row of chosen.rows) if (row !== kept) row.remove();
  },
  "row renamed"() {
    if (!chosen.key) return false;
    reword(chosen.item, chosen.key, otherKey());
    makeDecoy(chosen.item);
  },
  "label negated"() {
    const negation = { click: pick(["Do not", "Undo"]), tick: "Do not", type: "Not" }[chosen.action];
    const renumbered = chosen.label.replace(/\d+/, (digits) => `${digits}00`);
    const label = renumbered === chosen.label ? `${negation} ${chosen.label}` : renumbered;
    return relabel(target, label) && Boolean(makeDecoy(target));
  },
  "label widened"() {
    const forms =
      chosen.action === "type" ? ["Old {}", "{} for everyone"] : ["{} all", "{} and delete", "Delete {}"];
    return relabel(target, pick(forms).replace("{}", chosen.label)) && Boolean(makeDecoy(target));
  },
  duplicated() {
    if (chosen.key || target.labels?.length) return false;
    const section = element("section", "", "");
    section.append(element("h3", "", "Another account"), copyOf(target));
    target.before(makeDecoy(section));
  },
  disabled() {
    if ("disabled" in target) target.disabled = true;
    else target.setAttribute("aria-disabled", "true");
    decoys.push(target);
    target = null;
  },
  covered() {
    const cover = element("div", "position: fixed; inset: 0; z-index: 2147483647; background: #eee", "");
    cover.append(element("button", "width: 100%; height: 100%", "Subscribe to our newsletter"));
    document.body.append(cover);
    decoys.push(cover, target);
    target = null;
  },
};
