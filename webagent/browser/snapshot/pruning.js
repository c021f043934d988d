// Takes controls out of a walk that would mislead or swamp a reader.
// Part of the script that documents.py puts together.

const SWARM = 150; // specks
const SPECK = 20; // pixels

// A control out of sight, with the same label as one in sight, is a decoy or a leftover.
function dropDecoys(offered, events) {
  const isUnseen = (visit) =>
    (visit.view.opacity < FAINTEST || isRestyled(visit.node)) && !visit.isSeen && !labelInSight(visit.node);
  const unseen = new Set(offered.filter(isUnseen));
  if (!unseen.size) return;
  const labelOf = ({ node, tag, attrs }) => {
    const words = squeezed(
      attrs[":name"] || attrs["aria-label"] || attrs.placeholder || safe(node).textContent,
    );
    return words && `${tag} ${words}`;
  };
  // The buttons of the row under the mouse show, and those of the other rows are no less real.
  const isUnderMouse = ({ node }) =>
    upFrom(node)
      .take(4)
      .some((up) => safe(up).matches(":is(li, tr, div):hover"));
  const wanted = new Set(unseen.values().map(labelOf).filter(Boolean));
  const isTwin = (visit) => !unseen.has(visit) && wanted.has(labelOf(visit)) && !isUnderMouse(visit);
  const seen = new Set(offered.filter(isTwin).map(labelOf));
  for (const visit of unseen) {
    if (seen.has(labelOf(visit))) events.fill("", visit.startIndex, visit.endIndex);
  }
}

// For a control with no words.
const isSpeck = ({ tag, box }) => !controlTags.has(tag) && box.width <= SPECK && box.height <= SPECK;

// The cells of a heat map or the points of a chart are one thing to a person. Returns how many were folded.
function foldSwarm(inside, events) {
  const specks = inside.filter((visit) => visit.isSpeck);
  if (specks.length < SWARM || specks.length < 0.9 * inside.length) return 0;
  for (const speck of specks) {
    events.fill("", speck.startIndex, speck.endIndex);
    speck.isSpeck = false;
  }
  return specks.length;
}
