// Reports what a person does, for gestures.py. It runs in every frame, before the page's own scripts.
// A click or a key that may change the page is held back until the page has been read.
(signal) => {
  const DOUBLE_CLICK_MS = 250;
  const DRAG_PIXELS = 12;
  const HELD_KEYS = ["Enter", "Escape", "ArrowDown", "ArrowUp"];
  const PRESS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick", "contextmenu"];

  const elements = new Map();
  const ids = new WeakMap();
  const values = new WeakMap();
  const passwords = new WeakSet(); // a button may show one as plain text
  let isPassing = false;
  let waitingClick = null;
  let pressedAt = null;

  function idOf(el) {
    if (!ids.has(el)) {
      ids.set(el, Math.random().toString(36).slice(2));
      elements.set(ids.get(el), el);
    }
    return ids.get(el);
  }

  function report(kind, el, details = {}) {
    if (waitingClick) reportWaitingClick();
    window[`${signal}Report`]({ kind, element: el ? idOf(el) : "", ...details });
  }

  function reportWaitingClick() {
    const { el, details, timer } = waitingClick;
    clearTimeout(timer);
    waitingClick = null;
    report("click", el, details);
  }

  // The field that takes a person's input directly, if `el` is one.
  function fieldOf(el) {
    if (el.isContentEditable) return el.closest("[contenteditable]:not([contenteditable=false])");
    const isClicked = /^(checkbox|radio|button|submit|reset|image)$/.test(el.type) || el.readOnly;
    return isClicked ? null : el.closest("input, textarea, select");
  }

  function textOf(field) {
    if (field.localName === "select") return [...field.selectedOptions].map((one) => one.label).join(" | ");
    return field.isContentEditable ? field.innerText.trim() : field.value;
  }

  const wordsOf = (el) => (el.innerText ?? "").replace(/\s+/g, " ").trim();

  function rowName(el) {
    const parts = [...(el.closest("tr, li, article, [role=row]")?.querySelectorAll("*") ?? [])];
    return parts.map(wordsOf).find((words) => words && !words.includes(wordsOf(el))) ?? "";
  }

  function hold(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  function onClick(event, el) {
    const box = el.getBoundingClientRect();
    const isByKey = event.type === "click" && event.detail === 0;
    const [x, y] = isByKey ? [box.width / 2, box.height / 2] : [event.x - box.left, event.y - box.top];
    const details = { x: x - el.clientLeft, y: y - el.clientTop, text: wordsOf(el) };
    if (event.altKey) {
      report("point", el, { text: wordsOf(el), row: rowName(el) });
    } else if (event.type === "contextmenu") {
      report("right_click", el, details);
    } else if (event.shiftKey || event.ctrlKey || event.metaKey) {
      report("unsupported", null, { text: "a click with a key held" });
    } else if (event.detail === 2 && waitingClick) {
      clearTimeout(waitingClick.timer);
      waitingClick = null;
      report("double_click", el, details);
    } else {
      if (waitingClick) reportWaitingClick();
      waitingClick = { el, details, timer: setTimeout(reportWaitingClick, DOUBLE_CLICK_MS) };
    }
  }

  function onPress(event, el) {
    if (isPassing || el === document.documentElement) return; // its scroll bar
    const field = fieldOf(el);
    if (event.type === "pointerdown") pressedAt = field ? null : [event.x, event.y];
    if (!event.altKey && (field || (!pressedAt && event.detail > 0))) {
      if (event.type === "pointerdown") report("focus", field);
      return;
    }
    hold(event);
    if (event.type !== "click" && event.type !== "contextmenu") return;
    const moved = pressedAt && event.detail ? Math.hypot(event.x - pressedAt[0], event.y - pressedAt[1]) : 0;
    if (moved > DRAG_PIXELS) report("unsupported", null, { text: "a drag" });
    else onClick(event, el);
  }

  function onKeyDown(event, el) {
    const field = fieldOf(el);
    if (field && !values.has(field)) values.set(field, textOf(field));
    if (isPassing || event.isComposing || !HELD_KEYS.includes(event.key)) return;
    const modifier = event.ctrlKey || event.metaKey ? "ControlOrMeta+" : "";
    const isOneLine =
      field?.localName === "input" && (event.key === "Enter" || /text|search/.test(field.type));
    // Elsewhere these keys edit, scroll, or come to a click.
    const isWidget = !field && el.matches("[role]:not(a, button, input)");
    if (!(modifier || event.key === "Escape" || isOneLine || isWidget)) return;
    hold(event);
    report("press", field, { text: modifier + event.key });
  }

  // Some editors prevent the input event, so a key that has changed the text counts too.
  function onInput(event, el) {
    const field = fieldOf(el);
    if (!field) return;
    if (field.type === "file") {
      if (event.type === "input") report("unsupported", null, { text: "an upload" });
      return;
    }
    if (field.type === "password") passwords.add(field);
    const text = textOf(field);
    if (event.type === "keyup" && (!field.isContentEditable || (values.get(field) ?? text) === text)) return;
    values.set(field, text);
    report("input", field, { text, is_password: passwords.has(field) });
  }

  function listen(types, handler) {
    for (const type of types)
      addEventListener(type, (event) => event.isTrusted && handler(event, event.composedPath()[0]), true);
  }
  listen(PRESS, onPress);
  listen(["keydown"], onKeyDown);
  listen(["input", "keyup"], onInput);

  for (const name of ["alert", "confirm", "prompt"]) {
    const ask = window[name].bind(window);
    window[name] = (...question) => {
      const answer = ask(...question);
      const text = typeof answer === "string" ? answer : "";
      const details = { text, dialog: name, question: String(question[0] ?? "") };
      report(answer === false || answer === null ? "dismiss" : "accept", null, details);
      return answer;
    };
  }

  window[signal] = {
    pass(wanted) {
      isPassing = wanted;
    },
    shown: (id) => (elements.get(id)?.checkVisibility() ? elements.get(id) : null),
    // With all that is around it, since a click lands on the innermost part of a control.
    mark([id, attribute]) {
      let el = elements.get(id)?.closest("label")?.control ?? elements.get(id);
      while (el) {
        el.setAttribute(attribute, id);
        el = el.assignedSlot ?? el.parentElement ?? el.parentNode?.host;
      }
    },
  };
};
