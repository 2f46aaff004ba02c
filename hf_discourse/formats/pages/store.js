// Where work is kept and saved: here, in the browser's storage and a downloaded file.
// The rest of the page knows only `store`, and waits for its answers, so a server can stand in.

import { documents, element, pageKey } from "./data.js";
import { recall, remember, rememberedNames } from "./memory.js";
import { fingerprintOf, recordOf } from "./records.js";

const HISTORY = `history:${pageKey}`;
const MOST_STEPS = 200;
// A draft is the work on one document. Its `versions` are the fingerprints of the state that it
// began with and of each save, and a page that holds any of those takes it up.
const drafts = new Map();

const writeDraft = (doc, draft) => remember(`draft:${doc.key}:${draft.versions[0]}`, draft);
const isSaved = (draft) => fingerprintOf(draft) === draft.versions.at(-1);
const latest = (some) => some.sort((a, b) => b.written - a.written)[0];

function updateDraft(doc, fields) {
  const old = drafts.get(doc) ?? { versions: [fingerprintOf(doc.original)], written: 0 };
  const written = Math.max(Date.now(), old.written + 1);
  const { relations, checked } = doc;
  drafts.set(doc, { ...old, relations, checked, written, changed: written, ...fields });
  return writeDraft(doc, drafts.get(doc));
}

/** Each document that has drafts, with those of its own version and those of others. */
function* storedDrafts() {
  const names = new Map();
  for (const name of rememberedNames()) {
    const [kind, key] = name.split(":");
    if (kind === "draft") names.set(key, [...(names.get(key) ?? []), name]);
  }
  for (const doc of documents.filter(({ key }) => names.has(key))) {
    const all = names.get(doc.key).map(recall).filter(Boolean);
    const version = fingerprintOf(doc.original);
    const own = all.filter((draft) => draft.versions.includes(version));
    const isOffered = (draft) => !(isSaved(draft) || draft.answered?.includes(version));
    yield { doc, own, others: all.filter((draft) => !own.includes(draft) && isOffered(draft)) };
  }
}

/** A browser renames a download whose name is taken, and does not tell the page. */
function downloadName() {
  const last = recall("downloaded");
  const time = Math.max(Date.now(), last + 1000);
  if (remember("downloaded", time) && !last) return "corrected.jsonl";
  const local = new Date(time - 60000 * new Date(time).getTimezoneOffset()).toISOString();
  return `corrected-${local.slice(0, 19).replace("T", "-").replaceAll(":", "")}.jsonl`;
}

export const store = {
  /**
   * `states` are pairs of a document and its kept `relations` and `checked`. `offers` are the same,
   * for unsaved work on another version of a document. `history` is as it was given to `keep`.
   */
  load() {
    const [states, offers] = [[], []];
    for (const { doc, own, others } of storedDrafts()) {
      const draft = latest([drafts.get(doc), ...own].filter(Boolean));
      if (draft && draft.changed !== drafts.get(doc)?.changed) states.push([doc, draft]);
      if (draft) drafts.set(doc, draft);
      if (others.length) offers.push([doc, latest(others)]);
    }
    const { stamps, ...history } = recall(HISTORY) ?? {};
    const holds = stamps?.every(([index, time]) => drafts.get(documents[index])?.changed === time);
    return { states, offers, history: holds ? history : null };
  },

  /** After every change, with the documents that it touched. Throws what to tell the reader. */
  keep(changed, history) {
    remember(HISTORY, null); // the work has first claim on the room
    const kept = changed.map((doc) => updateDraft(doc));
    const [done, undone] = [history.done, history.undone].map((list) => list.slice(-MOST_STEPS));
    const stamps = [...drafts].map(([doc, draft]) => [doc.index, draft.changed]);
    remember(HISTORY, { done, undone, stamps });
    if (!kept.every(Boolean))
      throw new Error("This browser cannot keep your work over a reload, so save often.");
  },

  /** The offers were taken or refused, and are not made again. */
  closeOffers() {
    for (const { doc, others } of storedDrafts())
      for (const draft of others) {
        const answered = [...(draft.answered ?? []), fingerprintOf(doc.original)];
        writeDraft(doc, { ...draft, answered });
      }
  },

  /** Returns what to tell the reader. */
  save() {
    const file = new Blob(documents.map(recordOf), { type: "application/x-ndjson" });
    const name = downloadName();
    element("a", { href: URL.createObjectURL(file), download: name }).click();
    for (const [doc, draft] of drafts) {
      const versions = [...draft.versions, fingerprintOf(draft)];
      if (!isSaved(draft)) updateDraft(doc, { versions, changed: draft.changed });
    }
    return name === "corrected.jsonl"
      ? `Downloaded ${name}, or a numbered copy if you had one already.`
      : `Downloaded ${name}, which is your newest save.`;
  },

  isUnsaved: () => ![...drafts.values()].every(isSaved),

  /** Calls back when the work may have changed elsewhere, as in another tab. */
  watch: (callback) => addEventListener("storage", callback),
};
