// The page's documents.

export const byId = (id) => document.getElementById(id);
export const { key: pageKey, editable, scheme, documents } = JSON.parse(byId("data").textContent);
export const PARTS = { connective: "Connective", arg1: "Arg1", arg2: "Arg2" };

const sections = document.querySelectorAll("main section");
documents.forEach((doc, index) => {
  // `number` tells a relation from the others through every change. `rank` outlives its score.
  const relations = doc.relations.map((r, number) => ({ ...r, number, rank: r.score }));
  doc.original = { relations, checked: doc.checked };
  Object.assign(doc, doc.original, { index, section: sections[index] });
});

/** Offsets count code points, as in Python, where a JavaScript string counts an emoji twice. */
export function characters(doc) {
  doc.characters ??= /[\ud800-\udfff]/.test(doc.text) ? Array.from(doc.text) : doc.text;
  return doc.characters;
}

export function slice(doc, start, end) {
  const part = characters(doc).slice(start, end);
  return typeof part === "string" ? part : part.join("");
}

export function quote(doc, spans) {
  const parts = spans.map(([start, end]) => slice(doc, start, end));
  return parts.join(" … ").replace(/\s+/g, " ");
}

export function documentAt(node) {
  const parent = node instanceof Element ? node : node?.parentElement;
  return documents[parent?.closest("main section")?.dataset.index];
}

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function say(message) {
  byId("message").textContent = message;
}
