// The controls that correct a relation.

import { current, goTo, hold, holding, isOnScreen, readingPlace, visit } from "./current.js";
import { byId, documentAt, documents, element, PARTS, say, scheme } from "./data.js";
import { handlesOf } from "./drawing.js";
import { setUpList, showValue } from "./lists.js";
import { isChanged } from "./records.js";
import { contentOf, fullSenses, level1Of, meaningOf, problemOf } from "./relations.js";
import { selectedSpan } from "./selection.js";
import { store } from "./store.js";
import { change, replay, saveWork, steps, work } from "./work.js";

// A tap on a button can clear the selection before the button hears of it.
let spanAtPress = null;

function takeSpan() {
  const span = selectedSpan() ?? spanAtPress;
  spanAtPress = null;
  return span && isOnScreen(span.doc) ? span : null;
}

/** A relation that is changed back to what the parser gave has its score again. */
function amend(fields) {
  const { doc, relation } = current();
  const unedited = relation.edited ? relation.unedited : relation;
  const marks = { score: null, connective_score: null, edited: true, unedited };
  let amended = { ...relation, ...fields, ...marks };
  if (contentOf(amended) === contentOf(relation)) return;
  if (`${fullSenses(amended)}` !== `${fullSenses(relation)}`) amended.source_senses = undefined;
  if (unedited && contentOf(amended) === contentOf(unedited)) amended = unedited;
  change([doc, { relations: doc.relations.map((r) => (r === relation ? amended : r)) }]);
  if (document.activeElement === document.body)
    handlesOf(doc, amended)[0].focus({ preventScroll: true });
}

/** What a type cannot have is put aside, and returns with a type that can. */
function setType(type) {
  const { relation } = current();
  const { connective, arg1, unattached, senses, level3 } = relation;
  const spare = {
    ...relation.spare,
    signal: connective.length ? { connective, unattached } : relation.spare?.signal,
    sense: senses.length ? { senses, level3 } : relation.spare?.sense,
  };
  const sense = scheme.senseless.includes(type) ? { senses: [], level3: null } : spare.sense;
  const signalled = scheme.signalled.includes(type);
  const signal = signalled ? spare.signal : { connective: [], unattached: false };
  amend({ type, spare, ...sense, ...signal, ...(arg1.length && { unattached: false }) });
}

function setUnattached(unattached) {
  const { arg1, spare } = current().relation;
  if (unattached) amend({ unattached, arg1: [], spare: { ...spare, arg1 } });
  else amend({ unattached, arg1: spare?.arg1 ?? [] });
}

function setSenses() {
  const [top, middle, level3] = byId("sense").value.split(".");
  const first = middle ? `${top}.${middle}` : top;
  const others = [byId("second").value, ...current().relation.senses.slice(2)];
  amend({ senses: [...new Set([first, ...others])].filter(Boolean), level3: level3 ?? null });
}

function joined(spans) {
  const whole = [];
  for (const [start, end] of [...spans].sort((a, b) => a[0] - b[0])) {
    const last = whole.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else whole.push([start, end]);
  }
  return whole;
}

export function setPart(part, further) {
  const [found, span] = [current(), takeSpan()];
  if (!found) return say("Choose a relation first, or add one.");
  if (!span) return say(`Select the text of ${PARTS[part].replace("Con", "the con")} first.`);
  if (span.doc !== found.doc) return say("The selected text is in another document.");
  const edges = part === "connective" ? [span.start, span.end] : span.argument;
  const fields = { [part]: joined([...(further ? found.relation[part] : []), edges]) };
  if (part === "arg1" && found.relation.unattached) fields.unattached = false;
  if (part === "connective" && ![null, ...scheme.signalled].includes(found.relation.type))
    fields.type = "Explicit";
  getSelection().removeAllRanges();
  byId("further").checked = false;
  amend(fields);
}

/** The selected text is its connective. With none, it is an implicit relation. */
export function addRelation() {
  const span = takeSpan();
  const held = current()?.relation;
  // As on the second click of a double click.
  if (!span && held?.at !== undefined && !held.arg1.length && !held.arg2.length)
    return goTo(current());
  const { doc, offset } = span ? { doc: span.doc, offset: span.start } : readingPlace();
  const numbers = [...doc.original.relations, ...doc.relations].map((r) => r.number);
  const relation = {
    type: doc.layers.includes("sites") && !span ? "Implicit" : "Explicit",
    connective: span ? [[span.start, span.end]] : [],
    arg1: [],
    arg2: [],
    senses: [],
    score: null,
    level3: null,
    connective_score: null,
    edited: true,
    number: numbers.reduce((a, b) => Math.max(a, b), -1) + 1,
    rank: null,
    at: offset,
  };
  change([doc, { relations: [...doc.relations, relation] }]);
  unfold(true);
  goTo({ doc, relation });
}

export function deleteRelation() {
  const found = current();
  if (!found) return say("Choose a relation first.");
  change([found.doc, { relations: found.doc.relations.filter((r) => r !== found.relation) }]);
  hold(null);
  say(`Deleted a relation in ${found.doc.name}.`);
}

export function toggleChecked(doc) {
  change([doc, { checked: !doc.checked }]);
  say(`${doc.name} is ${doc.checked ? "marked as checked" : "no longer checked"}.`);
}

/** What is undone is always brought on screen. */
function retrace(from, to, verb) {
  const found = replay(from, to);
  if (!found) return;
  if (found.relation) return goTo(found);
  visit(found.doc);
  if (!isOnScreen(found.doc)) found.doc.section.scrollIntoView();
  say(`${verb} a change in ${found.doc.name}.`);
}

export const undo = () => retrace(steps.done, steps.undone, "Undid");
export const redo = () => retrace(steps.undone, steps.done, "Redid");

/** Goes to the first relation that cannot be saved, and says whether there is one. */
export function showUnfinished(outcome) {
  for (const doc of documents)
    for (const relation of doc.relations)
      if (problemOf(doc, relation)) {
        unfold(true);
        goTo({ doc, relation });
        say(`${outcome}: finish or delete this relation in ${doc.name}.`);
        return true;
      }
  return false;
}

export async function save() {
  if (showUnfinished("Not saved")) return;
  const outcome = await saveWork();
  const checked = documents.filter((doc) => doc.checked).length;
  if (outcome) say(`${outcome} Documents checked: ${checked} of ${documents.length}.`);
}

export function unfold(open) {
  byId("unfold").ariaExpanded = String(open);
  document.body.classList.toggle("correcting", open);
}

function showControls() {
  const relation = current()?.relation;
  byId("labels").disabled = byId("parts").disabled = !relation;
  showValue(byId("type"), relation?.type ?? "");
  showValue(byId("sense"), (relation && fullSenses(relation)[0]) ?? "");
  showValue(byId("second"), relation?.senses[1] ?? "");
  byId("sense").disabled = scheme.senseless.includes(relation?.type);
  byId("second").disabled = !relation?.senses.length;
  byId("unattached").checked = Boolean(relation?.unattached);
  byId("unattached").disabled = !relation?.connective.length;
  byId("undo").disabled = !steps.done.length;
  byId("redo").disabled = !steps.undone.length;
  byId("discard").disabled = !documents.some(isChanged);
  byId("save").classList.toggle("unsaved", store.isUnsaved());
  byId("save").title = store.isUnsaved() ? "There is unsaved work" : "";
}

/** An option starts with its level 2, so that typing `cau` finds Cause. */
function fillSenses(select, withLevel3) {
  select.append(new Option("none", ""));
  for (const top of scheme.level1) {
    const options = scheme.level2
      .filter((sense) => level1Of(sense) === top)
      .flatMap((sense) => {
        const ways = (withLevel3 && scheme.level3[sense]) || [];
        return [sense, ...ways.map((way) => `${sense}.${way}`)];
      })
      .map((sense) => new Option(sense.slice(top.length + 1), sense));
    select.append(element("optgroup", { label: top }, ...options, new Option(top, top)));
  }
}

export function setUpEditor() {
  const on = (id, event, action) => byId(id).addEventListener(event, action);
  byId("type").append(...scheme.types.map((type) => new Option(type)));
  fillSenses(byId("sense"), true);
  fillSenses(byId("second"), false);
  for (const option of byId("labels").querySelectorAll("option"))
    option.title = meaningOf(option.value);
  setUpList(byId("type"), setType);
  setUpList(byId("sense"), setSenses);
  setUpList(byId("second"), setSenses);
  on("unattached", "change", ({ target }) => setUnattached(target.checked));
  for (const part of Object.keys(PARTS))
    on(`set-${part}`, "click", (event) => setPart(part, event.shiftKey || byId("further").checked));
  const actions = { add: addRelation, delete: deleteRelation, undo, redo, save };
  for (const [id, action] of Object.entries(actions)) on(id, "click", action);
  on("unfold", "click", () => unfold(byId("unfold").ariaExpanded !== "true"));
  on("discard", "click", () => {
    if (confirm("Discard all your changes on this page?"))
      change(...documents.filter(isChanged).map((doc) => [doc, doc.original]));
  });
  document.addEventListener("pointerdown", ({ target }) => {
    spanAtPress = target.closest("footer") ? (selectedSpan() ?? spanAtPress) : null;
  });
  document.querySelector("main").addEventListener("change", ({ target }) => {
    toggleChecked(documentAt(target));
  });
  holding.addEventListener("change", () => {
    spanAtPress = null;
    showControls();
  });
  work.addEventListener("change", showControls);
  addEventListener("beforeunload", (event) => {
    if (store.isUnsaved()) event.preventDefault();
  });
}
