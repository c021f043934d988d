// The options of a select, and the state of any other list's. The page's half of choices.py.

Object.assign(calls, {
  options: (el) => [...el.options].map((option) => (option.hidden ? "" : option.label)),
  chosenOptions: (el) => [...el.selectedOptions].map((option) => option.label),

  // Make these the chosen options, or take them out of the choice.
  choose(el, indexes, wanted) {
    releasePin(el);
    const options = indexes.map((index) => el.options[index]);
    const disabled = options.find((option) => option.matches(":disabled"));
    if (disabled) throw new Refusal(`the option "${disabled.label}" is disabled`);
    if (!el.multiple && !wanted) throw new Refusal("it always has one option chosen; select another");
    if (!el.multiple && options.length > 1) throw new Refusal("it takes only one option");
    el.focus();
    if (wanted) el.selectedIndex = -1;
    for (const option of options) option.selected = wanted;
    announceChange(el);
  },

  isShown: (el) =>
    safe(el).checkVisibility({ visibilityProperty: true, opacityProperty: true }) && isInSight(el),
  isInDialog: (el) => Boolean(safe(el).closest("dialog, [role=dialog], [role=alertdialog]")),
  // A range whose start is left for anywhere but its end is dropped.
  leave: (_, nextId) => (nextId ? elementFor(nextId).focus() : focusedElement()?.blur()),
});
