// Tables that sort, and links that open the folded list that they lead to.

const collator = new Intl.Collator(undefined, { numeric: true, ignorePunctuation: true });

/** A heading with a `data-key` names the attribute in which each line has its key. */
function sortKey(line, heading) {
  const cell = (line.rows?.[0] ?? line).cells[heading.cellIndex];
  const text = (line.dataset[heading.dataset.key] ?? cell.textContent).trim();
  if (text === "" || text === "–") return null;
  const figure = /^[*< ]*([-+]?[\d,]*\.?\d+)(?: to .*)?$/.exec(text);
  return figure ? Number(figure[1].replaceAll(",", "")) : text;
}

/** Figures come before words, and empty cells last whichever the way. */
function compareKeys(a, b, way) {
  if (a === null || b === null) return (a === null) - (b === null);
  if (typeof a !== typeof b) return typeof a === "number" ? -1 : 1;
  return way * (typeof a === "number" ? a - b : collator.compare(a, b));
}

function sortBy(heading) {
  const table = heading.closest("table");
  const way = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = way > 0 ? "ascending" : "descending";
  // In a table of lines, each body holds the rows of one line.
  const parent = table.matches(".lines") ? table : table.tBodies[0];
  const lines = [...(parent === table ? table.tBodies : parent.rows)];
  const keyed = lines.map((line) => ({ line, key: sortKey(line, heading) }));
  keyed.sort((a, b) => compareKeys(a.key, b.key, way));
  for (const { line } of keyed) parent.append(line);
}

for (const heading of document.querySelectorAll(".sortable th")) {
  const button = Object.assign(document.createElement("button"), { type: "button" });
  button.append(...heading.childNodes);
  button.addEventListener("click", () => sortBy(heading));
  heading.append(button);
}

function openTarget(hash) {
  const target = document.getElementById(hash.slice(1));
  for (let fold = target; fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

document.addEventListener("click", ({ target }) => openTarget(target.closest("a")?.hash ?? ""));
openTarget(location.hash);
