// Following a parse, in whichever part of the page has `data-progress`.

import { ask } from "./requests.js";

async function followParse(part) {
  const [bar, words] = [part.querySelector("progress"), part.querySelector("span")];
  const lost = (error) => ({ running: true, share: null, said: `Waiting: ${error.message}` });
  const { running, share, said } = await ask("GET", "/parse/progress").catch(lost);
  if (!running && part.dataset.progress === "reload") return location.reload();
  if (words.textContent !== said) words.textContent = said;
  bar.hidden = !running;
  if (share === null) bar.removeAttribute("value");
  else bar.value = share;
  if (running) setTimeout(followParse, 700, part);
}

document.querySelectorAll("[data-progress]").forEach(followParse);
