// What can be said of one relation.

import { PARTS, quote, scheme } from "./data.js";

export const NO_TYPE = "No type";
export const NO_SENSE = "No sense";
const DOUBTFUL = 0.5;

export const typeOf = (relation) => relation.type ?? NO_TYPE;
export const senseOf = (relation) => relation.senses[0] ?? NO_SENSE;
export const sensesOf = (relation) => (relation.senses.length ? relation.senses : [NO_SENSE]);
export const level1Of = (sense) => sense.split(".")[0];
export const isDoubtful = (relation) => (relation.score ?? 1) < DOUBTFUL;
export const spansOf = (relation) => [...relation.connective, ...relation.arg1, ...relation.arg2];
export const overlap = (first, second) =>
  first.some(([a, b]) => second.some(([c, d]) => a < d && c < b));

export function anchorOf(relation) {
  return (relation.connective[0] ?? relation.arg2[0] ?? relation.arg1[0] ?? [relation.at ?? 0])[0];
}

/** A sample's passage has context on either side, whose relations belong to other passages. */
export const isContext = ({ passage }, place) =>
  Boolean(passage) && (place < passage[0] || place >= passage[1]);

/** At one place, a label stands before a connective. */
export const placeOf = (relation) => anchorOf(relation) + (relation.connective.length ? 0.5 : 0);

export function inTextOrder(relations) {
  return [...relations].sort((a, b) => placeOf(a) - placeOf(b) || a.number - b.number);
}

export const meaningOf = (label) => scheme.meanings[label.split(".").at(-1)] ?? "";

export function fullSenses(relation) {
  return relation.senses.map((sense, index) =>
    index === 0 && relation.level3 ? `${sense}.${relation.level3}` : sense,
  );
}

/** What a reader can change. It is the same for two relations that say the same. */
export function contentOf({ type, connective, arg1, arg2, senses, level3, unattached }) {
  return JSON.stringify([type, connective, arg1, arg2, senses, level3, Boolean(unattached)]);
}

export function describe(relation) {
  const facts = [typeOf(relation), ...fullSenses(relation)];
  if (relation.score !== null) facts.push(`confidence ${relation.score.toFixed(2)}`);
  if (isDoubtful(relation)) facts.push("doubtful");
  if (relation.unattached) facts.push("Arg1 is not in the text");
  if (relation.edited) facts.push("edited");
  return facts.join(" · ");
}

export function withPartsNamed(doc, relation) {
  const parts = Object.entries(PARTS).filter(([part]) => relation[part].length);
  const lines = parts.map(([part, name]) => `${name}: ${quote(doc, relation[part])}`);
  return [...lines, `${describe(relation)} (${doc.name})`].join("\n");
}

/** Why a relation cannot be saved. One that came with the page is taken as it is. */
export function problemOf(doc, relation) {
  if (!relation.edited) return null;
  const { type, connective, arg1, arg2, senses, unattached } = relation;
  if ((connective.length || arg2.length) && isContext(doc, anchorOf(relation))) {
    return `Its ${connective.length ? "connective" : "Arg2"} starts in the context, so delete it.`;
  }
  const has = (layer) => doc.layers.includes(layer);
  const signalled = type === null || scheme.signalled.includes(type);
  const needsArguments = has("arguments") || !signalled;
  const lacks = [
    has("types") && type === null && "a type",
    signalled && (has("connectives") || !arg2.length) && !connective.length && "a connective",
    needsArguments && !arg1.length && !unattached && "Arg1",
    needsArguments && !arg2.length && "Arg2",
    has("senses") && !scheme.senseless.includes(type) && !senses.length && "a sense",
  ].filter(Boolean);
  if (lacks.length) return `It needs ${new Intl.ListFormat("en-GB").format(lacks)}.`;
  if (overlap(arg1, arg2)) return "Arg1 and Arg2 overlap.";
  const content = (r) => JSON.stringify([r.type, r.connective, r.arg1, r.arg2, r.senses]);
  const isTwin = (other) =>
    other !== relation &&
    anchorOf(other) === anchorOf(relation) &&
    content(other) === content(relation);
  return doc.relations.some(isTwin) ? "Another relation is just the same." : null;
}
