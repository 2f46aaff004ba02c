// Changes to the documents: undoing them, keeping them over a reload, and saving them.

import { documents, element, recall, remember, say } from "./data.js";
import { inTextOrder } from "./relations.js";

const PAGE_KEYS = new Set(["number", "rank", "at", "spare", "unedited", "unattached"]);
export const steps = { done: [], undone: [] };
export const work = new EventTarget();
let unsaved = false;

export const isUnsaved = () => unsaved;
const stateOf = ({ relations, checked }) => ({ relations, checked });
export const isChanged = ({ relations, checked, original }) =>
  checked !== original.checked ||
  (relations !== original.relations &&
    JSON.stringify(relations) !== JSON.stringify(original.relations));

/** Only what differs is stored: an untouched relation is its number. */
function packed(doc) {
  if (!isChanged(doc)) return null;
  const relations = doc.relations.map((r) =>
    r === doc.original.relations[r.number] ? r.number : r,
  );
  return { relations, checked: doc.checked };
}

export function restoreWork() {
  const touched = documents.filter((doc) => {
    const kept = recall(doc.index);
    if (JSON.stringify(kept) === JSON.stringify(packed(doc))) return false;
    const unpack = (r) => (typeof r === "number" ? doc.original.relations[r] : r);
    Object.assign(doc, kept ? { ...kept, relations: kept.relations.map(unpack) } : doc.original);
    return true;
  });
  unsaved = Boolean(recall("unsaved"));
  if (touched.length) steps.done.length = steps.undone.length = 0;
  work.dispatchEvent(new CustomEvent("change", { detail: touched }));
  return touched;
}

/** Returns the changes that would take it back. */
function apply(changes) {
  const reverse = changes.map(([doc]) => [doc, stateOf(doc)]);
  for (const [doc, state] of changes) Object.assign(doc, state);
  unsaved = Boolean(recall("saved")) || documents.some(isChanged);
  const kept = changes.map(([doc]) => remember(doc.index, packed(doc)));
  const safe = remember("unsaved", unsaved) && kept.every(Boolean);
  say(safe ? "" : "This browser cannot keep your work over a reload, so save often.");
  work.dispatchEvent(new CustomEvent("change", { detail: changes.map(([doc]) => doc) }));
  return reverse;
}

/** One step that can be undone, as pairs of a document and its new `relations` or `checked`. */
export function change(...changes) {
  steps.undone.length = 0;
  steps.done.push(changes.map(([doc]) => [doc, stateOf(doc)]));
  apply(changes);
}

/** Moves the last step from one list to the other. Returns a relation that it brought back. */
export function replay(from, to) {
  const changes = from.pop();
  if (!changes) return null;
  const [doc] = changes[0];
  const before = new Set(doc.relations);
  to.push(apply(changes));
  return { doc, relation: doc.relations.find((relation) => !before.has(relation)) };
}

function recordOf(doc) {
  const ordered = isChanged(doc) ? inTextOrder(doc.relations) : doc.relations;
  const plain = (relation) =>
    Object.fromEntries(Object.entries(relation).filter(([key]) => !PAGE_KEYS.has(key)));
  const unattached = ordered.filter((r) => r.unattached).map(plain);
  const rest = JSON.stringify({
    text: doc.text,
    relations: ordered.filter((r) => !r.unattached).map(plain),
    unattached: unattached.length ? unattached : undefined,
    checked: doc.checked || undefined,
  });
  // Valid inside JSON strings, but many line readers break at them.
  const spelt = (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${doc.fixed.slice(0, -1)},${rest.slice(1)}\n`.replace(/[\x85\u2028\u2029]/g, spelt);
}

export function download() {
  const file = new Blob(documents.map(recordOf), { type: "application/x-ndjson" });
  element("a", { href: URL.createObjectURL(file), download: "corrected.jsonl" }).click();
  unsaved = false;
  remember("unsaved", false);
  remember("saved", true);
  work.dispatchEvent(new CustomEvent("change", { detail: [] }));
}
