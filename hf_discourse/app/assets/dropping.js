// Sending the files that are dropped on the page, or picked.

import { report } from "./actions.js";
import { ask } from "./requests.js";

const zone = document.getElementById("drop");
const AT_ONCE = 4;
// Office marks an open file with `~$`.
const isHidden = (name) => /(^|\/)(\.|~\$|Thumbs\.db$|desktop\.ini$)/.test(name);
const awaited = (start) => new Promise(start);

async function filesUnder(entry) {
  if (isHidden(entry.name)) return [];
  if (entry.isFile)
    return [[entry.fullPath.slice(1), await awaited((...ends) => entry.file(...ends))]];
  const [reader, entries] = [entry.createReader(), []];
  let some;
  do {
    some = await awaited((...ends) => reader.readEntries(...ends)); // a hundred at a time
    entries.push(...some);
  } while (some.length);
  return (await Promise.all(entries.map(filesUnder))).flat();
}

function showSending(verb, done, total) {
  const line = document.getElementById("sending");
  line.hidden = false;
  line.querySelector("span").textContent = `${verb} ${Math.min(done + 1, total)} of ${total}`;
  Object.assign(line.querySelector("progress"), { max: total, value: done });
}

/** `named` are pairs of a path and a file. One that cannot be sent stops no other. */
async function deliver(named) {
  if (!named.length) throw new Error("there are no files in that");
  const address = (await ask("POST", "/add")).location;
  const [waiting, failures] = [[...named], {}];
  const sendEach = async () => {
    while (waiting.length) {
      showSending("Taking file", named.length - waiting.length, named.length);
      const [name, file] = waiting.pop();
      await ask("PUT", `${address}/files?${new URLSearchParams({ name })}`, file).catch((error) => {
        failures[name] = error.status ? error.message : "could not be opened or sent";
      });
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, sendEach));
  for (let left = named.length; left; ) {
    showSending("Reading file", named.length - left, named.length);
    ({ left } = await ask("POST", `${address}/read`, { failures }));
  }
  location.assign(address);
}

async function take(finding) {
  report(zone);
  try {
    await deliver(await finding);
  } catch (error) {
    document.getElementById("sending").hidden = true;
    report(zone, "bad", `${error.message}.`);
  }
}

function setUpDropping() {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (hasFiles(event)) event.preventDefault();
    zone.classList.toggle("over", hasFiles(event));
  });
  addEventListener("dragleave", () => zone.classList.remove("over"));
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    zone.classList.remove("over");
    const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
    const finding = items.map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry ? filesUnder(entry) : [[file.name, file]];
    });
    take(Promise.all(finding).then((lists) => lists.flat()));
  });
  for (const button of zone.querySelectorAll("[data-pick]")) {
    const picker = document.getElementById(button.dataset.pick);
    button.addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      const named = [...picker.files].map((file) => [file.webkitRelativePath || file.name, file]);
      take(named.filter(([name]) => !isHidden(name)));
      picker.value = "";
    });
  }
}

if (zone) setUpDropping();
