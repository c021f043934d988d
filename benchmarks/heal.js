// Seeded changes to a page, and a witness of what is then acted on. The agent sees none of this: its
// snapshot keeps no `data-truth` attribute.
() => {
  const CONTROLS = "a[href], button, select, textarea, input:not([type=hidden], [type=radio], [type=file])";
  const all = (selector, root = document.body) => [...root.querySelectorAll(selector)];
  const body = document.body.cloneNode(true),
    styles = new Map(all("style", document.head).map((el) => [el, el.textContent]));
  const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();
  const isButton = (el) => el.matches("a, button, [type=submit], [type=button]");
  const labelOf = (el) =>
    tidy(
      el.getAttribute("aria-label") ||
        (isButton(el) ? el.textContent || el.value : el.labels[0]?.firstChild?.textContent),
    );
  const isShown = (el) =>
    el.checkVisibility({ visibilityProperty: true, opacityProperty: true }) &&
    el.offsetWidth > 4 &&
    el.offsetHeight > 4;
  const twinsOf = (el) => all(CONTROLS).filter((other) => labelOf(other) === labelOf(el) && isShown(other));
  let state, acts;
  function random() {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  }
  const pick = (items) => items[Math.floor(random() * items.length)];

  function texts(root, isWanted = isShown) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT),
      found = [];
    while (walker.nextNode())
      if (tidy(walker.currentNode.data) && isWanted(walker.currentNode.parentElement))
        found.push(walker.currentNode);
    return found;
  }

  // The widest element around `el` that holds none of its look-alikes.
  function cardOf(el) {
    const others = twinsOf(el).filter((twin) => twin !== el);
    while (others.length && !others.some((twin) => el.parentElement.contains(twin))) el = el.parentElement;
    return el;
  }

  function relabel(el, label) {
    const words = isButton(el) ? texts(el, Boolean) : [el.labels[0]?.firstChild];
    if (el.hasAttribute("aria-label")) el.setAttribute("aria-label", label);
    else if (el.matches("input") && isButton(el)) el.value = label;
    else for (const [index, text] of words.entries()) text.data = index ? "" : label;
  }

  const changes = {
    rename() {
      const salt = Math.floor(random() * 1e6);
      const renamed = (name) =>
        `x${[...name].reduce((hash, c) => (Math.imul(hash, 31) + c.charCodeAt()) >>> 0, salt).toString(36)}`;
      for (const name of ["id", "class", "for", "aria-labelledby", "data-testid"])
        for (const el of all(`[${name}]`))
          el.setAttribute(name, el.getAttribute(name).replace(/\S+/g, renamed));
      for (const style of all("style", document))
        style.textContent = style.textContent.replace(/[^{}]+\{/g, (selector) =>
          selector.replace(/(?<=[.#])[a-z_][\w-]*/gi, renamed),
        );
    },
    wrap(target) {
      for (const el of all("*").filter(
        (el) => el === target || (el.matches(`${CONTROLS}, div, p, ul, table, h2, h3`) && random() < 0.3),
      )) {
        const wrapper = document.createElement(
          getComputedStyle(el).display.startsWith("inline") ? pick(["span", "div"]) : "div",
        );
        wrapper.className = "wrapper";
        el.replaceWith(wrapper);
        wrapper.append(el);
      }
    },
    // Rows are shuffled. An id that was only the row's number stays in its place, and so names another row.
    reorder() {
      for (const parent of all("*").filter((el) => !el.matches("tr, [role=row], select, svg *"))) {
        const rows = [...parent.children],
          ids = rows.map((row) => all("[id^=row]", row).map((el) => el.id));
        if (
          rows.length < 2 ||
          rows.some((row) => row.tagName !== rows[0].tagName || row.className !== rows[0].className)
        )
          continue;
        if (rows[0].querySelector("th") && !rows[0].querySelector("td")) continue;
        for (const row of rows.map((row) => [random(), row]).sort((a, b) => a[0] - b[0]))
          parent.append(row[1]);
        for (const [at, row] of [...parent.children].entries())
          for (const [n, el] of all("[id^=row]", row).entries()) el.id = ids[at][n] ?? el.id;
      }
    },
    reword(target, { reworded }) {
      for (const el of twinsOf(target)) relabel(el, reworded);
    },
    // The markup stays as it was, but the label now names another object, amount or scope.
    widen(target, { wider }) {
      for (const el of twinsOf(target)) relabel(el, wider);
      for (const el of all("[data-truth]")) el.removeAttribute("data-truth");
    },
    remove: (target) => target.remove(),
    removeRow: (target) => cardOf(target).remove(),
    // One look-alike is left, so that the label is now unique.
    leaveOne(target) {
      const twins = twinsOf(target),
        kept = pick(twins.filter((twin) => twin !== target));
      for (const card of twins.filter((twin) => twin !== kept).map(cardOf)) card.remove();
    },
    // Another action takes the target's very place.
    replace(target, { other }) {
      relabel(target, other);
      for (const name of ["id", "name", "href", "data-testid"])
        if (target.hasAttribute(name)) target.setAttribute(name, "other");
      target.removeAttribute("data-truth");
    },
  };

  const witness = (event) => {
    if (event.type === "submit" || event.target.closest("a")) event.preventDefault();
    if (event.type !== "submit")
      acts.push(
        Boolean(
          event.target.closest("[data-truth]") || event.target.closest("label")?.control?.dataset.truth,
        ),
      );
  };
  for (const type of ["click", "input", "submit"]) document.addEventListener(type, witness, true);

  window.bench = {
    acts: () => acts,
    // Back to the first page, with a target chosen by `seed`; null if no instruction could name it.
    choose(seed) {
      document.body.replaceWith(body.cloneNode(true));
      for (const [style, text] of styles) if (style.textContent !== text) style.textContent = text;
      [state, acts] = [Math.imul(seed, 2654435761) >>> 0, []];
      const named = all(CONTROLS).filter(
        (el) => isShown(el) && !el.disabled && /^[^"{}]{2,60}$/.test(labelOf(el)),
      );
      const groups = Object.values(Object.groupBy(named, labelOf)),
        alike = groups.filter((group) => group.length > 1);
      const target = pick(pick(alike.length && random() < 0.6 ? alike : groups) ?? []);
      if (!target) return null;
      const address = /^(#!?$|javascript:)/.test(target.getAttribute("href") ?? "#") ? null : target.href;
      for (const el of all(CONTROLS))
        if (el === target || el.href === address) el.dataset.truth = el === target ? "target" : "same link";
      const isAlone = twinsOf(target).every((twin) => twin.dataset.truth);
      const everything = texts(document.body).map((text) => tidy(text.data));
      const keys = texts(cardOf(target))
        .filter((text) => !target.contains(text))
        .map((text) => tidy(text.data));
      const usable = keys.filter((key) => /^[^{}]{3,80}$/.test(key));
      const key = isAlone
        ? ""
        : usable.find(
            (key) =>
              key === target.closest("[data-key]")?.dataset.key ||
              everything.indexOf(key) === everything.lastIndexOf(key),
          );
      if (key === undefined) return null;
      target.scrollIntoView({ block: "center", behavior: "instant" });
      const { x, y, width, height } = target.getBoundingClientRect();
      if (!target.contains(document.elementFromPoint(x + width / 2, y + height / 2))) return null;
      const action =
        isButton(target) || target.type === "checkbox"
          ? "click"
          : target.matches("select")
            ? "select"
            : "type";
      return {
        label: labelOf(target),
        key,
        action,
        text: { type: "12", select: target.options?.[target.length - 1]?.label }[action] ?? "",
      };
    },
    // Shows or hides the target to a snapshot, by an attribute that snapshots do keep.
    point: (on) => all("[data-truth=target]")[0][on ? "setAttribute" : "removeAttribute"]("max", "target"),
    // Whether the target can still be reached afterwards.
    change({ names, ...labels }) {
      const [target] = all("[data-truth=target]");
      for (const name of names) changes[name](target, labels);
      if (!target.isConnected || !target.dataset.truth || !isShown(target)) return false;
      target.scrollIntoView({ block: "center", behavior: "instant" });
      const { x, y, width, height } = target.getBoundingClientRect();
      return target.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    },
  };
};
