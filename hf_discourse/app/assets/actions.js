// A form with `data-post` is sent as JSON, and the answer says which page to show next.

import { ask } from "./requests.js";

/** Under a form, or another part of the page. With no text, the last one is taken away. */
export function report(part, kind, text) {
  part.querySelector(":scope > .outcome")?.remove();
  if (!text) return;
  const note = Object.assign(document.createElement("p"), { className: `outcome ${kind}` });
  note.role = kind === "bad" ? "alert" : "status";
  note.textContent = text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
  part.append(note);
}

async function post(form) {
  const { post: address, confirm: question, busy, with: other } = form.dataset;
  if (form.ariaBusy === "true" || (question && !confirm(question))) return;
  const fields = Object.fromEntries(new FormData(form));
  if (other) fields[other] = document.getElementById(other).value;
  form.ariaBusy = "true";
  report(form, "waiting", busy);
  try {
    const next = (await ask("POST", address, fields)).location;
    if (next === location.pathname) location.reload();
    else location.assign(next);
  } catch (error) {
    form.ariaBusy = null;
    report(form, "bad", `${error.message}.`);
  }
}

document.addEventListener("submit", (event) => {
  if (!event.target.dataset.post) return;
  event.preventDefault();
  post(event.target);
});

// The Back button can bring a page back just as it was left.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
