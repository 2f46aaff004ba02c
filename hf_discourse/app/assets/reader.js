// What the app adds to the viewer: going from text to text, and checking a sample in order.

import { goTo } from "../../formats/pages/current.js";
import { byId, documents, say } from "../../formats/pages/data.js";
import { showUnfinished, toggleChecked } from "../../formats/pages/editor.js";
import { anchorOf } from "../../formats/pages/relations.js";
import { keyOf } from "../../formats/pages/viewer.js";
import { work } from "../../formats/pages/work.js";
import { flush, store } from "./store.js";

const [onlyDocument] = documents;

async function confirmPassage({ currentTarget }) {
  if (showUnfinished("Not checked")) return;
  if (!onlyDocument.checked) toggleChecked(onlyDocument);
  if (await flush()) location.assign(currentTarget.dataset.then);
}

function showChecked() {
  const [part, bar] = [byId("checked-so-far"), byId("checked-so-far").querySelector("progress")];
  bar.value = Number(part.dataset.others) + Number(onlyDocument.checked);
  part.firstChild.textContent = `${bar.value} of ${bar.max} checked`;
}

/** A concordance's link ends in the relation's place and type. */
function goToLinked() {
  const [place, type] = location.hash.slice(1).split("-");
  const there = onlyDocument.relations.filter((each) => place && anchorOf(each) === Number(place));
  const relation = there.find((each) => each.type === type) ?? there[0];
  if (relation) goTo({ doc: onlyDocument, relation });
}

byId("frame").addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]");
  if (!link || !store.isUnsaved() || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  await flush();
  location.assign(link.href);
});
document.addEventListener("keydown", (event) => {
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
  if (!isPlain || event.defaultPrevented || event.target.matches("select, [type=search]")) return;
  const controls = [...document.querySelectorAll("#place [data-key]")];
  controls.find((control) => control.dataset.key === keyOf(event))?.click();
});
if (byId("confirm")) {
  byId("confirm").addEventListener("click", confirmPassage);
  work.addEventListener("change", showChecked);
}
// The work is put in place a moment after the page starts.
setTimeout(() => {
  say("");
  goToLinked();
});
