// Stands in for the static pages' store: every change goes to the study's folder at once.
// A page of the app holds one document.

import { byId, documents, say } from "../../formats/pages/data.js";
import { isChanged, recordOf } from "../../formats/pages/records.js";
import { problemOf } from "../../formats/pages/relations.js";
import { ask } from "./requests.js";

const MOST_STEPS = 200;
const TAB = crypto.getRandomValues(new Uint32Array(2)).join("-");
const CONFLICT =
  "Your last change is not saved: this text was changed in another tab, and now shows that version.";
const [openDocument] = documents;
let { address: workAddress, ...onDisk } = JSON.parse(byId("kept").textContent);
let shownRevision;
let unsent = null;
let sending = null;
let retrying;
let failure = "";
/** This tab's work, while it is offered beside another tab's. */
let overruled = null;
let onOutsideChange;

function showOutcome() {
  byId("trouble").textContent = overruled ? CONFLICT : failure;
  const settled = onDisk.isOwn ? "Saved" : "";
  byId("saved").textContent = overruled || failure ? "Not saved" : unsent ? "Saving" : settled;
  byId("saved").classList.toggle("problem", Boolean(overruled || failure));
}

/** In the record, a relation that is not finished is as it was before, or left out. */
function snapshot(history) {
  const { relations, checked } = openDocument;
  const faulty = relations.filter((relation) => problemOf(openDocument, relation));
  const finished = relations.map((r) => (faulty.includes(r) ? r.unedited : r)).filter(Boolean);
  const whole = { ...openDocument, relations: finished, checked: checked && !faulty.length };
  const { text, meta, ...record } = JSON.parse(recordOf(whole));
  return {
    record,
    state: { relations, checked },
    history: { done: history.done.slice(-MOST_STEPS), undone: history.undone.slice(-MOST_STEPS) },
    changed: isChanged(openDocument),
    unfinished: faulty.length > 0,
  };
}

async function sendNewest() {
  const sent = unsent;
  try {
    const content = { ...sent, revision: shownRevision, tab: TAB };
    shownRevision = (await ask("PUT", workAddress, content)).revision;
    onDisk = { revision: shownRevision, isOwn: true };
    if (unsent === sent) unsent = null;
  } catch (error) {
    if (error.status !== 409) throw error;
    onDisk = await ask("GET", workAddress);
    [overruled, unsent] = [unsent.state, null];
    say("");
    await onOutsideChange();
  }
  failure = "";
}

async function sendAll() {
  try {
    while (unsent) await sendNewest();
  } catch (error) {
    failure = `Not saved: ${error.message}. It is tried again for as long as this tab is open.`;
    clearTimeout(retrying);
    retrying = setTimeout(flush, 1500);
  }
}

/** One request at a time, so that they arrive in order. Says whether everything is on disk. */
export async function flush() {
  sending ??= sendAll().finally(() => {
    sending = null;
    showOutcome();
  });
  await sending;
  return !store.isUnsaved();
}

async function lookForOutsideChange() {
  const before = shownRevision;
  const found = await ask("GET", workAddress).catch(() => null);
  if (!found || unsent || shownRevision !== before || found.revision === before) return;
  onDisk = found;
  await onOutsideChange();
  showOutcome();
}

export const store = {
  load() {
    const isNew = shownRevision !== undefined;
    const state = onDisk.state ?? (isNew ? openDocument.original : null);
    shownRevision = onDisk.revision;
    return {
      states: state ? [[openDocument, state]] : [],
      offers: overruled ? [[openDocument, overruled]] : [],
      history: onDisk.history,
    };
  },

  keep(_, history) {
    unsent = snapshot(history);
    showOutcome();
    flush();
  },

  closeOffers() {
    overruled = null;
    showOutcome();
  },

  save: async () => ((await flush()) ? "Every change is saved as you make it." : null),

  isUnsaved: () => Boolean(unsent || overruled),

  watch(callback) {
    onOutsideChange = callback;
    addEventListener("focus", lookForOutsideChange);
  },
};
