// On paper nothing can be pointed at, so each text is followed by a table of its relations.

import { byId, documents, element, quote } from "./data.js";
import { refresh } from "./drawing.js";
import { isShown } from "./filters.js";
import { fullSenses, inTextOrder, typeOf } from "./relations.js";

const PRINTED_COLUMNS = ["No.", "Type", "Sense", "Connective", "Arg1", "Arg2", "Confidence"];

function tableOf(doc) {
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const body = element("tbody");
  inTextOrder(doc.relations).forEach((r, index) => {
    const cells = [
      index + 1,
      typeOf(r),
      fullSenses(r).join("; ").replaceAll(".", ".\u200b"),
      quote(doc, r.connective),
      r.unattached ? "(not in the text)" : quote(doc, r.arg1),
      quote(doc, r.arg2),
      r.edited ? "edited" : (r.score?.toFixed(2) ?? ""),
    ];
    if (isShown(doc, r)) body.append(row("td", cells));
  });
  const head = element("thead", {}, row("th", PRINTED_COLUMNS));
  return element("table", { className: "printed", hidden: !body.firstChild }, head, body);
}

function removeTables() {
  for (const table of document.querySelectorAll(".printed")) table.remove();
}

function addTables() {
  removeTables();
  for (const doc of documents) {
    refresh(doc);
    doc.section.append(tableOf(doc));
  }
  const tally = `${byId("shown").textContent} of ${byId("total").textContent} relations`;
  byId("printed-note").textContent = `${tally}. A question mark is a confidence under 0.5.`;
}

export function setUpPrinting() {
  addEventListener("beforeprint", addTables);
  addEventListener("afterprint", removeTables);
  matchMedia("print").addEventListener("change", ({ matches }) => matches && addTables());
}
