// A document as it leaves the page: its record, and a fingerprint of what it says.

import { contentOf, inTextOrder } from "./relations.js";

const PAGE_KEYS = new Set(["number", "rank", "at", "spare", "unedited", "unattached"]);
const hashes = new WeakMap();

/** FNV-1a, in 64 bits. The browser's own hashes cannot be called without waiting. */
function hash(text) {
  let sum = 0xcbf29ce484222325n;
  for (const letter of text)
    sum = BigInt.asUintN(64, (sum ^ BigInt(letter.codePointAt(0))) * 0x100000001b3n);
  return sum.toString(36);
}

/** The same after the record is saved and put in a new page. */
export function fingerprintOf({ relations, checked }) {
  if (!hashes.has(relations)) {
    const contents = relations.map((r) => contentOf(r) + (r.edited ? "edited" : r.score));
    hashes.set(relations, hash(contents.sort().join()));
  }
  return hashes.get(relations) + (checked ? "+" : "");
}

export const isChanged = (doc) =>
  doc.checked !== doc.original.checked ||
  (doc.relations !== doc.original.relations && fingerprintOf(doc) !== fingerprintOf(doc.original));

/** One line of JSON Lines. */
export function recordOf(doc) {
  const ordered = isChanged(doc) ? inTextOrder(doc.relations) : doc.original.relations;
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
