// Where the reader is, the relation that is held, and stepping from it to the next.

import { byId, documentAt, documents, say } from "./data.js";
import { handlesOf, light, refresh } from "./drawing.js";
import { isShown } from "./filters.js";
import {
  anchorOf,
  describe,
  fullSenses,
  meaningOf,
  placeOf,
  problemOf,
  typeOf,
} from "./relations.js";

export const holding = new EventTarget();
const HINT = byId("details").textContent;
let held = null;
let lastHeld = null;
/** A document on screen, with the relation last held there or the offset last clicked. */
let place = null;

/** The held relation as it now is, with its document. */
export function current() {
  const relation = held?.doc.relations.find((r) => r.number === held.number);
  return relation ? { doc: held.doc, relation } : null;
}

export function relationAt(node) {
  const handle = node.closest?.("[data-relation]:not(.off), .current");
  const doc = documentAt(handle);
  const relation = doc?.relations.find((r) => r.number === Number(handle.dataset.relation));
  return relation ? { doc, relation } : null;
}

export function display(found) {
  light(found?.doc, found?.relation);
  const problem = found && problemOf(found.doc, found.relation);
  byId("details").textContent = problem || (found ? describe(found.relation) : HINT);
  byId("details").classList.toggle("problem", Boolean(problem));
  const label = found && !problem && (fullSenses(found.relation)[0] ?? typeOf(found.relation));
  byId("meaning").textContent = label ? meaningOf(label) : "";
}

function moveTo(next) {
  for (const node of [place?.doc.section, place?.doc.link]) node?.removeAttribute("aria-current");
  place = next;
  for (const node of [place?.doc.section, place?.doc.link])
    node?.setAttribute("aria-current", true);
}

export function hold(found) {
  held = found && { doc: found.doc, number: found.relation.number };
  lastHeld = found ?? lastHeld;
  if (found) moveTo({ doc: found.doc, relation: found.relation, offset: anchorOf(found.relation) });
  display(found);
  holding.dispatchEvent(new Event("change"));
}

export function goTo(found, block = "center") {
  refresh(found.doc);
  hold(found);
  getSelection().removeAllRanges();
  const [handle] = handlesOf(found.doc, found.relation);
  handle.focus({ preventScroll: true });
  handle.scrollIntoView({ block });
}

/** Going to another document lets go of the relation. Within its own, it may be to select text. */
export function visit(doc, offset = 0) {
  if (current()?.doc === doc) return;
  if (held) hold(null);
  moveTo({ doc, offset });
}

export function startAfresh() {
  lastHeld = null;
  moveTo(null);
}

export function isOnScreen(doc, margin = 0) {
  const [header, box, footer] = [byId("bar"), doc.section, byId("foot")].map((node) =>
    node.getBoundingClientRect(),
  );
  return box.bottom > header.bottom + margin && box.top < footer.top;
}

/** Nothing acts on a document that has been scrolled out of sight. */
export function leaveIfOffScreen() {
  if (!place || isOnScreen(place.doc)) return;
  if (documentAt(document.activeElement) === place.doc) document.activeElement.blur();
  hold(null);
  moveTo(null);
}

/** At the held relation, or else in the document last gone to, or the topmost on screen. */
export function readingPlace() {
  const found = current();
  if (found) return { ...found, offset: anchorOf(found.relation) };
  return place ?? { doc: documents.find((doc) => isOnScreen(doc, 40)) ?? documents[0], offset: 0 };
}

/** To the next shown relation (`way` 1) or the previous one (-1). */
export function step(way) {
  if (!documents.length) return;
  const byDoubt = byId("order").value === "doubt";
  const keyOf = ({ doc, relation }) => [
    byDoubt ? (relation.rank ?? Infinity) : 0,
    doc.index,
    placeOf(relation),
    relation.number,
  ];
  const precedes = (a, b) => {
    const differing = a.findIndex((value, index) => value !== b[index]);
    return differing >= 0 && way * (b[differing] - a[differing]) > 0;
  };
  const nearest = (from) => {
    let best = null;
    for (const doc of documents.filter((each) => !(byDoubt && each.checked)))
      for (const relation of doc.relations) {
        const key = keyOf({ doc, relation });
        const isNearer = (!from || precedes(from, key)) && (!best || precedes(key, best.key));
        if (isNearer && isShown(doc, relation)) best = { doc, relation, key };
      }
    return best;
  };
  const here = byDoubt ? (current() ?? lastHeld) : readingPlace();
  const from = here && (here.relation ? keyOf(here) : [0, here.doc.index, here.offset, -1]);
  // One who has gone nowhere yet, as after setting a filter, is taken round to the other end.
  const best = nearest(from) ?? (place || byDoubt ? null : nearest(null));
  say(best ? "" : `There is no ${way > 0 ? "further" : "earlier"} relation.`);
  if (best) goTo(best);
}
