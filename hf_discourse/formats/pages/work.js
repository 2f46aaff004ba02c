// Changes to the documents: undoing them, and handing them to the store.

import { byId, documents, say } from "./data.js";
import { isChanged } from "./records.js";
import { store } from "./store.js";

// A step lists what takes each of its documents back: the relations to `drop` and to `put`.
export const steps = { done: [], undone: [] };
export const work = new EventTarget();
let offered = [];

const announce = (changed) => work.dispatchEvent(new CustomEvent("change", { detail: changed }));
const stateOf = ({ relations, checked }) => ({ relations, checked });

/** A failure stays on screen. */
async function attempt(action) {
  try {
    return await action();
  } catch (error) {
    byId("trouble").textContent = error.message;
  }
}

/** Makes the changes, and records the step that takes them back. */
function apply(changes, record) {
  const lacking = (some, others) => {
    const known = new Set(others);
    return some.filter((relation) => !known.has(relation));
  };
  const step = changes.map(([doc, state]) => {
    const { relations, checked } = doc;
    Object.assign(doc, state);
    const drop = lacking(doc.relations, relations).map((relation) => relation.number);
    return { index: doc.index, drop, put: lacking(relations, doc.relations), checked };
  });
  record.push(step);
  const changed = changes.map(([doc]) => doc);
  say("");
  attempt(() => store.keep(changed, steps));
  announce(changed);
}

/** One step that can be undone, as pairs of a document and its new `relations` or `checked`. */
export function change(...changes) {
  steps.undone.length = 0;
  apply(changes, steps.done);
}

/** Moves the last step from one list to the other. Returns a relation that it brought back. */
export function replay(from, to) {
  const step = from.pop();
  if (!step) return null;
  const changes = step.map(({ index, drop, put, checked }) => {
    const kept = documents[index].relations.filter(({ number }) => !drop.includes(number));
    const relations = [...kept, ...put].sort((a, b) => a.number - b.number);
    return [documents[index], { relations, checked }];
  });
  apply(changes, to);
  return { doc: changes[0][0], relation: step[0].put[0] };
}

/** Returns what to tell the reader, or nothing if it failed. */
export async function saveWork() {
  const outcome = await attempt(() => store.save());
  announce([]);
  return outcome;
}

async function restoreWork() {
  const { states, offers, history } = await store.load();
  for (const [doc, state] of states) Object.assign(doc, stateOf(state));
  if (states.length || !(steps.done.length || steps.undone.length))
    Object.assign(steps, history ?? { done: [], undone: [] });
  offered = offers;
  byId("offer").hidden = !offers.length;
  const names = offers.slice(0, 3).map(([doc]) => doc.name);
  if (offers.length > 3) names.push(`${offers.length - 3} more`);
  byId("offered").textContent = new Intl.ListFormat("en-GB").format(names);
  announce(states.map(([doc]) => doc));
}

function answerOffer(taken) {
  if (taken) change(...offered.map(([doc, state]) => [doc, stateOf(state)]));
  byId("offer").hidden = true;
  attempt(() => store.closeOffers());
}

export async function setUpWork() {
  byId("take").addEventListener("click", () => answerOffer(true));
  byId("refuse").addEventListener("click", () => answerOffer(false));
  store.watch(() => attempt(restoreWork));
  await attempt(restoreWork);
  if (documents.some(isChanged)) say("Your earlier changes are restored.");
}
