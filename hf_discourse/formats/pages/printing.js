// On paper nothing can be pointed at, so each text is followed by a table of its relations.

import { byId, documents, element, quote } from "./data.js";
import { refresh, textOf } from "./drawing.js";
import { isShown } from "./filters.js";
import { fullSenses, inTextOrder, typeOf } from "./relations.js";

const COLUMN_SHARES = {
  "No.": 5,
  Type: 10,
  Sense: 15,
  Connective: 12,
  Arg1: 23,
  Arg2: 23,
  Confidence: 12,
};

function tableOf(doc) {
  const cell = (...content) => element("td", {}, ...content);
  const quoted = (spans) => element("td", { dir: textOf(doc).dir }, quote(doc, spans));
  const breakable = (text) => text.split(/(?<=\.)/).flatMap((level) => [level, element("wbr")]);
  const body = element("tbody");
  inTextOrder(doc.relations).forEach((r, index) => {
    const cells = [
      cell(index + 1),
      cell(typeOf(r)),
      cell(...breakable(fullSenses(r).join("; "))),
      quoted(r.connective),
      r.unattached ? cell("(not in the text)") : quoted(r.arg1),
      quoted(r.arg2),
      cell(r.edited ? "edited" : (r.score?.toFixed(2) ?? "")),
    ];
    if (isShown(doc, r)) body.append(element("tr", {}, ...cells));
  });
  const titles = Object.entries(COLUMN_SHARES).map(([title, share]) => {
    const heading = element("th", {}, title);
    heading.style.width = `${share}%`;
    return heading;
  });
  const head = element("thead", {}, element("tr", {}, ...titles));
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
