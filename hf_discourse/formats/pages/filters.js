// Which relations are shown.

import { byId, documents, element, pageKey, quote, scheme } from "./data.js";
import { recall, remember } from "./memory.js";
import { level1Of, meaningOf, NO_SENSE, NO_TYPE, sensesOf, typeOf } from "./relations.js";

const FIELDS = { query: "", least: "0", most: "1", order: "text" };
const ALL = {
  type: [...scheme.types, NO_TYPE],
  sense: [...scheme.level1, ...scheme.level2, NO_SENSE],
};
const hidden = { type: new Set(), sense: new Set() };
const rows = [];
const foldedConnectives = new WeakMap();
let wanted = {};

/** Writers leave out the hamza and the vowel signs, and keyboards differ in their ya and kaf. */
function foldArabic(text) {
  const bare = text.normalize("NFD").replace(/[\u0640\u064b-\u065f]|\u0670/g, "");
  return bare.replace(/ٱ/g, "ا").replace(/[ىی]/g, "ي").replace(/ک/g, "ك");
}

/** Whole words between spaces. Turkish pairs I with ı and İ with i, so all four become i. */
function foldWords(phrase) {
  const lower = foldArabic(phrase).normalize("NFC").replace(/[Iİı]/g, "i").toLowerCase();
  const apart = lower.replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu, " $& ");
  return ` ${(apart.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join(" ")} `;
}

function passesFields(doc, relation) {
  const score = relation.score ?? 1;
  if (score < wanted.least || score > wanted.most) return false;
  if (!wanted.words.trim()) return true;
  if (!foldedConnectives.has(relation))
    foldedConnectives.set(relation, foldWords(quote(doc, relation.connective)));
  return foldedConnectives.get(relation).includes(wanted.words);
}

const hasShownSense = (relation) => sensesOf(relation).some((sense) => !hidden.sense.has(sense));

export function isShown(doc, relation) {
  const ticked = !hidden.type.has(typeOf(relation)) && hasShownSense(relation);
  return ticked && passesFields(doc, relation);
}

/** A box counts what ticking it would show, under the other filters. */
export function countShown() {
  // Counted by a type or by all of a relation's senses, so that no box counts a relation twice.
  const [present, counts] = [new Set(), new Map()];
  const count = (names) => counts.set(names, (counts.get(names) ?? 0) + 1);
  let [shown, total, scored] = [0, 0, false];
  for (const doc of documents) {
    let own = 0;
    for (const relation of doc.relations) {
      const [type, senses] = [typeOf(relation), sensesOf(relation)];
      for (const name of [type, ...senses]) present.add(name);
      scored ||= relation.rank !== null;
      if (!passesFields(doc, relation)) continue;
      const [byType, bySense] = [!hidden.type.has(type), hasShownSense(relation)];
      if (bySense) count(type);
      if (byType) count(senses.join());
      if (byType && bySense) own++;
    }
    const tally = `${doc.checked ? "✓ " : ""}${own}`;
    if (doc.link.dataset.count !== tally) doc.link.dataset.count = tally;
    shown += own;
    total += doc.relations.length;
  }
  for (const { row, box, number, facet, members } of rows) {
    const held = members.filter((name) => present.has(name));
    const ticked = held.filter((name) => !hidden[facet].has(name));
    row.hidden = !held.length;
    box.checked = ticked.length > 0;
    box.indeterminate = box.checked && ticked.length < held.length;
    const counted = box.checked ? ticked : held;
    const found = [...counts].filter(([names]) =>
      names.split(",").some((n) => counted.includes(n)),
    );
    number.textContent = found.reduce((sum, [, tally]) => sum + tally, 0);
  }
  byId("shown").textContent = shown;
  byId("total").textContent = total;
  byId("confidence").hidden = !scored;
}

function readFields() {
  const number = (id, otherwise) => (byId(id).value === "" ? otherwise : Number(byId(id).value));
  const [least, most] = [number("least", 0), number("most", 1)];
  wanted = { words: foldWords(byId("query").value), least, most: most < 1 ? most : Infinity };
}

function suggestConnectives() {
  const spellings = new Map();
  for (const doc of documents)
    for (const { connective } of doc.relations) {
      const text = quote(doc, connective);
      if (text && spellings.size < 500 && text === text.toLowerCase()) spellings.set(text, text);
    }
  byId("connectives").replaceChildren(...[...spellings.keys()].sort().map((t) => new Option(t)));
}

export function setUpFilters(onChange) {
  const changed = () => {
    const fields = Object.keys(FIELDS).map((id) => [id, byId(id).value]);
    const kept = { type: [...hidden.type], sense: [...hidden.sense] };
    remember(`filters:${pageKey}`, { ...Object.fromEntries(fields), ...kept });
    readFields();
    countShown();
    onChange();
  };
  const fill = (kept) => {
    for (const [id, usual] of Object.entries(FIELDS)) byId(id).value = kept[id] ?? usual;
    for (const facet of Object.keys(ALL)) hidden[facet] = new Set(kept[facet]);
  };
  const showOnly = (facet, members, text, name) => {
    const button = element("button", { type: "button", className: text, ariaLabel: name }, text);
    button.addEventListener("click", () => {
      hidden[facet] = new Set(ALL[facet].filter((other) => !members.includes(other)));
      changed();
    });
    return button;
  };
  const addRow = (facet, name) => {
    const members = ALL[facet].filter((other) => other === name || level1Of(other) === name);
    const box = element("input", { type: "checkbox", name: facet, value: name });
    box.addEventListener("change", () => {
      for (const member of members) hidden[facet][box.checked ? "delete" : "add"](member);
      changed();
    });
    const number = element("b");
    const label = element("label", { title: meaningOf(name) }, box, name.split(".").at(-1), number);
    const only = showOnly(facet, members, "only", `Only ${name}`);
    const row = element("div", { className: name.includes(".") ? "level2" : "" }, label, only);
    if (facet === "sense") row.dataset.sense = level1Of(name);
    byId(`${facet}s`).append(row);
    rows.push({ row, box, number, facet, members });
  };
  for (const [facet, names] of Object.entries(ALL))
    byId(`${facet}s`).firstChild.append(showOnly(facet, names, "all", `All ${facet}s`));
  for (const name of ALL.type) addRow("type", name);
  for (const name of [...[...scheme.level1, ...scheme.level2].sort(), NO_SENSE])
    addRow("sense", name);
  document.querySelectorAll("nav a").forEach((link, index) => {
    documents[index].link = link;
  });
  for (const id of Object.keys(FIELDS)) byId(id).addEventListener("input", changed);
  byId("query").addEventListener("focus", suggestConnectives, { once: true });
  byId("reset").addEventListener("click", () => {
    fill({ order: byId("order").value });
    changed();
  });
  fill(recall(`filters:${pageKey}`) ?? {});
  readFields();
}
