// What has the keyboard. The page's half of keyboard.py.

const NOT_TEXT = /^(checkbox|radio|file|button|submit|reset|image)$/;

function takesText(el) {
  if (el instanceof HTMLInputElement) return !NOT_TEXT.test(el.type);
  return (
    el instanceof HTMLTextAreaElement || safe(el).isContentEditable === true || Boolean(safe(el).editContext)
  );
}

function focusedElement() {
  let el = document.activeElement;
  while (el && shadowOf(el)?.activeElement) el = shadowOf(el).activeElement;
  return el;
}

Object.assign(calls, {
  focus(el) {
    releasePin(el);
    if (holds(el, focusedElement()) && document.hasFocus()) return true;
    safe(el).focus();
    if (!holds(el, focusedElement())) elementsIn(el).find(takesText)?.focus();
    return holds(el, focusedElement());
  },

  // The field that has the keyboard, or else the frame.
  focusedField() {
    const el = focusedElement();
    if (el && /^i?frame$/.test(el.localName)) return { frame: idOf(el) };
    return el && takesText(el) && !el.readOnly ? { id: idOf(el) } : {};
  },
});
