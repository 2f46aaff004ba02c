// The relation that is held, and stepping from it to the next.

import { byId, documentAt, documents, say } from "./data.js";
import { handlesOf, light, refresh } from "./drawing.js";
import { isShown } from "./filters.js";
import { anchorOf, describe, placeOf, problemOf } from "./relations.js";

export const holding = new EventTarget();
const HINT = byId("details").textContent;
let held = null;
let lastPlace = null;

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
}

export function hold(found) {
  held = found && { doc: found.doc, number: found.relation.number };
  lastPlace = found ?? lastPlace;
  display(found);
  holding.dispatchEvent(new Event("change"));
}

export function goTo(found) {
  refresh(found.doc);
  hold(found);
  getSelection().removeAllRanges();
  const [handle] = handlesOf(found.doc, found.relation);
  handle.focus({ preventScroll: true });
  handle.scrollIntoView({ block: "center" });
}

export function startAfresh() {
  lastPlace = null;
}

/** Where the reader is: at the held relation, or else in the focused or topmost document. */
export function readingPlace() {
  const found = current();
  if (found) return { doc: found.doc, offset: anchorOf(found.relation) };
  const top = document.querySelector("header").getBoundingClientRect().bottom;
  const inView = (doc) => {
    const box = doc?.section.getBoundingClientRect();
    return box?.bottom > top + 40 && box.top < innerHeight;
  };
  const last = inView(lastPlace?.doc) && lastPlace;
  const focused = documentAt(document.activeElement);
  const doc = focused ?? (last ? last.doc : (documents.find(inView) ?? documents[0]));
  return { doc, offset: last?.doc === doc ? anchorOf(last.relation) : 0 };
}

/** To the next shown relation (`way` 1) or the previous one (-1). */
export function step(way) {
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
  const from = lastPlace && keyOf(current() ?? lastPlace);
  let best = null;
  for (const doc of documents.filter((each) => !(byDoubt && each.checked)))
    for (const relation of doc.relations) {
      const key = keyOf({ doc, relation });
      const isNearer = (!from || precedes(from, key)) && (!best || precedes(key, best.key));
      if (isNearer && isShown(doc, relation)) best = { doc, relation, key };
    }
  say(best ? "" : `There is no ${way > 0 ? "further" : "earlier"} relation.`);
  if (best) goTo(best);
}
